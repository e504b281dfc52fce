//! What each of triage's tasks does, what it is expected to take, and which one follows it.

use std::time::{Duration, Instant};

use super::examiner::{LongEnd, RERUN_BUDGET};
use super::findings::Key;
use super::queue::{Job, Task};
use super::{Context, Diagnosis, Error, Examiner, OptionShrinker, Shrinker, Triage, record};
use crate::cases::Case;
use crate::files;
use crate::input::Stimulus;
use crate::outdir::schema::{Kind, Listing, LongRun};
use crate::workers::lock;

/// A finding that does not fail the campaign gets this fraction of the time to shrink.
const LESSER_SHARE: u32 = 4;

/// Shrinking with time for fewer runs than this seldom gains anything.
const LEAST_SHRINKING_RUNS: u32 = 10;

impl Triage<'_> {
    pub(super) fn estimate(&self, task: Task) -> Job {
        let (least, most) = match &task {
            // One that is unlike every finding so far must be saved, whatever that takes.
            Task::Sign { first, .. } if !self.findings.may_know(first) => Default::default(),
            Task::Sign { first, .. } if first.lacks_cause() => {
                (LEAST_SHRINKING_RUNS * first.verdict.run.elapsed, self.time_to_find_cause())
            }
            Task::Sign { first, .. } => (first.verdict.run.elapsed, first.verdict.run.elapsed),
            Task::RunLong { .. } => (self.long_run_limit(), self.long_run_limit()),
            Task::Explain { goal, .. } if goal.signature.kind == Kind::Hang => Default::default(),
            Task::Explain { goal, .. } => (2 * goal.verdict.run.elapsed, RERUN_BUDGET),
            Task::Shrink { goal, .. } => {
                let most = self.shrink_time(goal.signature.kind).unwrap_or_default();
                (most.min(LEAST_SHRINKING_RUNS * goal.verdict.run.elapsed), most)
            }
        };
        Job { task, least, most }
    }

    /// Does `task` in about this `time`. Gives the one that follows from it, if any.
    pub(super) fn perform(
        &self,
        task: Task,
        time: Duration,
        examiner: &mut Examiner<'_>,
        on_finding: &impl Fn(&Listing),
    ) -> Result<Option<Task>, Error> {
        let met = |key, case, goal| {
            on_finding(&self.findings.listing(key));
            self.next_task(key, Some(case), goal)
        };
        Ok(match task {
            Task::Sign { case, first } => {
                self.sign(examiner, &case, first)?.and_then(|(key, goal)| met(key, case, goal))
            }
            Task::RunLong { key, case, goal } => match self.run_long(examiner, key, &case)? {
                Some(failure) => {
                    let found = self.add(&case, &failure, self.long_run_limit())?;
                    self.findings.retract(key)?;
                    found.and_then(|key| met(key, case, failure))
                }
                None => self.next_task(key, None, goal),
            },
            Task::Explain { key, goal } => self
                .explain(examiner, key, &goal, time)?
                .then(|| self.next_task(key, None, goal))
                .flatten(),
            Task::Shrink { key, goal } => self.shrink(examiner, key, &goal, time).map(|()| None)?,
        })
    }

    /// The first of a finding's tasks that is not done yet, in this campaign or an earlier one.
    /// A long run needs the `case` that hung.
    pub(super) fn next_task(&self, key: Key, case: Option<Case>, goal: Diagnosis) -> Option<Task> {
        let record = self.findings.get(key).record;
        // The saved input would not show the signature of the finding's twin.
        let is_twin = goal.verdict.outcome.is_heap_error() != record.conditions.guarded;
        if record.format != self.context.recipe.format.name() || is_twin {
            return None;
        }
        // Only under a budget does a finding get less than its time, and so more on another night.
        let is_shrunk =
            record.shrinking.is_some_and(|it| it.complete || !lock(&self.queue).is_limited());
        match case.filter(|_| record.kind == Kind::Hang && record.long_run.is_none()) {
            Some(case) => Some(Task::RunLong { key, case, goal }),
            None if record.standing.ignored => None,
            None if record.repeats.reruns == 0 => Some(Task::Explain { key, goal }),
            None if is_shrunk || record.repeats.is_never() => None,
            None => self.shrink_time(record.kind).map(|_| Task::Shrink { key, goal }),
        }
    }

    /// Gives the crash or oom that the hang ends in, if it does.
    fn run_long(
        &self,
        examiner: &mut Examiner<'_>,
        key: Key,
        case: &Case,
    ) -> Result<Option<Diagnosis>, Error> {
        let limit = self.long_run_limit();
        let (time, ended, failure) = match examiner.run_long(case.stimulus(), limit)? {
            LongEnd::StillRunning => (limit, false, None),
            LongEnd::Ended(time) => (time, true, None),
            LongEnd::Failed(failure) => (failure.verdict.run.elapsed, true, Some(*failure)),
        };
        let long_run = LongRun { seconds: time.as_secs_f64(), ended };
        self.findings.amend(key, |record| record.long_run = Some(long_run))?;
        Ok(failure)
    }

    /// Says whether the finding was run again.
    fn explain(
        &self,
        examiner: &mut Examiner<'_>,
        key: Key,
        goal: &Diagnosis,
        time: Duration,
    ) -> Result<bool, Error> {
        let saved = self.findings.get(key);
        let Ok(bytes) = &files::read(&saved.file("input")) else { return Ok(false) };
        let conditions = &saved.conditions();
        let input = Stimulus::new(bytes, conditions);
        if let Some(explanation) = examiner.explain(input, goal, self.timeout())? {
            self.findings.explain(key, explanation)?;
        }
        let repeats = examiner.repeats(input, goal, self.timeout(), time)?;
        self.findings.amend(key, |record| record.repeats = repeats)?;
        if goal.lacks_trace() && repeats.reproduced > 0 {
            self.context.progress.warn(format!(
                "no stack could be read for {}, so different bugs may count as this one; \
                 `quickfuzz doctor` tells whether tracing works here",
                goal.verdict.outcome
            ));
        }
        Ok(repeats.reruns > 0)
    }

    fn shrink(
        &self,
        examiner: &mut Examiner<'_>,
        key: Key,
        goal: &Diagnosis,
        budget: Duration,
    ) -> Result<(), Error> {
        let Context { recipe, timing, .. } = self.context;
        let saved = self.findings.get(key);
        if saved.record.shrinking.as_ref().is_some_and(|shrinking| shrinking.complete) {
            return Ok(());
        }
        let (timeout, deadline) = (goal.shrinking_limit(&lock(timing)), Instant::now() + budget);
        if let Some(fewer) =
            (OptionShrinker { saved: &saved, goal, timeout, deadline }).run(examiner)?
        {
            self.findings.set_options(key, fewer)?;
        }
        let saved = self.findings.get(key);
        let start = saved.minimized().unwrap_or_else(|| saved.file("input"));
        let Ok(input) = &files::read(&start) else { return Ok(()) };
        let tape = record::tape(&saved, &recipe.model);
        let shrinker = Shrinker {
            input,
            conditions: &saved.conditions(),
            goal,
            model: Some(&recipe.model),
            tape: tape.as_ref(),
            cuts_bytes: false,
            is_reliable: !saved.record.repeats.is_flaky(),
            timeout,
            budget: deadline.saturating_duration_since(Instant::now()),
        };
        let (shrunk, result) = shrinker.run(examiner);
        self.findings.set_minimized(key, record::minimized(&shrunk, Some(&recipe.model)))?;
        Ok(result?)
    }

    fn shrink_time(&self, kind: Kind) -> Option<Duration> {
        let policy = self.context.policy;
        policy
            .shrink_time
            .map(|time| if policy.fails_on(kind) { time } else { time / LESSER_SHARE })
    }

    fn long_run_limit(&self) -> Duration {
        lock(self.context.timing).long_run_limit()
    }

    pub(super) fn timeout(&self) -> Duration {
        lock(self.context.timing).limit()
    }
}
