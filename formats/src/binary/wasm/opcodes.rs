//! Opcodes (§5.4), and the types of the instructions that have no immediates.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use quickfuzz_generate::Source;

use super::Release;
use super::types::ValType::{self, F32, F64, I32, I64, V128};

pub const UNREACHABLE: u8 = 0x00;
pub const NOP: u8 = 0x01;
pub const BLOCK: u8 = 0x02;
pub const LOOP: u8 = 0x03;
pub const IF: u8 = 0x04;
pub const ELSE: u8 = 0x05;
pub const TRY: u8 = 0x06;
pub const CATCH: u8 = 0x07;
pub const THROW: u8 = 0x08;
pub const RETHROW: u8 = 0x09;
pub const END: u8 = 0x0b;
pub const BR: u8 = 0x0c;
pub const BR_IF: u8 = 0x0d;
pub const BR_TABLE: u8 = 0x0e;
pub const RETURN: u8 = 0x0f;
pub const CALL: u8 = 0x10;
pub const CALL_INDIRECT: u8 = 0x11;
pub const RETURN_CALL: u8 = 0x12;
pub const RETURN_CALL_INDIRECT: u8 = 0x13;
pub const CALL_REF: u8 = 0x14;
pub const RETURN_CALL_REF: u8 = 0x15;
pub const DELEGATE: u8 = 0x18;
pub const CATCH_ALL: u8 = 0x19;
pub const DROP: u8 = 0x1a;
pub const SELECT: u8 = 0x1b;
pub const SELECT_TYPED: u8 = 0x1c;
pub const LOCAL_GET: u8 = 0x20;
pub const LOCAL_SET: u8 = 0x21;
pub const LOCAL_TEE: u8 = 0x22;
pub const GLOBAL_GET: u8 = 0x23;
pub const GLOBAL_SET: u8 = 0x24;
pub const I32_CONST: u8 = 0x41;
pub const I64_CONST: u8 = 0x42;
pub const F32_CONST: u8 = 0x43;
pub const F64_CONST: u8 = 0x44;
pub const I32_EQZ: u8 = 0x45;
pub const I32_ADD: u8 = 0x6a;
pub const I32_SUB: u8 = 0x6b;
pub const I64_ADD: u8 = 0x7c;
pub const REF_NULL: u8 = 0xd0;
pub const REF_IS_NULL: u8 = 0xd1;
pub const REF_FUNC: u8 = 0xd2;

/// The block type of a block without parameters and results.
pub const EMPTY: u8 = 0x40;

/// A prefix, if it has one, above the twelve bits of its number.
pub(super) type Opcode = u32;

pub const TABLE_GET: Opcode = 0x25;
pub const TABLE_SET: Opcode = 0x26;
pub const MEMORY_SIZE: Opcode = 0x3f;
pub const MEMORY_GROW: Opcode = 0x40;
pub const MEMORY_INIT: Opcode = 0xfc_008;
pub const DATA_DROP: Opcode = 0xfc_009;
pub const MEMORY_COPY: Opcode = 0xfc_00a;
pub const MEMORY_FILL: Opcode = 0xfc_00b;
pub const TABLE_INIT: Opcode = 0xfc_00c;
pub const ELEM_DROP: Opcode = 0xfc_00d;
pub const TABLE_COPY: Opcode = 0xfc_00e;
pub const TABLE_GROW: Opcode = 0xfc_00f;
pub const TABLE_SIZE: Opcode = 0xfc_010;
pub const TABLE_FILL: Opcode = 0xfc_011;
pub const V128_CONST: Opcode = 0xfd_00c;
pub const SHUFFLE: Opcode = 0xfd_00d;
pub const LOAD8_LANE: Opcode = 0xfd_054;
pub const STORE8_LANE: Opcode = 0xfd_058;
pub const NOTIFY: Opcode = 0xfe_000;
pub const WAIT32: Opcode = 0xfe_001;
pub const FENCE: Opcode = 0xfe_003;
pub const ATOMIC_LOAD: Opcode = 0xfe_010;

/// The first release that has it.
pub(super) fn release(opcode: Opcode) -> Release {
    match opcode {
        TABLE_GET | TABLE_SET | 0xc0..=0xfd_0ff => Release::Two,
        0xfd_100.. => Release::Proposals,
        _ => Release::One,
    }
}

/// Operands, a result, and the opcodes that have those types.
type Row = (&'static [ValType], ValType, &'static [RangeInclusive<Opcode>]);

#[rustfmt::skip]
const NUMERIC: &[Row] = &[
    (&[I32, I32], I32, &[0x46..=0x4f, 0x6a..=0x78]),
    (&[I64, I64], I32, &[0x51..=0x5a]),
    (&[F32, F32], I32, &[0x5b..=0x60]),
    (&[F64, F64], I32, &[0x61..=0x66]),
    (&[I64, I64], I64, &[0x7c..=0x8a]),
    (&[F32, F32], F32, &[0x92..=0x98]),
    (&[F64, F64], F64, &[0xa0..=0xa6]),
    (&[I32], I32, &[0x45..=0x45, 0x67..=0x69, 0xc0..=0xc1]),
    (&[I64], I32, &[0x50..=0x50, 0xa7..=0xa7]),
    (&[F32], I32, &[0xa8..=0xa9, 0xbc..=0xbc, 0xfc_000..=0xfc_001]),
    (&[F64], I32, &[0xaa..=0xab, 0xfc_002..=0xfc_003]),
    (&[I32], I64, &[0xac..=0xad]),
    (&[I64], I64, &[0x79..=0x7b, 0xc2..=0xc4]),
    (&[F32], I64, &[0xae..=0xaf, 0xfc_004..=0xfc_005]),
    (&[F64], I64, &[0xb0..=0xb1, 0xbd..=0xbd, 0xfc_006..=0xfc_007]),
    (&[I32], F32, &[0xb2..=0xb3, 0xbe..=0xbe]),
    (&[I64], F32, &[0xb4..=0xb5]),
    (&[F32], F32, &[0x8b..=0x91]),
    (&[F64], F32, &[0xb6..=0xb6]),
    (&[I32], F64, &[0xb7..=0xb8]),
    (&[I64], F64, &[0xb9..=0xba, 0xbf..=0xbf]),
    (&[F32], F64, &[0xbb..=0xbb]),
    (&[F64], F64, &[0x99..=0x9f]),
];

/// Without their prefix.
#[rustfmt::skip]
const VECTOR: &[Row] = &[
    (&[V128, V128], V128, &[
        0x0e..=0x0e, 0x23..=0x4c, 0x4e..=0x51, 0x65..=0x66, 0x6e..=0x73, 0x76..=0x79, 0x7b..=0x7b,
        0x82..=0x82, 0x85..=0x86, 0x8e..=0x93, 0x95..=0x99, 0x9b..=0x9f, 0xae..=0xae, 0xb1..=0xb1,
        0xb5..=0xba, 0xbc..=0xbf, 0xce..=0xce, 0xd1..=0xd1, 0xd5..=0xdf, 0xe4..=0xeb, 0xf0..=0xf7,
        0x100..=0x100, 0x10d..=0x112,
    ]),
    (&[V128], V128, &[
        0x4d..=0x4d, 0x5e..=0x62, 0x67..=0x6a, 0x74..=0x75, 0x7a..=0x7a, 0x7c..=0x81, 0x87..=0x8a,
        0x94..=0x94, 0xa0..=0xa1, 0xa7..=0xaa, 0xc0..=0xc1, 0xc7..=0xca, 0xe0..=0xe1, 0xe3..=0xe3,
        0xec..=0xed, 0xef..=0xef, 0xf8..=0xff, 0x101..=0x104,
    ]),
    (&[V128, V128, V128], V128, &[0x52..=0x52, 0x105..=0x10c, 0x113..=0x113]),
    (&[V128], I32, &[0x53..=0x53, 0x63..=0x64, 0x83..=0x84, 0xa3..=0xa4, 0xc3..=0xc4]),
    (&[V128, I32], V128, &[0x6b..=0x6d, 0x8b..=0x8d, 0xab..=0xad, 0xcb..=0xcd]),
    (&[I32], V128, &[0x0f..=0x11]),
    (&[I64], V128, &[0x12..=0x12]),
    (&[F32], V128, &[0x13..=0x13]),
    (&[F64], V128, &[0x14..=0x14]),
];

/// An instruction that only computes.
#[derive(Clone, Copy)]
pub(super) struct Operator {
    pub opcode: Opcode,
    pub operands: &'static [ValType],
    pub result: ValType,
}

/// A load or a store: its opcode, its type, and the logarithm of the bytes that it moves.
#[derive(Clone, Copy)]
pub(super) struct Transfer(pub Opcode, pub ValType, pub u8);

#[rustfmt::skip]
const LOADS: &[(Opcode, ValType, u8)] = &[
    (0x28, I32, 2), (0x29, I64, 3), (0x2a, F32, 2), (0x2b, F64, 3), (0x2c, I32, 0), (0x2d, I32, 0),
    (0x2e, I32, 1), (0x2f, I32, 1), (0x30, I64, 0), (0x31, I64, 0), (0x32, I64, 1), (0x33, I64, 1),
    (0x34, I64, 2), (0x35, I64, 2), (0xfd_000, V128, 4), (0xfd_001, V128, 3), (0xfd_002, V128, 3),
    (0xfd_003, V128, 3), (0xfd_004, V128, 3), (0xfd_005, V128, 3), (0xfd_006, V128, 3),
    (0xfd_007, V128, 0), (0xfd_008, V128, 1), (0xfd_009, V128, 2), (0xfd_00a, V128, 3),
    (0xfd_05c, V128, 2), (0xfd_05d, V128, 3),
];

#[rustfmt::skip]
const STORES: &[(Opcode, ValType, u8)] = &[
    (0x36, I32, 2), (0x37, I64, 3), (0x38, F32, 2), (0x39, F64, 3), (0x3a, I32, 0), (0x3b, I32, 1),
    (0x3c, I64, 0), (0x3d, I64, 1), (0x3e, I64, 2), (0xfd_00b, V128, 4),
];

/// Each atomic operation has seven opcodes in a row, of these types and sizes.
pub(super) const ATOMIC_WIDTHS: [(ValType, u8); 7] =
    [(I32, 2), (I64, 3), (I32, 0), (I32, 1), (I64, 0), (I64, 1), (I64, 2)];

impl Operator {
    pub fn numeric(source: &mut Source<'_>) -> Self {
        static ALL: LazyLock<Vec<Operator>> = LazyLock::new(|| Operator::list(NUMERIC, 0));
        *source.pick(&ALL)
    }

    pub fn vector(source: &mut Source<'_>) -> Self {
        static ALL: LazyLock<Vec<Operator>> = LazyLock::new(|| Operator::list(VECTOR, 0xfd_000));
        *source.pick(&ALL)
    }

    fn list(rows: &[Row], prefix: Opcode) -> Vec<Self> {
        let row = |&(operands, result, ranges): &Row| {
            let numbers = ranges.iter().cloned().flatten();
            numbers.map(move |number| Self { opcode: prefix | number, operands, result })
        };
        rows.iter().flat_map(row).collect()
    }
}

impl Transfer {
    pub fn load(source: &mut Source<'_>) -> Self {
        let &(opcode, value, width) = source.pick(LOADS);
        Self(opcode, value, width)
    }

    pub fn store(source: &mut Source<'_>) -> Self {
        let &(opcode, value, width) = source.pick(STORES);
        Self(opcode, value, width)
    }
}

impl fmt::Debug for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.opcode)
    }
}

impl fmt::Debug for Transfer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}
