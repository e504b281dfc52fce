//! How many cases were run, and why there were no more.

use std::sync::{Mutex, OnceLock};

use crate::cases::Purpose;
use crate::oracle::{Outcome, Verdict};
use crate::outdir::schema::{StopReason, Totals};
use crate::workers::lock;

#[derive(Default)]
pub(super) struct Tally {
    /// All runs, and the accepted ones.
    counts: Mutex<(u64, u64)>,
    stopped_by: OnceLock<StopReason>,
}

impl Tally {
    pub(super) fn count(&self, purpose: Purpose, verdict: &Verdict) {
        if purpose == Purpose::Replay {
            return;
        }
        let (runs, accepted) = &mut *lock(&self.counts);
        *runs += 1;
        *accepted += u64::from(verdict.outcome == Outcome::Accepted);
    }

    /// The first reason counts.
    pub(super) fn stop_by(&self, reason: StopReason) {
        self.stopped_by.get_or_init(|| reason);
    }

    /// Those of the totals that it knows.
    pub(super) fn totals(&self) -> Totals {
        let (runs, accepted) = *lock(&self.counts);
        Totals { runs, accepted, stopped_by: self.stopped_by.get().copied(), ..Totals::default() }
    }
}
