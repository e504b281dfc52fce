//! Starts a server, by any protocol.

use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};
use std::{io, mem};

use super::afl::{self, Afl};
use super::link::{Boot, Link, Wiring};
use super::preload::{self, Preload};
use super::server::Server;
use super::{call, fidelity, libfuzzer};
use crate::exec::channel::{Channel, Service, Setup};
use crate::exec::coverage::Counters;
use crate::exec::method::{AflBuild, protocol};
use crate::exec::supervisor::executor::Executor;
use crate::exec::supervisor::monitor::Monitor;
use crate::exec::supervisor::program::Program;
use crate::exec::supervisor::tree::{self, ProcessTree};
use crate::exec::supervisor::watch::Input;
use crate::exec::{Command, Ending, FileWatch, Mode, Protocol, Status, StoppingPoint, harness};
use crate::input::Stimulus;
use crate::linux::maps;

pub(super) struct Booter<'a> {
    pub(super) setup: &'a Setup,
    pub(super) service: Service,
    pub(super) tree: &'a Rc<ProcessTree>,
    /// `None` for a target that is given a path.
    pub(super) stdin: Option<BorrowedFd<'a>>,
    pub(super) symbols: &'a mut Symbols,
    pub(super) monitor: &'a mut Monitor,
    pub(super) timeout: Duration,
    pub(super) channel: &'a Channel,
}

/// What was last read of a harness. Each crash takes a new server, and the file is large.
#[derive(Default)]
pub(super) struct Symbols(Option<(FileWatch, Vec<u64>)>);

/// An executor, and its server's dictionary.
type Started = (Box<dyn Executor>, Vec<Vec<u8>>);

impl Booter<'_> {
    /// `options` are those of the next run.
    pub(super) fn boot(mut self, options: &[String]) -> io::Result<Server> {
        let (started, target) = (Instant::now(), &self.setup.target);
        let mut files = target.command.watch_files();
        let Service { method, map_id } = self.service;
        let options = (!method.passes_options()).then_some(options);
        let program = self.program(options.unwrap_or_default())?;
        let (mut executor, tokens) = match (method.protocol, map_id) {
            (Protocol::Afl, Some(map_id)) => self.start_afl(program, map_id)?,
            (Protocol::Libfuzzer, Some(map_id)) => self.start_harness(program, map_id)?,
            (Protocol::Call, Some(map_id)) => self.start_driver(program, map_id)?,
            _ => (self.start_preload(program, None)?, Vec::new()),
        };
        files.extend(mapped_files().iter().map(PathBuf::as_path));
        self.tree.spare_present_children();
        self.monitor.discard_output()?;
        let process = if method.protocol.is_persistent() { executor.leader()? } else { None };
        let mut server = Server::new(executor, files, started.elapsed());
        (server.tokens, server.options) = (tokens, options.map(<[_]>::to_vec));
        process.into_iter().for_each(|process| server.persist(process, target.memory_limit));
        Ok(server)
    }

    fn start_afl(&mut self, mut program: Program, map_id: i32) -> io::Result<Started> {
        let method = self.service.method;
        // The file is read again, as a rebuild may have changed it.
        let build = AflBuild::of(self.setup.target.command.program()).unwrap_or_default();
        afl::announce_map(&mut program, map_id)?;
        let input = afl::prepare(&mut program, build, method.binds_now)?;
        let (link, greeting) = self.launch(&program, &afl::wiring(build))?;
        let mut afl = Afl::new(link, greeting, map_id, input)?;
        let tokens = mem::take(&mut afl.tokens);
        if !method.rewinds {
            return Ok((Box::new(afl), tokens));
        }
        let mut program = self.program(&[])?;
        afl::announce_map(&mut program, map_id)?;
        Ok((self.start_preload(program, Some(afl.into_counters()))?, tokens))
    }

    fn start_preload(
        &mut self,
        program: Program,
        counters: Option<Counters>,
    ) -> io::Result<Box<dyn Executor>> {
        let method = self.service.method;
        let input = (method.stops_at == StoppingPoint::Input).then(|| Input {
            name: self.setup.target.input_name.clone(),
            is_stdin: self.stdin.is_some(),
        });
        let (arguments, wiring) = preload::prepare(program, method.binds_now, input)?;
        let link = self.launch_ours(&arguments.program, &wiring)?;
        fidelity::check(link.pid, method.stops_at, counters.is_some(), self.monitor.folder())?;
        Ok(Box::new(Preload::new(link, method.rewinds, arguments, counters)))
    }

    fn start_harness(&mut self, mut program: Program, map_id: i32) -> io::Result<Started> {
        let distances = self.symbols.of(&self.setup.target.command)?;
        let (exchange, wiring) = libfuzzer::prepare(&mut program, distances, map_id)?;
        let link = self.launch_ours(&program, &wiring)?;
        Ok((Box::new(libfuzzer::connect(link, exchange)?), Vec::new()))
    }

    fn start_driver(&mut self, mut program: Program, map_id: i32) -> io::Result<Started> {
        let (exchange, wiring) = call::prepare(&mut program)?;
        let link = self.launch_ours(&program, &wiring)?;
        let (executor, tokens) = call::connect(link, exchange, map_id)?;
        Ok((Box::new(executor), tokens))
    }

    fn program(&self, options: &[String]) -> io::Result<Program> {
        let program = Program::new(self.setup, self.monitor.folder(), Mode::Quick);
        let mut program = program.map_err(|failure| failure.to_io_error())?;
        program.set_options(options)?;
        Ok(program)
    }

    /// As [`Booter::launch`], for a server that speaks our own protocol.
    fn launch_ours(&mut self, program: &Program, wiring: &Wiring) -> io::Result<Link> {
        match self.launch(program, wiring)? {
            (link, protocol::GREETING) => Ok(link),
            _ => Err(io::Error::other("it writes to a descriptor of ours")),
        }
    }

    /// Starts a server's process in place of any other, and waits for its first word.
    fn launch(&mut self, program: &Program, wiring: &Wiring) -> io::Result<(Link, u32)> {
        self.tree.kill_all()?;
        let mut boot = Boot { program, wiring, tree: self.tree, link: None };
        let input = Stimulus::plain(&[]);
        let finished = self.monitor.run(&mut boot, input, self.stdin, self.timeout, self.channel);
        let ending = finished.map_err(|failure| failure.to_io_error())?.ending;
        let Some(mut link) = boot.link.filter(|_| ending == Ending::Ended(Status::Exit(0))) else {
            return Err(io::Error::other("it passed a limit before a fork server started"));
        };
        let greeting = link.receive().map_err(|_| io::Error::other("no fork server answered"))?;
        self.tree.tracer.borrow_mut().adopt(link.pid)?;
        Ok((link, greeting))
    }
}

impl Symbols {
    fn of(&mut self, command: &Command) -> io::Result<&[u64]> {
        let known = self.0.take_if(|(files, _)| files.changed().is_empty());
        let read = || Some((command.watch_files(), harness::distances(command.program())?));
        let symbols = known.or_else(read).ok_or_else(|| io::Error::other("it is stripped"))?;
        Ok(&self.0.insert(symbols).1)
    }
}

/// The files whose code a server, or a process that it has started, has mapped.
fn mapped_files() -> Vec<PathBuf> {
    let mappings = tree::descendants().into_iter().flat_map(maps::read).flatten();
    mappings.filter(|it| it.is_code && it.is_file()).map(|it| it.path.into()).collect()
}
