//! Keeps a server going: starts it, and replaces it when it is lost, stale or old.
//!
//! Nothing that goes wrong with a server ends a campaign, or counts as the target's doing. The
//! caller then runs that input in a fresh process.

mod afl;
mod boot;
mod call;
mod fidelity;
mod libfuzzer;
mod link;
mod persistent;
mod preload;
mod server;
mod setbacks;
mod stdin;

use std::io;
use std::os::fd::AsFd;
use std::rc::Rc;
use std::time::Duration;

use super::monitor::Monitor;
use super::tree::ProcessTree;
use crate::exec::Ending;
use crate::exec::channel::{Channel, Failure, Finished, Service, Setup, Sightings};
use crate::input::Stimulus;
use boot::{Booter, Symbols};
use server::Server;
use setbacks::Setbacks;
use stdin::StandardInput;

pub(super) struct Forker {
    setup: Setup,
    service: Service,
    tree: Rc<ProcessTree>,
    /// `None` for a target that is given a path.
    stdin: Option<StandardInput>,
    server: Option<Server>,
    setbacks: Setbacks,
    symbols: Symbols,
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
            symbols: Symbols::default(),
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
        let booter = Booter {
            setup: &self.setup,
            service: self.service,
            tree: &self.tree,
            stdin: self.stdin.as_ref().map(AsFd::as_fd),
            symbols: &mut self.symbols,
            monitor,
            timeout,
            channel,
        };
        let refusal = booter.boot(&input.conditions.options).map(|it| self.server = Some(it));
        if refusal.is_err() {
            self.dismiss(monitor)?;
        }
        Ok(refusal.err().map(|error| error.to_string()))
    }

    /// The dictionary that the present server has sent.
    pub(super) fn tokens(&self) -> Vec<Vec<u8>> {
        self.server.as_ref().map(|server| server.tokens.clone()).unwrap_or_default()
    }

    pub(super) fn is_persistent(&self) -> bool {
        self.service.method.protocol.is_persistent()
    }

    /// False for a guarded input, unless a fork can have the guard.
    pub(super) fn takes(&self, input: Stimulus<'_>) -> bool {
        !input.conditions.is_guarded || self.service.method.guards_forks()
    }

    /// Has a persistent server tell what a run of `input` compares, if it is up and can.
    pub(super) fn record(
        &mut self,
        monitor: &mut Monitor,
        input: Stimulus<'_>,
        timeout: Duration,
        channel: &Channel,
    ) -> Result<Finished, Failure> {
        self.server.iter_mut().for_each(|server| server.executor.record_next());
        let finished = self.run(monitor, input, timeout, channel)?;
        let comparisons = self.server.as_mut().map(|server| server.executor.take_comparisons());
        let sightings = comparisons.map(|comparisons| Sightings { comparisons, modules: vec![] });
        let finished = finished.unwrap_or(Finished::new(Ending::TimedOut, Duration::ZERO));
        Ok(Finished { sightings, ..finished })
    }

    /// Has the server run `input`. `None` if it must be run in a fresh process instead.
    pub(super) fn run(
        &mut self,
        monitor: &mut Monitor,
        input: Stimulus<'_>,
        timeout: Duration,
        channel: &Channel,
    ) -> Result<Option<Finished>, Failure> {
        if !self.takes(input) {
            return Ok(None);
        }
        if self.server.as_mut().is_some_and(|it| it.is_due() || !it.suits(input)) {
            self.dismiss(monitor)?;
        }
        if self.server.is_none() {
            if self.setbacks.is_pausing() {
                return Ok(None);
            }
            let patience = self.service.method.protocol.start_patience();
            self.probe(monitor, input, timeout.max(patience), channel)?;
        }
        let is_in_memory = self.server.as_ref().is_some_and(|it| it.executor.resumes_from_memory());
        if !(is_in_memory && (self.stdin.is_some() || self.is_persistent())) {
            self.lay_out(monitor, input.bytes)?;
        }
        let finished = self.server.as_mut().and_then(|it| it.run(monitor, input, timeout, channel));
        let Some(finished) = finished else {
            self.setbacks.note_failure();
            return self.lose_server(monitor).map(|()| None);
        };
        self.setbacks.note_run();
        self.settle(monitor, finished)
    }

    /// Ends a server that `finished` has left unfit, and gives that run if it can stand.
    fn settle(
        &mut self,
        monitor: &mut Monitor,
        finished: Finished,
    ) -> Result<Option<Finished>, Failure> {
        let executor = self.server.as_ref().map(|server| &server.executor);
        let Some(executor) = executor.filter(|it| it.reuses_memory()) else {
            return Ok(Some(finished));
        };
        match finished.ending {
            Ending::Ended(_) if executor.is_inconclusive() => monitor.discard_output()?,
            Ending::Ended(_) if !executor.is_spent() => return Ok(Some(finished)),
            // The peak may be partly the server's, or an earlier run's.
            Ending::EndedOverLimit(_) => self.lose_server(monitor)?,
            Ending::TooMuchMemory if self.is_persistent() => self.lose_server(monitor)?,
            // It is gone, or its peak would count against later runs.
            _ => {
                self.server = None;
                self.tree.kill_all()?;
                return Ok(Some(finished));
            }
        }
        Ok(None)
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

    pub(super) fn dismiss(&mut self, monitor: &mut Monitor) -> io::Result<()> {
        self.server = None;
        self.tree.kill_all()?;
        monitor.discard_output()
    }
}
