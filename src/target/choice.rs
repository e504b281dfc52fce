//! Decides how the runs of a campaign are started.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::calibration::{self, ENOUGH_SAMPLES, LONGEST_RUN, Verdict};
use super::method::{self, AflBuild, Kind, Method};
use super::{Error, Runner, Target};

/// The least time that a server gets to start, if it is sure to be used.
const START_PATIENCE: Duration = Duration::from_secs(10);

/// A way of starting runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
    pub(super) method: Option<Method>,
}

/// What the engines are tried with.
struct Trial<'a> {
    target: &'a Target,
    build: Option<AflBuild>,
    samples: &'a [Vec<u8>],
    timeout: Duration,
    /// A forced engine need only start.
    is_forced: bool,
    stop: Arc<AtomicBool>,
}

impl Choice {
    /// Takes `forced`, or else the fastest engine that runs `samples` as spawn does.
    ///
    /// Each sample costs about two runs. With fewer than three, preload is not tried.
    pub(crate) fn make(
        target: &Target,
        forced: Option<Engine>,
        samples: &[Vec<u8>],
        timeout: Duration,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let build = AflBuild::of(target.command.program());
        let kinds: &[Kind] = match (forced, build) {
            (Some(Engine::Spawn), _) => &[],
            (Some(Engine::Afl), _) => &[Kind::Afl],
            (Some(Engine::Preload), _) | (None, None) => &[Kind::Preload],
            (None, Some(_)) => &[Kind::Afl, Kind::Preload],
        };
        let trial = Trial { target, build, samples, timeout, is_forced: forced.is_some(), stop };
        let mut remark = None;
        for &kind in kinds {
            let engine = Engine::from(kind);
            match trial.find_method(kind) {
                Ok(Ok(method)) => {
                    if kind == Kind::Afl && build.is_some_and(|build| build.is_persistent) {
                        remark = Some("persistent mode".to_owned());
                    }
                    return Ok(Self { engine, remark, method: Some(method) });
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

    /// Whether [`Runner::coverage`] has anything to give.
    pub(crate) fn has_coverage(&self) -> bool {
        self.engine == Engine::Afl
    }
}

impl Trial<'_> {
    /// A way to have a server of this kind, or the reason why there is none.
    fn find_method(&self, kind: Kind) -> Result<Result<Method, String>, Error> {
        if let Some(obstacle) = self.obstacle(kind) {
            return Ok(Err(obstacle.to_owned()));
        }
        let mut cause = String::new();
        for method in Method::all(kind, self.may_rewind(kind)) {
            let mut runner = Runner::with_method(self.target, Some(method), self.stop.clone())?;
            let first = self.samples.first().map_or(&b"\n"[..], Vec::as_slice);
            if let Some(refusal) = runner.probe(first, self.time_to_start(kind))? {
                cause = refusal;
                continue;
            }
            if self.is_forced {
                return Ok(Ok(method));
            }
            match calibration::calibrate(&mut runner, method, self.samples, self.timeout)? {
                Verdict::Sound => return Ok(Ok(method)),
                Verdict::NoGain => return Ok(Err("it is no faster that way".to_owned())),
                Verdict::Differs => cause = "its results differ that way".to_owned(),
            }
        }
        Ok(Err(cause))
    }

    /// What speaks against a server without a run.
    fn obstacle(&self, kind: Kind) -> Option<&'static str> {
        let command = &self.target.command;
        if command.uses_valgrind() {
            return Some("it runs under Valgrind");
        }
        if kind == Kind::Afl {
            return None;
        }
        method::preload_obstacle(command).or(if self.is_forced {
            None
        } else if command.is_wrapped_in_shell() || method::is_script(command.program()) {
            // Only the interpreter's own start would be saved.
            Some("it is a script")
        } else {
            (self.samples.len() < ENOUGH_SAMPLES).then_some("too few runs to gain from it")
        })
    }

    /// For AFL, only if the program's own server has nothing to add, and a trial can vouch for ours.
    fn may_rewind(&self, kind: Kind) -> bool {
        kind == Kind::Preload
            || (self.build.is_some_and(|build| !build.is_persistent && !build.is_deferred)
                && !self.is_forced
                && self.obstacle(Kind::Preload).is_none())
    }

    fn time_to_start(&self, kind: Kind) -> Duration {
        if self.is_forced || kind == Kind::Afl {
            self.timeout.max(START_PATIENCE)
        } else {
            2 * LONGEST_RUN
        }
    }
}

impl From<Kind> for Engine {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Preload => Self::Preload,
            Kind::Afl => Self::Afl,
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
