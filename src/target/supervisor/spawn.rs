//! The engine that starts the program afresh for each run, which always works.

use std::io;
use std::os::fd::BorrowedFd;
use std::rc::Rc;

use rustix::process::Pid;

use super::engine::{Engine, Exit, Program};
use super::family::{self, Family};
use crate::target::linux::Reaped;

pub(super) struct Spawn {
    program: Program,
    pub(super) family: Rc<Family>,
    /// The run's first process, until it is reaped.
    running: Option<Pid>,
}

impl Spawn {
    pub(super) fn new(program: Program, family: &Rc<Family>) -> Self {
        Self { program, family: Rc::clone(family), running: None }
    }

    /// Whether `reaped` was the run's first process.
    pub(super) fn take_leader(&mut self, reaped: Pid) -> bool {
        self.running.take_if(|running| *running == reaped).is_some()
    }
}

impl Engine for Spawn {
    fn start(&mut self, _input: &[u8], stdio: [BorrowedFd<'_>; 3]) -> io::Result<()> {
        self.running = Some(self.program.launch(stdio).start()?);
        Ok(())
    }

    fn notifier(&self) -> BorrowedFd<'_> {
        self.family.notifier()
    }

    fn try_wait(&mut self) -> io::Result<Option<Exit>> {
        self.family.clear_notice();
        while let Reaped::Child { pid, status, peak_memory } = self.family.reap()? {
            if self.take_leader(pid) {
                return Ok(Some(Exit { status, peak_memory }));
            }
        }
        Ok(None)
    }

    fn processes(&self) -> Vec<Pid> {
        self.family.unspared()
    }

    fn finish(&mut self) -> io::Result<()> {
        if let Some(leader) = self.running.take() {
            family::kill_group(leader);
        }
        self.family.kill_unspared()
    }
}
