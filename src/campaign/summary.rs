//! What a campaign has come to. Serialised, this is the object that `--json` prints.

use std::time::SystemTime;

use serde::Serialize;

use super::Plan;
use crate::cases::Skips;
use crate::guide::Reach;
use crate::outdir::{Finding, Moment, Versions};
use crate::target::Engine;

#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    pub format: &'static str,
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

#[derive(Serialize)]
struct Stored<'a> {
    versions: Versions,
    started_at: String,
    options: serde_json::Value,
    totals: &'a Summary,
    timeline: Vec<Moment>,
}

impl Summary {
    pub(crate) fn has_failing_finding(&self) -> bool {
        self.findings.iter().any(|finding| finding.failing)
    }

    pub(super) fn moment(&self) -> Moment {
        let findings = self.findings.len() as u64;
        let edges = self.reach.as_ref().map(|reach| reach.edges);
        Moment { seconds: self.elapsed_seconds, runs: self.totals.runs, findings, edges }
    }

    /// The content of `campaign.json`.
    pub(super) fn stored_with(
        &self,
        plan: &Plan,
        started_at: SystemTime,
        timeline: Vec<Moment>,
    ) -> impl Serialize {
        Stored {
            versions: Versions::current(),
            started_at: humantime::format_rfc3339_seconds(started_at).to_string(),
            options: plan.to_json(),
            totals: self,
            timeline,
        }
    }
}
