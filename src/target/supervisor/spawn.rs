//! The engine that starts the program afresh for each run, which always works.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::process::{self, Pid, Signal};

use super::engine::{Engine, Exit, Program};
use super::family;
use crate::target::linux::{self, Launch, Reaped};

pub(super) struct Spawn {
    program: Program,
    /// One descriptor serves every run and every orphan, where a pidfd would serve one process.
    child_signals: OwnedFd,
    /// The run's first process, until it is reaped.
    running: Option<Pid>,
}

impl Spawn {
    pub(super) fn new(program: Program) -> io::Result<Self> {
        Ok(Self { program, child_signals: linux::child_signals()?, running: None })
    }
}

impl Engine for Spawn {
    fn start(&mut self, stdio: [BorrowedFd<'_>; 3]) -> io::Result<()> {
        let Program { words, env, cwd, sandbox } = &self.program;
        let sandbox = sandbox.as_ref().map(AsFd::as_fd);
        self.running = Some(Launch { words, env, cwd, stdio, sandbox }.start()?);
        Ok(())
    }

    fn notifier(&self) -> BorrowedFd<'_> {
        self.child_signals.as_fd()
    }

    fn try_wait(&mut self) -> io::Result<Option<Exit>> {
        // This only clears the notice, and fails if there is none.
        let _ =
            rustix::io::read(&self.child_signals, &mut [0; size_of::<libc::signalfd_siginfo>()]);
        while let Reaped::Child { pid, status, peak_memory } = linux::reap()? {
            if self.running.take_if(|running| *running == pid).is_some() {
                return Ok(Some(Exit { status, peak_memory }));
            }
        }
        Ok(None)
    }

    fn processes(&self) -> Vec<Pid> {
        family::descendants()
    }

    fn finish(&mut self) -> io::Result<()> {
        if let Some(leader) = self.running.take() {
            // One call stops a whole group from forking. It fails if the leader has left the group.
            let _ = process::kill_process_group(leader, Signal::KILL);
        }
        family::kill_all()
    }
}
