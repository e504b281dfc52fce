//! Makes the taking of a branch visible, where its target has other ways in.
//!
//! A breakpoint at such a target cannot tell who has jumped there. So one byte of the branch's
//! displacement is changed, to lead to a *decoy*: a byte inside another instruction that is no
//! instruction by itself. Taking the branch then raises SIGILL, and not taking it costs nothing.

use std::collections::HashSet;

use iced_x86::Instruction;

use super::Probe;
use super::flow::Blocks;

/// The processor may fetch this many bytes before it gives up on an instruction.
const LONGEST_INSTRUCTION: usize = 15;

/// A conditional jump. Its places are offsets in the text.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    start: u32,
    end: u32,
    target: u32,
    is_short: bool,
}

impl Branch {
    /// The text begins at the address `base`.
    pub(super) fn of(instruction: &Instruction, base: u64) -> Option<Self> {
        let offset = |address: u64| u32::try_from(address.checked_sub(base)?).ok();
        instruction.is_jcc_short_or_near().then_some(())?;
        Some(Self {
            start: offset(instruction.ip())?,
            end: offset(instruction.next_ip())?,
            target: offset(instruction.near_branch_target())?,
            is_short: instruction.is_jcc_short(),
        })
    }

    /// The places of the bytes of its displacement that may be changed, from the lowest.
    fn digits(self) -> std::ops::Range<u32> {
        if self.is_short { self.end - 1..self.end } else { self.end - 4..self.end - 2 }
    }

    /// Each way to change one byte of it, with the offset that it then leads to.
    fn detours(self, text: &[u8]) -> impl Iterator<Item = (u32, u8, i64)> {
        self.digits().zip([1, 256]).flat_map(move |(offset, weight)| {
            let value = move |byte: u8| match self.is_short {
                true => i64::from(byte.cast_signed()),
                false => i64::from(byte),
            };
            let rest = i64::from(self.target) - weight * value(text[offset as usize]);
            (0..=u8::MAX).map(move |byte| (offset, byte, rest + weight * value(byte)))
        })
    }
}

/// A probe for each of the `branches` that needs one, and has a decoy within reach.
pub(super) fn probes(text: &[u8], blocks: &Blocks<'_>, mut branches: Vec<Branch>) -> Vec<Probe> {
    branches.retain(|it| blocks.is_alone(it.start..it.end) && blocks.is_joint(it.target));
    // The short ones have the least choice.
    branches.sort_by_key(|branch| (!branch.is_short, branch.start));
    let changing: HashSet<u32> = branches.iter().flat_map(|branch| branch.digits()).collect();
    let is_stable = |offset: u32| blocks.is_inside(offset) && !changing.contains(&offset);
    let mut is_free: Vec<bool> = (0..)
        .zip(text.windows(LONGEST_INSTRUCTION))
        .map(|(offset, bytes)| {
            invalid_length(bytes).is_some_and(|it| (offset..offset + it).all(is_stable))
        })
        .collect();
    let probe = |branch: Branch| {
        let (offset, byte, decoy) = branch.detours(text).find(|&(.., decoy)| {
            usize::try_from(decoy)
                .ok()
                .and_then(|at| is_free.get_mut(at))
                .is_some_and(std::mem::take)
        })?;
        Some(Probe { offset, byte, trap: decoy as u32, target: branch.target })
    };
    branches.into_iter().filter_map(probe).collect()
}

/// How many of `bytes` make them an undefined opcode in 64-bit mode, if they are one (Intel SDM,
/// volume 2, "Opcode Map").
fn invalid_length(bytes: &[u8]) -> Option<u32> {
    let extension = (bytes[1] >> 3) & 7;
    match bytes[0] {
        0x06 | 0x07 | 0x0e | 0x16 | 0x17 | 0x1e | 0x1f | 0x27 | 0x2f | 0x37 | 0x3f | 0x60
        | 0x61 | 0x82 | 0x9a | 0xce | 0xd4 | 0xd6 | 0xea => Some(1),
        0xfe if extension >= 2 => Some(2),
        0xff if extension == 7 => Some(2),
        _ => None,
    }
}
