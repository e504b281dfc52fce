//! Starts the workers, minds the clock, the display and the checkpoints, and sums up at the end.

use std::time::{Duration, Instant};

use super::coverage::Sight;
use super::journal::Journal;
use super::pipeline::Pipeline;
use super::worker::Worker;
use super::{Error, Plan, advice};
use crate::exec::{Engine, FileWatch, Shortcut, probe};
use crate::outdir::schema::{Coverage, StopReason, Summary, Totals};
use crate::progress::Progress;
use crate::workers::{self, Stop, lock};
use crate::{report, text};

const ARCHIVES_AS_ROOT: &str = "a mutated archive can name any path, and the sandbox does not stop \
    an archiver from changing its mode or owner; unpack as a user other than root";

/// The main thread's part of a campaign.
pub(super) struct Watch<'a> {
    pub plan: &'a Plan,
    pub pipeline: &'a Pipeline<'a>,
    pub journal: &'a Journal<'a>,
    /// What the target's formats before this one came to.
    pub earlier: Option<&'a Summary>,
    pub started: Instant,
    pub stop: &'a Stop,
    pub progress: &'a Progress,
}

impl Watch<'_> {
    pub(super) fn run(&self) -> Summary {
        self.conclude(self.run_workers())
    }

    fn run_workers(&self) -> Result<(), Error> {
        let Self { plan, pipeline, journal, stop, progress, .. } = *self;
        journal.save(&self.summary())?;
        self.introduce();
        let mut files = plan.subject.target.command.watch_files();
        let mut growth = (None, Instant::now());
        let work = || Worker { plan, pipeline, stop, progress }.run();
        let result = workers::run(plan.jobs, stop, work, || {
            if self.is_time_up() {
                pipeline.tally.stop_by(StopReason::Duration);
                stop.raise();
            }
            self.warn_of_changes(&mut files);
            let summary = self.summary();
            if growth.0 != summary.moment().edges {
                growth = (summary.moment().edges, Instant::now());
            }
            progress.show(&report::campaign::status(
                &summary,
                self.time_left(),
                growth.1.elapsed(),
            ));
            Ok(journal.offer(&summary)?)
        });
        self.warn_of_changes(&mut files);
        result
    }

    fn is_time_up(&self) -> bool {
        let has_run = self.pipeline.tally.totals().runs > 0;
        let grace = if has_run { Duration::ZERO } else { self.sights().map(Sight::grace).sum() };
        self.plan.duration.is_some_and(|limit| self.started.elapsed() >= limit + grace)
    }

    /// The first program's is the last.
    fn sights(&self) -> impl Iterator<Item = &Sight> {
        let Pipeline { sight, second, .. } = self.pipeline;
        second.iter().map(|second| &second.sight).chain([sight])
    }

    fn introduce(&self) {
        let Plan { recipe, subject, .. } = self.plan;
        let Pipeline { engine, sight, second, guide, .. } = self.pipeline;
        self.progress.note(&self.plan.heading(engine, guide.is_guiding()));
        if let Some((command, side)) = subject.target.second.as_ref().zip(second.as_ref()) {
            let name = text::path(command.program());
            self.progress.note(&format!("Comparing it with {name}: {} engine", side.engine.engine));
        }
        sight.remark().filter(|_| !guide.is_guiding()).iter().for_each(|it| self.progress.note(it));
        // Whoever has chosen an engine knows of the others, and one format's turn is enough.
        if self.plan.engine.is_none() && self.earlier.is_none() {
            let advice = advice::faster_way(&subject.target.command, engine.engine);
            advice.iter().for_each(|advice| self.progress.note(advice));
        }
        if let Some(gap) = probe::sandbox_gap().filter(|_| subject.target.sandbox) {
            self.progress.warn(gap.to_owned());
        }
        if recipe.format.family() == "archive" && rustix::process::geteuid().is_root() {
            self.progress.warn(ARCHIVES_AS_ROOT.to_owned());
        }
    }

    fn time_left(&self) -> Option<Duration> {
        let elapsed = self.started.elapsed();
        let done = self.pipeline.tally.totals().runs + self.pipeline.supply.skips().cases();
        let by_tries = self.plan.share().count().and_then(|tries| {
            let left = tries.saturating_sub(done) as f64;
            Duration::try_from_secs_f64(elapsed.as_secs_f64() * left / done as f64).ok()
        });
        let by_duration = self.plan.duration.map(|limit| limit.saturating_sub(elapsed));
        by_duration.into_iter().chain(by_tries).min()
    }

    fn warn_of_changes(&self, files: &mut FileWatch) {
        for path in files.changed() {
            self.progress.warn(format!(
                "{} changed during the campaign, so findings may not repeat; \
                 if the target writes to it, put @out@ in its place",
                text::path(&path)
            ));
        }
    }

    fn conclude(&self, result: Result<(), Error>) -> Summary {
        let Pipeline { supply, timing, tally, ledger, health, .. } = self.pipeline;
        tally.stop_by(match result {
            Err(_) => StopReason::Error,
            Ok(()) if self.stop.is_raised() => StopReason::Signal,
            Ok(()) => StopReason::Tries,
        });
        let result = result.and(self.close_triage());
        ledger.review();
        let mut summary = self.summary();
        if let Some(coverage) = &mut summary.totals.coverage {
            self.sights().for_each(|sight| sight.name_unreached(coverage));
        }
        let mut result = result.and_then(|()| Ok(supply.check_encoder()?));
        if !summary.has_failing_finding() {
            let limit = lock(timing).limit();
            result = result.and_then(|()| self.check_runs()).and_then(|()| health.check(limit));
            summary.totals.warnings = self.progress.warnings();
        }
        if matches!(result, Err(Error::NothingTested { .. })) {
            result = self.journal.findings.unset_fixed().map_err(Error::from).and(result);
            summary.fixed.clear();
        }
        if let Err(error) = result {
            summary = summary.failed(&error);
        }
        match self.journal.publish(&summary) {
            Ok(()) => summary,
            Err(error) => summary.failed(&error),
        }
    }

    /// Says what there was no time for.
    fn close_triage(&self) -> Result<(), Error> {
        let Pipeline { supply, triage, tally, .. } = self.pipeline;
        let (findings, files) = (triage.close()? as u64, supply.files_left() as u64);
        if findings > 0 {
            self.progress.note(&format!(
                "Left for the next campaign or `quickfuzz shrink`: work on {}",
                text::counted(findings, "finding")
            ));
        }
        if files > 0 && tally.totals().stopped_by == Some(StopReason::Duration) {
            self.progress.warn(format!(
                "the time ran out before {} of the samples and the corpus could be run",
                text::counted(files, "file")
            ));
        }
        Ok(())
    }

    /// Fails if the time ran out before any case was run.
    fn check_runs(&self) -> Result<(), Error> {
        match self.pipeline.tally.totals() {
            Totals { runs: 1.., .. } => {}
            Totals { stopped_by: Some(StopReason::Signal), .. } => {
                let message = "the campaign ended before its first run did, so nothing was tested";
                self.progress.warn(message.to_owned());
            }
            Totals { stopped_by: Some(StopReason::Duration), .. } => {
                return Err(Error::NoRuns);
            }
            _ => self
                .progress
                .warn("this shard has no case: there are fewer --tries than shards".to_owned()),
        }
        Ok(())
    }

    fn summary(&self) -> Summary {
        let Pipeline { supply, engine, lessons, timing, guide, tally, ledger, triage, .. } =
            self.pipeline;
        let in_use =
            if lessons.has_given_up(Shortcut::Server) { Engine::Spawn } else { engine.engine };
        let findings = &self.journal.findings;
        let (limit, slow_runs, cut_runs) = {
            let timing = lock(timing);
            (timing.limit(), timing.slow_runs(), timing.cut_runs())
        };
        let summary = Summary {
            format: self.plan.recipe.format.name().to_owned(),
            totals: Totals {
                seed: self.plan.recipe.seed,
                engine: Some(in_use.to_string()),
                elapsed_seconds: self.journal.elapsed().as_secs_f64(),
                warnings: self.progress.warnings(),
                coverage: self.sights().fold(None, |other: Option<Coverage>, sight| {
                    sight.describe(other.clone().unwrap_or_else(|| guide.coverage())).or(other)
                }),
                rejections: ledger.report(),
                ..tally.totals()
            },
            timeout_seconds: limit.as_secs_f64(),
            slow_runs,
            cut_runs,
            replayed: tally.replayed(),
            skips: super::skips(supply.skips()),
            unsaved_findings: findings.unsaved(),
            unexamined_runs: triage.unexamined_runs(),
            findings: findings.list(),
            fixed: findings.fixed(),
        };
        self.earlier.into_iter().fold(summary, Summary::after)
    }
}
