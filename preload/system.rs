//! System calls, made so that no sanitizer intercepts them.

use core::ffi::c_int;

use crate::protocol::{CONTROL, EXCHANGE, STATUS};

/// A call, by its numbers on x86-64 and on the newer processors.
#[derive(Clone, Copy)]
pub(crate) struct Call(usize, usize);

pub(crate) const READ: Call = Call(0, 63);
pub(crate) const WRITE: Call = Call(1, 64);
pub(crate) const CLOSE: Call = Call(3, 57);
pub(crate) const MMAP: Call = Call(9, 222);
pub(crate) const MPROTECT: Call = Call(10, 226);
pub(crate) const PREAD: Call = Call(17, 67);
pub(crate) const PWRITE: Call = Call(18, 68);
pub(crate) const SHMAT: Call = Call(30, 196);
const GETPID: Call = Call(39, 172);
pub(crate) const CLONE: Call = Call(56, 220);
pub(crate) const FCNTL: Call = Call(72, 25);
pub(crate) const SETPGID: Call = Call(109, 154);
const GETPPID: Call = Call(110, 173);
pub(crate) const PRCTL: Call = Call(157, 167);
pub(crate) const SCHED_SETAFFINITY: Call = Call(203, 122);
pub(crate) const SCHED_GETAFFINITY: Call = Call(204, 123);
pub(crate) const EXIT_GROUP: Call = Call(231, 94);
pub(crate) const SET_ROBUST_LIST: Call = Call(273, 99);
pub(crate) const GET_ROBUST_LIST: Call = Call(274, 100);

pub(crate) const PROT_READ: usize = 1;
pub(crate) const PROT_WRITE: usize = 2;
pub(crate) const MAP_PRIVATE_ANONYMOUS: usize = 0x22;

impl Call {
    /// A call that only x86-64 makes.
    #[cfg(target_arch = "x86_64")]
    pub(crate) const fn numbered(number: usize) -> Self {
        Self(number, usize::MAX)
    }

    /// Gives a negative number on failure. On x86-64 it uses nothing of libc's, not even `errno`.
    ///
    /// # Safety
    /// The arguments must be what the call takes, and its effect on memory must be sound.
    pub(crate) unsafe fn make<const N: usize>(self, given: [usize; N]) -> isize {
        let number = if cfg!(target_arch = "x86_64") { self.0 } else { self.1 };
        let [a, b, c, d, e, f] = core::array::from_fn(|at| given.get(at).copied().unwrap_or(0));
        #[cfg(target_arch = "x86_64")]
        // SAFETY: this is the kernel's calling convention. The rest is the caller's promise.
        unsafe {
            let result;
            core::arch::asm!(
                "syscall",
                inlateout("rax") number => result,
                in("rdi") a, in("rsi") b, in("rdx") c, in("r10") d, in("r8") e, in("r9") f,
                lateout("rcx") _, lateout("r11") _,
                options(nostack),
            );
            result
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            unsafe extern "C" {
                fn syscall(number: usize, ...) -> isize;
            }
            // SAFETY: the caller's promise.
            unsafe { syscall(number, a, b, c, d, e, f) }
        }
    }
}

/// A pointer as an argument.
pub(crate) fn at<T: ?Sized>(pointer: *const T) -> usize {
    pointer.expose_provenance()
}

pub(crate) fn process_id() -> isize {
    // SAFETY: the call takes nothing, and touches no memory.
    unsafe { GETPID.make([]) }
}

pub(crate) fn parent_id() -> isize {
    // SAFETY: the call takes nothing, and touches no memory.
    unsafe { GETPPID.make([]) }
}

pub(crate) fn close(descriptor: c_int) {
    // SAFETY: the call touches no memory, and nothing here owns a descriptor.
    unsafe { CLOSE.make([descriptor as usize]) };
}

pub(crate) fn exit() -> ! {
    loop {
        // SAFETY: the call touches no memory.
        unsafe { EXIT_GROUP.make([1]) };
    }
}

pub(crate) fn send(word: u32) {
    // SAFETY: the call reads the four bytes of `word`.
    unsafe { WRITE.make([STATUS as usize, at(&raw const word), 4]) };
}

/// A type of which any bits make a value.
pub(crate) trait Unsigned {}
impl Unsigned for u8 {}
impl Unsigned for u64 {}

/// Fills `place` from the start of the file that the supervisor shares, or exits.
pub(crate) fn fetch<T: Unsigned>(place: &mut [T]) {
    let length = size_of_val(place);
    // SAFETY: the call writes no more than `place` holds, and any bits make an unsigned number.
    if unsafe { PREAD.make([EXCHANGE as usize, at(place.as_mut_ptr()), length]) } != length as isize
    {
        exit();
    }
}

/// Waits for the supervisor's next word, and exits if it has gone.
pub(crate) fn receive() -> u32 {
    let mut word = 0;
    // SAFETY: the call writes at most the four bytes of `word`.
    if unsafe { READ.make([CONTROL as usize, at(&raw mut word), 4]) } != 4 {
        exit();
    }
    word
}
