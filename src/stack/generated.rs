//! Guesses which native function called a piece of generated code, on x86-64.

use super::unwind::Call;
use super::walk::Activation;
use super::{Address, Thread, is_loader};

/// Generated code lies elsewhere in each run, so all of it has one address.
const MODULE: &str = "<generated code>";

/// The DWARF number of `rbp`.
const FRAME_POINTER: usize = 6;

/// Ends a chain of frame pointers that is too long to be worth following.
const MOST_FRAMES: usize = 1 << 16;

/// How many guesses are compared, and by how many of their first steps.
const MOST_GUESSES: usize = 8;
pub(super) const MOST_RETURNS: usize = 16;

pub(super) fn address() -> Address {
    Address { module: MODULE.to_owned(), offset: 0 }
}

/// The native return addresses on the stack of `call`, the nearest first. Some are left over from
/// calls that have ended.
pub(super) fn possible_callers<'a>(call: &Call<'a>) -> impl Iterator<Item = Call<'a>> {
    let thread = call.thread;
    let (start, mut frame) = skip_generated_frames(call);
    let return_slot = frame.wrapping_add(8);
    thread.stack_from(start).filter_map(move |(slot, word)| {
        // The loader calls no generated code, but binding a function leaves its frames behind.
        thread.code_at(word).filter(|it| !it.is_anonymous() && !is_loader(&it.path))?;
        // Native code enters through a pointer, unless a function in between ended with a jump.
        let is_expected = slot == start || slot == return_slot;
        let before = thread.word(word.checked_sub(8)?)?.to_ne_bytes();
        if !(ends_with_indirect_call(before) || (is_expected && before[3] == DIRECT_CALL)) {
            return None;
        }
        while (start..slot).contains(&frame) {
            let outer = thread.word(frame)?;
            let is_chained = outer > frame;
            frame = outer;
            if !is_chained {
                break;
            }
        }
        let mut registers = call.registers.clone();
        registers[FRAME_POINTER] = frame;
        registers[thread.registers.machine.stack_pointer] = slot.checked_add(8)?;
        *registers.last_mut()? = word;
        Some(Call { thread, registers, is_interrupted: false })
    })
}

/// A possible caller from which the tables lead to the end of the stack.
pub(super) struct Guess<'a> {
    pub caller: Call<'a>,
    pub returns: Vec<Return>,
}

/// One step of that way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Return {
    stack_pointer: u64,
    /// Whether it follows a direct call of the very function that returns.
    is_confirmed: bool,
}

impl Return {
    pub(super) fn new(from: &Activation, to: &Call<'_>) -> Self {
        let before = to.counter().checked_sub(8).and_then(|address| to.thread.word(address));
        let call = before.filter(|code| code.to_ne_bytes()[3] == DIRECT_CALL);
        let callee = call.map(|code| to.counter().wrapping_add_signed(code.cast_signed() >> 32));
        Self {
            stack_pointer: to.stack_pointer(),
            is_confirmed: callee.is_some() && callee == from.function,
        }
    }
}

/// The first of `guesses` that no later one refutes. The frames that an ended call has left lead
/// into the live stack too, but at a return address that follows the call of another function.
pub(super) fn best<'a>(guesses: impl Iterator<Item = Guess<'a>>) -> Option<Call<'a>> {
    let best = guesses.take(MOST_GUESSES).reduce(|best, rival| {
        let refutes = |step: &Return| {
            step.is_confirmed && best.returns.contains(&Return { is_confirmed: false, ..*step })
        };
        if rival.returns.iter().any(refutes) { rival } else { best }
    });
    best.map(|guess| guess.caller)
}

/// Follows frame pointers while they return to generated code. Gives the stack pointer and the
/// frame pointer of the outermost such call.
fn skip_generated_frames(call: &Call<'_>) -> (u64, u64) {
    let outer = |thread: &Thread, frame: u64| {
        let end = frame.checked_add(16)?;
        thread.code_at(thread.word(frame + 8)?).filter(|mapping| mapping.is_anonymous())?;
        Some((end, thread.word(frame)?))
    };
    let innermost = (call.stack_pointer(), call.registers[FRAME_POINTER]);
    let frames = std::iter::successors(Some(innermost), |&(stack, frame)| {
        outer(call.thread, frame).filter(|_| frame >= stack)
    });
    frames.take(MOST_FRAMES).last().unwrap_or(innermost)
}

/// The opcode of `call rel32`.
const DIRECT_CALL: u8 = 0xe8;

/// Whether `code` ends with `FF /2` (Intel SDM, volume 2, "CALL" and table 2-2).
fn ends_with_indirect_call(code: [u8; 8]) -> bool {
    (2..=7).any(|length| {
        let instruction = &code[code.len() - length..];
        let (mode, operation, operand) =
            (instruction[1] >> 6, (instruction[1] >> 3) & 7, instruction[1] & 7);
        let has_index = mode != 3 && operand == 4;
        let base = if has_index { instruction.get(2).map_or(0, |sib| sib & 7) } else { operand };
        let displacement = match (mode, base) {
            (1, _) => 1,
            (2, _) | (0, 5) => 4,
            _ => 0,
        };
        (instruction[0], operation) == (0xff, 2)
            && length == 2 + usize::from(has_index) + displacement
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_is_known_by_its_last_bytes() {
        let ends = |tail: &[u8]| {
            let mut code = [0x90; 8];
            code[8 - tail.len()..].copy_from_slice(tail);
            ends_with_indirect_call(code)
        };
        let calls: [&[u8]; 5] = [
            b"\xff\xd0",
            b"\x41\xff\x55\x08",
            b"\xff\x14\x24",
            b"\xff\x15\x10\x20\0\0",
            b"\xff\x14\xc5\x10\x20\0\0",
        ];
        assert!(calls.into_iter().all(ends));
        let others: [&[u8]; 3] = [b"\xff\xe0", b"\xff\xd0\x90", b"\xe8\x10\x20\0\0"];
        assert!(!others.into_iter().any(ends));
    }
}
