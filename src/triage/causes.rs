//! Tells wrong outputs apart by their causes: the constructions that a shrunk file still needs.
//!
//! That takes hundreds of runs. So a file that looks like one whose cause is known is only counted,
//! and the time is left for those that do not.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::findings::Key;
use super::{Diagnosis, Error, Examiner, Shrinker, Shrunk, Signature, Triage, recognition, record};
use crate::cases::Case;
use crate::exec::Mode;
use crate::oracle::{Outcome, Verdict};
use crate::workers::lock;

/// The least time for shrinking, even with `--no-shrink`.
const LEAST_TIME: Duration = Duration::from_secs(10);

/// Those that this campaign has found.
#[derive(Default)]
pub(super) struct Causes(Vec<Cause>);

/// One way in which a finding has shown.
struct Cause {
    signature: Signature,
    outcome: Outcome,
    /// Those of the difference in the case, and in its minimized file.
    shapes: [String; 2],
    /// Those of that file which the simplest lacks. `None` if it is no value of the model.
    constructions: Option<Vec<usize>>,
}

impl Causes {
    fn explaining(&self, verdict: &Verdict, constructions: Option<&[usize]>) -> Option<&Cause> {
        let shape = shape(verdict);
        self.0.iter().find(|cause| {
            let has_all = match (constructions, &cause.constructions) {
                (Some(present), Some(needed)) => needed.iter().all(|it| present.contains(it)),
                // A value can tell more than the mutated file did.
                (present, _) => present.is_none(),
            };
            cause.outcome == verdict.outcome && cause.shapes.contains(&shape) && has_all
        })
    }

    /// The finding whose minimized file differs in this way, if it or the new one `has_no_value`.
    fn twin(&self, outcome: &Outcome, shape: &str, has_no_value: bool) -> Option<Signature> {
        let is_twin = |it: &&Cause| {
            it.outcome == *outcome
                && it.shapes[1] == shape
                && (has_no_value || it.constructions.is_none())
        };
        self.0.iter().find(is_twin).map(|cause| cause.signature.clone())
    }
}

impl Triage<'_> {
    /// Counts a wrong output whose cause seems known. Ever fewer of those are looked into all the
    /// same, since one cause may hide another.
    pub(super) fn count_if_explained(&self, case: &Case, first: &Diagnosis) -> bool {
        if !first.lacks_cause() {
            return false;
        }
        let model = &self.context.recipe.model;
        let tape = case.is_value().then(|| case.original.tape(model)).flatten();
        let constructions = tape.map(|tape| model.constructions(&tape));
        let causes = lock(&self.causes);
        causes.explaining(&first.verdict, constructions.as_deref()).is_some_and(|cause| {
            let met = self.findings.times_met(&cause.signature);
            (met < 4 || !met.is_power_of_two()) && self.findings.count(&cause.signature)
        })
    }

    /// As [`Triage::sign`], for a wrong output.
    pub(super) fn find_cause(
        &self,
        examiner: &mut Examiner<'_>,
        case: &Case,
        first: &Diagnosis,
    ) -> Result<Option<(Key, Diagnosis)>, Error> {
        if self.count_if_explained(case, first) {
            return Ok(None);
        }
        // Only fresh processes show whether the output is left to chance.
        let fresh =
            examiner.rerun(Mode::Quick, case.stimulus(), first.rerun_limit(self.timeout()))?;
        let Some(goal) = fresh.filter(|fresh| fresh.signature == first.signature) else {
            return Ok(None);
        };
        let model = &self.context.recipe.model;
        let (shrunk, result) = Shrinker {
            input: case.input(),
            conditions: &case.conditions,
            goal: &goal,
            model: Some(model),
            tape: case.original.tape(model).as_ref(),
            cuts_bytes: false,
            is_reliable: true,
            timeout: goal.shrinking_limit(&lock(self.context.timing)),
            budget: self.time_to_find_cause(),
        }
        .run(examiner);
        result?;
        let named = match self.name(&goal, &shrunk) {
            Some(named) => named,
            None if !self.findings.may_know(&goal) => goal,
            None => {
                self.unexamined.fetch_add(1, Relaxed);
                return Ok(None);
            }
        };
        recognition::recognise(&named, self.findings, examiner)?;
        let Some(key) = self.add(case, &named, self.timeout())? else { return Ok(None) };
        if self.findings.get(key).record.shrinking.is_none() {
            self.findings.set_minimized(key, record::minimized(&shrunk, Some(model)))?;
        }
        Ok(Some((key, named)))
    }

    pub(super) fn time_to_find_cause(&self) -> Duration {
        self.context.policy.shrink_time.unwrap_or_default().max(LEAST_TIME)
    }

    /// Gives `goal` its cause, and remembers that. `None` if there was no time to find it.
    fn name(&self, goal: &Diagnosis, shrunk: &Shrunk) -> Option<Diagnosis> {
        let smallest = shrunk.failure.as_ref().filter(|_| shrunk.is_complete)?;
        let (outcome, shapes) =
            (goal.verdict.outcome.clone(), [goal, smallest].map(|it| shape(&it.verdict)));
        let named = match &shrunk.blame {
            Some(blame) => goal.clone().needing(blame.constructions.as_ref()?),
            None => goal.clone().shaped(&shapes[1]),
        };
        let named = named.differing_as(&smallest.verdict);
        let constructions = shrunk.tape.as_ref().map(|tape| {
            let model = &self.context.recipe.model;
            let simplest = model.constructions(&model.simplest());
            model.constructions(tape).into_iter().filter(|it| !simplest.contains(it)).collect()
        });
        let causes = &mut lock(&self.causes);
        let twin = causes.twin(&outcome, &shapes[1], constructions.is_none());
        if let Some(twin) = twin.filter(|_| !self.findings.knows(&named.signature)) {
            self.findings.count_as(&named.signature, &twin);
        }
        causes.0.push(Cause { signature: named.signature.clone(), outcome, shapes, constructions });
        Some(named)
    }
}

fn shape(verdict: &Verdict) -> String {
    verdict.contrast.as_ref().and_then(|contrast| contrast.shape()).unwrap_or_default()
}
