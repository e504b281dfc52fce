//! What a campaign has come to. Serialised, this is the object that `--json` prints.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::Plan;
use crate::cases::{Action, Skips};
use crate::outdir::Versions;
use crate::target::Signal;
use crate::triage::{Kind, Repeats};

#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    pub format: &'static str,
    pub seed: u64,
    #[serde(flatten)]
    pub totals: Totals,
    pub elapsed_seconds: f64,
    pub timeout_seconds: f64,
    /// Runs that passed the timeout, but ended within the longer limit.
    pub slow_runs: u64,
    #[serde(flatten)]
    pub skips: Skips,
    /// Runs whose finding was not kept, because too many of its kind already were.
    pub unsaved_findings: u64,
    /// `None` while the campaign lasts.
    pub stopped_by: Option<Ending>,
    /// Why the exit status is 2.
    pub error: Option<String>,
    pub warnings: Vec<String>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Totals {
    /// Cases that the target was run on. Runs made only to check a result are left out.
    pub runs: u64,
    /// Those that ended with exit status 0.
    pub accepted: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ending {
    Tries,
    Duration,
    Finding,
    Signal,
    Error,
}

/// One finding, as this campaign met it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finding {
    pub kind: Kind,
    pub signal: Option<Signal>,
    pub count: u64,
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    pub id: String,
    pub outcome: String,
    pub signature: String,
    /// Whether `--fail-on` lists its kind.
    pub failing: bool,
    pub repeats: Repeats,
    pub case: u64,
    pub action: Action,
    #[serde(serialize_with = "lossy")]
    pub input: PathBuf,
    /// The end of the target's output, safe for a terminal.
    #[serde(skip)]
    pub excerpt: String,
}

#[derive(Serialize)]
struct Stored<'a> {
    versions: Versions,
    options: serde_json::Value,
    totals: &'a Summary,
}

impl Summary {
    pub(crate) fn has_failing_finding(&self) -> bool {
        self.findings.iter().any(|finding| finding.failing)
    }

    /// The content of `campaign.json`.
    pub(super) fn stored_with(&self, plan: &Plan) -> impl Serialize {
        Stored { versions: Versions::current(), options: plan.to_json(), totals: self }
    }
}

/// JSON cannot hold a name that is not UTF-8, which is no reason to lose the whole summary.
fn lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}
