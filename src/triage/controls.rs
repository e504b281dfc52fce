//! Runs valid files, to tell what a target does when nothing is wrong with its input.

use std::time::Duration;

use super::Examiner;
use crate::cases::Controls;
use crate::exec::Error;
use crate::input::Conditions;
use crate::oracle::{Outcome, Verdict};

impl Examiner<'_> {
    /// Gives it those that go with the next inputs.
    pub(crate) fn set_controls(&mut self, controls: &Controls) {
        if !self.controls.is_like(controls) {
            self.controls = controls.clone();
        }
    }

    /// Whether `verdict`, which is one of its latest, says nothing about its input, since valid
    /// and empty files are rejected in the very same way under its `conditions`.
    pub(crate) fn refuses_everything(
        &mut self,
        verdict: &Verdict,
        conditions: &Conditions,
        timeout: Duration,
    ) -> Result<bool, Error> {
        if !matches!(verdict.outcome, Outcome::Rejected(_)) {
            return Ok(false);
        }
        let controls = self.controls.files();
        if controls.is_empty() && !verdict.looks_unloadable() {
            return Ok(false);
        }
        self.tester.fare_alike(verdict, conditions, controls.iter().chain([&Vec::new()]), timeout)
    }
}
