//! Decides how the runs of a campaign are started.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::ValueEnum;

use super::method::{self, AflBuild, Method, Protocol, START_PATIENCE, protocol};
use super::{Ending, Error, Event, Runner, Status, Target};
use crate::input::{Conditions, Stimulus};

/// A server that is only tried for its speed, and takes longer to start, would save little.
const TRIAL_START: Duration = Duration::from_secs(2);

/// A way of starting runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Engine {
    /// Start the program afresh for each run
    #[default]
    Spawn,
    /// Load a dynamically linked program once, and fork it just before main
    Preload,
    /// Use the fork server and the coverage of a program built with AFL++
    Afl,
}

/// The engine of a campaign.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choice {
    pub engine: Engine,
    /// Why it is not a faster one, or in which way it works.
    pub remark: Option<String>,
    pub method: Option<Method>,
    /// AFL++'s own dictionary for the program.
    pub tokens: Vec<Vec<u8>>,
}

/// Compares a server's runs with fresh ones, which takes an oracle.
pub(crate) trait Calibration {
    /// The patterns that the oracle looks for in a run's output.
    fn landmarks(&self) -> Vec<String>;

    /// The input that is in place while a server starts. It has options if any case can.
    fn first_input(&self) -> Stimulus<'_>;

    /// Whether there are enough inputs to tell a gain in speed by.
    fn can_measure(&self) -> bool;

    /// `runner` has a server going, by this `method`.
    fn rate(&self, runner: Runner, method: Method) -> Result<Fitness, Error>;
}

pub(crate) enum Fitness {
    Sound,
    Differs,
    NoGain,
}

/// What the engines are tried with.
struct Trial<'a> {
    target: &'a Target,
    build: Option<AflBuild>,
    calibration: &'a dyn Calibration,
    timeout: Duration,
    /// A forced engine need only start.
    is_forced: bool,
    stop: Arc<AtomicBool>,
}

impl Choice {
    /// Takes `forced`, or else the fastest engine that `calibration` finds sound.
    pub(crate) fn make(
        target: &Target,
        forced: Option<Engine>,
        calibration: &dyn Calibration,
        timeout: Duration,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let build = AflBuild::of(target.command.program());
        let protocols: &[Protocol] = match (forced, build) {
            (Some(Engine::Spawn), _) => &[],
            (Some(Engine::Afl), _) => &[Protocol::Afl],
            (Some(Engine::Preload), _) | (None, None) => &[Protocol::Preload],
            (None, Some(_)) => &[Protocol::Afl, Protocol::Preload],
        };
        let trial =
            Trial { target, build, calibration, timeout, is_forced: forced.is_some(), stop };
        let mut remark = None;
        for &protocol in protocols {
            let engine = Engine::from(protocol);
            match trial.find_method(protocol) {
                Ok(Ok(choice)) => {
                    if protocol == Protocol::Afl && build.is_some_and(|build| build.is_persistent) {
                        remark = Some("persistent mode".to_owned());
                    }
                    return Ok(Self { remark, ..choice });
                }
                Ok(Err(cause)) if trial.is_forced => return Err(Error::Engine { engine, cause }),
                Ok(Err(cause)) => remark = remark.or(Some(format!("not {engine}: {cause}"))),
                // The campaign will see the flag, and end in good order.
                Err(Error::Stopped) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(Self { remark, ..Self::default() })
    }

    /// Whether its runs come with feedback.
    pub(crate) fn has_coverage(&self) -> bool {
        self.engine == Engine::Afl
    }
}

impl Trial<'_> {
    /// A way to have a server of this protocol, or the reason why there is none.
    fn find_method(&self, protocol: Protocol) -> Result<Result<Choice, String>, Error> {
        if let Some(obstacle) = self.obstacle(protocol) {
            return Ok(Err(obstacle.to_owned()));
        }
        let mut cause = String::new();
        for method in Method::all(protocol, self.may_rewind(protocol)) {
            let landmarks = self.calibration.landmarks();
            let mut runner = Runner::new(self.target, landmarks, Some(method), self.stop.clone())?;
            let first = self.calibration.first_input();
            let tokens = match runner.probe(first, self.time_to_start(protocol))? {
                Ok(tokens) => tokens,
                Err(refusal) => {
                    cause = refusal;
                    continue;
                }
            };
            let has_options = !first.conditions.options.is_empty();
            if has_options && method.passes_options() && !self.main_reads_options(&mut runner)? {
                cause = "it does not take its options from main's arguments".to_owned();
                continue;
            }
            let engine = protocol.into();
            let choice = Choice { engine, remark: None, method: Some(method), tokens };
            if self.is_forced {
                return Ok(Ok(choice));
            }
            match self.calibration.rate(runner, method)? {
                Fitness::Sound => return Ok(Ok(choice)),
                Fitness::NoGain => return Ok(Err("it is no faster that way".to_owned())),
                Fitness::Differs => cause = "its results differ that way".to_owned(),
            }
        }
        Ok(Err(cause))
    }

    /// Our server can give a run options only through the arguments of `main`. Comparing runs would
    /// not tell that a program misses those that change nothing in its output. So it gets one that
    /// cannot be read, and must fault.
    fn main_reads_options(&self, runner: &mut Runner) -> Result<bool, Error> {
        let options = vec![protocol::UNREADABLE.to_owned()];
        let conditions = &Conditions { options, ..Conditions::default() };
        let input = Stimulus { conditions, ..self.calibration.first_input() };
        let run = runner.fork(input, self.timeout)?;
        let is_fault = matches!(run.ending, Ending::Ended(Status::Signal(_)))
            || run.trace.is_some_and(|trace| matches!(trace.event, Event::ExitInHandler(_)));
        Ok(run.is_forked && is_fault)
    }

    /// What speaks against a server without a run.
    fn obstacle(&self, protocol: Protocol) -> Option<&'static str> {
        let command = &self.target.command;
        if command.uses_valgrind() {
            return Some("it runs under Valgrind");
        }
        if protocol == Protocol::Afl {
            return None;
        }
        method::preload_obstacle(command).or(if self.is_forced {
            None
        } else if command.is_wrapped_in_shell() || method::is_script(command.program()) {
            // Only the interpreter's own start would be saved.
            Some("it is a script")
        } else {
            (!self.calibration.can_measure()).then_some("too few runs to gain from it")
        })
    }

    /// For AFL, only if the program's own server has nothing to add, and a trial can vouch for ours.
    fn may_rewind(&self, protocol: Protocol) -> bool {
        protocol == Protocol::Preload
            || (self.build.is_some_and(|build| !build.is_persistent && !build.is_deferred)
                && !self.is_forced
                && self.obstacle(Protocol::Preload).is_none())
    }

    fn time_to_start(&self, protocol: Protocol) -> Duration {
        if self.is_forced || protocol == Protocol::Afl {
            self.timeout.max(START_PATIENCE)
        } else {
            TRIAL_START
        }
    }
}

impl From<Protocol> for Engine {
    fn from(protocol: Protocol) -> Self {
        match protocol {
            Protocol::Preload => Self::Preload,
            Protocol::Afl => Self::Afl,
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Spawn => "spawn",
            Self::Preload => "preload",
            Self::Afl => "afl",
        })
    }
}
