//! Keeps a fork server going: starts it, and replaces it when it is lost, stale or old.
//!
//! Nothing that goes wrong with a server ends a campaign, or counts as the target's doing. The
//! caller then runs that input in a fresh process.

mod afl;
mod link;
mod preload;
mod setbacks;
mod stdin;

use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};
use std::{io, mem};

use rustix::process::Pid;

use super::executor::Executor;
use super::monitor::Monitor;
use super::program::Program;
use super::tree::{self, ProcessTree};
use crate::exec::channel::{Channel, Failure, Finished, Service, Setup};
use crate::exec::method::{AflBuild, START_PATIENCE};
use crate::exec::{Ending, FileWatch, Mode, Status};
use crate::input::Stimulus;
use crate::linux::{affinity, maps};
use afl::Afl;
use link::{Boot, Link, Wiring};
use preload::Preload;
use setbacks::Setbacks;
use stdin::StandardInput;

/// How often we look whether the target's files have changed.
const CHECK_EVERY: Duration = Duration::from_secs(1);

/// A new server has new addresses, and none of what a persistent run has piled up. One is replaced
/// after this long, or after so many times as long as it took to start, if that is later.
const LIFETIME: Duration = Duration::from_secs(5);
const LIFETIME_IN_STARTS: u32 = 500;

pub(super) struct Forker {
    setup: Setup,
    service: Service,
    tree: Rc<ProcessTree>,
    /// `None` for a target that is given a path.
    stdin: Option<StandardInput>,
    server: Option<Server>,
    setbacks: Setbacks,
}

struct Server {
    executor: Box<dyn Executor>,
    /// AFL++'s own dictionary for the program.
    tokens: Vec<Vec<u8>>,
    /// The program, its libraries and the files in its arguments.
    files: FileWatch,
    /// The options that all its runs have, unless each can be given its own.
    options: Option<Vec<String>>,
    /// The core that its processes are kept on.
    core: Option<usize>,
    check_at: Instant,
    retire_at: Instant,
}

impl Forker {
    pub(super) fn new(setup: &Setup, service: Service, tree: &Rc<ProcessTree>) -> io::Result<Self> {
        Ok(Self {
            setup: setup.clone(),
            service,
            tree: Rc::clone(tree),
            stdin: setup.target.command.reads_stdin().then(StandardInput::new).transpose()?,
            server: None,
            setbacks: Setbacks::default(),
        })
    }

    /// Starts a server, or tells why there can be none.
    pub(super) fn probe(
        &mut self,
        monitor: &mut Monitor,
        input: Stimulus<'_>,
        timeout: Duration,
        channel: &Channel,
    ) -> Result<Option<String>, Failure> {
        self.dismiss(monitor)?;
        self.lay_out(monitor, input.bytes)?;
        let refusal = self
            .boot(monitor, &input.conditions.options, timeout, channel)
            .map(|server| self.server = Some(server));
        if refusal.is_err() {
            self.dismiss(monitor)?;
        }
        Ok(refusal.err().map(|error| error.to_string()))
    }

    /// The dictionary that the present server has sent.
    pub(super) fn tokens(&self) -> Vec<Vec<u8>> {
        self.server.as_ref().map(|server| server.tokens.clone()).unwrap_or_default()
    }

    /// Runs `input` in a fork. `None` if it must be run in a fresh process instead.
    pub(super) fn run(
        &mut self,
        monitor: &mut Monitor,
        input: Stimulus<'_>,
        timeout: Duration,
        channel: &Channel,
    ) -> Result<Option<Finished>, Failure> {
        if input.conditions.is_guarded && !self.service.method.guards_forks() {
            return Ok(None);
        }
        if self.server.as_mut().is_some_and(|it| it.is_due() || !it.suits(input)) {
            self.dismiss(monitor)?;
        }
        if self.server.is_none() {
            if self.setbacks.is_pausing() {
                return Ok(None);
            }
            self.probe(monitor, input, timeout.max(START_PATIENCE), channel)?;
        }
        let is_in_memory = self.server.as_ref().is_some_and(|it| it.executor.resumes_from_memory());
        if !(is_in_memory && self.stdin.is_some()) {
            self.lay_out(monitor, input.bytes)?;
        }
        let finished = self.server.as_mut().and_then(|it| it.run(monitor, input, timeout, channel));
        let Some(finished) = finished else {
            self.setbacks.note_failure();
            return self.lose_server(monitor).map(|()| None);
        };
        self.setbacks.note_run();
        if self.server.as_ref().is_some_and(|it| it.executor.reuses_memory()) {
            match finished.ending {
                Ending::Ended(_) => {}
                // The peak may be partly the server's, or an earlier run's.
                Ending::EndedOverLimit(_) => return self.lose_server(monitor).map(|()| None),
                // It would count against later runs.
                _ => {
                    self.server = None;
                    self.tree.kill_all()?;
                }
            }
        }
        Ok(Some(finished))
    }

    /// A server that rewinds gives up after a run that it cannot undo. One that forks does not.
    fn lose_server(&mut self, monitor: &mut Monitor) -> Result<(), Failure> {
        self.setbacks.note_loss();
        self.service.method.rewinds &= !self.setbacks.are_losses_frequent();
        Ok(self.dismiss(monitor)?)
    }

    fn lay_out(&mut self, monitor: &mut Monitor, input: &[u8]) -> Result<(), Failure> {
        monitor.lay_out(input)?;
        Ok(self.stdin.as_mut().map_or(Ok(()), |stdin| stdin.fill(input))?)
    }

    fn boot(
        &self,
        monitor: &mut Monitor,
        options: &[String],
        timeout: Duration,
        channel: &Channel,
    ) -> io::Result<Server> {
        let started = Instant::now();
        let folder = monitor.folder().to_owned();
        let mut files = self.setup.target.command.watch_files();
        let mut launch = |program: &Program, wiring: &Wiring| {
            self.tree.kill_all()?;
            let (link, greeting) = self.launch(program, wiring, monitor, timeout, channel)?;
            files.extend(mapped_files(link.pid).iter().map(PathBuf::as_path));
            Ok::<_, io::Error>((link, greeting))
        };
        let Service { method, map_id } = self.service;
        let options = (!method.passes_options()).then(|| options.to_vec());
        let afl = map_id.map(|map_id| {
            let mut program = self.program(&folder)?;
            program.set_options(options.as_deref().unwrap_or_default())?;
            // The file is read again, as a rebuild may have changed it.
            let build = AflBuild::of(self.setup.target.command.program()).unwrap_or_default();
            let input = afl::prepare(&mut program, build, method.binds_now)?;
            let (link, greeting) = launch(&program, &afl::wiring(build))?;
            Afl::new(link, greeting, map_id, input)
        });
        let mut afl = afl.transpose()?;
        let tokens = afl.as_mut().map(|afl| mem::take(&mut afl.tokens)).unwrap_or_default();
        let executor: Box<dyn Executor> = match afl {
            Some(afl) if !method.rewinds => Box::new(afl),
            afl => {
                let counters = afl.map(Afl::into_counters);
                let (arguments, wiring) =
                    preload::prepare(self.program(&folder)?, method.binds_now)?;
                let (link, greeting) = launch(&arguments.program, &wiring)?;
                Box::new(Preload::new(link, greeting, method.rewinds, arguments, counters)?)
            }
        };
        self.tree.spare_present_children();
        monitor.discard_output()?;
        let now = Instant::now();
        let retire_at = now + LIFETIME.max((now - started) * LIFETIME_IN_STARTS);
        Ok(Server {
            executor,
            tokens,
            files,
            options,
            core: None,
            check_at: now + CHECK_EVERY,
            retire_at,
        })
    }

    fn program(&self, folder: &Path) -> io::Result<Program> {
        let program = Program::new(&self.setup, folder, Mode::Quick);
        let mut program = program.map_err(|failure| failure.to_io_error())?;
        if let Some(map_id) = self.service.map_id {
            afl::announce_map(&mut program, map_id)?;
        }
        Ok(program)
    }

    /// Starts a server's process, and waits for its first word.
    fn launch(
        &self,
        program: &Program,
        wiring: &Wiring,
        monitor: &mut Monitor,
        timeout: Duration,
        channel: &Channel,
    ) -> io::Result<(Link, u32)> {
        let mut boot = Boot { program, wiring, tree: &self.tree, link: None };
        let stdin = self.stdin.as_ref().map(AsFd::as_fd);
        let finished = monitor.run(&mut boot, Stimulus::plain(&[]), stdin, timeout, channel);
        let ending = finished.map_err(|failure| failure.to_io_error())?.ending;
        let Some(mut link) = boot.link.filter(|_| ending == Ending::Ended(Status::Exit(0))) else {
            return Err(io::Error::other("it passed a limit before a fork server started"));
        };
        let greeting = link.receive().map_err(|_| io::Error::other("no fork server answered"))?;
        self.tree.tracer.borrow_mut().adopt(link.pid)?;
        Ok((link, greeting))
    }

    pub(super) fn dismiss(&mut self, monitor: &mut Monitor) -> io::Result<()> {
        self.server = None;
        self.tree.kill_all()?;
        monitor.discard_output()
    }
}

impl Server {
    fn is_due(&mut self) -> bool {
        let now = Instant::now();
        if now < self.check_at {
            return false;
        }
        self.check_at = now + CHECK_EVERY;
        now >= self.retire_at || self.is_stale()
    }

    fn suits(&self, input: Stimulus<'_>) -> bool {
        self.options.as_ref().is_none_or(|own| *own == input.conditions.options)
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

    /// `None` if the server can no longer be trusted.
    fn run(
        &mut self,
        monitor: &mut Monitor,
        input: Stimulus<'_>,
        timeout: Duration,
        channel: &Channel,
    ) -> Option<Finished> {
        self.follow_supervisor();
        let finished = monitor.run(&mut *self.executor, input, None, timeout, channel).ok()?;
        // Old code may crash where the new does not, as may a library overwritten while mapped.
        let has_exited = matches!(finished.ending, Ending::Ended(Status::Exit(_)));
        let forked = Finished { is_forked: true, edges: self.executor.edges(), ..finished };
        (has_exited || !self.is_stale()).then_some(forked)
    }
}

/// The files whose code `server`, or a process that it has started, has mapped.
fn mapped_files(server: Pid) -> Vec<PathBuf> {
    let mappings = tree::subtree(server).into_iter().flat_map(maps::read).flatten();
    mappings.filter(|it| it.is_code && it.is_file()).map(|it| it.path.into()).collect()
}
