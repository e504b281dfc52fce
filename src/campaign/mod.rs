//! The fuzzing loop: take a case, run the target on it, keep what is a finding.

mod findings;
mod health;
mod inquiry;
mod plan;
mod summary;
mod timeline;
mod timeout;

use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use crate::cases::Supply;
use crate::error::Error;
use crate::outdir::Outdir;
use crate::report::{self, Live};
use crate::target::{self, Choice, FileWatch, Outcome, Run, probe};
use crate::triage::Examiner;
use crate::workers::{self, Stop, lock};
use findings::Findings;
use health::Health;
pub(crate) use plan::Plan;
pub(crate) use summary::{Ending, Summary, Totals};
use timeline::Timeline;
pub(crate) use timeout::Timeout;

/// How often the counts are saved: a campaign that is killed loses at most this much of them.
const CHECKPOINT: Duration = Duration::from_secs(5);

/// How often `report.html` is written while the campaign lasts.
const PAGE_EVERY: Duration = Duration::from_secs(60);

/// A short campaign tries the engines on fewer files, so that this adds little to its runs.
const TRIES_A_SAMPLE: u64 = 10;

const ARCHIVES_AS_ROOT: &str = "a mutated archive can name any path, and the sandbox does not stop \
    an archiver from changing its mode or owner; unpack as a user other than root";

struct Campaign<'a> {
    plan: &'a Plan,
    supply: Supply<'a>,
    engine: Choice,
    timeout: Timeout,
    health: Health<'a>,
    findings: Findings<'a>,
    outdir: &'a Outdir,
    totals: Mutex<Totals>,
    ending: Mutex<Option<Ending>>,
    timeline: Mutex<Timeline>,
    started: Instant,
    started_at: SystemTime,
    stop: &'a Stop,
    live: &'a Live,
}

/// Runs a campaign to its end. An error after the start is in the summary, beside what was found.
pub(crate) fn run(plan: &Plan, stop: &Stop) -> Result<Summary, Error> {
    let live = &Live::new();
    let mut supply = Supply::new(&plan.recipe, plan.share(), stop, live)?;
    let outdir = &Outdir::open(&plan.outdir)?;
    let timeout = Timeout::new(plan.timeout);
    let mut samples = plan.recipe.calibration_files();
    samples.truncate(plan.tries.map_or(usize::MAX, |tries| (tries / TRIES_A_SAMPLE) as usize));
    let engine =
        Choice::make(&plan.target, plan.engine, &samples, timeout.patience(), stop.flag())?;
    if engine.has_coverage() {
        supply.take_coverage(outdir)?;
    }
    let campaign = Campaign {
        plan,
        supply,
        engine,
        timeout,
        health: Health::new(plan, live),
        findings: Findings::new(plan, outdir, live),
        outdir,
        totals: Mutex::default(),
        ending: Mutex::default(),
        timeline: Mutex::new(Timeline::new()),
        started: Instant::now(),
        started_at: SystemTime::now(),
        stop,
        live,
    };
    campaign.checkpoint(&campaign.summary())?;
    live.note(&report::campaign::heading(plan, &campaign.engine));
    if let Some(gap) = probe::sandbox_gap().filter(|_| plan.target.sandbox) {
        live.warn(gap.to_owned());
    }
    if plan.recipe.format.family() == "archive" && rustix::process::geteuid().is_root() {
        live.warn(ARCHIVES_AS_ROOT.to_owned());
    }
    let result = campaign.supervise();
    Ok(campaign.conclude(result))
}

impl Campaign<'_> {
    /// One worker's part.
    fn fuzz(&self) -> Result<(), Error> {
        let examiner =
            &mut Examiner::with_engine(&self.plan.target, &self.engine, self.stop.flag())?;
        let mut cases = self.supply.cases();
        while let Some(case) = cases.next() {
            let run = self.timeout.fuzz(&mut examiner.runner, case.input())?;
            if let Some(hits) = examiner.runner.coverage() {
                cases.learn(&case, &run, hits)?;
            }
            let diagnosis = self.diagnose(examiner, &case, &run)?;
            self.count(&run);
            if let Some(diagnosis) = diagnosis {
                self.keep(examiner, &case, &diagnosis)?;
            }
            self.health.observe(&mut examiner.runner, &run, self.timeout.current())?;
        }
        Ok(())
    }

    fn count(&self, run: &Run) {
        let mut totals = lock(&self.totals);
        totals.runs += 1;
        totals.accepted += u64::from(run.outcome == Outcome::Accepted);
    }

    /// Runs the workers, and meanwhile minds the clock, the display and the checkpoints.
    fn supervise(&self) -> Result<(), Error> {
        let mut files = self.plan.target.command.watch_files();
        let (mut saved, mut reported) = (Instant::now(), Instant::now());
        let fuzz = || match self.fuzz() {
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
            self.live.show(&report::campaign::status(self.plan, &summary));
            lock(&self.timeline).offer(summary.moment());
            if saved.elapsed() >= CHECKPOINT {
                saved = Instant::now();
                self.checkpoint(&summary)?;
            }
            if reported.elapsed() >= PAGE_EVERY {
                reported = Instant::now();
                report::html::refresh(self.outdir)?;
            }
            Ok(())
        });
        self.warn_of_changes(&mut files);
        result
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
        summary.error = verdict.err().map(|error| error.to_string());
        if let Err(error) =
            self.checkpoint(&summary).and_then(|()| report::html::refresh(self.outdir))
        {
            summary.error.get_or_insert(error.to_string());
        }
        summary
    }

    fn checkpoint(&self, summary: &Summary) -> Result<(), Error> {
        self.findings.save_counts()?;
        let timeline = lock(&self.timeline).until(summary.moment());
        self.outdir.write_campaign(&summary.stored_with(self.plan, self.started_at, timeline))
    }

    fn summary(&self) -> Summary {
        Summary {
            format: self.plan.recipe.format.name(),
            seed: self.plan.recipe.seed,
            engine: self.engine.engine,
            totals: *lock(&self.totals),
            reach: self.supply.reach(),
            elapsed_seconds: self.started.elapsed().as_secs_f64(),
            timeout_seconds: self.timeout.current().as_secs_f64(),
            slow_runs: self.timeout.slow_runs(),
            skips: self.supply.skips(),
            unsaved_findings: self.findings.unsaved(),
            stopped_by: *lock(&self.ending),
            error: None,
            warnings: self.live.warnings(),
            findings: self.findings.list(),
        }
    }
}
