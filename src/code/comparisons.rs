//! Picks out the instructions that compare two values, or call a function that does.

use std::mem;

use iced_x86::{Decoder, DecoderOptions, FlowControl, Instruction, Mnemonic, OpKind, Register};

use super::image::Image;

/// Arithmetic with a smaller constant than this is counting, and no test for a magic number.
const LEAST_MAGIC: u64 = 256;

/// The numbers of the registers that a call may change, by the System V calling convention.
const CALLER_SAVED: [usize; 9] = [0, 1, 2, 6, 7, 8, 9, 10, 11];

/// A place where values are compared.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub offset: u32,
    /// `None` if the instruction itself compares.
    pub(super) routine: Option<Routine>,
    /// Which of the instruction's two operands stands in the code, if one does.
    pub(super) constant: Option<u8>,
}

/// Finds the sites among instructions that it is shown in the order of their flow.
#[derive(Default)]
pub(super) struct Finder {
    /// For each general register, what has just been loaded into it.
    loaded: [Option<Loaded>; 16],
    next_address: u64,
}

#[derive(Clone, Copy)]
enum Loaded {
    /// A magic number. Compilers load any of 64 bits before they compare it, and some shorter ones.
    Constant(i64),
    /// The address of a function that a loop is about to call.
    Routine(Routine),
}

/// How a function compares its first two arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Routine {
    /// For as many bytes as the third says.
    Memory,
    /// Up to a NUL.
    Text,
    /// Up to a NUL, or as many bytes as the third says.
    Prefix,
}

impl Routine {
    /// The C library's, and those of libraries whose loops would show only one byte at a time.
    pub(super) fn named(name: &str) -> Option<Self> {
        match name.trim_start_matches('_').trim_start_matches("interceptor_") {
            "memcmp" | "bcmp" | "memcmpeq" | "CRYPTO_memcmp" => Some(Self::Memory),
            "strcmp" | "strcasecmp" | "strcoll" | "strstr" | "strcasestr" | "g_strcmp0"
            | "g_str_equal" | "g_ascii_strcasecmp" | "g_str_has_prefix" | "xmlStrEqual"
            | "xmlStrcmp" | "xmlStrcasecmp" => Some(Self::Text),
            "strncmp" | "strncasecmp" | "g_ascii_strncasecmp" | "xmlStrncmp" | "xmlStrncasecmp" => {
                Some(Self::Prefix)
            }
            _ => None,
        }
    }

    /// The one that a call or a jump leads to: at once, or through the procedure linkage table.
    fn called_by(instruction: &Instruction, image: &Image<'_>) -> Option<Self> {
        if instruction.is_ip_rel_memory_operand() {
            return image.routines.get(&instruction.ip_rel_memory_address()).copied();
        }
        let target = instruction.near_branch_target();
        if image.offset(target).is_some() {
            return image.routines.get(&target).copied();
        }
        let stub = Decoder::with_ip(64, image.from(target), target, DecoderOptions::NONE);
        let jump = stub.into_iter().take(2).find(|it| it.mnemonic() != Mnemonic::Endbr64)?;
        let is_link = jump.mnemonic() == Mnemonic::Jmp && jump.is_ip_rel_memory_operand();
        is_link.then(|| Self::called_by(&jump, image)).flatten()
    }
}

impl Finder {
    /// `following` are the bytes after the instruction.
    pub(super) fn site(
        &mut self,
        instruction: &Instruction,
        following: &[u8],
        image: &Image<'_>,
    ) -> Option<Site> {
        if mem::replace(&mut self.next_address, instruction.next_ip()) != instruction.ip() {
            self.loaded.fill(None);
        }
        let value = |index: u8| Some((index, self.value(instruction, index.into())?));
        let (constant, value) = value(1).or_else(|| value(0)).unzip();
        let first = register_number(instruction, 0).and_then(|number| self.loaded[number]);
        self.note_loads(instruction, image);
        let routine = match (instruction.mnemonic(), first) {
            (Mnemonic::Call | Mnemonic::Jmp, Some(Loaded::Routine(routine))) => Some(routine),
            (Mnemonic::Call | Mnemonic::Jmp, _) => Some(Routine::called_by(instruction, image)?),
            _ if compares(instruction, value, following) => None,
            _ => return None,
        };
        Some(Site { offset: image.offset(instruction.ip())? as u32, routine, constant })
    }

    fn value(&self, instruction: &Instruction, operand: u32) -> Option<i64> {
        match register_number(instruction, operand).map(|number| self.loaded[number]) {
            Some(Some(Loaded::Constant(value))) => Some(value),
            Some(_) => None,
            None => instruction.try_immediate(operand).ok().map(u64::cast_signed),
        }
    }

    fn note_loads(&mut self, instruction: &Instruction, image: &Image<'_>) {
        match (instruction.mnemonic(), register_number(instruction, 0)) {
            (Mnemonic::Call, _) => CALLER_SAVED.iter().for_each(|&it| self.loaded[it] = None),
            (Mnemonic::Cmp | Mnemonic::Test, _) | (_, None) => {}
            (Mnemonic::Mov, Some(number)) if instruction.is_ip_rel_memory_operand() => {
                self.loaded[number] = Routine::called_by(instruction, image).map(Loaded::Routine);
            }
            (Mnemonic::Mov, Some(number)) => {
                let value = self.value(instruction, 1).filter(|&it| is_magic(it));
                self.loaded[number] = value.map(Loaded::Constant);
            }
            (_, Some(number)) => self.loaded[number] = None,
        }
    }
}

impl Site {
    /// How often it is worth looking at in one run. One call may try a whole table of keywords.
    pub(crate) fn most_visits(self) -> u8 {
        if self.routine.is_some() { 48 } else { 4 }
    }
}

/// Compilers also test for equality by arithmetic, above all to join two tests without a branch.
fn compares(instruction: &Instruction, constant: Option<i64>, following: &[u8]) -> bool {
    let mnemonic = instruction.mnemonic();
    if !matches!(mnemonic, Mnemonic::Cmp | Mnemonic::Xor | Mnemonic::Sub | Mnemonic::Add) {
        return false;
    }
    // The stack's own bookkeeping, and its canary.
    if instruction.op0_register() == Register::RSP || instruction.has_segment_prefix() {
        return false;
    }
    let is_with_itself = instruction.op1_kind() == OpKind::Register
        && instruction.op0_register() == instruction.op1_register();
    match (mnemonic, constant) {
        _ if is_with_itself => false,
        (Mnemonic::Cmp, constant) => constant != Some(0),
        (Mnemonic::Xor, Some(constant)) => is_magic(constant),
        (_, Some(constant)) => is_magic(constant) && is_tested(following),
        (Mnemonic::Add, None) => false,
        (_, None) => is_tested(following),
    }
}

fn is_magic(constant: i64) -> bool {
    constant.unsigned_abs() >= LEAST_MAGIC
}

fn register_number(instruction: &Instruction, operand: u32) -> Option<usize> {
    let register = instruction.op_register(operand);
    register.is_gpr().then(|| register.full_register().number())
}

/// Whether these instructions decide on the result of the one before, or join it with another.
fn is_tested(following: &[u8]) -> bool {
    let next = Decoder::new(64, following, DecoderOptions::NONE).decode();
    next.flow_control() == FlowControl::ConditionalBranch
        || matches!(next.mnemonic(), Mnemonic::Or | Mnemonic::Sete | Mnemonic::Setne)
}
