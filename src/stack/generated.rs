//! Guesses which native function called a piece of generated code, on x86-64.

use super::unwind::Call;
use super::{Address, Thread};

/// Generated code lies elsewhere in each run, so all of it has one address.
const MODULE: &str = "<generated code>";

/// The DWARF number of `rbp`.
const FRAME_POINTER: usize = 6;

/// Ends a chain of frame pointers that is too long to be worth following.
const MOST_FRAMES: usize = 1 << 16;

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
        thread.code_at(word).filter(|mapping| !mapping.is_anonymous())?;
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
