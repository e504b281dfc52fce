//! The supervisor's loop: takes an input, has an engine run it, and answers.

use std::os::fd::AsFd;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;
use std::{fs, io};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::executor::Executor;
use super::fork::Forker;
use super::monitor::Monitor;
use super::program::Program;
use super::spawn::Spawn;
use super::traced::Traced;
use super::tree::ProcessTree;
use crate::exec::Mode;
use crate::exec::channel::{Channel, Failure, Finished, Job, Reply, Request, Setup};
use crate::linux::affinity;

/// The largest file that a target may write.
const FILE_LIMIT: u64 = 256 << 20;

struct Server {
    monitor: Monitor,
    reads_stdin: bool,
    forker: Option<Forker>,
    quick: Spawn,
    verbose: Spawn,
    traced: Traced,
}

/// Answers requests until the runner closes the channel.
pub(super) fn serve(channel: &mut Channel, scratch: &Path) -> Result<(), Failure> {
    // Without a controlling terminal, no target can wait on `/dev/tty` or write to it.
    rustix::process::setsid().map_err(io::Error::from)?;
    apply_limits()?;
    let mut server = Server::new(&channel.receive()?.0, scratch)?;
    channel.send(&Reply::Ready { scratch: scratch.into() }, &[])?;
    let mut output = Vec::new();
    while let Ok((Request { timeout, job }, input)) = channel.receive() {
        match job {
            Job::Fuzz { core: Some(core) } => affinity::pin_to(core),
            _ => affinity::unpin(),
        }
        let reply = server.answer(job, &input, timeout, channel)?;
        server.monitor.take_output(&mut output)?;
        channel.send(&reply, &output)?;
        if job.is_traced() {
            let trace = server.traced.take_trace(reply.status());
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

impl Server {
    fn new(setup: &Setup, scratch: &Path) -> Result<Self, Failure> {
        let Setup { target, service, .. } = setup;
        let tree = Rc::new(ProcessTree::new()?);
        let spawn = |mode| Program::new(setup, scratch, mode).map(|it| Spawn::new(it, &tree));
        Ok(Self {
            monitor: Monitor::new(setup, scratch)?,
            reads_stdin: target.command.reads_stdin(),
            forker: service.map(|service| Forker::new(setup, service, &tree)).transpose()?,
            quick: spawn(Mode::Quick)?,
            verbose: spawn(Mode::Verbose)?,
            traced: Traced::new(spawn(Mode::Traced)?),
        })
    }

    fn answer(
        &mut self,
        job: Job,
        input: &[u8],
        timeout: Duration,
        channel: &Channel,
    ) -> Result<Reply, Failure> {
        let mode = match (job, &mut self.forker) {
            (Job::Fresh(mode), _) => mode,
            (_, None) => Mode::Quick,
            (Job::Probe, Some(forker)) => {
                let refusal = forker.probe(&mut self.monitor, input, timeout, channel)?;
                return Ok(Reply::Probed { refusal });
            }
            (Job::Fuzz { .. }, Some(forker)) => {
                match forker.run(&mut self.monitor, input, timeout, channel)? {
                    Some(finished) => return Ok(Reply::Finished(finished)),
                    None => Mode::Quick,
                }
            }
        };
        self.run_fresh(mode, input, timeout, channel).map(Reply::Finished)
    }

    fn run_fresh(
        &mut self,
        mode: Mode,
        input: &[u8],
        timeout: Duration,
        channel: &Channel,
    ) -> Result<Finished, Failure> {
        self.traced.dumps_core = mode == Mode::Dumped;
        let executor: &mut dyn Executor = match mode {
            Mode::Quick | Mode::Unwatched => &mut self.quick,
            Mode::Verbose => &mut self.verbose,
            Mode::Traced | Mode::Dumped => &mut self.traced,
        };
        self.monitor.lay_out(input)?;
        // A file, unlike a pipe, can be left unread, and allows seeking.
        let stdin = self.reads_stdin.then(|| self.monitor.open_input()).transpose()?;
        self.monitor.run(executor, input, stdin.as_ref().map(AsFd::as_fd), timeout, channel)
    }
}
