//! The few requests of ptrace(2) that it takes to see a crash. Each but the first needs a thread
//! that we trace and that is stopped, and fails otherwise.

use std::ffi::c_void;
use std::{io, mem, ptr};

use rustix::process::Pid;

use super::check;

const NONE: *mut c_void = ptr::null_mut();

/// Makes the parent this process's tracer. It is safe between `clone` and `execve`.
pub(crate) fn trace_me() -> io::Result<()> {
    // SAFETY: this request reads none of its arguments.
    check(unsafe { libc::ptrace(libc::PTRACE_TRACEME, 0, NONE, NONE) }).map(drop)
}

/// Traces the threads and processes that `thread` starts, too.
pub(crate) fn follow_descendants(thread: Pid) -> io::Result<()> {
    let options = libc::PTRACE_O_TRACECLONE
        | libc::PTRACE_O_TRACEFORK
        | libc::PTRACE_O_TRACEVFORK
        | libc::PTRACE_O_TRACEEXEC
        | libc::PTRACE_O_EXITKILL;
    let id = thread.as_raw_pid();
    // SAFETY: the last argument is a number here, and no memory is touched.
    check(unsafe { libc::ptrace(libc::PTRACE_SETOPTIONS, id, NONE, options as usize) }).map(drop)
}

/// Lets `thread` go on, with `signal` unless that is 0.
pub(crate) fn resume(thread: Pid, signal: i32) -> io::Result<()> {
    let id = thread.as_raw_pid();
    // SAFETY: the last argument is a number here, and no memory is touched.
    check(unsafe { libc::ptrace(libc::PTRACE_CONT, id, NONE, signal as usize) }).map(drop)
}

/// The general registers, as a core file has them.
pub(crate) fn registers(thread: Pid) -> io::Result<Vec<u64>> {
    let mut words = [0_u64; 64];
    let mut buffer =
        libc::iovec { iov_base: words.as_mut_ptr().cast(), iov_len: size_of_val(&words) };
    let (id, set) = (thread.as_raw_pid(), libc::NT_PRSTATUS as usize);
    // SAFETY: `buffer` describes live memory, and the kernel writes no more than its length.
    check(unsafe { libc::ptrace(libc::PTRACE_GETREGSET, id, set, &raw mut buffer) })?;
    Ok(words[..buffer.iov_len / size_of::<u64>()].to_vec())
}

/// The address whose access stopped `thread`, or `None` if something else did.
pub(crate) fn fault_address(thread: Pid) -> io::Result<Option<u64>> {
    // SAFETY: `siginfo_t` is made of integers and raw pointers, for which zero is valid.
    let mut info: libc::siginfo_t = unsafe { mem::zeroed() };
    let id = thread.as_raw_pid();
    // SAFETY: `info` is a live value of the type that this request writes.
    check(unsafe { libc::ptrace(libc::PTRACE_GETSIGINFO, id, NONE, &raw mut info) })?;
    let is_fault = matches!(info.si_signo, libc::SIGSEGV | libc::SIGBUS) && info.si_code > 0;
    // SAFETY: the kernel fills in this field for these two signals when it sends them itself.
    Ok(is_fault.then(|| unsafe { info.si_addr() } as u64))
}
