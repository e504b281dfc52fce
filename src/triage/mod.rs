//! Turns failed runs into findings: signs each, recognises the known ones, and explains and shrinks
//! the new ones.

mod budget;
mod causes;
mod controls;
mod debugger;
mod examiner;
mod findings;
mod ignore;
mod import;
mod printed;
mod provenance;
mod queue;
mod recognition;
pub(crate) mod record;
pub(crate) mod review;
mod shrink;
mod signature;
mod signing;
mod tasks;
mod twins;
mod vetting;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::cases::{Case, Purpose, Recipe};
use crate::exec::{self, Engine};
use crate::input::Input;
use crate::oracle::{Lessons, Subject, Timing, Verdict};
use crate::outdir::schema::{Kind, Listing};
use crate::progress::Progress;
use crate::workers::lock;
use crate::{files, outdir};
pub(crate) use budget::Budget;
use causes::Causes;
pub(crate) use examiner::Examiner;
pub(crate) use findings::Findings;
pub(crate) use ignore::{IgnoreList, ignore_entries};
pub(crate) use import::{Import, Specimen};
use queue::{Queue, Task};
pub(crate) use review::Unfinished;
pub(crate) use shrink::{OptionShrinker, Shrinker, Shrunk};
pub(crate) use signature::{Diagnosis, Signature, is_same_finding};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Exec(#[from] exec::Error),
    #[error(transparent)]
    Outdir(#[from] outdir::Error),
}

/// What the user wants done about findings.
pub(crate) struct Policy {
    pub fail_on: Vec<Kind>,
    pub fail_on_new: bool,
    pub ignore: IgnoreList,
    /// How long each new finding may be shrunk, if at all.
    pub shrink_time: Option<Duration>,
}

/// A command as the user gave it, and the folder that they gave it in.
pub(crate) struct Invocation {
    pub command: String,
    pub folder: String,
}

/// What triage needs to know of the campaign that it serves.
pub(crate) struct Context<'a> {
    pub recipe: &'a Recipe,
    pub subject: &'a Subject,
    pub invocation: &'a Invocation,
    pub policy: &'a Policy,
    pub engine: Engine,
    pub timing: &'a Mutex<Timing>,
    pub lessons: &'a Lessons,
    pub progress: &'a Progress,
    /// `None` if triage takes the time that it needs.
    pub budget: Option<Budget>,
}

/// The work that a campaign's failed runs give. Any worker may do any of it.
pub(crate) struct Triage<'a> {
    context: Context<'a>,
    findings: &'a Findings<'a>,
    queue: Mutex<Queue>,
    causes: Mutex<Causes>,
    /// Failed runs that looked like a known finding, and for whose rerun there was no time.
    unexamined: AtomicU64,
    started: Instant,
}

impl Policy {
    pub(crate) fn fails_on(&self, kind: Kind) -> bool {
        self.fail_on.contains(&kind)
    }
}

impl<'a> Triage<'a> {
    pub(crate) fn new(context: Context<'a>, findings: &'a Findings<'a>) -> Self {
        let queue = Mutex::new(Queue::new(context.budget));
        let (causes, unexamined) = Default::default();
        Self { context, findings, queue, causes, unexamined, started: Instant::now() }
    }

    /// Takes up what an earlier campaign has left undone, if that is for this format. Without a
    /// budget it would hold up the search, and so waits until the finding is met again.
    pub(crate) fn resume(&self, Unfinished { key, goal }: &Unfinished) {
        let saved = self.findings.get(*key);
        let input = files::read(&saved.file("input"));
        if let (Some(_), Ok(input)) = (self.context.budget, input) {
            let case = Case::new(Purpose::Replay, Input::unstructured(input));
            let case = Case { conditions: saved.conditions(), ..case };
            self.enqueue(self.next_task(*key, Some(case), goal.clone()));
        }
    }

    /// Takes over a case, if its verdict is a failure.
    pub(crate) fn submit(&self, case: Case, verdict: &Verdict) {
        let Some(first) = Diagnosis::of(verdict, self.context.subject) else { return };
        if first.signature.kind == Kind::Hang {
            // Its last run was made only to confirm it.
            lock(&self.queue).settle(Duration::ZERO, verdict.run.elapsed);
        }
        if !self.count_if_known(&first) && !self.count_if_explained(&case, &first) {
            let case = Case { conditions: first.conditions(&case.conditions), ..case };
            self.enqueue(Some(Task::Sign { case, first }));
        }
    }

    /// Does the tasks whose time has come. `on_finding` hears of each finding when it is first met.
    pub(crate) fn work(
        &self,
        examiner: &mut Examiner<'_>,
        on_finding: impl Fn(&Listing),
    ) -> Result<(), Error> {
        self.work_off(examiner, true, &on_finding)
    }

    /// Does all that the budget has room for, once there are no more cases.
    pub(crate) fn finish(
        &self,
        examiner: &mut Examiner<'_>,
        on_finding: impl Fn(&Listing),
    ) -> Result<(), Error> {
        self.work_off(examiner, false, &on_finding)
    }

    /// Ends triage without another run. Says how many findings have work left.
    pub(crate) fn close(&self) -> Result<usize, Error> {
        let mut unfinished = 0;
        let tasks = lock(&self.queue).drain();
        for task in tasks {
            match task {
                Task::Sign { case, first } => self.keep_unsigned(&case, first)?,
                _ => unfinished += 1,
            }
        }
        Ok(unfinished)
    }

    pub(crate) fn unexamined_runs(&self) -> u64 {
        self.unexamined.load(Relaxed)
    }

    fn work_off(
        &self,
        examiner: &mut Examiner<'_>,
        is_searching: bool,
        on_finding: &impl Fn(&Listing),
    ) -> Result<(), Error> {
        let next = || lock(&self.queue).pop(Instant::now(), is_searching);
        while let Some((task, time)) = next() {
            let started = Instant::now();
            let following = self.perform(task, time, examiner, on_finding);
            lock(&self.queue).settle(time, started.elapsed());
            self.enqueue(following?);
        }
        Ok(())
    }

    fn enqueue(&self, task: Option<Task>) {
        let Some(job) = task.map(|task| self.estimate(task)) else { return };
        if !lock(&self.queue).push(job) {
            self.unexamined.fetch_add(1, Relaxed);
        }
    }
}
