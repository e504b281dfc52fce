//! The engines whose server makes each run by a call, in its own process.
//!
//! A run that crashes, exits or passes a limit takes the server with it.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::BorrowedFd;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::link::Link;
use crate::exec::method::protocol::FLAG_BITS;
use crate::exec::supervisor::executor::{Executor, Exit};
use crate::exec::supervisor::tree;
use crate::exec::{Comparison, Status};
use crate::input::Stimulus;
use crate::linux::{Ended, task};

/// A shorter run cannot have touched much memory, and measuring it would slow it down.
const LEAST_MEASURED: Duration = Duration::from_millis(2);

/// No true answer leaves more in the shared file.
const LONGEST_ANSWER: usize = 1 << 20;

/// What differs between a harness and a driver.
pub(super) trait Callee {
    /// Whether it gets its input through the shared file, and not in the scratch folder.
    const SHARES_INPUT: bool;

    /// The word that starts a run on `length` bytes, which `is_recorded` if that can be done.
    fn order(&mut self, length: usize, is_recorded: bool) -> io::Result<u32>;

    /// Reads the `status` of a call that has returned, and what it has `left` in the shared file.
    fn read_answer(&mut self, status: u8, left: &[u8]) -> Answer;

    fn edges(&self) -> usize;
}

#[derive(Default)]
pub(super) struct Answer {
    /// As a fresh process would have exited.
    pub(super) code: u8,
    pub(super) is_inconclusive: bool,
    pub(super) comparisons: Vec<Comparison>,
}

pub(super) struct Persistent<C> {
    link: Link,
    exchange: File,
    callee: C,
    phase: Phase,
    started: Instant,
    is_recorded: bool,
    /// `None` if the latest call has not returned.
    answer: Option<Answer>,
    buffer: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Idle,
    Calling,
    /// Its pipe has closed, so that only its end is left to wait for.
    Ending,
    Gone,
}

impl<C> Persistent<C> {
    pub(super) fn new(link: Link, exchange: File, callee: C) -> Self {
        Self {
            link,
            exchange,
            callee,
            phase: Phase::Idle,
            started: Instant::now(),
            is_recorded: false,
            answer: None,
            buffer: Vec::new(),
        }
    }
}

impl<C: Callee> Executor for Persistent<C> {
    fn start(&mut self, input: Stimulus<'_>, _stdio: [BorrowedFd<'_>; 3]) -> io::Result<()> {
        if C::SHARES_INPUT {
            self.exchange.write_all_at(input.bytes, 0)?;
        }
        let order = self.callee.order(input.bytes.len(), std::mem::take(&mut self.is_recorded))?;
        (self.phase, self.answer, self.started) = (Phase::Calling, None, Instant::now());
        self.link.send(order)
    }

    fn bury(&mut self, ended: Ended) -> io::Result<Option<Exit>> {
        if ended.pid != self.link.pid {
            return Ok(None);
        }
        self.phase = Phase::Gone;
        Ok(Some(ended.into()))
    }

    fn pipe(&self) -> Option<BorrowedFd<'_>> {
        (self.phase == Phase::Calling).then(|| self.link.pipe())
    }

    fn hear(&mut self) -> io::Result<Option<Exit>> {
        let word = match self.link.try_receive() {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                self.phase = Phase::Ending;
                None
            }
            word => word?,
        };
        let Some(word) = word else { return Ok(None) };
        self.buffer.resize(LONGEST_ANSWER.min((word >> FLAG_BITS) as usize), 0);
        self.exchange.read_exact_at(&mut self.buffer, 0)?;
        let answer = self.answer.insert(self.callee.read_answer(word as u8, &self.buffer));
        self.phase = Phase::Idle;
        let is_measured = self.started.elapsed() > LEAST_MEASURED;
        let peak_memory = if is_measured { task::peak_memory(self.link.pid) } else { 0 };
        Ok(Some(Exit { status: Status::Exit(answer.code), peak_memory }))
    }

    fn leader(&mut self) -> io::Result<Option<Pid>> {
        Ok(Some(self.link.pid))
    }

    fn processes(&self) -> Vec<Pid> {
        tree::descendants()
    }

    fn finish(&mut self) -> io::Result<()> {
        if self.phase == Phase::Idle {
            return self.link.tree.kill_unspared();
        }
        self.phase = Phase::Gone;
        self.link.tree.kill_all()
    }

    fn edges(&self) -> Option<usize> {
        self.answer.as_ref().map(|_| self.callee.edges())
    }

    fn reuses_memory(&self) -> bool {
        true
    }

    fn resumes_from_memory(&self) -> bool {
        C::SHARES_INPUT
    }

    fn is_spent(&self) -> bool {
        self.phase == Phase::Gone
    }

    fn is_inconclusive(&self) -> bool {
        self.answer.as_ref().is_some_and(|answer| answer.is_inconclusive)
    }

    fn record_next(&mut self) {
        self.is_recorded = true;
    }

    fn take_comparisons(&mut self) -> Vec<Comparison> {
        self.answer.take().map(|answer| answer.comparisons).unwrap_or_default()
    }
}
