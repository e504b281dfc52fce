//! Counts what goes wrong with fork servers, to tell when they cost more than they save.

use std::time::{Duration, Instant};

/// After this many failures in a row, runs are spawned for a while that doubles up to the limit.
const FREE_FAILURES: u32 = 2;
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// Losses are frequent from this many on, if there is more than one in so many runs.
const LEAST_LOSSES: u64 = 3;
const RUNS_PER_LOSS: u64 = 100;

#[derive(Default)]
pub(super) struct Setbacks {
    failures_in_a_row: u32,
    paused_until: Option<Instant>,
    runs: u64,
    losses: u64,
}

impl Setbacks {
    /// A server has made a run.
    pub(super) fn note_run(&mut self) {
        self.failures_in_a_row = 0;
        self.runs += 1;
    }

    /// A server did not start, or did not make a run.
    pub(super) fn note_failure(&mut self) {
        if let Some(doublings) = self.failures_in_a_row.checked_sub(FREE_FAILURES) {
            let pause = FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(doublings));
            self.paused_until = Some(Instant::now() + pause.min(LONGEST_PAUSE));
        }
        self.failures_in_a_row += 1;
    }

    /// A server has to be replaced, and an input to be run again.
    pub(super) fn note_loss(&mut self) {
        self.losses += 1;
    }

    /// Whether it is too early for another server.
    pub(super) fn is_pausing(&self) -> bool {
        self.paused_until.is_some_and(|until| Instant::now() < until)
    }

    pub(super) fn are_losses_frequent(&self) -> bool {
        self.losses >= LEAST_LOSSES && self.losses * RUNS_PER_LOSS > self.runs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn losses_are_frequent_only_if_they_are_both_several_and_a_fair_share() {
        let are_frequent =
            |losses, runs| Setbacks { losses, runs, ..Setbacks::default() }.are_losses_frequent();
        assert!(are_frequent(3, 299));
        assert!(!are_frequent(2, 2) && !are_frequent(3, 300));
    }
}
