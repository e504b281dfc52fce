//! Keeps a few slow cases from taking most of a campaign's time.
//!
//! A run is first given a short leash. One that needs more is made again while such reruns are
//! within their share of the time, and is otherwise cut.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{Plan, Timeout};
use crate::cases::Case;
use crate::target::{Error, Outcome, Run, Runner};
use crate::workers::lock;

const LEASH_TIMES_MEDIAN: u32 = 20;
const SHORTEST_LEASH: Duration = Duration::from_millis(30);

/// Huge sizes have bugs of their own, so blind runs lose at most half of their time either way.
const BLIND_SHARE: f64 = 0.5;

/// A slow run teaches the guide nothing that a quick one could not.
const GUIDED_SHARE: f64 = 0.05;

/// All hangs are one finding, so after the first a longer limit seldom tells anything.
const LONGER_SHARE: f64 = 0.05;

pub(super) struct Pace {
    /// For runs that pass the leash. `None` if there is none, so that `--tries` gives the same
    /// findings on any machine.
    full_runs: Option<Ration>,
    /// For runs that pass the time limit.
    longer_runs: Ration,
    /// Whether the user has set both the limit and the number of runs, and so knows the cost.
    is_patient: bool,
    has_hung: AtomicBool,
    cut_runs: AtomicU64,
}

/// A share of the workers' time.
struct Ration {
    share: f64,
    /// Until then, it has been used up.
    next: Mutex<Instant>,
}

impl Pace {
    pub(super) fn new(plan: &Plan, is_guided: bool) -> Self {
        let ration = |share| Ration::new(share * plan.jobs.get() as f64);
        let blind_share = plan.tries.is_none().then_some(BLIND_SHARE);
        Self {
            full_runs: if is_guided { Some(GUIDED_SHARE) } else { blind_share }.map(ration),
            longer_runs: ration(LONGER_SHARE),
            is_patient: plan.timeout.is_some() && plan.tries.is_some(),
            has_hung: AtomicBool::new(false),
            cut_runs: AtomicU64::new(0),
        }
    }

    /// Runs a case with the runner's engine. Also says whether the run got all its time.
    pub(super) fn run(
        &self,
        timeout: &Timeout,
        runner: &mut Runner,
        case: &Case,
    ) -> Result<(Run, bool), Error> {
        let (input, limit) = (case.input(), timeout.current());
        let usual = timeout.usual().filter(|_| case.index.is_some());
        let leash = usual.map(|usual| SHORTEST_LEASH.max(usual * LEASH_TIMES_MEDIAN));
        let leash = leash.filter(|&leash| leash < limit).zip(self.full_runs.as_ref());

        let mut run = runner.fuzz(input, leash.map_or(limit, |(leash, _)| leash))?;
        if let Some((_, ration)) = leash.filter(|_| run.outcome == Outcome::Hang) {
            if !ration.is_left() {
                return Ok(self.cut(run));
            }
            run = ration.spend(|| runner.fuzz(input, limit))?;
        }
        if run.outcome != Outcome::Hang {
            return Ok((timeout.settle(run, runner, input)?, true));
        }
        let is_rationed = !self.is_patient && case.index.is_some() && timeout.is_settled();
        if is_rationed && self.has_hung.load(Relaxed) && !self.longer_runs.is_left() {
            return Ok(self.cut(run));
        }
        let run = self.longer_runs.spend(|| timeout.settle(run, runner, input))?;
        self.has_hung.fetch_or(run.outcome == Outcome::Hang, Relaxed);
        Ok((run, true))
    }

    pub(super) fn cut_runs(&self) -> u64 {
        self.cut_runs.load(Relaxed)
    }

    fn cut(&self, run: Run) -> (Run, bool) {
        self.cut_runs.fetch_add(1, Relaxed);
        (run, false)
    }
}

impl Ration {
    fn new(share: f64) -> Self {
        Self { share, next: Mutex::new(Instant::now()) }
    }

    fn is_left(&self) -> bool {
        Instant::now() >= *lock(&self.next)
    }

    fn spend<T>(&self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        *lock(&self.next) += started.elapsed().div_f64(self.share);
        result
    }
}
