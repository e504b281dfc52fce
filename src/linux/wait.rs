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
    Ended(Ended),
    Stopped(Pid, Stop),
    NoneEnded,
    NoChildren,
}

/// A child or a traced thread that is no more.
#[derive(Clone, Copy)]
pub(crate) struct Ended {
    pub pid: Pid,
    pub status: Termination,
    /// Bytes resident at the peak, in any program that it ran, or in a child that it waited for.
    pub peak_memory: u64,
}

/// Why a traced thread has stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    /// It is about to be given this signal.
    Signal(Signal),
    /// It is entering or leaving a system call, as it was asked to tell.
    SystemCall,
    /// It has started a thread or a process.
    Clone,
    /// It has loaded a program, of which nothing has run yet.
    Exec,
    /// It is ending, but still has its memory.
    Exit,
    /// We have [seized](super::ptrace::seize) it, and it may have been stopped before that.
    Seized { was_stopped: bool },
}

impl Stop {
    fn decode(status: c_int) -> Self {
        let signal = libc::WSTOPSIG(status);
        match status >> 16 {
            0 if signal == libc::SIGTRAP | 0x80 => Self::SystemCall,
            0 => Self::Signal(Signal(signal)),
            libc::PTRACE_EVENT_EXEC => Self::Exec,
            libc::PTRACE_EVENT_EXIT => Self::Exit,
            libc::PTRACE_EVENT_STOP => Self::Seized { was_stopped: signal != libc::SIGTRAP },
            _ => Self::Clone,
        }
    }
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
    let peak_memory = usage.ru_maxrss as u64 * 1024;
    Ok(match decode_status(status) {
        Some(status) => Reaped::Ended(Ended { pid, status, peak_memory }),
        None => Reaped::Stopped(pid, Stop::decode(status)),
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
