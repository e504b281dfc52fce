//! The supervisor's loop: takes an input, has an engine run it, and answers.

use std::os::fd::AsFd;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;
use std::{fs, io};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::fork::Forker;
use super::guard;
use super::monitor::Monitor;
use super::program::Program;
use super::spawn::Spawn;
use super::tree::ProcessTree;
use super::watch::Plan;
use crate::exec::channel::{Channel, Failure, Finished, Job, Probes, Reply, Request, Setup};
use crate::exec::{Mode, Shortcut};
use crate::input::Stimulus;
use crate::linux::affinity;

/// The largest file that a target may write.
const FILE_LIMIT: u64 = 256 << 20;

/// The supervisor itself may be larger than a limit below this, and that hides the recorded peak of
/// a process that it starts.
const SMALL_MEMORY: u64 = 64 << 20;

/// A run that has lost its handler for SIGTRAP to a breakpoint gets further each time.
const MOST_REPEATS: usize = 8;

struct Server {
    tree: Rc<ProcessTree>,
    /// Whether runs are watched where their mode leaves that open.
    watches: bool,
    finds_blocks: bool,
    memory_limit: u64,
    monitor: Monitor,
    reads_stdin: bool,
    forker: Option<Forker>,
    quick: Spawn,
    verbose: Spawn,
    traced: Spawn,
}

/// Answers requests until the runner closes the channel.
pub(super) fn serve(channel: &mut Channel, scratch: &Path) -> Result<(), Failure> {
    // Without a controlling terminal, no target can wait on `/dev/tty` or write to it.
    rustix::process::setsid().map_err(io::Error::from)?;
    apply_limits()?;
    let mut server = Server::new(&channel.receive()?.0, scratch)?;
    channel.send(&Reply::Ready { scratch: scratch.into() }, &[])?;
    let mut output = Vec::new();
    while let Ok((Request { timeout, job, conditions, witnesses }, bytes)) = channel.receive() {
        server.tree.tracer.borrow_mut().breakpoints.settle(witnesses);
        let input = Stimulus::new(&bytes, &conditions);
        match job {
            Job::Fuzz { core: Some(core), .. } | Job::Survey { core: Some(core), .. } => {
                affinity::pin_to(core);
            }
            _ => affinity::unpin(),
        }
        let mut reply = server.answer_undisturbed(job, input, timeout, channel)?;
        let stderr_at = server.monitor.take_output(&mut output)?;
        if conditions.is_guarded {
            guard::add_report(scratch, &mut output);
        }
        let [stdout_at, file_at] = server.monitor.take_product(&mut output)?;
        if let Reply::Finished(finished) = &mut reply {
            finished.parts = [stderr_at, stdout_at, file_at];
        }
        channel.send(&reply, &output)?;
        if let Reply::Finished(Finished { trace: Some(trace), .. }) = &reply
            && job.dumps_core()
        {
            channel.send(&(), &trace.core)?;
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
        let memory_limit = target.memory_limit;
        let spawn =
            |mode| Program::new(setup, scratch, mode).map(|it| Spawn::new(it, &tree, memory_limit));
        Ok(Self {
            // A tracer would see Valgrind's signals and stack, and not the program's.
            watches: !setup.given_up.contains(&Shortcut::Watching)
                && !target.command.uses_valgrind(),
            finds_blocks: setup.finds_blocks,
            memory_limit,
            monitor: Monitor::new(setup, scratch, &tree)?,
            reads_stdin: target.command.reads_stdin(),
            forker: service.map(|service| Forker::new(setup, service, &tree)).transpose()?,
            quick: spawn(Mode::Quick)?,
            verbose: spawn(Mode::Verbose)?,
            traced: spawn(Mode::Traced)?,
            tree,
        })
    }

    /// Makes the run again while watching it may have changed its course.
    fn answer_undisturbed(
        &mut self,
        job: Job,
        input: Stimulus<'_>,
        timeout: Duration,
        channel: &Channel,
    ) -> Result<Reply, Failure> {
        let mut reply = self.answer(job, input, timeout, channel)?;
        if self.watches && self.tree.tracer.borrow().has_met_privileges() {
            self.stop_watching()?;
            reply = self.answer(job, input, timeout, channel)?;
        }
        for _ in 0..MOST_REPEATS {
            if !self.tree.tracer.borrow_mut().breakpoints.give_way() {
                break;
            }
            self.monitor.discard_output()?;
            reply = self.answer(job, input, timeout, channel)?;
        }
        Ok(reply)
    }

    fn stop_watching(&mut self) -> io::Result<()> {
        self.watches = false;
        match &mut self.forker {
            Some(forker) => forker.dismiss(&mut self.monitor),
            None => self.monitor.discard_output(),
        }
    }

    fn answer(
        &mut self,
        job: Job,
        input: Stimulus<'_>,
        timeout: Duration,
        channel: &Channel,
    ) -> Result<Reply, Failure> {
        let samples_hangs = matches!(job, Job::Fresh(_) | Job::Fuzz { samples_hang: true, .. });
        // A run that the server does not take is followed by one that it does, for the feedback.
        let gives_feedback = self.forker.as_ref().is_none_or(|forker| forker.takes(input));
        let probes = match job {
            Job::Fuzz { .. } if self.finds_blocks && self.watches && gives_feedback => {
                Some(Probes::NewBlocks)
            }
            Job::Survey { probes, .. } => Some(probes),
            _ => None,
        };
        let plan = Plan { attaches: self.watches, samples_hangs, probes, ..Plan::default() };
        self.tree.tracer.borrow_mut().plan = plan;
        let mode = match (job, &mut self.forker) {
            (Job::Fresh(mode), _) => mode,
            (Job::Survey { probes: Probes::Comparisons, .. }, Some(forker))
                if forker.is_persistent() =>
            {
                self.tree.tracer.borrow_mut().plan.probes = None;
                let recorded = forker.record(&mut self.monitor, input, timeout, channel)?;
                return Ok(Reply::Finished(recorded));
            }
            // Even a sanitized program's comparisons are wanted.
            (Job::Survey { probes: Probes::Comparisons, .. }, _) => Mode::Traced,
            (Job::Survey { .. }, _) | (_, None) => Mode::Quick,
            (Job::Probe, Some(forker)) => {
                let refusal = forker.probe(&mut self.monitor, input, timeout, channel)?;
                return Ok(Reply::Probed { refusal, tokens: forker.tokens() });
            }
            (Job::Fuzz { .. }, Some(forker)) => {
                match forker.run(&mut self.monitor, input, timeout, channel)? {
                    Some(finished) => return Ok(Reply::Finished(finished)),
                    None => Mode::Quick,
                }
            }
        };
        self.tree.tracer.borrow_mut().plan =
            Plan { samples_hangs, probes, ..self.plan_for_fresh(job, mode) };
        self.run_fresh(mode, input, timeout, channel).map(Reply::Finished)
    }

    fn plan_for_fresh(&self, job: Job, mode: Mode) -> Plan {
        let checks_exits = mode.is_traced() || self.memory_limit < SMALL_MEMORY;
        Plan {
            attaches: mode.is_traced() || (self.watches && mode != Mode::Unwatched),
            is_thorough: mode.is_traced(),
            dumps_core: job.dumps_core(),
            limit_at_exit: checks_exits.then_some(self.memory_limit),
            ..Plan::default()
        }
    }

    fn run_fresh(
        &mut self,
        mode: Mode,
        input: Stimulus<'_>,
        timeout: Duration,
        channel: &Channel,
    ) -> Result<Finished, Failure> {
        let executor = match mode {
            Mode::Quick | Mode::Unwatched => &mut self.quick,
            Mode::Verbose => &mut self.verbose,
            Mode::Traced | Mode::Dumped => &mut self.traced,
        };
        self.monitor.lay_out(input.bytes)?;
        // A file, unlike a pipe, can be left unread, and allows seeking.
        let stdin = self.reads_stdin.then(|| self.monitor.open_input()).transpose()?;
        self.monitor.run(executor, input, stdin.as_ref().map(AsFd::as_fd), timeout, channel)
    }
}
