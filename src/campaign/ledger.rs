//! What a campaign keeps in its target's output folder, and how often it writes that.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;
use serde::Serialize;
use serde_json::{Value, json};

use super::findings::Findings;
use super::timeline::Timeline;
use super::{Plan, Summary};
use crate::error::Error;
use crate::outdir::{self, Contents, Moment, Outdir, Owner, Versions};
use crate::report::{self, Live};
use crate::workers::lock;

/// How often the counts are saved: a campaign that is killed loses at most this much of them.
const CHECKPOINT: Duration = Duration::from_secs(5);

/// How often `report.html` is written while the campaign lasts.
const PAGE_EVERY: Duration = Duration::from_secs(60);

pub(super) struct Ledger<'a> {
    pub outdir: &'a Outdir,
    pub findings: Findings<'a>,
    heading: Heading,
    started: Instant,
    progress: Mutex<Progress>,
}

/// The part of `campaign.json` that is known from the start.
#[derive(Serialize)]
pub(super) struct Heading {
    id: String,
    versions: Versions,
    started_at: String,
    options: Value,
}

#[derive(Serialize)]
struct Stored<'a, T> {
    #[serde(flatten)]
    heading: &'a Heading,
    totals: T,
    timeline: Vec<Moment>,
}

struct Progress {
    timeline: Timeline,
    saved: Instant,
    reported: Instant,
}

impl Heading {
    pub(super) fn new(options: Value) -> Self {
        Self {
            id: format!("{:016x}", SplitMix64::from_os_rng().next_u64()),
            versions: Versions::current(),
            started_at: outdir::now(),
            options,
        }
    }

    /// Replaces `campaign.json`.
    pub(super) fn save(
        &self,
        outdir: &Outdir,
        totals: impl Serialize,
        timeline: Vec<Moment>,
    ) -> Result<(), Error> {
        outdir.write_campaign(&Stored { heading: self, totals, timeline })
    }
}

impl<'a> Ledger<'a> {
    /// Takes over what earlier campaigns on the same target have found.
    pub(super) fn open(
        plan: &'a Plan,
        others: &[Plan],
        outdir: &'a Outdir,
        live: &'a Live,
    ) -> Result<Self, Error> {
        let heading = Heading::new(plan.to_json(others));
        if !Contents::is_in(outdir.root()) {
            // So that it can be reported on, however soon we are killed.
            heading.save(outdir, json!({ "seed": plan.recipe.seed }), Vec::new())?;
        }
        let contents = Contents::read(outdir.root())?;
        Owner::Target(plan.command.clone()).claim(outdir.root(), &contents, plan.same_target)?;
        contents.damaged.into_iter().for_each(|cause| live.warn(cause));
        let findings = Findings::new(plan, heading.id.clone(), contents.findings, outdir, live)?;
        let started = Instant::now();
        let progress = Progress { timeline: Timeline::new(), saved: started, reported: started };
        Ok(Self { outdir, findings, heading, started, progress: Mutex::new(progress) })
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
        let mut progress = lock(&self.progress);
        progress.timeline.offer(summary.moment());
        let saves = is_due(&mut progress.saved, CHECKPOINT);
        let reports = is_due(&mut progress.reported, PAGE_EVERY);
        drop(progress);
        match (saves, reports) {
            (_, true) => self.publish(summary),
            (true, _) => self.save(summary),
            _ => Ok(()),
        }
    }

    pub(super) fn save(&self, summary: &Summary) -> Result<(), Error> {
        self.findings.save_counts()?;
        let timeline = lock(&self.progress).timeline.until(summary.moment());
        self.heading.save(self.outdir, summary, timeline)
    }

    /// Saves, and brings the page up to date.
    pub(super) fn publish(&self, summary: &Summary) -> Result<(), Error> {
        self.save(summary).and_then(|()| report::html::refresh(self.outdir))
    }
}
