//! The supervisor's loop: takes an input, runs the target within its limits, and answers.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::engine::{Engine, Exit, Program};
use super::output::Stream;
use super::scratch::Scratch;
use super::spawn::Spawn;
use super::traced::Traced;
use super::{SCRATCH_LIMIT, family};
use crate::target::channel::{Channel, Ending, Failure, Reply, Request, Stage};
use crate::target::{Exhaustion, Mode, Status, Target};

/// The largest file that a target may write.
const FILE_LIMIT: u64 = 256 << 20;
/// The most processes that a run may have at once.
const PROCESS_LIMIT: usize = 256;
/// How often a run is measured. Most runs end before the first time, and so cost no walk of `/proc`.
const MEASURE_EVERY: Duration = Duration::from_millis(20);
/// A process's recorded peak starts at its parent's size, so a lower one says nothing about it.
const LEAST_TRUSTED_PEAK: u64 = 64 << 20;

struct Server {
    target: Target,
    engines: Engines,
    scratch: Scratch,
    /// Standard output and standard error.
    streams: [Stream; 2],
    null: File,
}

/// An engine for each [`Mode`].
struct Engines {
    quick: Box<dyn Engine>,
    verbose: Spawn,
    traced: Traced,
    /// That of the run in progress.
    mode: Mode,
}

/// Answers requests until the runner closes the channel.
pub(super) fn serve(channel: &mut Channel, scratch: &Path) -> Result<(), Failure> {
    // Without a controlling terminal, no target can wait on `/dev/tty` or write to it.
    rustix::process::setsid().map_err(io::Error::from)?;
    apply_limits()?;
    let mut server = Server::new(channel.receive()?.0, scratch)?;
    channel.send(&Reply::Ready { scratch: scratch.into() }, &[])?;
    let mut output = Vec::new();
    while let Ok((Request { timeout, mode }, input)) = channel.receive() {
        server.engines.select(mode);
        let reply = server.run(&input, timeout, channel)?;
        output.clear();
        for stream in &mut server.streams {
            stream.take(&mut output)?;
        }
        channel.send(&reply, &output)?;
        if mode.is_traced() {
            let trace = server.engines.traced.take_trace(reply.status());
            channel.send(&trace, trace.as_ref().map_or(&[], |trace| &trace.core))?;
        }
    }
    Ok(())
}

/// Sets the limits that every run inherits. RLIMIT_AS is not among them, as it breaks sanitizers.
fn apply_limits() -> io::Result<()> {
    // One byte is too small for a core file, and unlike 0 it also skips a piped handler (core(5)).
    let core = getrlimit(Resource::Core).maximum.map_or(1, |hard| hard.min(1));
    let file = getrlimit(Resource::Fsize).current.map_or(FILE_LIMIT, |soft| soft.min(FILE_LIMIT));
    for (resource, limit) in [(Resource::Core, core), (Resource::Fsize, file)] {
        setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) })?;
    }
    // A handler that is started all the same gets no memory to copy. Not every kernel has this.
    let _ = fs::write("/proc/self/coredump_filter", "0");
    Ok(())
}

impl Engines {
    fn new(target: &Target, scratch: &Path) -> Result<Self, Failure> {
        let spawn = |mode| Ok::<_, Failure>(Spawn::new(Program::new(target, scratch, mode)?)?);
        Ok(Self {
            quick: Box::new(spawn(Mode::Quick)?),
            verbose: spawn(Mode::Verbose)?,
            traced: Traced::new(spawn(Mode::Traced)?),
            mode: Mode::Quick,
        })
    }

    fn select(&mut self, mode: Mode) {
        self.mode = mode;
        self.traced.dumps_core = mode == Mode::Dumped;
    }

    fn current(&mut self) -> &mut dyn Engine {
        match self.mode {
            Mode::Quick => &mut *self.quick,
            Mode::Verbose => &mut self.verbose,
            Mode::Traced | Mode::Dumped => &mut self.traced,
        }
    }
}

impl Server {
    fn new(target: Target, scratch: &Path) -> Result<Self, Failure> {
        let rule = target.crash_pattern().map_err(io::Error::other)?;
        Ok(Self {
            engines: Engines::new(&target, scratch)?,
            scratch: Scratch::open(scratch).map_err(|error| Stage::Scratch.failed(error))?,
            streams: [Stream::new(rule.clone())?, Stream::new(rule)?],
            null: File::open("/dev/null")?,
            target,
        })
    }

    fn run(
        &mut self,
        input: &[u8],
        timeout: Duration,
        channel: &Channel,
    ) -> Result<Reply, Failure> {
        let name = &self.target.input_name;
        self.scratch.reset(name, input).map_err(|error| Stage::Scratch.failed(error))?;
        // A file, unlike a pipe, can be left unread, and allows seeking.
        let file =
            self.target.command.reads_stdin().then(|| self.scratch.open_input(name)).transpose()?;
        let stdin = file.as_ref().map_or(self.null.as_fd(), AsFd::as_fd);
        let stdio = [stdin, self.streams[0].writer()?, self.streams[1].writer()?];

        let started = Instant::now();
        self.engines.current().start(stdio).map_err(|error| Stage::Start.failed(error))?;
        let ending = self.watch(started, timeout, channel);
        let elapsed = started.elapsed();
        self.engines.current().finish()?;
        Ok(Reply::Finished { ending: ending?, elapsed })
    }

    /// Waits until the run ends or passes a limit.
    fn watch(
        &mut self,
        started: Instant,
        timeout: Duration,
        channel: &Channel,
    ) -> io::Result<Ending> {
        let mut measure_at = MEASURE_EVERY;
        let mut least_usage = None;
        loop {
            // Read before waiting, so that a run that ended while we were not scheduled is no hang.
            let now = started.elapsed();
            if let Some(exit) = self.wait(measure_at.min(timeout).saturating_sub(now), channel)? {
                let limit = self.target.memory_limit.max(LEAST_TRUSTED_PEAK);
                return Ok(if exit.peak_memory > limit {
                    Ending::EndedOverLimit(exit.status)
                } else {
                    Ending::Ended(exit.status)
                });
            }
            if now >= measure_at.min(timeout) {
                let passed = self.measure(&mut least_usage);
                if let Some(ending) = passed.or((now >= timeout).then_some(Ending::TimedOut)) {
                    return Ok(ending);
                }
                measure_at = started.elapsed() + MEASURE_EVERY;
            }
        }
    }

    /// Waits up to `limit` for output or for the end of the run.
    fn wait(&mut self, limit: Duration, channel: &Channel) -> io::Result<Option<Exit>> {
        let [stdout, stderr] = &self.streams;
        let fds =
            [channel.as_fd(), self.engines.current().notifier(), stdout.reader(), stderr.reader()];
        let mut fds = fds.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        let limit = Timespec::try_from(limit).map_err(io::Error::other)?;
        rustix::io::retry_on_intr(|| poll(&mut fds, Some(&limit)))?;
        let [closed, notified, readable @ ..] = fds.map(|fd| !fd.revents().is_empty());
        if closed {
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        for (stream, _) in self.streams.iter_mut().zip(readable).filter(|&(_, readable)| readable) {
            stream.read()?;
        }
        if notified { self.engines.current().try_wait() } else { Ok(None) }
    }

    /// The limit that the run has passed, if any.
    fn measure(&mut self, least_usage: &mut Option<u64>) -> Option<Ending> {
        let processes = self.engines.current().processes();
        if processes.len() > PROCESS_LIMIT {
            return Some(Ending::Exhausted(Exhaustion::Processes));
        }
        if processes.into_iter().map(family::resident_memory).sum::<u64>()
            > self.target.memory_limit
        {
            return Some(Ending::Exhausted(Exhaustion::Memory));
        }
        // The folder is walked only once its file system has grown enough to make that worthwhile.
        let usage = self.scratch.file_system_usage();
        let least = least_usage.map_or(usage, |least| least.min(usage));
        *least_usage = Some(least);
        let is_full = usage - least > SCRATCH_LIMIT / 2 && self.scratch.usage() > SCRATCH_LIMIT;
        is_full.then_some(Ending::Ended(Status::ScratchFull))
    }
}
