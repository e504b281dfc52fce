//! What each of triage's tasks does.

use std::time::Duration;

use super::findings::Key;
use super::queue::Task;
use super::record::{self, Sighting};
use super::{Context, Diagnosis, Error, Examiner, Shrinker, Triage, Value, review};
use crate::cases::Case;
use crate::exec::Engine;
use crate::files;
use crate::outdir::schema::{Kind, Listing, Record};
use crate::workers::lock;

/// A finding that does not fail the campaign gets this fraction of the time to shrink.
const LESSER_SHARE: u32 = 4;

impl Triage<'_> {
    /// Gives the task that follows from it, if any.
    pub(super) fn perform(
        &self,
        task: Task,
        examiner: &mut Examiner<'_>,
        on_finding: &impl Fn(&Listing),
    ) -> Result<Option<Task>, Error> {
        match task {
            Task::Sign { case, first } => {
                let Some(goal) = self.sign(examiner, &case, first)? else { return Ok(None) };
                // It is saved before anything else is done about it, so that nothing can lose it.
                let Some(key) = self.add(&case, &goal)? else { return Ok(None) };
                on_finding(&self.findings.listing(key));
                let is_unfinished = self.is_unfinished(&self.findings.get(key).record);
                Ok(is_unfinished.then_some(Task::Explain { key, goal }))
            }
            Task::Explain { key, goal } => {
                let repeats = self.explain(examiner, key, &goal)?;
                Ok(repeats.then_some(Task::Shrink { key, goal }))
            }
            Task::Shrink { key, goal } => self.shrink(examiner, key, &goal).map(|()| None),
        }
    }

    /// The finding that a failed run is, if any.
    fn sign(
        &self,
        examiner: &mut Examiner<'_>,
        case: &Case,
        first: Diagnosis,
    ) -> Result<Option<Diagnosis>, Error> {
        self.confirm(examiner, case.input(), first.clone()).or_else(|error| {
            // The rerun was cut short. A crash unlike any so far is worth keeping without a stack.
            if !self.findings.has_any_like(&first) {
                self.add(case, &first)?;
            }
            Err(error)
        })
    }

    fn confirm(
        &self,
        examiner: &mut Examiner<'_>,
        input: &[u8],
        first: Diagnosis,
    ) -> Result<Option<Diagnosis>, Error> {
        let (findings, timeout) = (self.findings, self.timeout());
        let mut diagnosis = examiner.complete(input, first, timeout)?;
        let is_from_engine =
            self.context.engine != Engine::Spawn && diagnosis.verdict.run.trace.is_none();
        // An engine has frames of its own, which replays would not show. After a rebuild, the old
        // addresses may have been named from the new file, or from none.
        if findings.is_finding(&diagnosis.signature).is_none()
            && ((is_from_engine && !diagnosis.is_vague) || self.is_rebuilt())
        {
            diagnosis = examiner.afresh(input, &diagnosis, timeout)?.unwrap_or(diagnosis);
        }
        let signature = &diagnosis.signature;
        if let Some(is_finding) = findings.is_finding(signature) {
            return Ok(is_finding.then_some(diagnosis));
        }
        if signature.kind == Kind::Leak && examiner.is_suppressed(input, timeout)? {
            findings.dismiss(signature);
            return Ok(None);
        }
        review::recognise(signature, findings, examiner)?;
        Ok(Some(diagnosis))
    }

    /// Says whether the finding repeats.
    fn explain(
        &self,
        examiner: &mut Examiner<'_>,
        key: Key,
        goal: &Diagnosis,
    ) -> Result<bool, Error> {
        let Ok(input) = &files::read(&self.findings.get(key).file("input")) else {
            return Ok(false);
        };
        if let Some(explanation) = examiner.explain(input, goal, self.timeout())? {
            self.findings.explain(key, explanation)?;
        }
        let repeats = examiner.repeats(input, goal, self.timeout())?;
        self.findings.amend(key, |record| record.repeats = repeats)?;
        if goal.lacks_trace() && repeats.reproduced > 0 {
            self.context.progress.warn(format!(
                "no stack could be read for {}, so different bugs may count as this one; \
                 `quickfuzz doctor` tells whether tracing works here",
                goal.verdict.outcome
            ));
        }
        Ok(repeats.reproduced > 0)
    }

    fn shrink(&self, examiner: &mut Examiner<'_>, key: Key, goal: &Diagnosis) -> Result<(), Error> {
        let Context { recipe, policy, timing, .. } = self.context;
        let (saved, kind) = (self.findings.get(key), goal.signature.kind);
        let (Some(budget), Ok(input)) = (policy.shrink_time, &files::read(&saved.file("input")))
        else {
            return Ok(());
        };
        let tape = record::tape(&saved, &recipe.model);
        let shrinker = Shrinker {
            input,
            goal,
            value: tape.as_ref().map(|tape| Value { model: &recipe.model, tape }),
            cuts_bytes: false,
            is_reliable: !saved.record.repeats.is_flaky(),
            timeout: lock(timing).shrinking_limit(kind == Kind::Hang),
            budget: if policy.fails_on(kind) { budget } else { budget / LESSER_SHARE },
        };
        let (shrunk, result) = shrinker.run(examiner);
        self.findings.set_minimized(key, record::minimized(&shrunk, Some(&recipe.model)))?;
        Ok(result?)
    }

    fn add(&self, case: &Case, diagnosis: &Diagnosis) -> Result<Option<Key>, Error> {
        let (context, timeout) = (&self.context, self.timeout());
        Ok(self.findings.add(Sighting { context, timeout, case, diagnosis })?)
    }

    fn timeout(&self) -> Duration {
        lock(self.context.timing).limit()
    }

    /// Whether the program has been written since the campaign began, or is missing.
    fn is_rebuilt(&self) -> bool {
        let program = self.context.subject.target.command.program();
        let written = program.metadata().and_then(|it| it.modified());
        written.map_or(true, |at| at.elapsed().is_ok_and(|age| age < self.started.elapsed()))
    }

    /// True of a new finding, and of one whose campaign ended before its tasks did.
    fn is_unfinished(&self, record: &Record) -> bool {
        let Context { recipe, policy, .. } = self.context;
        let is_to_shrink = policy.shrink_time.is_some() && !record.repeats.is_never();
        record.format == recipe.format.name()
            && (record.repeats.reruns == 0 || (is_to_shrink && record.shrinking.is_none()))
    }
}
