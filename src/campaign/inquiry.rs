//! What becomes of a run that is a finding: it is told apart, saved, explained and shrunk.

use super::findings::Key;
use super::record::Sighting;
use super::{Campaign, Ending, review};
use crate::cases::{self, Case, quiet};
use crate::error::Error;
use crate::outdir::Saved;
use crate::target::{Engine, Run};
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
        let findings = &self.ledger.findings;
        self.confirm(examiner, case.input(), run).or_else(|error| {
            // The rerun was cut short. A crash unlike any so far is worth keeping without a stack.
            if let Some(bare) = examiner.read(run).filter(|it| !findings.has_any_like(it)) {
                self.count(case, run);
                findings.add(self.sighting(case, &bare))?;
            }
            Err(error)
        })
    }

    /// Saves a new finding before looking into it, so that nothing after can lose it.
    pub(super) fn keep(
        &self,
        examiner: &mut Examiner<'_>,
        case: &Case,
        diagnosis: &Diagnosis,
    ) -> Result<(), Error> {
        let first = self.ledger.findings.add(self.sighting(case, diagnosis))?;
        if !self.plan.keep_going && self.ledger.findings.is_failing(&diagnosis.signature) {
            self.end_with(Ending::Finding);
            self.supply.close();
        }
        match first.filter(|(_, saved)| self.is_unfinished(saved)) {
            Some((key, saved)) => self.look_into(examiner, key, &saved, diagnosis),
            None => Ok(()),
        }
    }

    fn sighting<'a>(&'a self, case: &'a Case, diagnosis: &'a Diagnosis) -> Sighting<'a> {
        let (engine, timeout) = (self.engine.engine, self.timeout.current());
        Sighting { plan: self.plan, engine, timeout, case, diagnosis }
    }

    fn confirm(
        &self,
        examiner: &mut Examiner<'_>,
        input: &[u8],
        run: &Run,
    ) -> Result<Option<Diagnosis>, Error> {
        let (findings, timeout) = (&self.ledger.findings, self.timeout.current());
        let Some(mut diagnosis) = examiner.diagnose(input, run, timeout)? else {
            return Ok(None);
        };
        let is_from_engine = self.engine.engine != Engine::Spawn && diagnosis.run.trace.is_none();
        // An engine has frames of its own, which replays would not show. After a rebuild, the old
        // addresses may have been named from the new file, or from none.
        if findings.verdict(&diagnosis.signature).is_none()
            && ((is_from_engine && !diagnosis.is_vague) || self.is_rebuilt())
        {
            diagnosis = examiner.afresh(input, &diagnosis, timeout)?.unwrap_or(diagnosis);
        }
        let signature = &diagnosis.signature;
        if let Some(is_finding) = findings.verdict(signature) {
            return Ok(is_finding.then_some(diagnosis));
        }
        if signature.kind == Kind::Leak && examiner.is_suppressed(input, timeout)? {
            findings.dismiss(signature);
            return Ok(None);
        }
        review::recognise(signature, findings, examiner)?;
        Ok(Some(diagnosis))
    }

    /// Whether the program has been written since the campaign began, or is missing.
    fn is_rebuilt(&self) -> bool {
        let written = self.plan.target.command.program().metadata().and_then(|it| it.modified());
        written.map_or(true, |at| at.elapsed().is_ok_and(|age| age < self.started.elapsed()))
    }

    /// True of a new finding, and of one whose campaign was killed while it looked into it.
    fn is_unfinished(&self, Saved { record, .. }: &Saved) -> bool {
        let is_to_shrink = self.plan.shrink_time.is_some() && !record.repeats.is_never();
        record.format == self.plan.recipe.format.name()
            && (record.repeats.reruns == 0 || (is_to_shrink && record.shrinking.is_none()))
    }

    fn look_into(
        &self,
        examiner: &mut Examiner<'_>,
        key: Key,
        saved: &Saved,
        goal: &Diagnosis,
    ) -> Result<(), Error> {
        let (findings, timeout) = (&self.ledger.findings, self.timeout.current());
        let Ok(input) = &cases::read(&saved.file("input")) else { return Ok(()) };
        if let Some(explanation) = examiner.explain(input, goal, timeout)? {
            findings.explain(key, explanation)?;
        }
        let repeats = examiner.repeats(input, goal, timeout)?;
        findings.amend(key, |record| record.repeats = repeats)?;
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
        let (model, kind) = (&self.plan.recipe.model, goal.signature.kind);
        let tape = quiet::hushed(true, || saved.tape(model));
        let shrinker = Shrinker {
            input,
            goal,
            origin: tape.as_ref().map(|tape| Origin { model, tape }),
            cuts_bytes: false,
            is_reliable: !repeats.is_flaky(),
            timeout: self.timeout.for_shrinking(kind),
            budget: if self.plan.fails_on(kind) { budget } else { budget / LESSER_SHARE },
        };
        let (shrunk, result) = shrinker.run(examiner);
        findings.set_minimized(key, &shrunk, self.plan)?;
        Ok(result?)
    }
}
