//! The requests of ptrace(2) that it takes to watch a run. Except for [`trace_me`] and [`seize`],
//! each needs a thread that we trace and that is stopped, and fails otherwise.

use std::ffi::{c_int, c_long, c_uint};
use std::{io, mem};

use rustix::process::Pid;

use super::{Signal, check};

/// What the kernel tells of the signal that has stopped a thread.
#[derive(Clone, Copy)]
pub(crate) struct Cause {
    /// `None` if the kernel raised it.
    pub sender: Option<c_int>,
    /// The address whose access failed, if that was the cause.
    pub address: Option<u64>,
    pub is_hardware_breakpoint: bool,
    /// How far the thread is past the instruction that raised it, if that was x86-64's `int3` or
    /// an undefined one.
    pub trap_length: Option<u64>,
}

/// # Safety
/// Where `request` takes `address` or `data` for a pointer into this process, it must be valid.
unsafe fn request(request: c_uint, thread: Pid, address: usize, data: usize) -> io::Result<()> {
    let (request, id) = (c_long::from(request), c_long::from(thread.as_raw_pid()));
    // SAFETY: passed on from the caller.
    check(unsafe { libc::syscall(libc::SYS_ptrace, request, id, address, data) }).map(drop)
}

/// Makes the parent this process's tracer. It is safe between `clone` and `execve`.
pub(super) fn trace_me() -> io::Result<()> {
    // SAFETY: this request reads none of its arguments.
    unsafe { request(libc::PTRACE_TRACEME as _, Pid::INIT, 0, 0) }
}

/// Becomes the tracer of a thread that has none, and makes it stop.
pub(crate) fn seize(thread: Pid) -> io::Result<()> {
    // SAFETY: these requests take numbers.
    unsafe {
        request(libc::PTRACE_SEIZE as _, thread, 0, 0)?;
        request(libc::PTRACE_INTERRUPT as _, thread, 0, 0)
    }
}

/// Traces the threads and processes that `thread` starts, too. They inherit `stops_at_exit`.
pub(crate) fn follow_descendants(thread: Pid, stops_at_exit: bool) -> io::Result<()> {
    let options = libc::PTRACE_O_TRACECLONE
        | libc::PTRACE_O_TRACEFORK
        | libc::PTRACE_O_TRACEVFORK
        | libc::PTRACE_O_TRACEEXEC
        | libc::PTRACE_O_EXITKILL
        | libc::PTRACE_O_TRACESYSGOOD
        | if stops_at_exit { libc::PTRACE_O_TRACEEXIT } else { 0 };
    // SAFETY: this request takes numbers.
    unsafe { request(libc::PTRACE_SETOPTIONS as _, thread, 0, options as usize) }
}

/// Lets `thread` go on, with `signal` unless that is 0.
pub(crate) fn resume(thread: Pid, signal: c_int) -> io::Result<()> {
    // SAFETY: this request takes numbers.
    unsafe { request(libc::PTRACE_CONT as _, thread, 0, signal as usize) }
}

/// As [`resume`], until the thread next enters or leaves a system call.
pub(crate) fn resume_to_system_call(thread: Pid, signal: c_int) -> io::Result<()> {
    // SAFETY: this request takes numbers.
    unsafe { request(libc::PTRACE_SYSCALL as _, thread, 0, signal as usize) }
}

/// As [`resume`], but the thread is traced no longer.
pub(crate) fn detach(thread: Pid, signal: c_int) -> io::Result<()> {
    // SAFETY: this request takes numbers.
    unsafe { request(libc::PTRACE_DETACH as _, thread, 0, signal as usize) }
}

/// The general registers, as a core file has them.
pub(crate) fn registers(thread: Pid) -> io::Result<Vec<u64>> {
    let mut words = [0_u64; 64];
    let mut buffer =
        libc::iovec { iov_base: words.as_mut_ptr().cast(), iov_len: size_of_val(&words) };
    let (set, at) = (libc::NT_PRSTATUS as usize, (&raw mut buffer).expose_provenance());
    // SAFETY: `buffer` describes live memory, and the kernel writes no more than its length.
    unsafe { request(libc::PTRACE_GETREGSET as _, thread, set, at) }?;
    Ok(words[..buffer.iov_len / size_of::<u64>()].to_vec())
}

pub(crate) fn set_registers(thread: Pid, words: &[u64]) -> io::Result<()> {
    let mut buffer =
        libc::iovec { iov_base: words.as_ptr().cast_mut().cast(), iov_len: size_of_val(words) };
    let (set, at) = (libc::NT_PRSTATUS as usize, (&raw mut buffer).expose_provenance());
    // SAFETY: `buffer` describes live memory, which the kernel only reads.
    unsafe { request(libc::PTRACE_SETREGSET as _, thread, set, at) }
}

pub(crate) fn read_word(thread: Pid, address: u64) -> io::Result<u64> {
    let mut word = 0_u64;
    let at = (&raw mut word).expose_provenance();
    // SAFETY: `word` is live, and the system call writes one word there. The address is one of
    // another process.
    unsafe { request(libc::PTRACE_PEEKDATA as _, thread, address as usize, at) }?;
    Ok(word)
}

/// Overwrites a word of the thread's memory.
pub(crate) fn write_word(thread: Pid, address: u64, word: u64) -> io::Result<()> {
    // SAFETY: the address is one of another process.
    unsafe { request(libc::PTRACE_POKEDATA as _, thread, address as usize, word as usize) }
}

/// The wait status at an exit, or the thread's former id at an exec.
pub(crate) fn event_message(thread: Pid) -> io::Result<c_int> {
    let mut message: libc::c_ulong = 0;
    let at = (&raw mut message).expose_provenance();
    // SAFETY: `message` is a live value of the type that this request writes.
    unsafe { request(libc::PTRACE_GETEVENTMSG as _, thread, 0, at) }?;
    Ok(message as c_int)
}

pub(crate) fn is_blocking(thread: Pid, signal: Signal) -> io::Result<bool> {
    const GET_SIGNAL_MASK: c_uint = 0x420a;
    let mut mask = 0_u64;
    // SAFETY: `mask` is live, and has the stated size.
    unsafe {
        request(GET_SIGNAL_MASK, thread, size_of::<u64>(), (&raw mut mask).expose_provenance())
    }?;
    Ok((1..=64).contains(&signal.0) && (mask >> (signal.0 - 1)) & 1 == 1)
}

pub(crate) fn cause(thread: Pid) -> io::Result<Cause> {
    // SAFETY: `siginfo_t` is made of integers and raw pointers, for which zero is valid.
    let mut info: libc::siginfo_t = unsafe { mem::zeroed() };
    let at = (&raw mut info).expose_provenance();
    // SAFETY: `info` is a live value of the type that this request writes.
    unsafe { request(libc::PTRACE_GETSIGINFO as _, thread, 0, at) }?;
    // SAFETY: every byte is initialised, and any value is valid for these fields.
    let (sender, address) = unsafe { (info.si_pid(), info.si_addr() as u64) };
    let is_raised = info.si_code > 0;
    let is_access = is_raised && matches!(info.si_signo, libc::SIGSEGV | libc::SIGBUS);
    Ok(Cause {
        sender: (!is_raised).then_some(sender),
        address: is_access.then_some(address),
        is_hardware_breakpoint: (info.si_signo, info.si_code) == (libc::SIGTRAP, libc::TRAP_HWBKPT),
        trap_length: match (info.si_signo, info.si_code) {
            (libc::SIGTRAP, libc::SI_KERNEL) => Some(1),
            (libc::SIGILL, 1..) => Some(0),
            _ => None,
        },
    })
}

/// Makes `thread` stop with SIGTRAP before it executes any of up to four addresses, and no others.
/// New threads and programs start without these. They are x86-64's debug registers (Intel SDM,
/// volume 3, "Debug Registers"), so no code is changed.
pub(crate) fn set_breakpoints(thread: Pid, addresses: &[u64]) -> io::Result<()> {
    /// The offset of `u_debugreg` in `struct user`.
    const DEBUG_REGISTERS: usize = 848;
    const CONTROL: usize = 7;
    if !cfg!(target_arch = "x86_64") || addresses.len() > 4 {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let enabled = (0..addresses.len()).map(|index| 1 << (2 * index)).sum();
    for (index, value) in addresses.iter().copied().enumerate().chain([(CONTROL, enabled)]) {
        let offset = DEBUG_REGISTERS + index * size_of::<u64>();
        // SAFETY: this request takes numbers.
        unsafe { request(libc::PTRACE_POKEUSER as _, thread, offset, value as usize) }?;
    }
    Ok(())
}
