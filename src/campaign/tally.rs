//! How many cases were run, and why there were no more.

use std::sync::{Mutex, OnceLock};

use crate::cases::Purpose;
use crate::oracle::{Outcome, Verdict};
use crate::outdir::schema::{Runs, StopReason, Totals};
use crate::workers::lock;

#[derive(Default)]
pub(super) struct Tally {
    tries: Mutex<Runs>,
    replayed: Mutex<Runs>,
    stopped_by: OnceLock<StopReason>,
}

impl Tally {
    pub(super) fn count(&self, purpose: Purpose, verdict: &Verdict) {
        let Runs { runs, accepted } = &mut *match purpose {
            Purpose::Try(_) => lock(&self.tries),
            Purpose::Replay => lock(&self.replayed),
            Purpose::Again(_) => return,
        };
        *runs += 1;
        *accepted += u64::from(verdict.outcome == Outcome::Accepted);
    }

    /// The first reason counts.
    pub(super) fn stop_by(&self, reason: StopReason) {
        self.stopped_by.get_or_init(|| reason);
    }

    pub(super) fn replayed(&self) -> Runs {
        *lock(&self.replayed)
    }

    /// Those of the totals that it knows.
    pub(super) fn totals(&self) -> Totals {
        let Runs { runs, accepted } = *lock(&self.tries);
        Totals { runs, accepted, stopped_by: self.stopped_by.get().copied(), ..Totals::default() }
    }
}
