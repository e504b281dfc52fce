//! The kinds of finding, each of which has a folder.

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Crash,
    Hang,
    Oom,
    Leak,
    Mismatch,
}

impl Kind {
    pub(crate) const ALL: [Self; 5] =
        [Self::Crash, Self::Mismatch, Self::Hang, Self::Oom, Self::Leak];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Oom => "oom",
            Self::Leak => "leak",
            Self::Mismatch => "mismatch",
        }
    }

    pub(crate) fn plural(self) -> &'static str {
        match self {
            Self::Crash => "crashes",
            Self::Hang => "hangs",
            Self::Oom => "ooms",
            Self::Leak => "leaks",
            Self::Mismatch => "mismatches",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
