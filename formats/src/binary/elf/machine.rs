//! Processors, by their supplements to the ABI.

use std::ops::RangeInclusive;

use quickfuzz_generate::Generate;

use crate::binary::record::Endian::{self, Big, Little};

pub(super) const MIPS: u16 = 8;
pub(super) const S390: u16 = 22;
pub(super) const ARM: u16 = 40;
pub(super) const RISCV: u16 = 243;
pub(super) const ALPHA: u16 = 0x9026;

#[derive(Clone, Copy, Generate)]
pub(super) enum Machine {
    /// One of those that have the file's class and byte order.
    #[generate(weight = 3)]
    Common(#[generate(range = 0..60)] usize),
    /// Its code is zeros.
    Registered(#[generate(range = 0..=258)] u16),
}

#[derive(Clone)]
pub(super) struct Processor {
    pub number: u16,
    /// Four bytes of instructions that trap.
    pub trap: u32,
    pub relocations: RangeInclusive<u32>,
}

/// With whether it is 64-bit, and its byte order, unless it has both.
#[rustfmt::skip]
const COMMON: &[(Option<bool>, Option<Endian>, Processor)] = &[
    (None, Some(Little), Processor { number: 62, trap: 0x0b0f_0b0f, relocations: 0..=42 }), // x86-64
    (Some(false), Some(Little), Processor { number: 3, trap: 0x0b0f_0b0f, relocations: 0..=43 }), // i386
    (Some(true), None, Processor { number: 183, trap: 0, relocations: 257..=313 }), // AArch64
    (Some(true), None, Processor { number: 183, trap: 0, relocations: 512..=573 }), // Its TLS
    (Some(true), None, Processor { number: 183, trap: 0, relocations: 1024..=1032 }), // Its loader's
    (Some(false), None, Processor { number: ARM, trap: 0xe7f0_00f0, relocations: 0..=138 }),
    (None, Some(Little), Processor { number: RISCV, trap: 0, relocations: 0..=58 }),
    (None, None, Processor { number: MIPS, trap: 0xd, relocations: 0..=174 }),
    (Some(false), Some(Big), Processor { number: 20, trap: 0x7fe0_0008, relocations: 0..=116 }), // PowerPC
    (Some(true), None, Processor { number: 21, trap: 0x7fe0_0008, relocations: 0..=151 }), // PowerPC 64
    (None, Some(Big), Processor { number: S390, trap: 0, relocations: 0..=65 }),
    (Some(false), Some(Big), Processor { number: 2, trap: 0, relocations: 0..=88 }), // SPARC
    (Some(true), Some(Big), Processor { number: 43, trap: 0, relocations: 0..=88 }), // SPARC V9
    (Some(false), Some(Big), Processor { number: 4, trap: 0x4afc_4afc, relocations: 0..=42 }), // 68000
    (Some(true), Some(Little), Processor { number: 258, trap: 0x002a_0000, relocations: 0..=100 }), // LoongArch
    (Some(true), Some(Little), Processor { number: ALPHA, trap: 0, relocations: 0..=41 }),
];

impl Machine {
    pub fn processor(self, is_64: bool, endian: Endian) -> Processor {
        let unknown = |number| Processor { number, trap: 0, relocations: 0..=63 };
        match self {
            Self::Common(index) => {
                let fitting = COMMON.iter().filter(|(class, order, _)| {
                    class.is_none_or(|it| it == is_64) && order.is_none_or(|it| it == endian)
                });
                fitting.cycle().nth(index).map_or(unknown(0), |row| row.2.clone())
            }
            Self::Registered(number) => unknown(number),
        }
    }
}
