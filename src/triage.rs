//! Tells which runs are findings, which findings are the same, and how reliably one repeats.

use std::fmt;
use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::target::{self, Outcome, Run, Runner};

/// How often a new finding is run again, unless that takes longer than [`RERUN_BUDGET`].
const RERUNS: u32 = 10;
const RERUN_BUDGET: Duration = Duration::from_secs(5);

/// The kinds of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Crash,
    Hang,
    Oom,
    Leak,
}

/// What the runs of one finding have in common. It comes from the outcome alone, so two bugs that
/// end in the same signal share one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Signature {
    pub kind: Kind,
    pub key: String,
}

/// How a finding's input fared when it was run again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Repeats {
    pub reruns: u32,
    /// How many of the reruns had the finding's signature.
    pub reproduced: u32,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Oom => "oom",
            Self::Leak => "leak",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl Signature {
    /// `None` if the run is no finding.
    pub(crate) fn of(run: &Run) -> Option<Self> {
        let kind = match run.outcome {
            Outcome::Accepted | Outcome::Rejected(_) => return None,
            Outcome::Crash(_) => Kind::Crash,
            Outcome::Hang => Kind::Hang,
            Outcome::Oom(_) => Kind::Oom,
            Outcome::Leak => Kind::Leak,
        };
        let key = match (&run.outcome, run.outcome.signal()) {
            (Outcome::Hang, _) => "timeout".to_owned(),
            (_, Some(signal)) => signal.to_string(),
            (outcome, None) => outcome.to_string(),
        };
        Some(Self { kind, key })
    }
}

impl Repeats {
    /// Runs `input` again a few times. Being stopped only cuts the measurement short.
    pub(crate) fn measure(
        runner: &mut Runner,
        input: &[u8],
        timeout: Duration,
        signature: &Signature,
    ) -> Result<Self, target::Error> {
        if signature.kind == Kind::Hang {
            // It became a finding by repeating once, and each further run would cost a timeout.
            return Ok(Self { reruns: 1, reproduced: 1 });
        }
        let mut repeats = Self::default();
        let mut spent = Duration::ZERO;
        while repeats.reruns < RERUNS && spent < RERUN_BUDGET {
            let run = match runner.run(input, timeout) {
                Err(target::Error::Stopped) => break,
                result => result?,
            };
            spent += run.elapsed;
            repeats.reruns += 1;
            repeats.reproduced += u32::from(Signature::of(&run).as_ref() == Some(signature));
        }
        Ok(repeats)
    }
}
