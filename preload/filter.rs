//! The seccomp filter that picks out the calls whose effect a snapshot cannot undo.
//!
//! It is a program in classic BPF, as seccomp(2) describes. The numbers are those of x86-64.

use core::ops::Range;

/// In the sixth argument of a call that takes fewer, this marks the call as the server's own.
pub(crate) const OWN_CALL: usize = 0x5146_5a31;

/// When a call has a lasting effect on the address space.
#[derive(Clone, Copy)]
enum Lasts {
    Always,
    /// If the argument with this index has this value.
    IfEqual(u32, u32),
    /// If the argument with this index has this flag.
    IfSet(u32, u32),
    /// If the address and the length in the first two arguments reach memory from before `main`.
    InRange,
    /// The same, but only if the argument with this index has this flag.
    InRangeIfSet(u32, u32),
    /// If the argument with this index is an address from before `main`. As an offset into
    /// `/proc/self/mem`, that allows writing to read-only memory.
    AtOffset(u32),
}

/// The frequent calls come first.
const RULES: &[(u32, Lasts)] = {
    use Lasts::{Always, AtOffset, IfEqual, IfSet, InRange, InRangeIfSet};
    &[
        (11, InRange),                  // munmap
        (9, InRangeIfSet(3, 0x10)),     // mmap with MAP_FIXED
        (8, AtOffset(1)),               // lseek
        (10, InRange),                  // mprotect
        (28, InRange),                  // madvise
        (25, IfSet(3, 2)),              // mremap with MREMAP_FIXED
        (25, InRange),                  // mremap
        (18, AtOffset(3)),              // pwrite64
        (296, AtOffset(3)),             // pwritev
        (328, AtOffset(3)),             // pwritev2
        (149, InRange),                 // mlock
        (150, InRange),                 // munlock
        (325, InRange),                 // mlock2
        (216, InRange),                 // remap_file_pages
        (237, InRange),                 // mbind
        (329, InRange),                 // pkey_mprotect
        (450, InRange),                 // set_mempolicy_home_node
        (30, IfSet(2, 0x4000)),         // shmat with SHM_REMAP
        (67, Always),                   // shmdt
        (101, IfEqual(0, 4)),           // ptrace: PTRACE_POKETEXT
        (101, IfEqual(0, 5)),           // ptrace: PTRACE_POKEDATA
        (151, Always),                  // mlockall
        (152, Always),                  // munlockall
        (154, Always),                  // modify_ldt
        (157, IfEqual(0, 35)),          // prctl: PR_SET_MM
        (157, IfEqual(0, 41)),          // prctl: PR_SET_THP_DISABLE
        (157, IfEqual(0, 65)),          // prctl: PR_SET_MDWE
        (157, IfEqual(0, 67)),          // prctl: PR_SET_MEMORY_MERGE
        (157, IfEqual(0, 78)),          // prctl: PR_FUTEX_HASH
        (157, IfEqual(0, 0x5356_4d41)), // prctl: PR_SET_VMA
        (158, IfEqual(0, 0x4002)),      // arch_prctl: ARCH_ENABLE_TAGGED_ADDR
        (158, IfEqual(0, 0x4004)),      // arch_prctl: ARCH_FORCE_TAGGED_SVA
        (206, Always),                  // io_setup
        (323, Always),                  // userfaultfd
        (324, IfSet(0, 0x154)),         // membarrier: MEMBARRIER_CMD_REGISTER_*
        (330, Always),                  // pkey_alloc
        (331, Always),                  // pkey_free
        (425, Always),                  // io_uring_setup, as a ring can call madvise
        (440, Always),                  // process_madvise
        (462, Always),                  // mseal
    ]
};

// The operations. A is the accumulator, X the index register, and K the instruction's constant.
const LOAD_K: u16 = 0x00;
const LOAD_FIELD: u16 = 0x20;
const LOAD_CELL: u16 = 0x60;
const LOAD_CELL_TO_X: u16 = 0x61;
const STORE_CELL: u16 = 0x02;
const ADD_K: u16 = 0x04;
const ADD_X: u16 = 0x0c;
const JUMP: u16 = 0x05;
const IF_EQUAL: u16 = 0x15;
const IF_ABOVE: u16 = 0x25;
const IF_AT_LEAST_X: u16 = 0x3d;
const IF_SET: u16 = 0x45;
const RETURN: u16 = 0x06;

const ALLOW: u32 = 0x7fff_0000;
const NOTIFY: u32 = 0x7fc0_0000;
const AUDIT_ARCH_X86_64: u32 = 0xc000_003e;

// Offsets in `struct seccomp_data`.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const fn argument(index: u32) -> u32 {
    16 + 8 * index
}

// Cells hold 32 bits, so an address takes two, the low half first.
const START: u32 = 0;
/// Holds the length until the start is added to it.
const END: u32 = 2;

/// The kernel's limit.
const MOST_INSTRUCTIONS: usize = 4096;

/// `struct sock_filter`. A branch skips the first count of instructions if true, else the second.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Instruction {
    operation: u16,
    skips: [u8; 2],
    constant: u32,
}

const fn step(operation: u16, constant: u32) -> Instruction {
    branch(operation, constant, [0, 0])
}

const fn branch(operation: u16, constant: u32, skips: [u8; 2]) -> Instruction {
    Instruction { operation, skips, constant }
}

/// All zeroes is an empty one.
pub(crate) struct Filter {
    all: [Instruction; MOST_INSTRUCTIONS],
    count: usize,
}

impl Filter {
    /// Writes the program that guards the `mapped` ranges. `None` if there are too many.
    pub(crate) fn compile(
        &mut self,
        mapped: impl Iterator<Item = Range<usize>>,
    ) -> Option<&[Instruction]> {
        // A child with another word size has an address space of its own.
        self.push(&[
            step(LOAD_FIELD, ARCHITECTURE),
            branch(IF_EQUAL, AUDIT_ARCH_X86_64, [1, 0]),
            step(RETURN, ALLOW),
        ])?;
        for &(number, lasts) in RULES {
            self.push_rule(number, lasts)?;
        }
        self.aim_jumps(self.count + 1);
        // A return here would make the verifier take the cells for unset in what follows.
        self.push(&[step(JUMP, 0)])?;
        self.push_range_test(mapped)?;
        self.aim_jumps(self.count);
        self.push(&[step(RETURN, ALLOW)])?;
        self.all.get(..self.count)
    }

    /// A call that the rule does not match goes on to the next rule. It is told by its number
    /// first, since the kernel skips the filter for calls that their number alone lets through.
    fn push_rule(&mut self, number: u32, lasts: Lasts) -> Option<()> {
        let condition = match lasts {
            Lasts::IfEqual(index, value) => Some((IF_EQUAL, index, value)),
            Lasts::IfSet(index, flag) | Lasts::InRangeIfSet(index, flag) => {
                Some((IF_SET, index, flag))
            }
            Lasts::Always | Lasts::InRange | Lasts::AtOffset(_) => None,
        };
        let halves = |index| [0, 4].map(|half| step(LOAD_FIELD, argument(index) + half));
        let action: &[Instruction] = match lasts {
            Lasts::Always | Lasts::IfEqual(..) | Lasts::IfSet(..) => &[step(RETURN, NOTIFY)],
            Lasts::InRange | Lasts::InRangeIfSet(..) => &go_to_range_test(halves(0), halves(1)),
            Lasts::AtOffset(index) => {
                &go_to_range_test(halves(index), [step(LOAD_K, 1), step(LOAD_K, 0)])
            }
        };
        let length = action.len() as u8;
        let test: &[Instruction] = match condition {
            Some((operation, index, value)) => {
                &[step(LOAD_FIELD, argument(index)), branch(operation, value, [0, length])]
            }
            None => &[],
        };
        let rest = test.len() as u8 + length;
        self.push(&[step(LOAD_FIELD, NUMBER), branch(IF_EQUAL, number, [0, rest])])?;
        self.push(test)?;
        self.push(action)
    }

    /// Notifies if the range in the cells overlaps one of `mapped`, and else goes on.
    fn push_range_test(&mut self, mapped: impl Iterator<Item = Range<usize>>) -> Option<()> {
        self.push(&[
            step(LOAD_FIELD, argument(5)),
            branch(IF_EQUAL, OWN_CALL as u32, [0, 1]),
            step(RETURN, ALLOW),
            // Add the low halves.
            step(LOAD_CELL_TO_X, START),
            step(LOAD_CELL, END),
            step(ADD_X, 0),
            step(STORE_CELL, END),
            // Carry.
            branch(IF_AT_LEAST_X, 0, [3, 0]),
            step(LOAD_CELL, END + 1),
            step(ADD_K, 1),
            step(STORE_CELL, END + 1),
            // Add the high halves.
            step(LOAD_CELL_TO_X, START + 1),
            step(LOAD_CELL, END + 1),
            step(ADD_X, 0),
            step(STORE_CELL, END + 1),
        ])?;
        for range in mapped {
            let ends_after_start = if_above(END, range.start, [0, 1]);
            self.push(&if_above(START, range.end - 1, [ends_after_start.len() as u8 + 1, 0]))?;
            self.push(&ends_after_start)?;
            self.push(&[step(RETURN, NOTIFY)])?;
        }
        Some(())
    }

    /// Makes every jump that has no distance yet lead to the instruction with this index.
    fn aim_jumps(&mut self, target: usize) {
        for (index, instruction) in self.all.iter_mut().take(self.count).enumerate() {
            if instruction.operation == JUMP && instruction.constant == 0 {
                instruction.constant = (target - index - 1) as u32;
            }
        }
    }

    fn push(&mut self, instructions: &[Instruction]) -> Option<()> {
        for &instruction in instructions {
            *self.all.get_mut(self.count)? = instruction;
            self.count += 1;
        }
        Some(())
    }
}

/// Each argument loads the two halves of a number.
fn go_to_range_test(start: [Instruction; 2], length: [Instruction; 2]) -> [Instruction; 9] {
    [
        start[0],
        step(STORE_CELL, START),
        start[1],
        step(STORE_CELL, START + 1),
        length[0],
        step(STORE_CELL, END),
        length[1],
        step(STORE_CELL, END + 1),
        step(JUMP, 0),
    ]
}

/// A branch on whether the address in two cells is above `bound`.
fn if_above(cell: u32, bound: usize, [if_so, if_not]: [u8; 2]) -> [Instruction; 5] {
    let (high, low) = ((bound >> 32) as u32, bound as u32);
    [
        step(LOAD_CELL, cell + 1),
        branch(IF_ABOVE, high, [if_so + 3, 0]),
        branch(IF_EQUAL, high, [0, if_not + 2]),
        step(LOAD_CELL, cell),
        branch(IF_ABOVE, low, [if_so, if_not]),
    ]
}
