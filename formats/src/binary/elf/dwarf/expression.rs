//! Expressions (§2.5, §7.7.1).

use quickfuzz_generate::Generate;

use crate::binary::record::Record;
use crate::parts::{Times, leb128};

const ENTRY_VALUE: u8 = 0xa3;

#[derive(Generate)]
pub(super) struct Expression(#[generate(len = 1..=4)] Vec<Operation>);

#[derive(Generate)]
enum Operation {
    Address(u16),
    /// Those up to `skip`, which push constants, compute and compare.
    #[generate(weight = 5)]
    Stack(#[generate(range = 0x08..=0x2f)] u8, i8),
    Dereference,
    Literal(#[generate(range = 0..32)] u8),
    #[generate(weight = 2)]
    Register(#[generate(range = 0..130)] u8),
    /// A register and an offset.
    Based(#[generate(range = 0..130)] u8, i8),
    /// From the frame's base.
    Local(i8),
    Piece(u8),
    BitPiece(u8, u8),
    /// Those with no operands, or one of a byte, from `deref_size` on.
    Other(#[generate(with = |source| *source.pick(b"\x94\x95\x96\x97\x9b\x9c\x9f\xe0\xf0"))] u8),
    Implicit(u32),
    /// The value that a register had on entry.
    EntryValue(#[generate(range = 0..32)] u8),
    /// Such values, each of the next.
    #[generate(extreme)]
    Nested(Times),
    /// A branch to itself.
    #[generate(lie)]
    Endless,
    #[generate(lie, weight = 3)]
    Any(#[generate(range = 0x90..=0xff)] u8, u32),
}

impl Expression {
    /// After its length, which has this width or else is in LEB128.
    pub fn encode(&self, out: &mut Record, width: Option<usize>) {
        let mut bytes = out.sibling();
        self.0.iter().for_each(|operation| operation.encode(&mut bytes));
        match width {
            Some(width) => out.int(bytes.len() as u64, width),
            None => out.unsigned(bytes.len()),
        }
        .put(&bytes[..]);
    }
}

impl Operation {
    fn encode(&self, out: &mut Record) {
        match *self {
            Self::Address(address) => out.u8(0x03).word(address),
            Self::Stack(code @ 0x08..=0x0f, value) => {
                out.u8(code).int(value as u64, 1 << ((code - 8) / 2))
            }
            Self::Stack(code @ (0x10 | 0x23), value) => out.u8(code).unsigned(value as u8),
            Self::Stack(code @ 0x11, value) => out.u8(code).signed(value),
            Self::Stack(code @ 0x15, _) => out.u8(code).u8(0),
            Self::Stack(code @ (0x28 | 0x2f), _) => out.u8(code).u16(0),
            Self::Stack(code, _) => out.u8(code),
            Self::Dereference => out.u8(0x06),
            Self::Literal(value) => out.u8(0x30 + value),
            Self::Register(register @ ..32) => out.u8(0x50 + register),
            Self::Register(register) => out.u8(0x90).unsigned(register),
            Self::Based(register @ ..32, offset) => out.u8(0x70 + register).signed(offset),
            Self::Based(register, offset) => out.u8(0x92).unsigned(register).signed(offset),
            Self::Local(offset) => out.u8(0x91).signed(offset),
            Self::Piece(size) => out.u8(0x93).unsigned(size),
            Self::BitPiece(size, offset) => out.u8(0x9d).unsigned(size).unsigned(offset),
            Self::Other(code @ (0x94 | 0x95)) => out.u8(code).u8(4),
            Self::Other(code) => out.u8(code),
            Self::Implicit(value) => out.u8(0x9e).u8(4).u32(value),
            Self::EntryValue(register) => out.u8(ENTRY_VALUE).u8(1).u8(0x50 + register),
            Self::Nested(levels) => {
                // Each level is its code and a length of three bytes.
                for inner in (0..levels.fourfold().fitting(out, 4)).rev() {
                    leb128::padded(out.u8(ENTRY_VALUE), 4 * inner as u64, 3);
                }
                out
            }
            Self::Endless => out.u8(0x2f).u16(-3),
            Self::Any(code, operand) => out.u8(code).u32(operand),
        };
    }
}
