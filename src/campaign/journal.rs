//! What a campaign keeps in its target's output folder, and how often it writes that.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::Plan;
use super::timeline::Timeline;
use crate::outdir::schema::{self, Campaign, Options, Summary, Versions};
use crate::outdir::{Contents, Error, Outdir, Owner};
use crate::progress::Progress;
use crate::report;
use crate::triage::Findings;
use crate::workers::lock;

/// How often the counts are saved: a campaign that is killed loses at most this much of them.
const CHECKPOINT: Duration = Duration::from_secs(5);

/// How often `report.html` is written while the campaign lasts.
const PAGE_EVERY: Duration = Duration::from_secs(60);

pub(super) struct Journal<'a> {
    pub outdir: &'a Outdir,
    pub findings: Findings<'a>,
    heading: Campaign,
    started: Instant,
    checkpoints: Mutex<Checkpoints>,
}

struct Checkpoints {
    timeline: Timeline,
    saved: Instant,
    reported: Instant,
}

/// The first `campaign.json` of a campaign that starts now.
pub(super) fn heading(options: Options, seed: u64) -> Campaign {
    Campaign {
        id: format!("{:016x}", SplitMix64::from_os_rng().next_u64()),
        versions: Versions::current(),
        started_at: schema::now(),
        options,
        totals: schema::Totals { seed, ..Default::default() },
        ..Campaign::default()
    }
}

impl<'a> Journal<'a> {
    /// Takes over what earlier campaigns on the same target have found.
    pub(super) fn open(
        plan: &'a Plan,
        others: &[Plan],
        outdir: &'a Outdir,
        progress: &'a Progress,
    ) -> Result<Self, Error> {
        let heading = heading(plan.options(others), plan.recipe.seed);
        if !Contents::is_in(outdir.root()) {
            // So that it can be reported on, however soon we are killed.
            outdir.write_campaign(&heading)?;
        }
        let contents = Contents::read(outdir.root())?;
        Owner::Target(plan.invocation.command.clone()).claim(
            outdir.root(),
            &contents,
            plan.same_target,
        )?;
        contents.damaged.into_iter().for_each(|cause| progress.warn(cause));
        let findings =
            Findings::new(&plan.policy, heading.id.clone(), contents.findings, outdir, progress)?;
        let started = Instant::now();
        let checkpoints =
            Checkpoints { timeline: Timeline::new(), saved: started, reported: started };
        Ok(Self { outdir, findings, heading, started, checkpoints: Mutex::new(checkpoints) })
    }

    pub(super) fn start_clock(&mut self) {
        self.started = Instant::now();
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Notes how things stand, and writes whatever is due. Call it often.
    pub(super) fn offer(&self, summary: &Summary) -> Result<(), Error> {
        let is_due = |last: &mut Instant, interval| {
            (last.elapsed() >= interval).then(|| *last = Instant::now()).is_some()
        };
        let mut checkpoints = lock(&self.checkpoints);
        checkpoints.timeline.offer(summary.moment());
        let saves = is_due(&mut checkpoints.saved, CHECKPOINT);
        let reports = is_due(&mut checkpoints.reported, PAGE_EVERY);
        drop(checkpoints);
        match (saves, reports) {
            (_, true) => self.publish(summary),
            (true, _) => self.save(summary),
            _ => Ok(()),
        }
    }

    pub(super) fn save(&self, summary: &Summary) -> Result<(), Error> {
        self.findings.save_counts()?;
        let timeline = lock(&self.checkpoints).timeline.until(summary.moment());
        self.outdir.write_campaign(&self.heading.with(summary, timeline))
    }

    /// Saves, and brings the page up to date.
    pub(super) fn publish(&self, summary: &Summary) -> Result<(), Error> {
        self.save(summary).and_then(|()| report::html::refresh(self.outdir))
    }
}
