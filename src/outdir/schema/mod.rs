//! The JSON that output folders hold and `--json` prints, as `docs/findings.md` describes it.
//!
//! Later releases must read what these types wrote, and scripts rely on their keys. So they are
//! made of each other and of plain values alone, and no change elsewhere can alter them. Keys may
//! be added, with a default for the folders that lack them; none may be renamed or removed.

mod campaign;
mod coverage;
mod finding;
mod kind;
mod listing;
mod rejections;
mod setup;
mod storage;
mod summary;

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

pub(crate) use campaign::{Campaign, Moment, Options, Part, RunOptions, StopReason, Totals};
pub(crate) use coverage::{Coverage, CoverageSource, Function, Module};
pub(crate) use finding::{
    Build, Conditions, Excerpt, Frame, LongRun, Record, Repeats, Shrinking, Standing,
};
pub(crate) use kind::Kind;
pub(crate) use listing::Listing;
pub(crate) use rejections::{Complaint, Rejections};
pub(crate) use setup::{
    AgreeOn, Call, Command, Description, HeapGuard, Model, Pass, Runtime, Target,
};
pub(crate) use storage::{Anchor, Checksum};
pub(crate) use summary::{Runs, SeriesSummary, Skips, Summary, Turn, TurnResult};

/// Raised only when an older quickfuzz would misread the folder. Adding a file or a key does not.
pub(super) const FORMAT_VERSION: u64 = 1;

/// The top of each JSON file.
#[derive(Serialize, Deserialize)]
pub(super) struct Versioned<T> {
    pub format_version: u64,
    #[serde(flatten)]
    pub content: T,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Versions {
    quickfuzz: String,
    kernel: String,
}

impl Versions {
    pub(crate) fn current() -> Self {
        Self {
            quickfuzz: env!("CARGO_PKG_VERSION").to_owned(),
            kernel: rustix::system::uname().release().to_string_lossy().into_owned(),
        }
    }
}

/// The time, as the output folder has it.
pub(crate) fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}
