//! What becomes of a run that is a finding: it is told apart, saved, explained and shrunk.

use quickfuzz_formats::Tape;

use super::{Campaign, Ending};
use crate::cases::Case;
use crate::error::Error;
use crate::target::{self, Run};
use crate::triage::{Diagnosis, Examiner, Kind, Origin, Shrinker};

/// A finding that does not fail the campaign gets this fraction of the time to shrink.
const LESSER_SHARE: u32 = 4;

impl Campaign<'_> {
    /// The finding that `run` is, if any.
    pub(super) fn diagnose(
        &self,
        examiner: &mut Examiner<'_>,
        case: &Case,
        run: &Run,
    ) -> Result<Option<Diagnosis>, Error> {
        self.confirm(examiner, case, run).or_else(|error| {
            // The rerun was cut short. A crash unlike any so far is worth keeping without a stack.
            if let Some(bare) = examiner.read(run).filter(|it| !self.findings.has_any_like(it)) {
                self.count(run);
                self.findings.add(&bare, case, self.timeout.current())?;
            }
            Err(error.into())
        })
    }

    /// Saves a new finding before looking into it, so that nothing after can lose it.
    pub(super) fn keep(
        &self,
        examiner: &mut Examiner<'_>,
        case: &Case,
        diagnosis: &Diagnosis,
    ) -> Result<(), Error> {
        let tape = self.findings.add(diagnosis, case, self.timeout.current())?;
        if self.plan.fails_on(diagnosis.signature.kind) && !self.plan.keep_going {
            self.end_with(Ending::Finding);
            self.supply.close();
        }
        tape.map_or(Ok(()), |tape| self.look_into(examiner, case.input(), &tape, diagnosis))
    }

    fn confirm(
        &self,
        examiner: &mut Examiner<'_>,
        case: &Case,
        run: &Run,
    ) -> Result<Option<Diagnosis>, target::Error> {
        let timeout = self.timeout.current();
        let Some(diagnosis) = examiner.diagnose(case.input(), run, timeout)? else {
            return Ok(None);
        };
        let signature = &diagnosis.signature;
        let is_finding = match self.findings.verdict(signature) {
            Some(is_finding) => is_finding,
            None if signature.kind == Kind::Leak => {
                !examiner.is_suppressed(case.input(), timeout)?
            }
            None => true,
        };
        if !is_finding {
            self.findings.dismiss(signature);
        }
        Ok(is_finding.then_some(diagnosis))
    }

    fn look_into(
        &self,
        examiner: &mut Examiner<'_>,
        input: &[u8],
        tape: &Tape,
        goal: &Diagnosis,
    ) -> Result<(), Error> {
        let (signature, timeout) = (&goal.signature, self.timeout.current());
        if let Some(explanation) = examiner.explain(input, goal, timeout)? {
            self.findings.explain(signature, explanation)?;
        }
        let repeats = examiner.repeats(input, goal, timeout)?;
        self.findings.set_repeats(signature, repeats)?;
        if goal.lacks_trace() && repeats.reproduced > 0 {
            self.live.warn(format!(
                "no stack could be read for {}, so different bugs may count as this one; \
                 `quickfuzz doctor` tells whether tracing works here",
                goal.run.outcome
            ));
        }
        let Some(budget) = self.plan.shrink_time.filter(|_| repeats.reproduced > 0) else {
            return Ok(());
        };
        let shrinker = Shrinker {
            input,
            goal,
            origin: Some(Origin { model: &self.plan.recipe.model, tape }),
            cuts_bytes: false,
            is_reliable: !repeats.is_flaky(),
            timeout: self.timeout.for_shrinking(signature.kind),
            budget: if self.plan.fails_on(signature.kind) { budget } else { budget / LESSER_SHARE },
        };
        let (shrunk, result) = shrinker.run(examiner);
        self.findings.set_minimized(signature, &shrunk)?;
        Ok(result?)
    }
}
