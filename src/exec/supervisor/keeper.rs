//! The supervisor's parent, which cleans up after it.

use std::io;
use std::path::Path;

use rustix::process::{self, Pid, Signal, WaitOptions, WaitStatus};

use super::scratch::{self, Scratch};
use super::tree::ProcessTree;
use super::{SUPERVISOR, this_executable};
use crate::exec::channel::{Channel, Failure, Reply, Stage};

/// Runs a supervisor in a new scratch folder under `parent`, and leaves nothing of either behind.
pub(super) fn keep(channel: &mut Channel, parent: &Path) -> Result<(), Failure> {
    let tree = ProcessTree::new()?;
    scratch::remove_stale(parent);
    let scratch = Scratch::create(parent).map_err(|error| Stage::Scratch.failed(error))?;
    let supervisor = this_executable(SUPERVISOR, scratch.path()).spawn();
    let status = supervisor.and_then(|supervisor| outlast(Pid::from_child(&supervisor)));
    let killed = tree.kill_all();
    // What cannot be removed now is stale, and the next keeper tries again.
    let _ = scratch.remove();
    killed?;
    if status?.terminating_signal() == Some(libc::SIGKILL) {
        channel.send(&Reply::Killed, &[])?;
    }
    Ok(())
}

/// Waits for the supervisor to end, and wakes it whenever a target stops it.
fn outlast(supervisor: Pid) -> io::Result<WaitStatus> {
    loop {
        match process::waitpid(Some(supervisor), WaitOptions::UNTRACED)? {
            Some((_, status)) if !status.stopped() => return Ok(status),
            _ => process::kill_process(supervisor, Signal::CONT)?,
        }
    }
}
