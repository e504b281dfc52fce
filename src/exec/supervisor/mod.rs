//! The processes between a runner and its target.
//!
//! ```text
//! quickfuzz ── qf-keeper ── qf-supervisor ─┬─ target ── its descendants
//!                                          └─ fork server, if the engine has one
//! ```
//!
//! The supervisor starts and watches each run. The keeper only waits for it, and then kills what is
//! left and removes the scratch folder, so that even a target that kills its parent leaves nothing.
//! Both are single-threaded subreapers that block every signal and stand outside the terminal's
//! foreground group. They end when the runner's socket closes, however that comes about.

mod delay;
mod drivers;
mod executor;
mod fork;
mod guard;
mod keeper;
mod libraries;
mod monitor;
mod output;
mod product;
mod program;
mod sandbox;
mod scratch;
mod server;
mod spawn;
mod tree;
mod watch;

use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{self, Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, ffi::CString, io};

use super::Error;
use super::channel::{Channel, Failure, Reply};
use crate::linux;

/// The most that a run may keep in its scratch folder.
pub(super) const SCRATCH_LIMIT: u64 = 512 << 20;

// Neither name holds "quickfuzz", so that killing it by name leaves these two to clean up.
const KEEPER: &str = "qf-keeper";
const SUPERVISOR: &str = "qf-supervisor";

/// Without the hook, starting this executable again would run the whole program again.
static HOOK_WAS_CALLED: AtomicBool = AtomicBool::new(false);

/// If a runner started this process, does that job and exits; otherwise returns at once.
///
/// The executable's entry point must call this first.
pub(crate) fn supervise_if_asked() {
    HOOK_WAS_CALLED.store(true, Ordering::Relaxed);
    let mut args = env::args_os();
    let (Some(name), Some(folder)) = (args.next(), args.next()) else {
        return;
    };
    let result = match name.to_str() {
        Some(KEEPER) => take_role(KEEPER, |channel| keeper::keep(channel, folder.as_ref())),
        Some(SUPERVISOR) => {
            take_role(SUPERVISOR, |channel| server::serve(channel, folder.as_ref()))
        }
        _ => return,
    };
    process::exit(i32::from(result.is_err()));
}

/// Starts a keeper, whose supervisor will answer on `socket`.
pub(super) fn start(socket: UnixStream, scratch_parent: &Path) -> Result<Child, Error> {
    if !HOOK_WAS_CALLED.load(Ordering::Relaxed) {
        return Err(Error::NoHook);
    }
    let mut keeper = this_executable(KEEPER, scratch_parent);
    keeper.stdin(OwnedFd::from(socket)).stdout(Stdio::null()).process_group(0);
    keeper.spawn().map_err(Error::Supervisor)
}

fn this_executable(name: &str, folder: &Path) -> process::Command {
    // Unlike its path, this link still leads to the running code after an upgrade.
    let mut command = process::Command::new("/proc/self/exe");
    command.arg0(name).arg(folder);
    command
}

fn take_role(name: &str, job: impl FnOnce(&mut Channel) -> Result<(), Failure>) -> io::Result<()> {
    let mut channel = Channel::new(io::stdin().as_fd().try_clone_to_owned()?.into());
    match prepare_process(name).map_err(Failure::from).and_then(|()| job(&mut channel)) {
        Ok(()) => Ok(()),
        Err(failure) => channel.send(&Reply::Failed(failure), &[]),
    }
}

fn prepare_process(name: &str) -> io::Result<()> {
    linux::block_and_reset_signals()?;
    linux::hide_inherited_descriptors()?;
    rustix::thread::set_name(&CString::new(name)?)?;
    Ok(rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?)
}

/// The test harness owns `main`, so in unit tests the hook runs before it.
#[cfg(test)]
#[allow(unsafe_code, reason = "the loader calls it")]
#[used]
#[unsafe(link_section = ".init_array")]
static HOOK_FOR_TESTS: extern "C" fn() = {
    extern "C" fn hook() {
        supervise_if_asked();
    }
    hook
};
