//! How long a run may take, when passing that is a hang, and how much time slow runs get.
//!
//! [`Timing`] is a state machine that starts no process and reads no clock. It hands out an
//! [`Attempt`], is told how that ended, and says what follows:
//!
//! ```text
//! Short ─passed it─→ Repeat ─passed it─→ Longer ─passed it─→ a hang
//!   │                  │  Full ─passed it─↗
//!   └─ no ration left ─┴──┴─→ cut
//! ```
//!
//! `docs/options.md` describes it for users.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

/// What a run may take beyond the time limit to trace itself or to name its frames, or because it
/// is of another build.
pub(crate) const ALLOWANCE: Duration = Duration::from_secs(10);

/// The most that the heap guard adds to a run, with room to spare: it guards up to 20,480 blocks.
pub(super) const GUARD_ALLOWANCE: Duration = Duration::from_secs(1);

/// Without `--timeout`, the limit is a multiple of the median of the first runs that end.
const SAMPLES: usize = 20;
const LIMIT_TIMES_MEDIAN: u32 = 10;
const LEAST_LIMIT: Duration = Duration::from_secs(1);

const SHORT_TIMES_MEDIAN: u32 = 20;
const LEAST_SHORT_LIMIT: Duration = Duration::from_millis(30);

/// A run that passes the limit is repeated with this many times as long.
const TIMES_LONGER: u32 = 3;

/// The longer limit while no run has ended yet, so that a slow starter is not taken for hung.
const FIRST_LONGER_LIMIT: Duration = Duration::from_secs(10);

/// The one long run of a new hang. jq 1.5 overflows its stack after 14 s.
const LONG_RUN: Duration = Duration::from_secs(20);

/// Huge sizes have bugs of their own, so blind runs lose at most half of their time either way.
const BLIND_SHARE: f64 = 0.5;

/// A slow run teaches the guide nothing that a quick one could not.
const GUIDED_SHARE: f64 = 0.05;

/// A run that is stuck where an earlier one was seldom tells anything under a longer limit.
const LONGER_SHARE: f64 = 0.05;

pub(crate) struct Timing {
    limit: Duration,
    /// The first runs' times, sorted. `None` if the user set the limit.
    samples: Option<Vec<Duration>>,
    /// For [`Stage::Repeat`]. Without it, no run gets the short limit.
    repeats: Option<Ration>,
    /// For [`Stage::Longer`], once a run has hung.
    longer_runs: Option<Ration>,
    least_short_limit: Duration,
    has_hung: bool,
    slow_runs: u64,
    cut_runs: u64,
}

/// What decides the shares of a campaign's time that slow runs get.
#[derive(Clone, Copy)]
pub(crate) struct Rationing {
    pub jobs: NonZeroUsize,
    pub is_guided: bool,
    /// Whether the number of runs is fixed, so that they should give the same on any machine.
    pub has_tries: bool,
    /// What it takes to replace a server that is killed with its run.
    pub cost_of_killing: Duration,
}

/// Whether a run may be cut short to save time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Priority {
    /// One of many cases.
    Rationed,
    /// A file that someone wants a verdict on.
    Whole,
}

/// One run of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Attempt {
    pub stage: Stage,
    pub limit: Duration,
    priority: Priority,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// The first run, under a limit that only ordinary runs keep.
    Short,
    /// The first run, under the time limit.
    Full,
    /// The run after a short one, under the time limit.
    Repeat,
    /// The last run, in a fresh process, under a longer limit.
    Longer,
}

/// How an attempt ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    /// At its limit. It is novel if it was in code that no harmless run has been in.
    Killed {
        is_novel: bool,
    },
    Crashed,
    Other,
}

/// What follows an attempt.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// Its verdict is the input's.
    Stand,
    /// The input gets no verdict.
    Cut,
    Again(Attempt),
}

/// A share of the workers' time.
struct Ration {
    share: f64,
    /// Until then, it has been used up.
    free_at: Instant,
}

impl Timing {
    /// `chosen` is the value of `--timeout`. Nothing is rationed.
    pub(crate) fn new(chosen: Option<Duration>) -> Self {
        Self {
            limit: chosen.unwrap_or(LEAST_LIMIT),
            samples: chosen.is_none().then(Vec::new),
            repeats: None,
            longer_runs: None,
            least_short_limit: LEAST_SHORT_LIMIT,
            has_hung: false,
            slow_runs: 0,
            cut_runs: 0,
        }
    }

    /// Rations slow runs, for a campaign that starts `now`.
    pub(crate) fn rationed(self, rationing: Rationing, now: Instant) -> Self {
        let Rationing { jobs, is_guided, has_tries, cost_of_killing } = rationing;
        let ration = |share: f64| Ration { share: share * jobs.get() as f64, free_at: now };
        let blind_share = (!has_tries).then_some(BLIND_SHARE);
        // Whoever sets both the limit and the number of runs knows the cost.
        let is_patient = self.samples.is_none() && has_tries;
        Self {
            repeats: if is_guided { Some(GUIDED_SHARE) } else { blind_share }.map(ration),
            least_short_limit: LEAST_SHORT_LIMIT.max(cost_of_killing),
            longer_runs: (!is_patient).then(|| ration(LONGER_SHARE)),
            ..self
        }
    }

    pub(crate) fn limit(&self) -> Duration {
        self.limit
    }

    /// The limit under which a run that does not end is a hang.
    pub(crate) fn longer_limit(&self) -> Duration {
        match self.samples.as_deref() {
            Some([]) => FIRST_LONGER_LIMIT,
            _ => self.limit * TIMES_LONGER,
        }
    }

    /// The limit under which a new hang may turn out to be a slow crash.
    pub(crate) fn long_run_limit(&self) -> Duration {
        LONG_RUN.max(self.limit * (TIMES_LONGER + 1))
    }

    /// The limit for reruns of a failure that `took` so long. A slow crash must not pass for a
    /// hang, nor a run that is merely slow.
    pub(crate) fn rerun_limit(&self, is_hang: bool, took: Duration) -> Duration {
        if is_hang { self.limit * TIMES_LONGER } else { self.limit.max(took * TIMES_LONGER) }
    }

    /// Runs that passed the limit, but ended within the longer one.
    pub(crate) fn slow_runs(&self) -> u64 {
        self.slow_runs
    }

    pub(crate) fn cut_runs(&self) -> u64 {
        self.cut_runs
    }

    pub(super) fn first(&self, priority: Priority) -> Attempt {
        match self.short_limit().filter(|_| priority == Priority::Rationed) {
            Some(limit) => Attempt { stage: Stage::Short, limit, priority },
            None => Attempt { stage: Stage::Full, limit: self.limit, priority },
        }
    }

    /// The limit of a guarded run, which is no attempt: it teaches nothing, and uses no ration.
    pub(super) fn guarded_limit(&self, priority: Priority) -> Duration {
        match self.first(priority) {
            Attempt { stage: Stage::Short, limit, .. } => limit * TIMES_LONGER,
            Attempt { limit, .. } => limit + GUARD_ALLOWANCE,
        }
    }

    /// Takes note of an attempt, which `took` so long.
    pub(super) fn next(&mut self, last: Attempt, end: End, took: Duration, now: Instant) -> Step {
        let is_hang = matches!(end, End::Killed { .. });
        // Time that gave a crash was well spent.
        let wasted = if end == End::Crashed { Duration::ZERO } else { took };
        match last.stage {
            Stage::Short | Stage::Full => {}
            Stage::Repeat => self.repeats.iter_mut().for_each(|ration| ration.spend(wasted)),
            Stage::Longer => {
                self.longer_runs.iter_mut().for_each(|ration| ration.spend(wasted));
                self.has_hung |= is_hang;
                self.slow_runs += u64::from(!is_hang);
            }
        }
        if !is_hang {
            self.learn(took);
            return Step::Stand;
        }
        let (stage, limit, ration) = match last.stage {
            Stage::Short => (Stage::Repeat, self.limit, self.repeats.as_ref()),
            Stage::Full | Stage::Repeat => {
                (Stage::Longer, self.longer_limit(), self.ration_for_longer_run(last))
            }
            Stage::Longer => return Step::Stand,
        };
        let is_novel = end == End::Killed { is_novel: true };
        if !is_novel && ration.is_some_and(|ration| now < ration.free_at) {
            self.cut_runs += 1;
            return Step::Cut;
        }
        Step::Again(Attempt { stage, limit, ..last })
    }

    /// Whether a hang would go unseen unless this attempt tells where it was stuck.
    pub(super) fn needs_stack(&self, attempt: Attempt) -> bool {
        matches!(attempt.stage, Stage::Full | Stage::Repeat)
            && self.ration_for_longer_run(attempt).is_some()
    }

    fn ration_for_longer_run(&self, last: Attempt) -> Option<&Ration> {
        let is_rationed = last.priority == Priority::Rationed && self.has_hung && self.is_settled();
        self.longer_runs.as_ref().filter(|_| is_rationed)
    }

    fn short_limit(&self) -> Option<Duration> {
        self.repeats.as_ref()?;
        let median = self.samples.as_ref().filter(|_| self.is_settled())?[SAMPLES / 2];
        Some(self.least_short_limit.max(median * SHORT_TIMES_MEDIAN)).filter(|&it| it < self.limit)
    }

    /// Whether the limit will change no more.
    pub(super) fn is_settled(&self) -> bool {
        self.samples.as_ref().is_none_or(|samples| samples.len() == SAMPLES)
    }

    fn learn(&mut self, took: Duration) {
        if let Some(samples) = self.samples.as_mut().filter(|samples| samples.len() < SAMPLES) {
            samples.push(took);
            samples.sort();
            self.limit = LEAST_LIMIT.max(samples[(samples.len() - 1) / 2] * LIMIT_TIMES_MEDIAN);
        }
    }
}

impl Ration {
    fn spend(&mut self, time: Duration) {
        self.free_at += time.div_f64(self.share);
    }
}

#[cfg(test)]
mod tests;
