//! The engine that starts the program afresh for each run, which always works.

use std::io;
use std::os::fd::BorrowedFd;
use std::rc::Rc;

use rustix::process::{self, Pid};

use super::executor::{Executor, Exit};
use super::program::Program;
use super::tree::{self, ProcessTree};
use crate::input::Stimulus;
use crate::linux::{Ended, task};

/// The kernel counts pages in batches, so two readings of one size may differ by about this much.
const COUNTING_ERROR: u64 = 1 << 20;

pub(super) struct Spawn {
    program: Program,
    tree: Rc<ProcessTree>,
    memory_limit: u64,
    leader: Option<Pid>,
    /// Whether the leader has yet to be reaped.
    is_running: bool,
}

impl Spawn {
    pub(super) fn new(program: Program, tree: &Rc<ProcessTree>, memory_limit: u64) -> Self {
        Self { program, tree: Rc::clone(tree), memory_limit, leader: None, is_running: false }
    }
}

impl Executor for Spawn {
    fn start(&mut self, input: Stimulus<'_>, stdio: [BorrowedFd<'_>; 3]) -> io::Result<()> {
        self.program.set_options(&input.conditions.options)?;
        let launch = self.program.guarding(self.program.launch(stdio), input.conditions.is_guarded);
        let leader = self.tree.tracer.borrow_mut().launch(launch, true)?;
        (self.leader, self.is_running) = (Some(leader), true);
        Ok(())
    }

    fn bury(&mut self, mut ended: Ended) -> io::Result<Option<Exit>> {
        if self.leader != Some(ended.pid) {
            return Ok(None);
        }
        self.is_running = false;
        // Until its exec the process had our memory, so its recorded peak starts at ours.
        if ended.peak_memory > self.memory_limit
            && ended.peak_memory <= task::peak_memory(process::getpid()) + COUNTING_ERROR
        {
            ended.peak_memory = 0;
        }
        Ok(Some(ended.into()))
    }

    fn leader(&mut self) -> io::Result<Option<Pid>> {
        Ok(self.leader)
    }

    fn processes(&self) -> Vec<Pid> {
        self.tree.unspared()
    }

    fn finish(&mut self) -> io::Result<()> {
        if let Some(leader) = self.leader.filter(|_| self.is_running) {
            tree::kill_group(leader);
        }
        self.tree.kill_unspared()
    }
}
