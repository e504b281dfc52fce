//! Starts the server where the program first touches its input, so that no run repeats its set-up.
//!
//! The supervisor's tracer finds that system call, cancels it, and sends the thread to [`detour`].
//! Each run then comes back from there and makes the call.

use core::arch::naked_asm;
use core::array;

use crate::protocol::{GREETING, KEPT_DESCRIPTORS};
use crate::system::{Call, PRCTL, at};
use crate::{close_our_descriptors, serve};

const LSEEK: Call = Call::numbered(8);
const SEEK_SET: usize = 0;
const SEEK_CUR: usize = 1;

/// The supervisor sees to the standard three.
const FIRST_OWN_DESCRIPTOR: usize = 3;

/// Tells the tracer where [`detour`] is.
pub(crate) fn announce() {
    // SAFETY: the kernel knows no such option, and so does nothing.
    unsafe { PRCTL.make([GREETING as usize, at(detour as *const ())]) };
}

/// Returns in each run. All runs share the open files, and so each puts their offsets back.
extern "C" fn become_a_run() {
    // SAFETY: the call takes numbers, and fails for a descriptor that is not open.
    let seek = |descriptor, offset, whence| unsafe { LSEEK.make([descriptor, offset, whence]) };
    let offsets: [_; KEPT_DESCRIPTORS] = array::from_fn(|descriptor| seek(descriptor, 0, SEEK_CUR));
    serve();
    for (descriptor, &offset) in offsets.iter().enumerate().skip(FIRST_OWN_DESCRIPTOR) {
        if let Ok(offset) = usize::try_from(offset) {
            seek(descriptor, offset, SEEK_SET);
        }
    }
    close_our_descriptors();
}

/// Takes the address of a `syscall` instruction in `rcx` and its number in `r11`, which are the
/// registers that the instruction overwrites. All others are kept, and so is the red zone.
#[unsafe(naked)]
unsafe extern "C" fn detour() {
    naked_asm!(
        "lea rsp, [rsp - 128]",
        "push rcx; push r11; pushfq",
        "push rdi; push rsi; push rdx; push r8; push r9; push r10; push rbp",
        "mov rbp, rsp; sub rsp, 512; and rsp, -64; fxsave64 [rsp]",
        "call {}",
        "fxrstor64 [rsp]; mov rsp, rbp",
        "pop rbp; pop r10; pop r9; pop r8; pop rdx; pop rsi; pop rdi",
        "popfq; pop rax; pop rcx",
        "lea rsp, [rsp + 128]",
        "jmp rcx",
        sym become_a_run,
    )
}
