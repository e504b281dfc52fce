//! Puts together the stages that fuzz one target with one format.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::coverage::Sight;
use super::health::Health;
use super::journal::Journal;
use super::rejections::Ledger;
use super::side::SecondSide;
use super::tally::Tally;
use super::watch::Watch;
use super::{Error, Plan};
use crate::cases::{Case, Supply};
use crate::exec::{self, Choice};
use crate::guide::{Guarding, Guide, Tokens};
use crate::oracle::{self, Lessons, Timing};
use crate::outdir::CorpusFolder;
use crate::outdir::schema::Summary;
use crate::progress::Progress;
use crate::triage::review::News;
use crate::triage::{Budget, Context, Triage};
use crate::workers::Stop;

/// Samples and the corpus have this fraction of the duration to themselves, and at most this long.
const FILES_FIRST_PART: u32 = 3;
const FILES_FIRST: Duration = Duration::from_secs(60);

/// The stages, in the order in which a case passes them. All workers share them.
pub(super) struct Pipeline<'a> {
    pub supply: Supply<'a>,
    pub engine: Choice,
    pub sight: Sight,
    pub second: Option<SecondSide>,
    pub lessons: &'a Arc<Lessons>,
    pub timing: &'a Mutex<Timing>,
    pub guide: &'a Guide<'a>,
    pub tally: Tally,
    pub ledger: Ledger<'a>,
    pub triage: Triage<'a>,
    pub health: Health<'a>,
}

/// What has happened in this campaign before a format's turn.
pub(super) struct Past<'a> {
    pub news: &'a News,
    /// The part of the duration that has gone into the replay of known findings.
    pub spent: Duration,
    /// What the formats before this one came to.
    pub earlier: Option<&'a Summary>,
}

pub(super) fn fuzz<'a>(
    plan: &'a Plan,
    past: &Past<'_>,
    journal: &'a Journal<'a>,
    stop: &Stop,
    progress: &Progress,
) -> Result<Summary, Error> {
    let Plan { recipe, subject, invocation, policy, .. } = plan;
    let timing = Timing::new(plan.timeout);
    let cases = recipe.calibration_cases(plan.share());
    let samples: Vec<_> = cases.iter().map(Case::stimulus).collect();
    let engine =
        oracle::choose_engine(subject, plan.engine, &samples, timing.longer_limit(), stop.flag())?;
    let sight = Sight::choose(subject, plan.guidance, &engine, &samples, stop)?;
    let second = match SecondSide::choose(plan, &samples, stop) {
        // The campaign will see the flag, and end in good order.
        Err(Error::Exec(exec::Error::Stopped)) => None,
        second => second?,
    };

    let is_guided =
        second.iter().map(|it| &it.sight).chain([&sight]).any(|it| it.guides(plan.guidance));
    let corpus = is_guided.then(|| CorpusFolder::open(journal.outdir, &recipe.extension));
    let corpus = corpus.transpose()?;
    let suspects = past.news.suspects.iter().filter_map(|it| it.file_for(&subject.target));
    let inherited = corpus.iter().flat_map(CorpusFolder::inherited);
    let inherited = inherited.map(|(path, options)| recipe.input_file(path, &options));
    let samples = plan.samples(is_guided).map(|path| recipe.input_file(path, &[]));
    let files = suspects.chain(inherited).chain(samples).collect();
    let tokens = Tokens::new(&recipe.dictionary, &engine.tokens, &subject.target.command);
    let guarding = Guarding::of(&subject.target, engine.method);
    let guide = &Guide::new(recipe, corpus, tokens, guarding);
    let mut supply = Supply::new(recipe, guide, plan.share(), stop, progress)?;
    let patience = plan.duration.map_or(FILES_FIRST, |duration| duration / FILES_FIRST_PART);
    supply.start_with(files, patience.min(FILES_FIRST));
    if engine.method.is_some_and(|method| !method.passes_options()) {
        supply.sort_by_options();
    }

    let started = Instant::now() - past.spent;
    let budget = plan.rationed_duration().map(|duration| {
        let mut budget = Budget::new(started, duration, plan.jobs);
        budget.spend(past.spent * plan.jobs.get() as u32);
        budget
    });
    let timing = &Mutex::new(timing.rationed(plan.rationing(&engine, is_guided), Instant::now()));
    let lessons = &Arc::default();
    let context = Context {
        recipe,
        subject,
        invocation,
        policy,
        engine: engine.engine,
        timing,
        lessons,
        progress,
        budget,
    };
    let pipeline = &Pipeline {
        supply,
        engine,
        sight,
        second,
        lessons,
        timing,
        guide,
        tally: Tally::default(),
        ledger: Ledger::new(recipe, !plan.is_seeded),
        triage: Triage::new(context, &journal.findings),
        health: Health::new(plan, progress),
    };
    past.news.unfinished.iter().for_each(|finding| pipeline.triage.resume(finding));
    Ok(Watch { plan, pipeline, journal, earlier: past.earlier, started, stop, progress }.run())
}
