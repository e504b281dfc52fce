//! The engine that starts the program afresh for each run, which always works.

use std::io;
use std::os::fd::BorrowedFd;
use std::rc::Rc;

use rustix::process::Pid;

use super::executor::{Executor, Exit};
use super::program::Program;
use super::tree::{self, ProcessTree};
use crate::linux::Reaped;

pub(super) struct Spawn {
    program: Program,
    pub(super) tree: Rc<ProcessTree>,
    /// The run's first process, until it is reaped.
    running: Option<Pid>,
}

impl Spawn {
    pub(super) fn new(program: Program, tree: &Rc<ProcessTree>) -> Self {
        Self { program, tree: Rc::clone(tree), running: None }
    }

    /// Whether `reaped` was the run's first process.
    pub(super) fn take_leader(&mut self, reaped: Pid) -> bool {
        self.running.take_if(|running| *running == reaped).is_some()
    }
}

impl Executor for Spawn {
    fn start(&mut self, _input: &[u8], stdio: [BorrowedFd<'_>; 3]) -> io::Result<()> {
        self.running = Some(self.program.launch(stdio).start()?);
        Ok(())
    }

    fn notifier(&self) -> BorrowedFd<'_> {
        self.tree.notifier()
    }

    fn try_wait(&mut self) -> io::Result<Option<Exit>> {
        self.tree.clear_notice();
        while let Reaped::Child { pid, status, peak_memory } = self.tree.reap()? {
            if self.take_leader(pid) {
                return Ok(Some(Exit { status: status.into(), peak_memory }));
            }
        }
        Ok(None)
    }

    fn processes(&self) -> Vec<Pid> {
        self.tree.unspared()
    }

    fn finish(&mut self) -> io::Result<()> {
        if let Some(leader) = self.running.take() {
            tree::kill_group(leader);
        }
        self.tree.kill_unspared()
    }
}
