//! Processors, by their supplements to the ABI.

use std::ops::RangeInclusive;

use quickfuzz_generate::Generate;

use crate::binary::record::Endian::{self, Big, Little};

pub(super) const MIPS: u16 = 8;
pub(super) const PA_RISC: u16 = 15;
pub(super) const S390: u16 = 22;
pub(super) const ARM: u16 = 40;
pub(super) const C6000: u16 = 140;
pub(super) const RISCV: u16 = 243;
pub(super) const ALPHA: u16 = 0x9026;

#[derive(Clone, Copy, Generate)]
pub(super) enum Machine {
    /// One of those that have the file's class and byte order.
    #[generate(weight = 3)]
    Common(#[generate(range = 0..60)] usize),
    /// Its code is zeros, unless it is also a common one.
    Registered(#[generate(range = 0..=258)] u16),
}

#[derive(Clone)]
pub(super) struct Processor {
    pub number: u16,
    /// Four bytes of instructions that trap.
    pub trap: u32,
    pub relocations: RangeInclusive<u32>,
}

/// Whether it is 64-bit and its byte order, unless it has both, and the fields of a [`Processor`].
type Row = (Option<bool>, Option<Endian>, u16, u32, RangeInclusive<u32>);

#[rustfmt::skip]
const COMMON: &[Row] = &[
    (None, Some(Little), 62, 0x0b0f_0b0f, 0..=42), // x86-64
    (Some(false), Some(Little), 3, 0x0b0f_0b0f, 0..=43), // i386
    (Some(true), None, 183, 0, 257..=313), // AArch64
    (Some(true), None, 183, 0, 512..=573), // Its TLS
    (Some(true), None, 183, 0, 1024..=1032), // Its loader's
    (Some(false), None, ARM, 0xe7f0_00f0, 0..=138),
    (None, Some(Little), RISCV, 0, 0..=58),
    (None, None, MIPS, 0xd, 0..=174),
    (Some(false), Some(Big), 20, 0x7fe0_0008, 0..=116), // PowerPC
    (Some(true), None, 21, 0x7fe0_0008, 0..=151), // PowerPC 64
    (None, Some(Big), S390, 0, 0..=65),
    (Some(false), Some(Big), 2, 0, 0..=88), // SPARC
    (Some(true), Some(Big), 43, 0, 0..=88), // SPARC V9
    (Some(false), Some(Big), 4, 0x4afc_4afc, 0..=42), // 68000
    (Some(true), Some(Little), 258, 0x002a_0000, 0..=100), // LoongArch
    (Some(true), Some(Little), ALPHA, 0, 0..=41),
];

impl Machine {
    pub fn processor(self, is_64: bool, endian: Endian) -> Processor {
        let unknown = |number| Processor { number, trap: 0, relocations: 0..=63 };
        match self {
            Self::Common(index) => {
                let fitting = COMMON.iter().filter(|(class, order, ..)| {
                    class.is_none_or(|it| it == is_64) && order.is_none_or(|it| it == endian)
                });
                let Some((.., number, trap, relocations)) = fitting.cycle().nth(index).cloned()
                else {
                    return unknown(0);
                };
                Processor { number, trap, relocations }
            }
            Self::Registered(number) => {
                // Zeros are no trap on x86, Arm or MIPS.
                let common = COMMON.iter().find(|row| row.2 == number);
                Processor { trap: common.map_or(0, |row| row.3), ..unknown(number) }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_common_processor_traps_however_it_was_chosen() {
        for &(.., number, trap, _) in COMMON {
            assert_eq!(Machine::Registered(number).processor(true, Little).trap, trap);
        }
    }
}
