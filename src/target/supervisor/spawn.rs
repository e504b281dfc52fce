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

    pub(super) fn clear_notice(&self) {
        // This fails if there is none.
        let _ =
            rustix::io::read(&self.child_signals, &mut [0; size_of::<libc::signalfd_siginfo>()]);
    }

    /// Makes the notifier readable, for news that has been left uncollected.
    pub(super) fn renew_notice(&self) -> io::Result<()> {
        Ok(process::kill_process(process::getpid(), Signal::CHILD)?)
    }

    /// Whether `reaped` was the run's first process.
    pub(super) fn take_leader(&mut self, reaped: Pid) -> bool {
        self.running.take_if(|running| *running == reaped).is_some()
    }
}

impl Engine for Spawn {
    fn start(&mut self, stdio: [BorrowedFd<'_>; 3]) -> io::Result<()> {
        let Program { words, env, cwd, sandbox, is_traced } = &self.program;
        let sandbox = sandbox.as_ref().map(AsFd::as_fd);
        let launch = Launch { words, env, cwd, stdio, sandbox, is_traced: *is_traced };
        self.running = Some(launch.start()?);
        Ok(())
    }

    fn notifier(&self) -> BorrowedFd<'_> {
        self.child_signals.as_fd()
    }

    fn try_wait(&mut self) -> io::Result<Option<Exit>> {
        self.clear_notice();
        while let Reaped::Child { pid, status, peak_memory } = linux::reap()? {
            if self.take_leader(pid) {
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
