//! Keeps one bug from showing both as a crash and as a heap error. The two are then *twins*.

use std::time::Duration;

use super::{Diagnosis, Examiner};
use crate::exec::{Error, Mode};
use crate::input::Stimulus;

impl Examiner<'_> {
    /// The heap error that makes `input` end in `crash`, if the guard shows one. Ignore lists that
    /// have the crash have it too.
    pub(crate) fn twin_of(
        &mut self,
        input: Stimulus<'_>,
        crash: &Diagnosis,
        timeout: Duration,
    ) -> Result<Option<Diagnosis>, Error> {
        if !crash.may_come_of_heap_error() {
            return Ok(None);
        }
        let found = self.heap_error(input, crash.rerun_limit(timeout))?;
        let mut twin = found.filter(|found| found.explains(crash));
        twin.iter_mut().for_each(|twin| twin.adopt_names(crash));
        Ok(twin)
    }

    /// What the guard reports of `input` in a fresh process, if anything.
    pub(crate) fn heap_error(
        &mut self,
        input: Stimulus<'_>,
        timeout: Duration,
    ) -> Result<Option<Diagnosis>, Error> {
        let conditions = &input.conditions.guarded(true);
        let input = Stimulus::new(input.bytes, conditions);
        let verdict = self.tester.run_guarded(Mode::Quick, input, timeout)?;
        let found = verdict.and_then(|verdict| Diagnosis::of(&verdict, self.subject));
        found.map(|found| self.complete(input, found, timeout)).transpose()
    }
}
