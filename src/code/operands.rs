//! Reads the values that a stopped thread is about to compare.

use iced_x86::{Decoder, DecoderOptions, Instruction, Mnemonic, OpKind, Register};
use serde::{Deserialize, Serialize};

use super::comparisons::Routine;
use super::{Code, Site};

/// A longer argument of `memcmp` or `strcmp` is cut.
const MOST_BYTES: usize = 64;

/// Where Linux puts a program, its heap, its libraries and its stack.
const POINTERS: std::ops::Range<u64> = 0x5500_0000_0000..0x8000_0000_0000;

/// Two values that a run compared, and that differed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Comparison {
    /// Integers of 1, 2, 4 or 8 `bytes`, zero-extended. If `is_constant`, the second stands in the
    /// code.
    Numbers { bytes: u8, operands: [u64; 2], is_constant: bool },
    /// The arguments of `memcmp`, `strcmp` or their kin, without a final NUL.
    Bytes([Vec<u8>; 2]),
}

impl Comparison {
    /// `None` if the operands are equal or are pointers.
    pub(crate) fn of_numbers(bytes: u8, operands: [u64; 2], is_constant: bool) -> Option<Self> {
        (operands[0] != operands[1] && !operands.iter().any(|it| POINTERS.contains(it)))
            .then_some(Self::Numbers { bytes, operands, is_constant })
    }

    /// `None` if they are equal.
    pub(crate) fn of_bytes(both: [Vec<u8>; 2]) -> Option<Self> {
        (both[0] != both[1]).then_some(Self::Bytes(both))
    }
}

/// A thread that is stopped just before an instruction.
pub(crate) trait Machine {
    /// The general register with this number in the instructions' own encoding, in which `rax` is
    /// 0 and `rdi` is 7.
    fn register(&self, number: usize) -> u64;

    /// The eight bytes at an `address` that is a multiple of eight.
    fn word(&self, address: u64) -> Option<u64>;
}

/// An instruction at its address in a process.
pub(crate) struct Stop<'a, M> {
    site: Site,
    instruction: Instruction,
    machine: &'a M,
}

impl Code {
    /// The instruction of `site`, which `machine` has reached at `address`.
    pub(crate) fn stop<'a, M>(&self, site: Site, address: u64, machine: &'a M) -> Stop<'a, M> {
        let bytes = &self.text[site.offset as usize..];
        let instruction = Decoder::with_ip(64, bytes, address, DecoderOptions::NONE).decode();
        Stop { site, instruction, machine }
    }
}

impl<M: Machine> Stop<'_, M> {
    /// `None` if the values are equal, are pointers, or cannot be read.
    pub(crate) fn comparison(&self) -> Option<Comparison> {
        self.site.routine.map_or_else(|| self.numbers(), |routine| self.arguments(routine))
    }

    /// For a call or a jump: where it leads, and the return address that it pushes, if any.
    pub(crate) fn transfer(&self) -> Option<(u64, Option<u64>)> {
        let instruction = &self.instruction;
        let target = match self.site.routine.map(|_| instruction.op0_kind())? {
            OpKind::Memory | OpKind::Register => self.operand(0, size_of::<u64>())?,
            _ => instruction.near_branch_target(),
        };
        Some((target, (instruction.mnemonic() == Mnemonic::Call).then(|| instruction.next_ip())))
    }

    fn numbers(&self) -> Option<Comparison> {
        let instruction = &self.instruction;
        let bytes = match instruction.op0_kind() {
            OpKind::Register => instruction.op0_register().size(),
            _ => instruction.memory_size().size(),
        };
        let mut operands = [self.operand(0, bytes)?, self.operand(1, bytes)?];
        if self.site.constant == Some(0) {
            operands.reverse();
        }
        if instruction.mnemonic() == Mnemonic::Add {
            operands[1] = operands[1].wrapping_neg();
        }
        let operands = operands.map(|it| it & (u64::MAX >> (64 - 8 * bytes)));
        Comparison::of_numbers(bytes as u8, operands, self.site.constant.is_some())
    }

    /// By the System V calling convention.
    fn arguments(&self, routine: Routine) -> Option<Comparison> {
        let [left, right, count] =
            [Register::RDI, Register::RSI, Register::RDX].map(|it| self.register(it));
        let length = match routine {
            Routine::Text => MOST_BYTES,
            Routine::Memory | Routine::Prefix => count?.min(MOST_BYTES as u64) as usize,
        };
        let is_wanted = |byte: &u8| *byte != 0 || routine == Routine::Memory;
        let read = |at| self.bytes(at).take(length).take_while(is_wanted).collect();
        Comparison::of_bytes([left?, right?].map(read))
    }

    fn operand(&self, index: u32, bytes: usize) -> Option<u64> {
        match self.instruction.op_kind(index) {
            OpKind::Register => self.register(self.instruction.op_register(index)),
            OpKind::Memory => {
                let value = |register: Register, _, _| match register.is_segment_register() {
                    true => Some(0),
                    false => self.register(register),
                };
                let mut stored = self.bytes(self.instruction.virtual_address(index, 0, value)?);
                (0..bytes).try_fold(0, |sum, at| Some(sum | u64::from(stored.next()?) << (8 * at)))
            }
            _ => self.instruction.try_immediate(index).ok(),
        }
    }

    fn register(&self, register: Register) -> Option<u64> {
        let whole = register.is_gpr().then(|| register.full_register().number())?;
        let is_second_byte =
            matches!(register, Register::AH | Register::CH | Register::DH | Register::BH);
        let value = self.machine.register(whole) >> if is_second_byte { 8 } else { 0 };
        Some(value & (u64::MAX >> (64 - 8 * register.size())))
    }

    /// From `address` on, as far as they can be read.
    fn bytes(&self, address: u64) -> impl Iterator<Item = u8> {
        let words = (address & !7..u64::MAX).step_by(8).map_while(|at| self.machine.word(at));
        words.flat_map(u64::to_le_bytes).skip((address & 7) as usize)
    }
}
