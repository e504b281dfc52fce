//! Decides how the runs of a campaign are started.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use clap::ValueEnum;

use super::method::{self, AflBuild, Method, Protocol, StoppingPoint, protocol};
use super::{Ending, Error, Event, Runner, Status, Target, harness};
use crate::input::{Conditions, Stimulus};

/// A server that is only tried for its speed, and takes longer to start, would save little.
const TRIAL_START: Duration = Duration::from_secs(2);

/// A program whose forks take this long may be spending that on its set-up.
pub(crate) const SLOW_RUN: Duration = Duration::from_millis(3);
/// Stopping late costs the heap guard its forks, and so must gain this much over stopping early.
const LEAST_LATE_GAIN: f64 = 1.3;

/// A runtime with a just-in-time compiler is slow until it has compiled the parser again. Under a
/// shorter limit, each new process would be killed for that very slowness.
const WARM_UP_IN_STARTS: u32 = 3;

/// A way of starting runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Engine {
    /// Start the program afresh for each run
    #[default]
    Spawn,
    /// Load a dynamically linked program once, and fork it for each run
    Preload,
    /// Use the fork server and the coverage of a program built with AFL++
    Afl,
    /// Call a libFuzzer harness in a loop, and follow its counters
    Libfuzzer,
    /// Make the calls of --call in one process, and follow the code that they run
    Call,
}

/// The engine of a campaign.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choice {
    pub engine: Engine,
    /// Why it is not a faster one, or in which way it works.
    pub remark: Option<String>,
    pub method: Option<Method>,
    /// The server's own dictionary for the program.
    pub tokens: Vec<Vec<u8>>,
    /// How long the server took to start.
    start_time: Duration,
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
    Sound { quickest: Option<Duration> },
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

/// A way to have a server, and how long its quickest run took, if that was measured.
type Candidate = (Choice, Option<Duration>);

impl Choice {
    /// Takes `forced`, or else the fastest engine that `calibration` finds sound.
    pub(crate) fn make(
        target: &Target,
        forced: Option<Engine>,
        calibration: &dyn Calibration,
        timeout: Duration,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let command = &target.command;
        let build = AflBuild::of(command.program());
        let protocols: &[Protocol] = match forced {
            Some(Engine::Spawn) => &[],
            Some(Engine::Preload) => &[Protocol::Preload],
            Some(Engine::Afl) => &[Protocol::Afl],
            Some(Engine::Libfuzzer) => &[Protocol::Libfuzzer],
            Some(Engine::Call) => &[Protocol::Call],
            None if command.call.is_some() => &[Protocol::Call],
            None if command.is_libfuzzer_harness() => &[Protocol::Libfuzzer, Protocol::Preload],
            None if build.is_some() => &[Protocol::Afl, Protocol::Preload],
            None => &[Protocol::Preload],
        };
        let trial =
            Trial { target, build, calibration, timeout, is_forced: forced.is_some(), stop };
        let mut remark = None;
        for &protocol in protocols {
            let engine = Engine::from(protocol);
            match trial.choose(protocol) {
                Ok(Ok(choice)) => return Ok(Self { remark: remark.or(choice.remark), ..choice }),
                Ok(Err(cause)) if trial.is_forced => return Err(Error::Engine { engine, cause }),
                Ok(Err(cause)) => remark = remark.or(Some(format!("not {engine}: {cause}"))),
                // The campaign will see the flag, and end in good order.
                Err(Error::Stopped) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(Self { remark, ..Self::default() })
    }

    /// What it costs to kill a run, beyond the run.
    pub(crate) fn cost_of_killing(&self, target: &Target) -> Duration {
        let loses_server = self.method.is_some_and(|method| method.protocol.is_persistent());
        let has_jit = target.command.call.as_ref().is_some_and(|call| call.runtime.has_jit());
        match (loses_server, has_jit) {
            (false, _) => Duration::ZERO,
            (true, false) => self.start_time,
            (true, true) => self.start_time * WARM_UP_IN_STARTS,
        }
    }
}

impl Trial<'_> {
    /// The best way to have a server of this protocol, or the reason why there is none.
    fn choose(&self, protocol: Protocol) -> Result<Result<Choice, String>, Error> {
        let early = match self.obstacle(protocol) {
            Some(obstacle) => Err(obstacle.to_owned()),
            None => self.find_method(protocol, StoppingPoint::Main)?,
        };
        let to_beat = early.as_ref().ok().and_then(|&(_, quickest)| quickest);
        if protocol == Protocol::Preload
            && self.may_stop_late()
            && to_beat.is_none_or(|time| time >= SLOW_RUN)
            && let Ok((late, Some(time))) = self.find_method(protocol, StoppingPoint::Input)?
            && to_beat.is_none_or(|early| time.mul_f64(LEAST_LATE_GAIN) <= early)
        {
            return Ok(Ok(late));
        }
        Ok(early.map(|(choice, _)| choice))
    }

    fn find_method(
        &self,
        protocol: Protocol,
        stops_at: StoppingPoint,
    ) -> Result<Result<Candidate, String>, Error> {
        let mut cause = String::new();
        for method in Method::all(protocol, self.may_rewind(protocol)) {
            let method = Method { stops_at, ..method };
            let landmarks = self.calibration.landmarks();
            let mut runner = Runner::new(self.target, landmarks, Some(method), self.stop.clone())?;
            let (first, started) = (self.calibration.first_input(), Instant::now());
            let tokens = match runner.probe(first, self.time_to_start(protocol))? {
                Ok(tokens) => tokens,
                Err(refusal) => {
                    cause = refusal;
                    continue;
                }
            };
            let start_time = started.elapsed();
            let has_options = !first.conditions.options.is_empty();
            if has_options && method.passes_options() && !self.main_reads_options(&mut runner)? {
                cause = "it does not take its options from main's arguments".to_owned();
                continue;
            }
            let (engine, remark) = (protocol.into(), self.remark(method).map(str::to_owned));
            let choice = Choice { engine, remark, method: Some(method), tokens, start_time };
            if self.is_forced {
                return Ok(Ok((choice, None)));
            }
            match self.calibration.rate(runner, method)? {
                Fitness::Sound { quickest } => return Ok(Ok((choice, quickest))),
                Fitness::NoGain => return Ok(Err("it is no faster that way".to_owned())),
                Fitness::Differs => cause = "its results differ that way".to_owned(),
            }
        }
        Ok(Err(cause))
    }

    fn remark(&self, method: Method) -> Option<&'static str> {
        match (method.protocol, method.stops_at) {
            (_, StoppingPoint::Input) => Some("forking where it first reads its input"),
            (Protocol::Afl, _) if self.build?.is_persistent => Some("persistent mode"),
            _ => None,
        }
    }

    /// A script gains as much as any program. A shell starts processes, which no fork has.
    fn may_stop_late(&self) -> bool {
        let command = &self.target.command;
        cfg!(target_arch = "x86_64")
            && !self.is_forced
            && self.calibration.can_measure()
            && self.calibration.first_input().conditions.options.is_empty()
            && !command.uses_valgrind()
            && !command.is_wrapped_in_shell()
            && method::preload_obstacle(command).is_none()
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
        match protocol {
            Protocol::Afl => None,
            Protocol::Call => command.call.is_none().then_some("no --call names a function"),
            Protocol::Libfuzzer => method::preload_obstacle(command).or_else(|| {
                let is_stripped = harness::distances(command.program()).is_none();
                is_stripped.then_some("it has no symbol for LLVMFuzzerTestOneInput")
            }),
            Protocol::Preload => method::preload_obstacle(command).or(self.reason_not_to_fork()),
        }
    }

    fn reason_not_to_fork(&self) -> Option<&'static str> {
        let command = &self.target.command;
        if self.is_forced {
            None
        } else if command.is_wrapped_in_shell() || method::is_script(command.program()) {
            // Only the interpreter's own start would be saved.
            Some("it is a script")
        } else {
            (!self.calibration.can_measure()).then_some("too few runs to gain from it")
        }
    }

    /// For AFL, only if the program's own server has nothing to add, and a trial can vouch for ours.
    fn may_rewind(&self, protocol: Protocol) -> bool {
        protocol == Protocol::Preload
            || (protocol == Protocol::Afl
                && self.build.is_some_and(|build| !build.is_persistent && !build.is_deferred)
                && !self.is_forced
                && self.obstacle(Protocol::Preload).is_none())
    }

    fn time_to_start(&self, protocol: Protocol) -> Duration {
        if self.is_forced || protocol.has_coverage() {
            self.timeout.max(protocol.start_patience())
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
            Protocol::Libfuzzer => Self::Libfuzzer,
            Protocol::Call => Self::Call,
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Spawn => "spawn",
            Self::Preload => "preload",
            Self::Afl => "afl",
            Self::Libfuzzer => "libfuzzer",
            Self::Call => "call",
        })
    }
}
