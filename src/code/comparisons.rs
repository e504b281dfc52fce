//! Picks out the instructions that compare two values, or call a function that does.

use iced_x86::{Decoder, DecoderOptions, FlowControl, Instruction, Mnemonic, OpKind, Register};

use super::image::Image;

/// Arithmetic with a smaller constant than this is counting, and no test for a magic number.
const LEAST_MAGIC: u64 = 256;

/// A place where values are compared.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub offset: u32,
    /// `None` if the instruction itself compares.
    pub(super) routine: Option<Routine>,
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

impl Site {
    /// `following` are the bytes after the instruction.
    pub(super) fn of(
        instruction: &Instruction,
        following: &[u8],
        image: &Image<'_>,
    ) -> Option<Self> {
        let routine = match instruction.mnemonic() {
            Mnemonic::Call | Mnemonic::Jmp => Some(Routine::called_by(instruction, image)?),
            _ if compares(instruction, following) => None,
            _ => return None,
        };
        Some(Self { offset: image.offset(instruction.ip())? as u32, routine })
    }

    /// How often it is worth looking at in one run. One call may try a whole table of keywords.
    pub(crate) fn most_visits(self) -> u8 {
        if self.routine.is_some() { 48 } else { 4 }
    }
}

/// Compilers also test for equality by arithmetic, above all to join two tests without a branch.
fn compares(instruction: &Instruction, following: &[u8]) -> bool {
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
    match (mnemonic, instruction.try_immediate(1).ok().map(u64::cast_signed)) {
        (Mnemonic::Cmp, constant) => constant != Some(0),
        (Mnemonic::Xor, Some(constant)) => constant.unsigned_abs() >= LEAST_MAGIC,
        (_, Some(constant)) => constant.unsigned_abs() >= LEAST_MAGIC && is_tested(following),
        (Mnemonic::Add, None) => false,
        (_, None) => !is_with_itself && is_tested(following),
    }
}

/// Whether these instructions decide on the result of the one before, or join it with another.
fn is_tested(following: &[u8]) -> bool {
    let next = Decoder::new(64, following, DecoderOptions::NONE).decode();
    next.flow_control() == FlowControl::ConditionalBranch
        || matches!(next.mnemonic(), Mnemonic::Or | Mnemonic::Sete | Mnemonic::Setne)
}
