//! What a campaign has come to: the object that `--json` prints, and `totals` in `campaign.json`.

use serde::Serialize;

use super::{Listing, Moment, Totals};

/// That of one target.
#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    /// Several are separated by commas.
    pub format: String,
    #[serde(flatten)]
    pub totals: Totals,
    /// The samples and kept files that were run as they are. The totals leave them out.
    pub replayed: Runs,
    pub timeout_seconds: f64,
    /// Runs that passed the timeout, but ended within the longer limit.
    pub slow_runs: u64,
    /// Runs that were killed, and not made again with more time.
    pub cut_runs: u64,
    #[serde(flatten)]
    pub skips: Skips,
    /// Runs whose finding was not kept, because too many of its kind already were.
    pub unsaved_findings: u64,
    /// Failed runs that looked like a known finding, and that there was no time to tell from it.
    pub unexamined_runs: u64,
    pub findings: Vec<Listing>,
    /// The IDs of the known findings that this campaign was the first to see pass.
    pub fixed: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Runs {
    pub runs: u64,
    pub accepted: u64,
}

/// What went wrong on our side of the target.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Skips {
    pub encoder_panics: u64,
    pub first_encoder_panic: Option<String>,
    pub oversized_cases: u64,
    pub skipped_mutations: u64,
}

/// That of a campaign file. Its error has a line for each target that failed.
#[derive(Default, Serialize)]
pub(crate) struct SeriesSummary {
    #[serde(flatten)]
    pub totals: Totals,
    pub findings: Vec<Listing>,
    pub targets: Vec<Turn>,
}

/// One target's part of a campaign file.
#[derive(Serialize)]
pub(crate) struct Turn {
    pub name: String,
    #[serde(flatten)]
    pub result: TurnResult,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum TurnResult {
    Ran(Box<Summary>),
    Failed { error: String },
}

impl Summary {
    pub(crate) fn has_failing_finding(&self) -> bool {
        self.findings.iter().any(|finding| finding.failing)
    }

    pub(crate) fn moment(&self) -> Moment {
        Moment {
            seconds: self.totals.elapsed_seconds,
            runs: self.totals.runs,
            findings: self.findings.len() as u64,
            edges: self.totals.coverage.as_ref().map(|coverage| coverage.edges),
        }
    }

    /// The first error counts.
    pub(crate) fn failed(mut self, error: &impl ToString) -> Self {
        self.totals.error.get_or_insert_with(|| error.to_string());
        self
    }

    /// Adds what the same target's earlier formats came to.
    pub(crate) fn after(mut self, earlier: &Self) -> Self {
        self.format = format!("{},{}", earlier.format, self.format);
        self.totals.runs += earlier.totals.runs;
        self.totals.accepted += earlier.totals.accepted;
        self.totals.error.clone_from(&earlier.totals.error);
        self.replayed.runs += earlier.replayed.runs;
        self.replayed.accepted += earlier.replayed.accepted;
        self.slow_runs += earlier.slow_runs;
        self.cut_runs += earlier.cut_runs;
        self.unexamined_runs += earlier.unexamined_runs;
        let (skips, before) = (&mut self.skips, &earlier.skips);
        skips.encoder_panics += before.encoder_panics;
        skips.first_encoder_panic =
            before.first_encoder_panic.clone().or(skips.first_encoder_panic.take());
        skips.oversized_cases += before.oversized_cases;
        skips.skipped_mutations += before.skipped_mutations;
        self
    }
}
