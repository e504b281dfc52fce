//! Turns failed runs into findings: signs each, recognises the known ones, and explains and shrinks
//! the new ones.

mod debugger;
mod examiner;
mod findings;
mod ignore;
mod import;
mod printed;
mod queue;
pub(crate) mod record;
pub(crate) mod review;
mod shrink;
mod signature;
mod tasks;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::cases::{Case, Recipe};
use crate::exec::{self, Engine};
use crate::oracle::{Subject, Timing, Verdict};
use crate::outdir;
use crate::outdir::schema::{Kind, Listing};
use crate::progress::Progress;
use crate::workers::lock;
pub(crate) use examiner::Examiner;
pub(crate) use findings::Findings;
pub(crate) use ignore::{IgnoreList, ignore_entry};
pub(crate) use import::{Import, Specimen};
use queue::{Queue, Task};
pub(crate) use shrink::{Shrinker, Shrunk, Value};
pub(crate) use signature::{Diagnosis, Signature};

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
    pub progress: &'a Progress,
}

/// The work that a campaign's failed runs give. Any worker may do any of it.
pub(crate) struct Triage<'a> {
    context: Context<'a>,
    findings: &'a Findings<'a>,
    queue: Mutex<Queue>,
    started: Instant,
}

impl Policy {
    pub(crate) fn fails_on(&self, kind: Kind) -> bool {
        self.fail_on.contains(&kind)
    }
}

impl<'a> Triage<'a> {
    pub(crate) fn new(context: Context<'a>, findings: &'a Findings<'a>) -> Self {
        Self { context, findings, queue: Mutex::default(), started: Instant::now() }
    }

    /// Takes over a case, if its verdict is a failure.
    pub(crate) fn submit(&self, case: Case, verdict: &Verdict) {
        if let Some(first) = Diagnosis::of(verdict, self.context.subject) {
            lock(&self.queue).push(Task::Sign { case, first });
        }
    }

    /// Does the tasks that wait. `on_finding` hears of each finding when it is first met.
    pub(crate) fn work(
        &self,
        examiner: &mut Examiner<'_>,
        on_finding: impl Fn(&Listing),
    ) -> Result<(), Error> {
        let next = || lock(&self.queue).pop();
        while let Some(task) = next() {
            let following = self.perform(task, examiner, &on_finding)?;
            following.into_iter().for_each(|task| lock(&self.queue).push(task));
        }
        Ok(())
    }
}
