//! A worker's handle on the target.

use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use std::{io, thread};

use super::channel::{Channel, Ending, Finished, Job, Reply, Request, Service, Setup, Stage};
use super::coverage::Map;
use super::judge::Judge;
use super::method::{Kind, Method};
use super::{Choice, Error, Mode, Run, Status, Target, Trace, probe, seat, supervisor};

/// How long a program may be missing or busy, as it is while it is being rebuilt.
const REBUILD_PATIENCE: Duration = Duration::from_secs(30);
const REBUILD_CHECK: Duration = Duration::from_millis(50);

/// So many runs without a server are more than the loss of one costs.
const LONG_OUTAGE: u64 = 100;

/// Runs one target, one input at a time. Dropping it ends its processes and removes its folder.
pub(crate) struct Runner {
    setup: Setup,
    judge: Judge,
    stop: Arc<AtomicBool>,
    scratch_parent: PathBuf,
    /// `None` after a supervisor was lost; the next run starts another.
    supervisor: Option<Supervisor>,
    scratch: PathBuf,
    map: Option<Map>,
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
    /// Once `stop` is raised, a run in progress ends with [`Error::Stopped`] within about 50 ms.
    pub(crate) fn new(target: &Target, stop: Arc<AtomicBool>) -> Result<Self, Error> {
        Self::with_method(target, None, stop)
    }

    /// As [`Runner::new`], for a runner that is to [fuzz](Runner::fuzz).
    pub(crate) fn with_engine(
        target: &Target,
        choice: &Choice,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        Self::with_method(target, choice.method, stop)
    }

    pub(super) fn with_method(
        target: &Target,
        method: Option<Method>,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let has_coverage = method.is_some_and(|method| method.kind == Kind::Afl);
        let map = has_coverage.then(Map::new).transpose().map_err(Error::SharedMemory)?;
        let service = method.map(|method| Service { method, map_id: map.as_ref().map(Map::id) });
        let mut runner = Self {
            setup: Setup { target: target.clone(), service },
            judge: Judge::new(target)?,
            stop,
            scratch_parent: probe::scratch_parent(),
            supervisor: None,
            scratch: PathBuf::new(),
            map,
            has_run: false,
            spawned_in_a_row: 0,
        };
        runner.supervisor = Some(runner.connect()?);
        Ok(runner)
    }

    /// As [`Runner::run`], with the chosen engine. While its server is down, runs are spawned.
    pub(crate) fn fuzz(&mut self, input: &[u8], timeout: Duration) -> Result<Run, Error> {
        Ok(self.fuzz_and_tell(input, timeout, seat::take())?.0)
    }

    /// Whether the engine's server has been down for long.
    pub(crate) fn lacks_its_server(&self) -> bool {
        self.setup.service.is_some() && self.spawned_in_a_row >= LONG_OUTAGE
    }

    /// How often the latest [`Runner::fuzz`] passed each edge of the target, if that is known.
    ///
    /// The number of edges and their order change only when the target is rebuilt.
    pub(crate) fn coverage(&self) -> Option<&[u8]> {
        self.map.as_ref()?.hits()
    }

    /// Starts the target afresh on `input`, and kills it after `timeout`.
    pub(crate) fn run(&mut self, input: &[u8], timeout: Duration) -> Result<Run, Error> {
        self.run_as(Mode::Quick, input, timeout)
    }

    /// As [`Runner::run`], in any mode.
    pub(crate) fn run_as(
        &mut self,
        mode: Mode,
        input: &[u8],
        timeout: Duration,
    ) -> Result<Run, Error> {
        seat::leave();
        Ok(self.insist(&Request { timeout, job: Job::Fresh(mode) }, input)?.0)
    }

    /// The latest run's scratch folder. Its random name may appear in the target's output.
    pub(crate) fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Starts the fork server with `input` in place, or tells why that cannot be done.
    pub(super) fn probe(
        &mut self,
        input: &[u8],
        timeout: Duration,
    ) -> Result<Option<String>, Error> {
        let mut supervisor = self.supervisor.take().map_or_else(|| self.connect(), Ok)?;
        match self.ask(&mut supervisor, &Request { timeout, job: Job::Probe }, input)?.0 {
            Reply::Probed { refusal } => {
                self.supervisor = Some(supervisor);
                Ok(refusal)
            }
            Reply::Killed => Ok(Some(Status::KilledParent.to_string())),
            reply => Err(self.error(reply)),
        }
    }

    /// As [`Runner::fuzz`], but `None` if the run had to be spawned.
    pub(super) fn fork(&mut self, input: &[u8], timeout: Duration) -> Result<Option<Run>, Error> {
        let (run, finished) = self.fuzz_and_tell(input, timeout, None)?;
        Ok(finished.is_forked.then_some(run))
    }

    fn fuzz_and_tell(
        &mut self,
        input: &[u8],
        timeout: Duration,
        core: Option<usize>,
    ) -> Result<(Run, Finished), Error> {
        let (run, finished) = self.insist(&Request { timeout, job: Job::Fuzz { core } }, input)?;
        self.spawned_in_a_row = if finished.is_forked { 0 } else { self.spawned_in_a_row + 1 };
        if let Some(map) = &mut self.map {
            map.set_edges(finished.edges);
        }
        Ok((run, finished))
    }

    /// Makes a run, in spite of the troubles that pass.
    fn insist(&mut self, request: &Request, input: &[u8]) -> Result<(Run, Finished), Error> {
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

    fn try_run(&mut self, request: &Request, input: &[u8]) -> Result<(Run, Finished), Error> {
        let mut supervisor = self.supervisor.take().map_or_else(|| self.connect(), Ok)?;
        let started = Instant::now();
        let mut trace = None;
        let (finished, output) = match self.ask(&mut supervisor, request, input)? {
            (Reply::Finished(finished), output) => {
                if request.job.is_traced() {
                    trace = supervisor.receive_trace()?;
                }
                self.supervisor = Some(supervisor);
                (finished, output)
            }
            (Reply::Killed, output) => {
                let (ending, elapsed) = (Ending::Ended(Status::KilledParent), started.elapsed());
                (Finished { ending, elapsed, is_forked: false, edges: None }, output)
            }
            (reply, _) => return Err(self.error(reply)),
        };
        let run = self.judge.judge(input, finished.ending, output, finished.elapsed);
        Ok((Run { trace, ..run }, finished))
    }

    fn connect(&mut self) -> Result<Supervisor, Error> {
        seat::leave();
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
    fn receive_trace(&mut self) -> Result<Option<Trace>, Error> {
        let received = self.channel.receive::<Option<Trace>>();
        let (trace, core) = received.map_err(|error| self.failure(error))?;
        Ok(trace.map(|trace| Trace { core, ..trace }))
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
