//! A server that is up, and the signs that it is time for another.

use std::time::{Duration, Instant};

use rustix::process::Pid;

use crate::exec::channel::{Channel, Finished};
use crate::exec::supervisor::executor::Executor;
use crate::exec::supervisor::monitor::Monitor;
use crate::exec::supervisor::tree;
use crate::exec::{Ending, FileWatch, Status};
use crate::input::Stimulus;
use crate::linux::{affinity, task};

/// How often we look whether the target's files have changed, or its memory has grown.
const CHECK_EVERY: Duration = Duration::from_secs(1);

/// A new server has new addresses, and none of what a persistent run has piled up. One is replaced
/// after this long, or after so many times as long as it took to start, if that is later.
const LIFETIME: Duration = Duration::from_secs(5);
const LIFETIME_IN_STARTS: u32 = 500;

/// A persistent server is also replaced once it has grown by this part of the memory limit.
const GROWTH_PART: u64 = 4;

/// In so many first calls it may still be loading code, and gets the time of its start once more.
const COLD_CALLS: u32 = 50;

pub(super) struct Server {
    pub(super) executor: Box<dyn Executor>,
    /// Its own dictionary for the program.
    pub(super) tokens: Vec<Vec<u8>>,
    /// The options that all its runs have, unless each can be given its own.
    pub(super) options: Option<Vec<String>>,
    /// The program, its libraries and the files in its arguments.
    files: FileWatch,
    /// The core that its processes are kept on.
    core: Option<usize>,
    start_time: Duration,
    cold_calls: u32,
    /// Its process, and the memory that this may come to.
    memory_bound: Option<(Pid, u64)>,
    check_at: Instant,
    retire_at: Instant,
}

impl Server {
    pub(super) fn new(executor: Box<dyn Executor>, files: FileWatch, start_time: Duration) -> Self {
        let now = Instant::now();
        Self {
            executor,
            tokens: Vec::new(),
            options: None,
            files,
            core: None,
            start_time,
            cold_calls: 0,
            memory_bound: None,
            check_at: now + CHECK_EVERY,
            retire_at: now + LIFETIME.max(start_time * LIFETIME_IN_STARTS),
        }
    }

    /// Takes note that `process` makes all the runs itself.
    pub(super) fn persist(&mut self, process: Pid, memory_limit: u64) {
        let bound = task::resident_memory(process) + memory_limit / GROWTH_PART;
        (self.memory_bound, self.cold_calls) = (Some((process, bound)), COLD_CALLS);
    }

    pub(super) fn is_due(&mut self) -> bool {
        let now = Instant::now();
        if now < self.check_at {
            return false;
        }
        self.check_at = now + CHECK_EVERY;
        now >= self.retire_at
            || self.is_stale()
            || self.memory_bound.is_some_and(|(it, bound)| task::resident_memory(it) > bound)
    }

    pub(super) fn suits(&self, input: Stimulus<'_>) -> bool {
        self.options.as_ref().is_none_or(|own| *own == input.conditions.options)
    }

    /// `None` if the server can no longer be trusted.
    pub(super) fn run(
        &mut self,
        monitor: &mut Monitor,
        input: Stimulus<'_>,
        mut timeout: Duration,
        channel: &Channel,
    ) -> Option<Finished> {
        self.follow_supervisor();
        if self.cold_calls > 0 {
            self.cold_calls -= 1;
            timeout += self.start_time;
        }
        let finished = monitor.run(&mut *self.executor, input, None, timeout, channel).ok()?;
        // Old code may crash where the new does not, as may a library overwritten while mapped.
        let has_exited = matches!(finished.ending, Ending::Ended(Status::Exit(_)));
        let forked = Finished { is_forked: true, edges: self.executor.edges(), ..finished };
        (has_exited || !self.is_stale()).then_some(forked)
    }

    fn is_stale(&mut self) -> bool {
        !self.files.changed().is_empty()
    }

    /// Between runs, all that is below the supervisor belongs to the server.
    fn follow_supervisor(&mut self) {
        if let Some(core) = affinity::core().filter(|&core| self.core != Some(core)) {
            for process in tree::descendants() {
                affinity::confine(Some(process), core);
            }
            self.core = Some(core);
        }
    }
}
