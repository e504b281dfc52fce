//! What surrounds a run under any engine: its folder, its output, and its limits.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::SCRATCH_LIMIT;
use super::delay::Delay;
use super::executor::{Executor, Exit};
use super::output::{PIPE_BYTES, Stream};
use super::product::Whole;
use super::scratch::Scratch;
use super::tree::ProcessTree;
use super::watch::{self, Excess};
use crate::exec::channel::{Channel, Failure, Finished, Setup, Stage};
use crate::exec::{Ending, OUTPUT_NAME, Status};
use crate::input::Stimulus;
use crate::linux::{self, task};

/// The most processes that a run may have at once.
const PROCESS_LIMIT: usize = 256;
/// How often a run is measured. Most runs end before the first time, and so cost no walk of `/proc`.
const MEASURE_EVERY: Duration = Duration::from_millis(20);
/// The same for a run whose stack is wanted, which must be caught while it grows.
const MEASURE_CLOSELY_EVERY: Duration = Duration::from_millis(1);
/// How long output is left in the pipes. Most runs end sooner, and so no write of theirs wakes us.
const LISTEN_AFTER: Duration = Duration::from_millis(5);

pub(super) struct Monitor {
    input_name: String,
    memory_limit: u64,
    scratch: Scratch,
    /// Standard output and standard error.
    streams: [Stream; 2],
    /// Whether the latest run could have filled a pipe. The next is then listened to at once.
    was_talkative: bool,
    /// What the latest run had printed when its sampling began. The rest may be our doing.
    own_output: Option<Vec<u8>>,
    null: File,
    tree: Rc<ProcessTree>,
}

impl Monitor {
    pub(super) fn new(
        setup: &Setup,
        scratch: &Path,
        tree: &Rc<ProcessTree>,
    ) -> Result<Self, Failure> {
        let Setup { target, landmarks, .. } = setup;
        let mut stdout = Stream::new(landmarks)?;
        stdout.whole = target.keeps_product.then(Whole::default);
        Ok(Self {
            input_name: target.input_name.clone(),
            memory_limit: target.memory_limit,
            scratch: Scratch::join(scratch).map_err(|error| Stage::Scratch.failed(error))?,
            streams: [stdout, Stream::new(landmarks)?],
            was_talkative: false,
            own_output: None,
            null: File::open("/dev/null")?,
            tree: Rc::clone(tree),
        })
    }

    pub(super) fn folder(&self) -> &Path {
        self.scratch.path()
    }

    /// Leaves `input` alone in the scratch folder.
    pub(super) fn lay_out(&mut self, input: &[u8]) -> Result<(), Failure> {
        self.scratch.reset(&self.input_name, input).map_err(|error| Stage::Scratch.failed(error))
    }

    pub(super) fn open_input(&self) -> io::Result<OwnedFd> {
        self.scratch.open_input(&self.input_name)
    }

    /// Makes one run, of which nothing is left afterwards but its output.
    pub(super) fn run(
        &mut self,
        executor: &mut dyn Executor,
        input: Stimulus<'_>,
        stdin: Option<BorrowedFd<'_>>,
        timeout: Duration,
        channel: &Channel,
    ) -> Result<Finished, Failure> {
        let stdin = stdin.unwrap_or(self.null.as_fd());
        let stdio = [stdin, self.streams[0].writer()?, self.streams[1].writer()?];
        self.tree.tracer.borrow_mut().begin_run();
        let started = Instant::now();
        executor.start(input, stdio).map_err(|error| Stage::Start.failed(error))?;
        let ending = self.watch(executor, started, timeout, channel);
        let elapsed = self.own_time(started);
        let seen = ending.and_then(|ending| {
            let leader = executor.leader()?;
            let is_watched = leader.is_some_and(|it| self.tree.tracer.borrow().has_followed(it));
            self.sample(executor, ending, channel).map(|()| (ending, is_watched))
        });
        executor.finish()?;
        let (ending, is_watched) = seen?;
        let trace = self.tree.tracer.borrow_mut().take_trace(ending);
        let sightings = self.tree.tracer.borrow_mut().take_sightings();
        Ok(Finished { is_watched, trace, sightings, ..Finished::new(ending, elapsed) })
    }

    /// The time since the run `started`, without what it has spent at our breakpoints.
    fn own_time(&self, started: Instant) -> Duration {
        started.elapsed().saturating_sub(self.tree.tracer.borrow().breakpoints.time())
    }

    /// Replaces `output` by what was kept of the latest run's. Says where standard error begins.
    pub(super) fn take_output(&mut self, output: &mut Vec<u8>) -> io::Result<usize> {
        output.clear();
        self.streams[0].take(output)?;
        let stderr_at = output.len();
        self.streams[1].take(output)?;
        if let Some(own) = self.own_output.take() {
            *output = own;
        }
        self.was_talkative = output.len() > PIPE_BYTES / 8;
        Ok(stderr_at.min(output.len()))
    }

    /// Adds the latest run's product to `output`, if it is kept. Says where each of its
    /// two parts begins.
    pub(super) fn take_product(&mut self, output: &mut Vec<u8>) -> io::Result<[usize; 2]> {
        let stdout_at = output.len();
        let Some(whole) = &mut self.streams[0].whole else { return Ok([stdout_at; 2]) };
        let scratch = self.scratch.path().as_os_str().as_encoded_bytes();
        whole.take(scratch, output)?;
        let file_at = output.len();
        if let Some(mut file) = self.scratch.open_output(OUTPUT_NAME) {
            io::copy(&mut file, whole)?;
            whole.take(scratch, output)?;
        }
        Ok([stdout_at, file_at])
    }

    pub(super) fn discard_output(&mut self) -> io::Result<()> {
        self.take_output(&mut Vec::new())?;
        self.streams[0].whole.iter_mut().for_each(|whole| *whole = Whole::default());
        Ok(())
    }

    /// Waits until the run ends or passes a limit.
    fn watch(
        &mut self,
        executor: &mut dyn Executor,
        started: Instant,
        timeout: Duration,
        channel: &Channel,
    ) -> io::Result<Ending> {
        let listen_at = if self.was_talkative { Duration::ZERO } else { LISTEN_AFTER };
        let is_thorough = self.tree.tracer.borrow().plan.is_thorough;
        let measure_every = if is_thorough { MEASURE_CLOSELY_EVERY } else { MEASURE_EVERY };
        let mut measure_at = measure_every;
        let (mut least_usage, mut delay) = (None, Delay::default());
        loop {
            // Read before waiting, so that a run that ended while we were not scheduled is no hang.
            let now = self.own_time(started);
            let listens = now >= listen_at;
            let wake_at = if listens { measure_at } else { listen_at.min(measure_at) };
            let wake_at = wake_at.min(delay.extend(timeout));
            if let Some(exit) =
                self.wait(executor, wake_at.saturating_sub(now), listens, channel)?
            {
                let peak_memory = exit.peak_memory.max(self.tree.tracer.borrow().peak_memory());
                return Ok(if peak_memory > self.memory_limit {
                    Ending::EndedOverLimit(exit.status)
                } else {
                    Ending::Ended(exit.status)
                });
            }
            if now >= measure_at.min(delay.extend(timeout)) {
                let processes = executor.processes();
                delay.measure(&processes);
                let timed_out = (now >= delay.extend(timeout)).then_some(Ending::TimedOut);
                if let Some(ending) = self.measure(processes, &mut least_usage).or(timed_out) {
                    return Ok(ending);
                }
                measure_at = self.own_time(started) + measure_every;
            }
        }
    }

    /// Gets the stack of a run that has passed a limit, if one is wanted.
    fn sample(
        &mut self,
        executor: &mut dyn Executor,
        ending: Ending,
        channel: &Channel,
    ) -> io::Result<()> {
        let excess = match ending {
            Ending::TimedOut => Excess::Time,
            Ending::TooMuchMemory => Excess::Memory,
            _ => return Ok(()),
        };
        if !self.tree.tracer.borrow().samples(excess) {
            return Ok(());
        }
        let mut output = Vec::new();
        self.take_output(&mut output)?;
        self.own_output = Some(output);
        let (tree, processes) = (Rc::clone(&self.tree), executor.processes());
        let memory_limit = self.memory_limit;
        let mut attend = |limit| self.wait(executor, limit, true, channel).map(drop);
        watch::sample(&tree.tracer, excess, &processes, memory_limit, &mut attend)
    }

    /// Waits up to `limit` for the end of the run, or for output if it `listens`.
    fn wait(
        &mut self,
        executor: &mut dyn Executor,
        limit: Duration,
        listens: bool,
        channel: &Channel,
    ) -> io::Result<Option<Exit>> {
        if !listens && executor.pipe().is_none() {
            // Most runs need no more than this. A closed channel can wait until we listen.
            linux::take_child_signal(limit)?;
            return self.reap(executor);
        }
        let ([stdout, stderr], children) = (&self.streams, self.tree.notifier());
        let pipe = executor.pipe().unwrap_or(children);
        let fds = [channel.as_fd(), children, pipe, stdout.reader(), stderr.reader()];
        let mut fds = fds.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        let polled = if listens { &mut fds[..] } else { &mut fds[..3] };
        let limit = Timespec::try_from(limit).map_err(io::Error::other)?;
        let ready = rustix::io::retry_on_intr(|| poll(polled, Some(&limit)))?;
        let [closed, signalled, told, readable @ ..] = fds.map(|fd| !fd.revents().is_empty());
        if closed {
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        for (stream, _) in self.streams.iter_mut().zip(readable).filter(|&(_, readable)| readable) {
            stream.read()?;
        }
        // One signal may stand for several processes, and the run before may have taken it.
        if signalled || ready == 0 {
            self.tree.clear_notice();
            if let Some(exit) = self.reap(executor)? {
                return Ok(Some(exit));
            }
        }
        if told { executor.hear() } else { Ok(None) }
    }

    fn reap(&self, executor: &mut dyn Executor) -> io::Result<Option<Exit>> {
        while let Some(ended) = self.tree.next_ended()? {
            if let Some(exit) = executor.bury(ended)? {
                return Ok(Some(exit));
            }
        }
        Ok(None)
    }

    /// The limit that the run has passed, if any.
    fn measure(&self, processes: Vec<Pid>, least_usage: &mut Option<u64>) -> Option<Ending> {
        if processes.len() > PROCESS_LIMIT {
            return Some(Ending::TooManyProcesses);
        }
        if processes.into_iter().map(task::resident_memory).sum::<u64>() > self.memory_limit {
            return Some(Ending::TooMuchMemory);
        }
        // The folder is walked only once its file system has grown enough to make that worthwhile.
        let usage = self.scratch.file_system_usage();
        let least = least_usage.map_or(usage, |least| least.min(usage));
        *least_usage = Some(least);
        let is_full = usage - least > SCRATCH_LIMIT / 2 && self.scratch.usage() > SCRATCH_LIMIT;
        is_full.then_some(Ending::Ended(Status::ScratchFull))
    }
}
