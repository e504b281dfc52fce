//! Linux's calls and files, where no safe crate offers them in the form we need.

#![allow(unsafe_code, reason = "starting a process by hand, tracing, signals and shared memory")]

pub(crate) mod affinity;
mod launch;
pub(crate) mod maps;
pub(crate) mod ptrace;
mod shared;
mod signal;
pub(crate) mod task;
mod wait;

use std::ffi::{c_int, c_long, c_void};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::{io, ptr};

use rustix::process::Pid;

pub(crate) use launch::{CStrings, Launch};
pub(crate) use shared::SharedMemory;
pub(crate) use signal::{
    Signal, block_and_reset_signals, child_signals, signal_thread, take_child_signal,
};
pub(crate) use wait::{Ended, Reaped, Stop, Termination, decode_status, reap};

fn check(result: impl Into<c_long>) -> io::Result<c_long> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}

pub(crate) fn landlock_abi() -> Option<u32> {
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

/// Keeps the descriptors that this process inherited, beyond the standard three, from its children.
pub(crate) fn hide_inherited_descriptors() -> io::Result<()> {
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
pub(crate) fn kill_group_on_close(leader: Pid) -> io::Result<[OwnedFd; 2]> {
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
