//! Signals: their names, and the mask and actions of this process.

use std::ffi::{c_int, c_void};
use std::os::fd::{FromRawFd, OwnedFd};
use std::time::Duration;
use std::{fmt, io, ptr};

use rustix::event::Timespec;
use rustix::process::Pid;
use serde::{Deserialize, Serialize};

use super::check;

/// The kernel's signal set. The raw calls also reach the two signals that glibc keeps for itself.
type SignalSet = u64;
const SET_BYTES: usize = size_of::<SignalSet>();

/// A signal, shown and stored by name, since numbers differ between architectures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Signal(pub(crate) i32);

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not the name of a signal")]
pub(crate) struct UnknownSignal(String);

impl Signal {
    /// Whether a process that dies of it has crashed. A supervisor reports its own SIGKILL as a
    /// timeout or a limit, so that one is someone else's.
    pub(crate) fn is_crash(self) -> bool {
        use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGKILL, SIGSEGV, SIGSYS, SIGTRAP};
        matches!(self.0, SIGSEGV | SIGBUS | SIGILL | SIGFPE | SIGABRT | SIGTRAP | SIGSYS | SIGKILL)
    }

    /// Whether it stops a process by default.
    pub(crate) fn is_stop(self) -> bool {
        matches!(self.0, libc::SIGSTOP | libc::SIGTSTP | libc::SIGTTIN | libc::SIGTTOU)
    }
}

impl From<Signal> for String {
    fn from(signal: Signal) -> Self {
        signal.to_string()
    }
}

impl TryFrom<String> for Signal {
    type Error = UnknownSignal;

    fn try_from(name: String) -> Result<Self, UnknownSignal> {
        let mut signals = (1..=libc::SIGRTMAX()).map(Self);
        signals.find(|signal| signal.to_string() == name).ok_or(UnknownSignal(name))
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match signal_hook::low_level::signal_name(self.0) {
            Some(name) => f.write_str(name),
            None => write!(f, "SIG{}", self.0),
        }
    }
}

pub(super) fn set_signal_mask(mask: SignalSet) -> io::Result<()> {
    let old = ptr::null_mut::<SignalSet>();
    // SAFETY: `mask` is a live set of the stated size, and the old one is not asked for.
    check(unsafe {
        libc::syscall(libc::SYS_rt_sigprocmask, libc::SIG_SETMASK, &raw const mask, old, SET_BYTES)
    })
    .map(drop)
}

/// Blocks every signal, and gives each its default action for children to inherit.
pub(crate) fn block_and_reset_signals() -> io::Result<()> {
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
pub(crate) fn child_signals() -> io::Result<OwnedFd> {
    let set: SignalSet = 1 << (libc::SIGCHLD - 1);
    let flags = libc::SFD_CLOEXEC | libc::SFD_NONBLOCK;
    // SAFETY: `set` is a live set of the stated size.
    let fd =
        check(unsafe { libc::syscall(libc::SYS_signalfd4, -1, &raw const set, SET_BYTES, flags) })?;
    // SAFETY: the descriptor is new, so nothing else owns it.
    Ok(unsafe { OwnedFd::from_raw_fd(fd as c_int) })
}

/// Waits up to `limit` for a blocked SIGCHLD. This does the work of a `poll` and a `read`
/// of [`child_signals`] in one call.
pub(crate) fn take_child_signal(limit: Duration) -> io::Result<()> {
    let set: SignalSet = 1 << (libc::SIGCHLD - 1);
    let limit = Timespec::try_from(limit).map_err(io::Error::other)?;
    let limit = libc::timespec { tv_sec: limit.tv_sec as _, tv_nsec: limit.tv_nsec as _ };
    let info = ptr::null_mut::<c_void>();
    // SAFETY: `set` and `limit` are live values of the right sizes, and no details are asked for.
    let taken = check(unsafe {
        libc::syscall(libc::SYS_rt_sigtimedwait, &raw const set, info, &raw const limit, SET_BYTES)
    });
    match taken {
        Err(error) if matches!(error.raw_os_error(), Some(libc::EAGAIN | libc::EINTR)) => Ok(()),
        taken => taken.map(drop),
    }
}

/// Fails unless `thread` belongs to `process`. A `signal` of 0 only checks that.
pub(crate) fn signal_thread(process: c_int, thread: Pid, signal: c_int) -> io::Result<()> {
    // SAFETY: the call takes numbers.
    check(unsafe { libc::syscall(libc::SYS_tgkill, process, thread.as_raw_pid(), signal) })
        .map(drop)
}
