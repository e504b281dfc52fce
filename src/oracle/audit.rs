//! Repeats a few of a worker's runs in plain, fresh processes, all through the campaign.

use std::time::{Duration, Instant};

use super::drift::find_drift;
use super::{Outcome, Tester, Verdict};
use crate::exec::{Error, Method};
use crate::input::Stimulus;

/// The runs between two audits are at least this many, and take this many times as long as one.
const LEAST_RUNS: u32 = 100;
const TIMES_AS_LONG: u32 = 200;

pub(crate) struct Audit {
    method: Option<Method>,
    /// Since the latest audit.
    runs: u32,
    due: Instant,
}

impl Audit {
    pub(crate) fn new(method: Option<Method>) -> Self {
        Self { method, runs: 0, due: Instant::now() }
    }

    /// Gives `verdict` back, unless an audit is due and shows that a shortcut has bent it. That
    /// shortcut is then given up, and `input` is run anew.
    pub(crate) fn check(
        &mut self,
        tester: &mut Tester,
        input: Stimulus<'_>,
        verdict: Verdict,
        timeout: Duration,
    ) -> Result<Verdict, Error> {
        self.runs = self.runs.saturating_add(1);
        let has_shortcut = verdict.run.is_forked || verdict.run.is_watched;
        // Slow runs would cost too much, and runs at a limit end by chance.
        let is_fit =
            matches!(verdict.outcome, Outcome::Accepted | Outcome::Rejected(_) | Outcome::Crash(_))
                && verdict.run.elapsed < timeout / 2;
        if self.runs < LEAST_RUNS || !has_shortcut || !is_fit || Instant::now() < self.due {
            return Ok(verdict);
        }
        let started = Instant::now();
        let drift = match find_drift(tester, self.method, input, &verdict, timeout) {
            // The verdict still has to be counted.
            Err(Error::Stopped) => None,
            drift => drift?,
        };
        (self.runs, self.due) = (0, Instant::now() + started.elapsed() * TIMES_AS_LONG);
        let Some(shortcut) = drift else { return Ok(verdict) };
        tester.lessons().give_up(shortcut);
        // Another shortcut may bend it too.
        (self.runs, self.due) = (LEAST_RUNS, started);
        tester.run(input, timeout)
    }
}
