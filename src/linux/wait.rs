//! Collects the children that have ended or stopped.

use std::ffi::c_int;
use std::{io, mem};

use rustix::process::Pid;

use super::{Signal, check};

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Termination {
    Exit(u8),
    Signal(Signal),
}

/// What [`reap`] found.
pub(crate) enum Reaped {
    Child {
        pid: Pid,
        status: Termination,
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
pub(crate) fn reap() -> io::Result<Reaped> {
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
pub(crate) fn decode_status(status: c_int) -> Option<Termination> {
    if libc::WIFEXITED(status) {
        Some(Termination::Exit(libc::WEXITSTATUS(status) as u8))
    } else {
        libc::WIFSIGNALED(status).then(|| Termination::Signal(Signal(libc::WTERMSIG(status))))
    }
}
