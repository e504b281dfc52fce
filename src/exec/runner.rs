//! A worker's handle on the target.

use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use std::{io, thread};

use super::channel::{Channel, Finished, Job, Probes, Reply, Request, Service, Setup, Stage};
use super::coverage::{BlockMap, Map};
use super::method::{Method, StoppingPoint};
use super::{
    Comparison, Ending, Error, Feedback, Mode, Product, Run, Shortcut, Status, Target, call, probe,
    supervisor,
};
use crate::input::Stimulus;
use crate::linux::affinity;

/// How long a program may be missing or busy, as it is while it is being rebuilt.
const REBUILD_PATIENCE: Duration = Duration::from_secs(30);
const REBUILD_CHECK: Duration = Duration::from_millis(50);

/// So many runs without a server are more than the loss of one costs.
const LONG_OUTAGE: u64 = 100;

/// Runs one target, one input at a time. Dropping it ends its processes and removes its folder.
pub(crate) struct Runner {
    setup: Setup,
    stop: Arc<AtomicBool>,
    scratch_parent: PathBuf,
    /// `None` after a supervisor was lost; the next run starts another.
    supervisor: Option<Supervisor>,
    scratch: PathBuf,
    map: Option<Map>,
    blocks: Option<Arc<BlockMap>>,
    /// For the next request, if the latest run is a witness to some block.
    witnesses: Option<u8>,
    has_run: bool,
    spawned_in_a_row: u64,
}

/// The connection to a supervisor, and the process that keeps it.
struct Supervisor {
    channel: Channel,
    keeper: Child,
}

impl Runner {
    /// Starts a supervisor for `target`, which should have passed [`Target::check`].
    ///
    /// `landmarks` are regular expressions, whose first matches are kept however much output
    /// follows. `method` serves only [`Runner::fuzz`]. Once `stop` is raised, a run in progress
    /// ends with [`Error::Stopped`] within about 50 ms.
    pub(crate) fn new(
        target: &Target,
        landmarks: Vec<String>,
        method: Option<Method>,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let has_coverage = method.is_some_and(|method| method.protocol.has_coverage());
        let map = has_coverage.then(Map::new).transpose().map_err(Error::SharedMemory)?;
        let service = method.map(|method| Service { method, map_id: map.as_ref().map(Map::id) });
        let (target, given_up) = (target.clone(), Vec::new());
        let mut runner = Self {
            setup: Setup { target, landmarks, service, given_up, finds_blocks: false },
            stop,
            scratch_parent: probe::scratch_parent(),
            supervisor: None,
            scratch: PathBuf::new(),
            map,
            blocks: None,
            witnesses: None,
            has_run: false,
            spawned_in_a_row: 0,
        };
        runner.supervisor = Some(runner.connect()?);
        Ok(runner)
    }

    /// As [`Runner::run`], with the chosen engine. While its server is down, runs are spawned.
    pub(crate) fn fuzz(&mut self, input: Stimulus<'_>, timeout: Duration) -> Result<Run, Error> {
        self.fuzz_as(Job::Fuzz { core: affinity::pin(), samples_hang: false }, input, timeout)
    }

    /// As [`Runner::fuzz`], but a run that times out gets its stack, as a fresh one does.
    pub(crate) fn fuzz_and_sample(
        &mut self,
        input: Stimulus<'_>,
        timeout: Duration,
    ) -> Result<Run, Error> {
        self.fuzz_as(Job::Fuzz { core: affinity::pin(), samples_hang: true }, input, timeout)
    }

    fn fuzz_as(&mut self, job: Job, input: Stimulus<'_>, timeout: Duration) -> Result<Run, Error> {
        let run = self.run_with_retries(Request::new(job, input, timeout), input.bytes)?;
        self.spawned_in_a_row = if run.is_forked { 0 } else { self.spawned_in_a_row + 1 };
        Ok(run)
    }

    /// Gives each [fuzzing run](Runner::fuzz) its new blocks as feedback, numbered by `blocks`.
    pub(crate) fn find_blocks(&mut self, blocks: &Arc<BlockMap>) {
        (self.blocks, self.setup.finds_blocks) = (Some(Arc::clone(blocks)), true);
        self.supervisor = None;
    }

    pub(crate) fn finds_blocks(&self) -> bool {
        self.setup.finds_blocks
    }

    /// Makes the latest run, which gave this `feedback`, a [witness](BlockMap) to its blocks.
    /// Says whether any of them was new to the whole campaign, if blocks are being found at all.
    pub(crate) fn keep_blocks(&mut self, feedback: &mut Feedback) -> Option<bool> {
        let blocks = self.blocks.as_ref()?;
        self.witnesses = (!feedback.hits.is_empty()).then_some(blocks.witnesses);
        Some(blocks.keep(feedback))
    }

    /// Makes a run of `input` that shows all the kept blocks which it reaches.
    pub(crate) fn map_blocks(
        &mut self,
        input: Stimulus<'_>,
        timeout: Duration,
    ) -> Result<Feedback, Error> {
        Ok(self.survey(Probes::KnownBlocks, input, timeout)?.feedback.unwrap_or_default())
    }

    /// Makes a run of `input` that shows what it compares.
    pub(crate) fn comparisons(
        &mut self,
        input: Stimulus<'_>,
        timeout: Duration,
    ) -> Result<Vec<Comparison>, Error> {
        Ok(self.survey(Probes::Comparisons, input, timeout)?.comparisons)
    }

    fn survey(
        &mut self,
        probes: Probes,
        input: Stimulus<'_>,
        timeout: Duration,
    ) -> Result<Run, Error> {
        let job = Job::Survey { probes, core: affinity::pin() };
        self.run_with_retries(Request::new(job, input, timeout), input.bytes)
    }

    /// Whether the engine's server has been down for long.
    pub(crate) fn lacks_its_server(&self) -> bool {
        self.setup.service.is_some() && self.spawned_in_a_row >= LONG_OUTAGE
    }

    /// As [`Runner::fuzz`], on any core, so that its time compares with that of a fresh run.
    pub(crate) fn fork(&mut self, input: Stimulus<'_>, timeout: Duration) -> Result<Run, Error> {
        let job = Job::Fuzz { core: None, samples_hang: false };
        self.run_with_retries(Request::new(job, input, timeout), input.bytes)
    }

    /// Starts the target afresh on `input`, and kills it after `timeout`.
    pub(crate) fn run(
        &mut self,
        mode: Mode,
        input: Stimulus<'_>,
        timeout: Duration,
    ) -> Result<Run, Error> {
        affinity::unpin();
        let is_call = self.setup.target.command.call.is_some();
        let timeout = if is_call { timeout + call::START_TIME } else { timeout };
        self.run_with_retries(Request::new(Job::Fresh(mode), input, timeout), input.bytes)
    }

    /// Does without `shortcut` from the next run on.
    pub(crate) fn give_up(&mut self, shortcut: Shortcut) {
        let Setup { service, given_up, finds_blocks, .. } = &mut self.setup;
        match shortcut {
            Shortcut::Rewinding => service.iter_mut().for_each(|it| it.method.rewinds = false),
            Shortcut::Server => *service = None,
            Shortcut::Watching | Shortcut::Breakpoints => *finds_blocks = false,
            Shortcut::LateStop | Shortcut::BareAddresses | Shortcut::SanitizerHandlers => {}
        }
        // Only a tracer finds the late stop.
        if matches!(shortcut, Shortcut::LateStop | Shortcut::Watching) {
            service.iter_mut().for_each(|it| it.method.stops_at = StoppingPoint::Main);
        }
        given_up.push(shortcut);
        self.supervisor = None;
    }

    /// The latest run's scratch folder. Its random name may appear in the target's output.
    pub(crate) fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Starts the fork server with `input` in place. Gives its dictionary, or why it cannot start.
    pub(super) fn probe(
        &mut self,
        input: Stimulus<'_>,
        timeout: Duration,
    ) -> Result<Result<Vec<Vec<u8>>, String>, Error> {
        let mut supervisor = self.supervisor.take().map_or_else(|| self.connect(), Ok)?;
        let request = Request::new(Job::Probe, input, timeout);
        match self.ask(&mut supervisor, &request, input.bytes)?.0 {
            Reply::Probed { refusal, tokens } => {
                self.supervisor = Some(supervisor);
                Ok(refusal.map_or(Ok(tokens), Err))
            }
            Reply::Killed => Ok(Err(Status::KilledParent.to_string())),
            reply => Err(self.error(reply)),
        }
    }

    /// Makes a run, in spite of the troubles that pass.
    fn run_with_retries(&mut self, request: Request, input: &[u8]) -> Result<Run, Error> {
        let request = &Request { witnesses: self.witnesses.take(), ..request };
        let mut result = self.try_run(request, input);
        if let Err(Error::Scratch { .. }) = result {
            // The run before may have wrecked the folder. A new supervisor has a new one.
            result = self.try_run(request, input);
        }
        let started = Instant::now();
        while result.as_ref().is_err_and(|error| self.may_be_a_rebuild(error))
            && started.elapsed() < REBUILD_PATIENCE
        {
            thread::sleep(REBUILD_CHECK);
            result = self.try_run(request, input);
        }
        self.has_run |= result.is_ok();
        result
    }

    /// A linker removes the program, writes a new one, and makes it executable last.
    fn may_be_a_rebuild(&self, error: &Error) -> bool {
        let Error::Start { source, .. } = error else { return false };
        match source.raw_os_error() {
            Some(libc::ETXTBSY) => true,
            // Before the first run, an intact file means a lasting fault, such as a missing loader.
            Some(libc::ENOENT | libc::EACCES | libc::ENOEXEC) => {
                self.has_run || self.setup.target.command.check().is_err()
            }
            _ => false,
        }
    }

    fn try_run(&mut self, request: &Request, input: &[u8]) -> Result<Run, Error> {
        let mut supervisor = self.supervisor.take().map_or_else(|| self.connect(), Ok)?;
        let started = Instant::now();
        let (finished, mut output) = match self.ask(&mut supervisor, request, input)? {
            (Reply::Finished(mut finished), output) => {
                if let Some(trace) = finished.trace.as_mut().filter(|_| request.job.dumps_core()) {
                    trace.core = supervisor.receive_core()?;
                }
                self.supervisor = Some(supervisor);
                (finished, output)
            }
            (Reply::Killed, output) => {
                let killed = Finished::new(Ending::Ended(Status::KilledParent), started.elapsed());
                (Finished { parts: [output.len(); 3], ..killed }, output)
            }
            (reply, _) => return Err(self.error(reply)),
        };
        let Finished { ending, elapsed, is_forked, edges, is_watched, trace, sightings, parts } =
            finished;
        let [stderr_at, stdout_at, file_at] = parts;
        let product =
            Product { file: output.split_off(file_at), stdout: output.split_off(stdout_at) };
        let counted = self.map.as_mut().zip(edges).map(|(map, edges)| map.read(edges));
        let seen = self.blocks.as_ref().zip(sightings.as_ref());
        let feedback = counted.or_else(|| seen.map(|(blocks, seen)| blocks.number(&seen.modules)));
        let comparisons = sightings.unwrap_or_default().comparisons;
        Ok(Run {
            ending,
            output,
            stderr_at,
            product,
            elapsed,
            is_forked,
            feedback,
            comparisons,
            is_watched,
            trace,
        })
    }

    fn connect(&mut self) -> Result<Supervisor, Error> {
        affinity::unpin();
        let (ours, theirs) = UnixStream::pair().map_err(Error::Supervisor)?;
        let channel = Channel::stoppable(ours, Arc::clone(&self.stop));
        let keeper = supervisor::start(theirs, &self.scratch_parent)?;
        let mut supervisor = Supervisor { channel, keeper };
        match self.ask(&mut supervisor, &self.setup, &[])? {
            (Reply::Ready { scratch }, _) => self.scratch = scratch,
            (reply, _) => return Err(self.error(reply)),
        }
        Ok(supervisor)
    }

    fn ask(
        &self,
        supervisor: &mut Supervisor,
        message: &impl serde::Serialize,
        bytes: &[u8],
    ) -> Result<(Reply, Vec<u8>), Error> {
        // A supervisor that has gone may have left the reason, which says more than a broken pipe.
        let sent = supervisor.channel.send(message, bytes);
        supervisor
            .channel
            .receive()
            .map_err(|error| supervisor.failure(sent.err().unwrap_or(error)))
    }

    fn error(&self, reply: Reply) -> Error {
        let Reply::Failed(failure) = reply else {
            return Error::Supervisor(io::Error::other(format!("unexpected reply {reply:?}")));
        };
        let source = failure.to_io_error();
        match failure.stage {
            Stage::Scratch => Error::Scratch { parent: self.scratch_parent.clone(), source },
            Stage::Sandbox => Error::Sandbox(source),
            Stage::Start => {
                Error::Start { program: self.setup.target.command.program().into(), source }
            }
            Stage::Supervise => Error::Supervisor(source),
        }
    }
}

impl Supervisor {
    fn receive_core(&mut self) -> Result<Vec<u8>, Error> {
        let ((), core) = self.channel.receive().map_err(|error| self.failure(error))?;
        Ok(core)
    }

    fn failure(&self, error: io::Error) -> Error {
        if self.channel.is_stopped() { Error::Stopped } else { Error::Supervisor(error) }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.channel.close();
        // The keeper ends once every process is dead and the folder is gone. Waiting fails only if
        // SIGCHLD is ignored, and then too it has lasted that long.
        let _ = self.keeper.wait();
    }
}
