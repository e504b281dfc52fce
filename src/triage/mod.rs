//! Tells which runs are findings, which findings are the same, and what the least input for one is.

mod debugger;
mod examiner;
mod printed;
mod shrink;
mod signature;

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::target::Outcome;
pub(crate) use examiner::{Examiner, Explanation, Repeats};
pub(crate) use shrink::{Origin, Shrinker, Shrunk};
pub(crate) use signature::{Diagnosis, Signature};

/// The kinds of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Crash,
    Hang,
    Oom,
    Leak,
}

impl Kind {
    pub(crate) const ALL: [Self; 4] = [Self::Crash, Self::Hang, Self::Oom, Self::Leak];

    /// `None` if the outcome is no finding.
    pub(crate) fn of(outcome: &Outcome) -> Option<Self> {
        match outcome {
            Outcome::Accepted | Outcome::Rejected(_) => None,
            Outcome::Crash(_) => Some(Self::Crash),
            Outcome::Hang => Some(Self::Hang),
            Outcome::Oom(_) => Some(Self::Oom),
            Outcome::Leak => Some(Self::Leak),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Oom => "oom",
            Self::Leak => "leak",
        }
    }

    pub(crate) fn plural(self) -> &'static str {
        match self {
            Self::Crash => "crashes",
            Self::Hang => "hangs",
            Self::Oom => "ooms",
            Self::Leak => "leaks",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
