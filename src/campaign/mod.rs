//! Fuzzes one target, or several in turn. `worker.rs` has the loop.

mod advice;
mod coverage;
mod health;
mod hints;
mod journal;
mod pipeline;
mod plan;
mod refusals;
mod rejections;
pub(crate) mod series;
mod side;
mod start;
mod switches;
mod tally;
mod timeline;
mod watch;
mod worker;

use std::iter;
use std::time::Duration;

use crate::outdir::schema::{self, StopReason, Summary};
use crate::outdir::{self, Outdir};
use crate::progress::Progress;
use crate::workers::{self, Stop};
use crate::{cases, exec, files, triage};
pub(crate) use coverage::Guidance;
use journal::Journal;
use pipeline::Past;
pub(crate) use plan::Plan;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Cases(#[from] cases::Error),
    #[error(transparent)]
    Exec(#[from] exec::Error),
    #[error(transparent)]
    Outdir(#[from] outdir::Error),
    #[error(transparent)]
    File(#[from] files::Error),
    #[error(transparent)]
    Workers(#[from] workers::Error),
    #[error(
        "all {runs} runs ended with the same error, so nothing was tested; \
         correct the command, or pass --allow-same-error if this is expected"
    )]
    NothingTested { runs: u64 },
    #[error("the target cannot load, so nothing was tested; mend its build or the command. {0}")]
    CannotLoad(String),
    #[error("the program of --compare cannot load; mend its build or its command. {0}")]
    SecondCannotLoad(String),
    #[error(
        "the target stopped working during the campaign: it now refuses every file, also those \
         that it took before; mend its build, and run again. {0}"
    )]
    Broke(String),
    #[error(
        "no case was run, so nothing was tested; give a longer --duration, or a shorter --timeout"
    )]
    NoRuns,
}

impl From<triage::Error> for Error {
    fn from(error: triage::Error) -> Self {
        match error {
            triage::Error::Exec(error) => error.into(),
            triage::Error::Outdir(error) => error.into(),
        }
    }
}

impl From<outdir::Refusal> for Error {
    fn from(refusal: outdir::Refusal) -> Self {
        Self::Outdir(refusal.into())
    }
}

/// Fuzzes one target with the format of each plan in turn. The plans differ in nothing else.
///
/// An error after the start is in the summary, beside what was found.
pub(crate) fn run(first: &mut Plan, others: &mut [Plan], stop: &Stop) -> Result<Summary, Error> {
    let progress = &Progress::new();
    first.recipe.check_mutators().map_err(cases::Error::from)?;
    let outdir = &Outdir::open(&first.outdir)?;
    for plan in iter::once(&mut *first).chain(&mut *others).filter(|plan| plan.finds_switches) {
        switches::add_to(plan, stop, progress)?;
    }
    let (first, others) = (&*first, &*others);
    let mut journal = Journal::open(first, others, outdir, progress)?;
    let (news, review_time) = start::review(first, others, &journal.findings, stop, progress)?;
    journal.start_clock();

    let fuzz = |plan: &Plan, earlier: Option<&Summary>| {
        let spent = if earlier.is_none() { review_time } else { Duration::ZERO };
        let past = Past { news: &news, spent, earlier };
        pipeline::fuzz(plan, &past, &journal, &stop.part()?, progress)
    };
    let mut summary = fuzz(first, None)?;
    for plan in others {
        if stop.is_raised() || summary.totals.stopped_by == Some(StopReason::Finding) {
            break;
        }
        summary = fuzz(plan, Some(&summary)).unwrap_or_else(|error| summary.failed(&error));
    }
    Ok(summary)
}

/// Skipped cases as a summary has them.
pub(crate) fn skips(skips: cases::Skips) -> schema::Skips {
    schema::Skips {
        encoder_panics: skips.encoder_panics,
        first_encoder_panic: skips.first_encoder_panic,
        oversized_cases: skips.oversized_cases,
        skipped_mutations: skips.skipped_mutations,
    }
}
