//! What the guard uses of glibc on x86-64. Functions that it hooks go by their other names here.

use core::ffi::{c_char, c_int, c_void};

pub(crate) const PAGE: usize = 4096;
pub(crate) const PROT_NONE: c_int = 0;
pub(crate) const PROT_READ_WRITE: c_int = 3;
pub(crate) const SIGABRT: c_int = 6;
pub(crate) const SIGSEGV: c_int = 11;
pub(crate) const SIG_DFL: usize = 0;
pub(crate) const SIG_IGN: usize = 1;

/// `struct sigaction`.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Action {
    pub(crate) handler: usize,
    mask: [u64; 16],
    pub(crate) flags: u32,
    restorer: usize,
}

#[link(name = "c")]
#[link(name = "dl")]
unsafe extern "C" {
    pub(crate) safe fn __libc_malloc(size: usize) -> usize;
    pub(crate) safe fn abort() -> !;
    pub(crate) safe fn getpid() -> c_int;
    pub(crate) safe fn pause() -> c_int;
    pub(crate) safe fn raise(signal: c_int) -> c_int;
    pub(crate) fn dladdr1(
        address: usize,
        info: *mut c_void,
        extra: *mut c_void,
        flags: c_int,
    ) -> c_int;
    pub(crate) fn dlsym(handle: isize, name: *const c_char) -> *mut ();
    pub(crate) fn madvise(start: usize, length: usize, advice: c_int) -> c_int;
    pub(crate) fn mmap(
        start: usize,
        length: usize,
        protection: c_int,
        flags: c_int,
        descriptor: c_int,
        offset: i64,
    ) -> isize;
    pub(crate) fn mprotect(start: usize, length: usize, protection: c_int) -> c_int;
    pub(crate) fn open(path: *const c_char, flags: c_int, ...) -> c_int;
    pub(crate) fn readlink(path: *const c_char, buffer: *mut u8, size: usize) -> isize;
    pub(crate) fn write(descriptor: c_int, bytes: *const u8, count: usize) -> isize;
    safe fn __errno_location() -> *mut c_int;
    fn __sigaction(signal: c_int, new: Option<&Action>, old: Option<&mut Action>) -> c_int;
}

impl Action {
    pub(crate) fn of(signal: c_int) -> Self {
        let mut action = Self::default();
        // SAFETY: the call only fills in the structure.
        unsafe { __sigaction(signal, None, Some(&mut action)) };
        action
    }

    /// # Safety
    /// The handler must be one, and take the arguments that the flags say.
    pub(crate) unsafe fn install(&self, signal: c_int) {
        // SAFETY: the caller's promise.
        unsafe { __sigaction(signal, Some(self), None) };
    }
}

pub(crate) fn reset(signal: c_int) {
    // SAFETY: the default action has no handler.
    unsafe { Action::default().install(signal) }
}

/// A value of `errno`, kept across the guard's own calls.
pub(crate) struct Errno(c_int);

impl Errno {
    pub(crate) fn save() -> Self {
        // SAFETY: the address is that of this thread's variable.
        Self(unsafe { *__errno_location() })
    }

    pub(crate) fn restore(self) {
        // SAFETY: as above.
        unsafe { *__errno_location() = self.0 }
    }
}
