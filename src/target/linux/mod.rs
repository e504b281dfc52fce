//! The system calls that no safe crate offers in the form we need.

#![allow(unsafe_code, reason = "starting a process by hand, tracing, signals and shared memory")]

pub(super) mod ptrace;
mod shared;

use std::ffi::{CStr, CString, c_char, c_int, c_long, c_void};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::{io, mem, ptr};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_setaffinity};

use super::{Signal, Status};
pub(super) use shared::SharedMemory;

/// The kernel's signal set. The raw calls also reach the two signals that glibc keeps for itself.
type SignalSet = u64;
const SET_BYTES: usize = size_of::<SignalSet>();

/// The child calls a few system-call wrappers and nothing else.
const CHILD_STACK_BYTES: usize = 32 << 10;

fn check(result: impl Into<c_long>) -> io::Result<c_long> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}

pub(super) fn landlock_abi() -> Option<u32> {
    const GET_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory and creates nothing.
    let version = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            ptr::null::<c_void>(),
            0_usize,
            GET_VERSION,
        )
    };
    u32::try_from(version).ok()
}

fn set_signal_mask(mask: SignalSet) -> io::Result<()> {
    let old = ptr::null_mut::<SignalSet>();
    // SAFETY: `mask` is a live set of the stated size, and the old one is not asked for.
    check(unsafe {
        libc::syscall(libc::SYS_rt_sigprocmask, libc::SIG_SETMASK, &raw const mask, old, SET_BYTES)
    })
    .map(drop)
}

/// Blocks every signal, and gives each its default action for children to inherit.
pub(super) fn block_and_reset_signals() -> io::Result<()> {
    set_signal_mask(SignalSet::MAX)?;
    let default_action = [0_u64; 4];
    for signal in (1..=SignalSet::BITS as c_int)
        .filter(|signal| ![libc::SIGKILL, libc::SIGSTOP].contains(signal))
    {
        let old = ptr::null_mut::<c_void>();
        // SAFETY: zeroes are the kernel's `sigaction` for SIG_DFL, which is at most 32 bytes long.
        check(unsafe {
            libc::syscall(libc::SYS_rt_sigaction, signal, &raw const default_action, old, SET_BYTES)
        })?;
    }
    Ok(())
}

/// A non-blocking descriptor that is readable while a blocked SIGCHLD is pending.
pub(super) fn child_signals() -> io::Result<OwnedFd> {
    let set: SignalSet = 1 << (libc::SIGCHLD - 1);
    let flags = libc::SFD_CLOEXEC | libc::SFD_NONBLOCK;
    // SAFETY: `set` is a live set of the stated size.
    let fd =
        check(unsafe { libc::syscall(libc::SYS_signalfd4, -1, &raw const set, SET_BYTES, flags) })?;
    // SAFETY: the descriptor is new, so nothing else owns it.
    Ok(unsafe { OwnedFd::from_raw_fd(fd as c_int) })
}

/// Keeps the descriptors that this process inherited, beyond the standard three, from its children.
pub(super) fn hide_inherited_descriptors() -> io::Result<()> {
    for entry in std::fs::read_dir("/proc/self/fd")? {
        let fd = entry?.file_name().to_str().and_then(|name| name.parse::<c_int>().ok());
        if let Some(fd @ 3..) = fd {
            // SAFETY: setting this flag touches no memory and closes nothing in this process.
            check(unsafe { libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) })?;
        }
    }
    Ok(())
}

/// Two connected sockets. Whichever is closed first, however that comes about, makes the kernel
/// send SIGKILL to the process group of `leader`.
pub(super) fn kill_group_on_close(leader: Pid) -> io::Result<[OwnedFd; 2]> {
    const F_SETSIG: c_int = 10;
    let ends = <[UnixStream; 2]>::from(UnixStream::pair()?).map(OwnedFd::from);
    let settings = [
        (libc::F_SETOWN, -leader.as_raw_pid()),
        (F_SETSIG, libc::SIGKILL),
        (libc::F_SETFL, libc::O_ASYNC),
    ];
    for end in &ends {
        for (command, value) in settings {
            // SAFETY: these commands take an integer, and touch no memory.
            check(unsafe { libc::fcntl(end.as_raw_fd(), command, value) })?;
        }
    }
    Ok(ends)
}

/// What [`reap`] found.
pub(super) enum Reaped {
    Child {
        pid: Pid,
        status: Status,
        peak_memory: u64,
    },
    /// A traced thread has stopped: for an event such as a fork, or to be given `signal`.
    Stopped {
        pid: Pid,
        signal: c_int,
        is_event: bool,
    },
    NoneEnded,
    NoChildren,
}

/// Collects one child that has ended, or that is traced and has stopped, without waiting.
pub(super) fn reap() -> io::Result<Reaped> {
    let mut status = 0;
    // SAFETY: `rusage` is made of integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: both pointers are to live values of the right types.
    let pid = match check(unsafe {
        libc::wait4(-1, &raw mut status, libc::WNOHANG | libc::__WALL, &raw mut usage)
    }) {
        Err(error) if error.raw_os_error() == Some(libc::ECHILD) => return Ok(Reaped::NoChildren),
        result => result?,
    };
    let Some(pid) = Pid::from_raw(pid as c_int) else {
        return Ok(Reaped::NoneEnded);
    };
    Ok(match decode_status(status) {
        Some(status) => Reaped::Child { pid, status, peak_memory: usage.ru_maxrss as u64 * 1024 },
        None => {
            Reaped::Stopped { pid, signal: libc::WSTOPSIG(status), is_event: status >> 16 != 0 }
        }
    })
}

/// What a wait status says. `None` for a process that has only stopped.
pub(super) fn decode_status(status: c_int) -> Option<Status> {
    if libc::WIFEXITED(status) {
        Some(Status::Exit(libc::WEXITSTATUS(status) as u8))
    } else {
        libc::WIFSIGNALED(status).then(|| Status::Signal(Signal(libc::WTERMSIG(status))))
    }
}

/// Strings in the form that `execve` takes.
pub(super) struct CStrings {
    strings: Vec<CString>,
    /// Points into `strings`, and ends with a null.
    pointers: Vec<*const c_char>,
}

impl CStrings {
    pub(super) fn new(strings: impl IntoIterator<Item = impl Into<Vec<u8>>>) -> io::Result<Self> {
        let strings = strings.into_iter().map(CString::new).collect::<Result<Vec<_>, _>>()?;
        let pointers = strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect();
        Ok(Self { strings, pointers })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.strings.iter().map(CString::as_bytes)
    }
}

/// How to start a process.
pub(super) struct Launch<'a> {
    /// The first is the program's path.
    pub(super) words: &'a CStrings,
    pub(super) env: &'a CStrings,
    pub(super) cwd: &'a CStr,
    /// Standard input, output and error. None of them may be descriptor 0, 1 or 2 already.
    pub(super) stdio: [BorrowedFd<'a>; 3],
    /// Further descriptors, each with the number that it gets. No such number may be in use here.
    pub(super) passed: &'a [(BorrowedFd<'a>, RawFd)],
    /// A Landlock ruleset to enter.
    pub(super) sandbox: Option<BorrowedFd<'a>>,
    /// Whether this process is to be its tracer.
    pub(super) is_traced: bool,
    /// The cores that it may use, if they are not ours.
    pub(super) cores: Option<CpuSet>,
}

/// What parent and child share until the child's `execve`.
struct Shared<'a> {
    launch: &'a Launch<'a>,
    error: Option<io::Error>,
}

impl Launch<'_> {
    /// Starts the process, in a group of its own and bound to die with this one. The caller must
    /// have called [`block_and_reset_signals`], and has a child to reap even on failure.
    ///
    /// This is `posix_spawn`'s method. That function can neither enter a sandbox nor ask for a
    /// parent-death signal, and it spends a system call or two on each of 64 signals.
    pub(super) fn start(&self) -> io::Result<Pid> {
        let mut stack = [mem::MaybeUninit::<u128>::uninit(); CHILD_STACK_BYTES / size_of::<u128>()];
        let mut shared = Shared { launch: self, error: None };
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let top = stack.as_mut_ptr_range().end;
        // SAFETY: CLONE_VFORK suspends this thread until the child has left our memory, so `stack`
        // and `shared` are its alone meanwhile. No signal handler exists that could run there.
        let pid =
            check(unsafe { libc::clone(child_main, top.cast(), flags, (&raw mut shared).cast()) })?;
        match shared.error {
            Some(error) => Err(error),
            None => Pid::from_raw(pid as c_int).ok_or_else(|| io::ErrorKind::InvalidData.into()),
        }
    }

    /// Runs in the child, so it must not allocate, lock or panic. It returns only on failure.
    fn exec(&self) -> io::Result<()> {
        rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
        rustix::process::setpgid(None, None)?;
        rustix::process::chdir(self.cwd)?;
        let [stdin, stdout, stderr] = self.stdio;
        rustix::stdio::dup2_stdin(stdin)?;
        rustix::stdio::dup2_stdout(stdout)?;
        rustix::stdio::dup2_stderr(stderr)?;
        for (descriptor, number) in self.passed {
            // SAFETY: the call touches no memory, and the table of descriptors is the child's own.
            check(unsafe { libc::dup2(descriptor.as_raw_fd(), *number) })?;
        }
        if self.is_traced {
            // Where tracing is forbidden, the run goes ahead and gives no stack.
            let _ = ptrace::trace_me();
        }
        if let Some(ruleset) = self.sandbox {
            // SAFETY: the call takes a live descriptor and flags, and no memory.
            check(unsafe {
                libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0)
            })?;
        }
        if let Some(cores) = &self.cores {
            // This fails only if all of them have been taken away.
            let _ = sched_setaffinity(None, cores);
        }
        set_signal_mask(0)?;
        let (words, env) = (self.words.pointers.as_ptr(), self.env.pointers.as_ptr());
        // SAFETY: both are null-terminated arrays of live C strings, so `words` has a first entry.
        check(unsafe { libc::execve(*words, words, env) }).map(drop)
    }
}

extern "C" fn child_main(shared: *mut c_void) -> c_int {
    // SAFETY: `Launch::start` passes its `Shared`, and is suspended for as long as we use it.
    let shared = unsafe { &mut *shared.cast::<Shared<'_>>() };
    shared.error = shared.launch.exec().err();
    127
}

/// The test harness owns `main`, so in unit tests the hook runs before it.
#[cfg(test)]
#[used]
#[unsafe(link_section = ".init_array")]
static HOOK_FOR_TESTS: extern "C" fn() = {
    extern "C" fn hook() {
        super::supervise_if_asked();
    }
    hook
};
