//! The fuzzing loop: take a case, run the target on it, keep what is a finding.

mod findings;
mod health;
mod ignore;
mod inquiry;
mod ledger;
mod pace;
mod plan;
mod record;
mod review;
pub(crate) mod series;
mod summary;
mod timeline;
mod timeout;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::cases::{Action, Case, Supply};
use crate::error::Error;
use crate::guide::Guide;
use crate::outdir::{Corpus, Outdir};
use crate::report::{self, Live};
use crate::target::{self, Choice, FileWatch, Outcome, Run, probe};
use crate::triage::Examiner;
use crate::workers::{self, Stop, lock};
use health::Health;
pub(crate) use ignore::{IgnoreList, ignore_entry};
use ledger::Ledger;
use pace::Pace;
pub(crate) use plan::Plan;
pub(crate) use summary::{Ending, Summary, Totals};
pub(crate) use timeout::Timeout;

const ARCHIVES_AS_ROOT: &str = "a mutated archive can name any path, and the sandbox does not stop \
    an archiver from changing its mode or owner; unpack as a user other than root";

/// The fuzzing of one target with one format.
struct Campaign<'a> {
    plan: &'a Plan,
    supply: Supply<'a>,
    engine: Choice,
    timeout: Timeout,
    pace: Pace,
    health: Health<'a>,
    ledger: &'a Ledger<'a>,
    /// What the target's formats before this one came to.
    earlier: Option<&'a Summary>,
    totals: Mutex<Totals>,
    ending: Mutex<Option<Ending>>,
    started: Instant,
    stop: &'a Stop,
    live: &'a Live,
}

/// Fuzzes one target with the format of each plan in turn. The plans differ in nothing else.
///
/// An error after the start is in the summary, beside what was found.
pub(crate) fn run(first: &Plan, others: &[Plan], stop: &Stop) -> Result<Summary, Error> {
    let live = &Live::new();
    first.recipe.check_mutators()?;
    let outdir = &Outdir::open(&first.outdir)?;
    let mut ledger = Ledger::open(first, others, outdir, live)?;
    let suspects = review::run(first, &ledger.findings, stop)?;
    ledger.start_clock();

    let fuzz = |plan, earlier: Option<&Summary>| {
        let stop = &stop.part()?;
        let campaign = Campaign::new(plan, &ledger, earlier, stop, live)?;
        campaign.supply.start_with(suspects.iter().filter_map(|suspect| suspect.file_for(plan)));
        let result = campaign.supervise();
        Ok::<_, Error>(campaign.conclude(result))
    };
    let mut summary = fuzz(first, None)?;
    for plan in others {
        if stop.is_raised() || summary.stopped_by == Some(Ending::Finding) {
            break;
        }
        summary = fuzz(plan, Some(&summary)).unwrap_or_else(|error| summary.failed(&error));
    }
    Ok(summary)
}

impl<'a> Campaign<'a> {
    /// One worker's part.
    fn fuzz(&self, cases: &mut dyn Iterator<Item = Case>) -> Result<(), Error> {
        let examiner =
            &mut Examiner::with_engine(&self.plan.target, &self.engine, self.stop.flag())?;
        let mut scout = self.supply.guide().map(Guide::scout);
        for case in cases {
            let (run, is_whole) = self.pace.run(&self.timeout, &mut examiner.runner, &case)?;
            if let Some((scout, hits)) = scout.as_mut().zip(examiner.runner.coverage()) {
                scout.learn(&case, &run, hits)?;
            }
            let diagnosis = if is_whole { self.diagnose(examiner, &case, &run)? } else { None };
            self.count(&case, &run);
            if let Some(diagnosis) = diagnosis {
                self.keep(examiner, &case, &diagnosis)?;
            }
            if case.index.is_some() {
                self.health.observe(&mut examiner.runner, &run, self.timeout.current())?;
            }
        }
        Ok(())
    }

    fn new(
        plan: &'a Plan,
        ledger: &'a Ledger<'a>,
        earlier: Option<&'a Summary>,
        stop: &'a Stop,
        live: &'a Live,
    ) -> Result<Self, Error> {
        let Plan { recipe, target, .. } = plan;
        let mut supply = Supply::new(recipe, plan.share(), stop, live)?;
        let timeout = Timeout::new(plan.timeout);
        let files = recipe.calibration_files(plan.share());
        let engine = Choice::make(target, plan.engine, &files, timeout.patience(), stop.flag())?;
        if engine.has_coverage() {
            let open = || Corpus::open(ledger.outdir, recipe.format.extension());
            let corpus = (!plan.blind).then(open).transpose()?;
            if let Some(corpus) = &corpus {
                let samples = recipe.samples.files.iter().map(|sample| sample.path.clone());
                supply.start_with(corpus.inherited().into_iter().chain(samples));
            }
            let has_mutator = recipe.actions.iter().any(|&action| action != Action::None);
            supply.set_guide(Guide::new(&recipe.model, corpus, has_mutator));
        }
        Ok(Self {
            plan,
            supply,
            pace: Pace::new(plan, engine.has_coverage() && !plan.blind),
            engine,
            timeout,
            health: Health::new(plan, live),
            ledger,
            earlier,
            totals: Mutex::default(),
            ending: Mutex::default(),
            started: Instant::now(),
            stop,
            live,
        })
    }

    fn count(&self, case: &Case, run: &Run) {
        if case.index.is_some() {
            let mut totals = lock(&self.totals);
            totals.runs += 1;
            totals.accepted += u64::from(run.outcome == Outcome::Accepted);
        }
    }

    /// Runs the workers, and meanwhile minds the clock, the display and the checkpoints.
    fn supervise(&self) -> Result<(), Error> {
        self.ledger.save(&self.summary())?;
        self.introduce();
        let mut files = self.plan.target.command.watch_files();
        let fuzz = || match self.supply.serve(|cases| self.fuzz(cases)) {
            Err(Error::Target(target::Error::Stopped)) => Ok(()),
            result => result,
        };
        let result = workers::run(self.plan.jobs, self.stop, fuzz, || {
            if self.plan.duration.is_some_and(|limit| self.started.elapsed() >= limit) {
                self.end_with(Ending::Duration);
                self.stop.raise();
            }
            self.warn_of_changes(&mut files);
            let summary = self.summary();
            self.live.show(&report::campaign::status(&summary, self.time_left()));
            self.ledger.offer(&summary)
        });
        self.warn_of_changes(&mut files);
        result
    }

    fn introduce(&self) {
        let Plan { recipe, target, .. } = self.plan;
        let is_guided = self.supply.guide().is_some_and(|guide| guide.reach().guided);
        self.live.note(&report::campaign::heading(self.plan, &self.engine, is_guided));
        if let Some(gap) = probe::sandbox_gap().filter(|_| target.sandbox) {
            self.live.warn(gap.to_owned());
        }
        if recipe.format.family() == "archive" && rustix::process::geteuid().is_root() {
            self.live.warn(ARCHIVES_AS_ROOT.to_owned());
        }
    }

    fn time_left(&self) -> Option<Duration> {
        let elapsed = self.started.elapsed();
        let done = lock(&self.totals).runs + self.supply.skips().cases();
        let by_tries = self.plan.share().count().and_then(|tries| {
            let left = tries.saturating_sub(done) as f64;
            Duration::try_from_secs_f64(elapsed.as_secs_f64() * left / done as f64).ok()
        });
        self.plan
            .duration
            .map(|limit| limit.saturating_sub(elapsed))
            .into_iter()
            .chain(by_tries)
            .min()
    }

    fn warn_of_changes(&self, files: &mut FileWatch) {
        for path in files.changed() {
            self.live.warn(format!(
                "{} changed during the campaign, so findings may not repeat; \
                 if the target writes to it, put @out@ in its place",
                report::text::path(&path)
            ));
        }
    }

    /// The first reason counts.
    fn end_with(&self, ending: Ending) {
        lock(&self.ending).get_or_insert(ending);
    }

    fn conclude(&self, result: Result<(), Error>) -> Summary {
        self.end_with(match result {
            Err(_) => Ending::Error,
            Ok(()) if self.stop.is_raised() => Ending::Signal,
            Ok(()) => Ending::Tries,
        });
        if result.is_ok() && self.stop.is_raised() && lock(&self.totals).runs == 0 {
            let message = "the campaign ended before its first run did, so nothing was tested";
            self.live.warn(message.to_owned());
        }
        let mut summary = self.summary();
        let mut verdict = result.and_then(|()| self.supply.check_encoder());
        if !summary.has_failing_finding() && !self.plan.allow_same_error {
            verdict = verdict.and_then(|()| self.health.verdict());
        }
        if matches!(verdict, Err(Error::NothingTested { .. })) {
            verdict = self.ledger.findings.unset_fixed().and(verdict);
            summary.fixed.clear();
        }
        if let Err(error) = verdict {
            summary = summary.failed(&error);
        }
        match self.ledger.publish(&summary) {
            Ok(()) => summary,
            Err(error) => summary.failed(&error),
        }
    }

    fn summary(&self) -> Summary {
        let findings = &self.ledger.findings;
        let summary = Summary {
            format: self.plan.recipe.format.name().to_owned(),
            seed: self.plan.recipe.seed,
            engine: self.engine.engine,
            totals: *lock(&self.totals),
            slow_runs: self.timeout.slow_runs(),
            cut_runs: self.pace.cut_runs(),
            reach: self.supply.guide().map(Guide::reach),
            elapsed_seconds: self.ledger.elapsed().as_secs_f64(),
            timeout_seconds: self.timeout.current().as_secs_f64(),
            skips: self.supply.skips(),
            unsaved_findings: findings.unsaved(),
            stopped_by: *lock(&self.ending),
            error: None,
            warnings: self.live.warnings(),
            findings: findings.list(),
            fixed: findings.fixed(),
        };
        self.earlier.into_iter().fold(summary, Summary::after)
    }
}
