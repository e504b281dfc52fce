//! A worker's handle on the target.

use std::io;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::channel::{Channel, Ending, Reply, Request, Stage};
use super::judge::Judge;
use super::{Choice, Error, Mode, Run, Status, Target, Trace, probe, supervisor};

/// Runs one target, one input at a time. Dropping it ends its processes and removes its folder.
pub(crate) struct Runner {
    target: Target,
    judge: Judge,
    stop: Arc<AtomicBool>,
    scratch_parent: PathBuf,
    /// `None` after a supervisor was lost; the next run starts another.
    supervisor: Option<Supervisor>,
    scratch: PathBuf,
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
        let mut runner = Self {
            target: target.clone(),
            judge: Judge::new(target)?,
            stop,
            scratch_parent: probe::scratch_parent(),
            supervisor: None,
            scratch: PathBuf::new(),
        };
        runner.supervisor = Some(runner.connect()?);
        Ok(runner)
    }

    /// As [`Runner::new`], for a runner that is to [fuzz](Runner::fuzz).
    pub(crate) fn with_engine(
        target: &Target,
        _choice: &Choice,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        Self::new(target, stop)
    }

    /// As [`Runner::run`], with the chosen engine.
    pub(crate) fn fuzz(&mut self, input: &[u8], timeout: Duration) -> Result<Run, Error> {
        self.run(input, timeout)
    }

    /// How often the latest [`Runner::fuzz`] passed each edge of the target, if that is known.
    pub(crate) fn coverage(&self) -> Option<&[u8]> {
        None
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
        let request = Request { timeout, mode };
        match self.try_run(&request, input) {
            // The run before may have wrecked the folder. A new supervisor has a new one.
            Err(Error::Scratch { .. }) => self.try_run(&request, input),
            result => result,
        }
    }

    /// The latest run's scratch folder. Its random name may appear in the target's output.
    pub(crate) fn scratch(&self) -> &Path {
        &self.scratch
    }

    fn try_run(&mut self, request: &Request, input: &[u8]) -> Result<Run, Error> {
        let mut supervisor = self.supervisor.take().map_or_else(|| self.connect(), Ok)?;
        let started = Instant::now();
        let mut trace = None;
        let (ending, elapsed, output) = match self.ask(&mut supervisor, request, input)? {
            (Reply::Finished { ending, elapsed }, output) => {
                if request.mode.is_traced() {
                    trace = supervisor.receive_trace()?;
                }
                self.supervisor = Some(supervisor);
                (ending, elapsed, output)
            }
            (Reply::Killed, output) => {
                (Ending::Ended(Status::KilledParent), started.elapsed(), output)
            }
            (reply, _) => return Err(self.error(reply)),
        };
        Ok(Run { trace, ..self.judge.judge(input, ending, output, elapsed) })
    }

    fn connect(&mut self) -> Result<Supervisor, Error> {
        let (ours, theirs) = UnixStream::pair().map_err(Error::Supervisor)?;
        let channel =
            Channel::stoppable(ours, Arc::clone(&self.stop)).map_err(Error::Supervisor)?;
        let keeper = supervisor::start(theirs, &self.scratch_parent)?;
        let mut supervisor = Supervisor { channel, keeper };
        match self.ask(&mut supervisor, &self.target, &[])? {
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
            Stage::Start => Error::Start { program: self.target.command.program().into(), source },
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
