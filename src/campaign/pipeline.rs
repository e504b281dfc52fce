//! Puts together the stages that fuzz one target with one format.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;

use super::health::Health;
use super::journal::Journal;
use super::tally::Tally;
use super::watch::Watch;
use super::{Error, Plan};
use crate::cases::Supply;
use crate::exec::Choice;
use crate::guide::Guide;
use crate::oracle::{self, Rationing, Timing};
use crate::outdir::CorpusFolder;
use crate::outdir::schema::Summary;
use crate::progress::Progress;
use crate::triage::{Context, Triage};
use crate::workers::Stop;

/// The stages, in the order in which a case passes them. All workers share them.
pub(super) struct Pipeline<'a> {
    pub supply: Supply<'a>,
    pub engine: Choice,
    pub timing: &'a Mutex<Timing>,
    pub guide: &'a Guide<'a>,
    pub tally: Tally,
    pub triage: Triage<'a>,
    pub health: Health<'a>,
}

/// `files` are run before the first case. `earlier` is what the formats before this one came to.
pub(super) fn fuzz<'a>(
    plan: &'a Plan,
    mut files: Vec<PathBuf>,
    journal: &'a Journal<'a>,
    earlier: Option<&Summary>,
    stop: &Stop,
    progress: &Progress,
) -> Result<Summary, Error> {
    let Plan { recipe, subject, invocation, policy, .. } = plan;
    let timing = Timing::new(plan.timeout);
    let samples = recipe.calibration_files(plan.share());
    let engine =
        oracle::choose_engine(subject, plan.engine, &samples, timing.longer_limit(), stop.flag())?;

    let is_guided = engine.has_coverage() && !plan.blind;
    let corpus = is_guided.then(|| CorpusFolder::open(journal.outdir, recipe.format.extension()));
    let corpus = corpus.transpose()?;
    if let Some(corpus) = &corpus {
        let samples = recipe.samples.files.iter().map(|sample| sample.path.clone());
        files.splice(..0, corpus.inherited().into_iter().chain(samples));
    }
    let guide = &Guide::new(recipe, corpus);
    let supply = Supply::new(recipe, guide, plan.share(), stop, progress)?;
    supply.start_with(files);

    let rationing = Rationing { jobs: plan.jobs, is_guided, has_tries: plan.tries.is_some() };
    let timing = &Mutex::new(timing.rationed(rationing, Instant::now()));
    let context =
        Context { recipe, subject, invocation, policy, engine: engine.engine, timing, progress };
    let pipeline = &Pipeline {
        supply,
        engine,
        timing,
        guide,
        tally: Tally::default(),
        triage: Triage::new(context, &journal.findings),
        health: Health::new(plan, progress),
    };
    Ok(Watch { plan, pipeline, journal, earlier, started: Instant::now(), stop, progress }.run())
}
