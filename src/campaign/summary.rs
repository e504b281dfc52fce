//! What a campaign has come to. Serialised, this is the object that `--json` prints.

use std::ops::Add;

use serde::Serialize;

use crate::cases::Skips;
use crate::error::Error;
use crate::guide::Reach;
use crate::outdir::{Finding, Moment};
use crate::target::Engine;

#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    /// Several are separated by commas.
    pub format: String,
    pub seed: u64,
    pub engine: Engine,
    #[serde(flatten)]
    pub totals: Totals,
    /// `None` if the engine gives no coverage.
    #[serde(rename = "coverage")]
    pub reach: Option<Reach>,
    pub elapsed_seconds: f64,
    pub timeout_seconds: f64,
    /// Runs that passed the timeout, but ended within the longer limit.
    pub slow_runs: u64,
    /// Runs that were killed, and not made again with more time.
    pub cut_runs: u64,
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
    /// The IDs of the known findings that this campaign was the first to see pass.
    pub fixed: Vec<String>,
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

impl Summary {
    pub(crate) fn has_failing_finding(&self) -> bool {
        self.findings.iter().any(|finding| finding.failing)
    }

    pub(super) fn moment(&self) -> Moment {
        let findings = self.findings.len() as u64;
        let edges = self.reach.map(|reach| reach.edges);
        Moment { seconds: self.elapsed_seconds, runs: self.totals.runs, findings, edges }
    }

    /// The first error counts.
    pub(super) fn failed(mut self, error: &Error) -> Self {
        self.error.get_or_insert_with(|| error.to_string());
        self
    }

    /// Adds what the same target's earlier formats came to.
    pub(super) fn after(self, earlier: &Self) -> Self {
        Self {
            format: format!("{},{}", earlier.format, self.format),
            totals: self.totals + earlier.totals,
            slow_runs: self.slow_runs + earlier.slow_runs,
            cut_runs: self.cut_runs + earlier.cut_runs,
            skips: self.skips.after(&earlier.skips),
            error: earlier.error.clone(),
            ..self
        }
    }
}

impl Add for Totals {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { runs: self.runs + other.runs, accepted: self.accepted + other.accepted }
    }
}
