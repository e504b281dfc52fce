//! How long a run may take, and when passing that is a hang.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::cases::Case;
use crate::target::{self, Outcome, Run, Runner};
use crate::triage::Kind;
use crate::workers::lock;

const SHORTEST: Duration = Duration::from_secs(1);

/// Without `--timeout`, the limit is this many times the median of the first runs that end.
const TIMES_MEDIAN: u32 = 10;
const SAMPLES: usize = 20;

/// A run that passes the limit is repeated with this many times as long.
const TIMES_LONGER: u32 = 3;

/// The longer limit while no run has ended yet, so that a slow starter is not taken for hung.
const FIRST_PATIENCE: Duration = Duration::from_secs(10);

/// A guided case is cut short after this many times the median, since changed programs and counts
/// often loop.
const LEASH_TIMES_MEDIAN: u32 = 20;
const SHORTEST_LEASH: Duration = Duration::from_millis(30);

/// The part of the time for reruns that can be done without.
const RERUN_SHARE: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Overruns {
    /// Runs that passed the limit, but ended within the longer one.
    pub slow_runs: u64,
    /// Runs that were killed, and not run again with more time.
    pub cut_runs: u64,
}

pub(crate) struct Timeout(Mutex<State>);

struct State {
    limit: Duration,
    /// The first runs' times, sorted. `None` if the user set the limit.
    samples: Option<Vec<Duration>>,
    overruns: Overruns,
    has_hung: bool,
    /// Until then, reruns have had their share of the time.
    next_rerun: Instant,
}

impl Timeout {
    pub(crate) fn new(chosen: Option<Duration>) -> Self {
        Self(Mutex::new(State {
            limit: chosen.unwrap_or(SHORTEST),
            samples: chosen.is_none().then(Vec::new),
            overruns: Overruns::default(),
            has_hung: false,
            next_rerun: Instant::now(),
        }))
    }

    /// Runs the target. The outcome is a hang only if it is one under the longer limit too.
    pub(crate) fn run(&self, runner: &mut Runner, input: &[u8]) -> Result<Run, target::Error> {
        let first = runner.run(input, self.current())?;
        self.settle(first, runner, input)
    }

    /// The same, with the runner's engine. Also says whether the run got all its time.
    pub(super) fn fuzz(
        &self,
        runner: &mut Runner,
        case: &Case,
    ) -> Result<(Run, bool), target::Error> {
        let (limit, leash) = {
            let state = lock(&self.0);
            (state.limit, case.lineage.as_ref().and_then(|_| state.leash()))
        };
        let first = runner.fuzz(case.input(), leash.unwrap_or(limit))?;
        if first.outcome != Outcome::Hang {
            lock(&self.0).learn(first.elapsed);
            return Ok((first, true));
        }
        let started = Instant::now();
        if lock(&self.0).cuts(leash.is_some(), started) {
            return Ok((first, false));
        }
        let full = if leash.is_some() { runner.fuzz(case.input(), limit)? } else { first };
        let run = self.settle(full, runner, case.input())?;
        let mut state = lock(&self.0);
        state.has_hung |= run.outcome == Outcome::Hang;
        state.next_rerun += started.elapsed().div_f64(RERUN_SHARE);
        Ok((run, true))
    }

    fn settle(
        &self,
        mut run: Run,
        runner: &mut Runner,
        input: &[u8],
    ) -> Result<Run, target::Error> {
        if run.outcome == Outcome::Hang {
            let longer = lock(&self.0).longer();
            run = runner.run(input, longer)?;
            if run.outcome == Outcome::Hang {
                return Ok(run);
            }
            lock(&self.0).overruns.slow_runs += 1;
        }
        lock(&self.0).learn(run.elapsed);
        Ok(run)
    }

    /// The limit under which a run that does not end is a hang.
    pub(super) fn patience(&self) -> Duration {
        lock(&self.0).longer()
    }

    pub(crate) fn current(&self) -> Duration {
        lock(&self.0).limit
    }

    /// The limit for a shrinker's candidates. One that is merely slow must not pass for a hang.
    pub(crate) fn for_shrinking(&self, kind: Kind) -> Duration {
        self.current() * if kind == Kind::Hang { TIMES_LONGER } else { 1 }
    }

    pub(super) fn overruns(&self) -> Overruns {
        lock(&self.0).overruns
    }
}

impl State {
    /// `None` until the first runs are in, and if the user set the limit.
    fn leash(&self) -> Option<Duration> {
        let samples = self.samples.as_ref().filter(|samples| samples.len() == SAMPLES)?;
        let leash = SHORTEST_LEASH.max(samples[SAMPLES / 2] * LEASH_TIMES_MEDIAN);
        (leash < self.limit).then_some(leash)
    }

    /// Whether a run that was killed is not to be run again. All hangs are one finding, so after
    /// the first a rerun seldom tells anything.
    fn cuts(&mut self, was_leashed: bool, now: Instant) -> bool {
        let may_cut = was_leashed || (self.has_hung && self.samples.is_some());
        let cuts = may_cut && now < self.next_rerun;
        self.overruns.cut_runs += u64::from(cuts);
        cuts
    }

    fn longer(&self) -> Duration {
        match self.samples.as_deref() {
            Some([]) => FIRST_PATIENCE,
            _ => self.limit * TIMES_LONGER,
        }
    }

    fn learn(&mut self, elapsed: Duration) {
        if let Some(samples) = self.samples.as_mut().filter(|samples| samples.len() < SAMPLES) {
            samples.push(elapsed);
            samples.sort();
            self.limit = SHORTEST.max(samples[(samples.len() - 1) / 2] * TIMES_MEDIAN);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The limit and the longer limit, in milliseconds, after runs of these many milliseconds.
    fn limits(chosen: Option<u64>, runs: &[u64]) -> (u128, u128) {
        let timeout = Timeout::new(chosen.map(Duration::from_millis));
        let mut state = lock(&timeout.0);
        for &run in runs {
            state.learn(Duration::from_millis(run));
        }
        (state.limit.as_millis(), state.longer().as_millis())
    }

    #[test]
    fn the_limit_follows_the_first_runs() {
        assert_eq!(limits(None, &[]), (1000, 10_000));
        assert_eq!(limits(None, &[2, 3, 4]), (1000, 3000));
        assert_eq!(limits(None, &[400, 500, 600]), (5000, 15_000));
    }

    #[test]
    fn neither_an_outlier_nor_later_runs_move_it() {
        assert_eq!(limits(None, &[2, 9000]).0, 1000);
        assert_eq!(limits(None, &[&[200; SAMPLES][..], &[900; 100]].concat()).0, 2000);
    }

    #[test]
    fn only_a_quick_target_without_a_chosen_limit_has_a_leash() {
        let leash = |chosen: Option<u64>, run, runs| {
            let timeout = Timeout::new(chosen.map(Duration::from_millis));
            let mut state = lock(&timeout.0);
            (0..runs).for_each(|_| state.learn(Duration::from_millis(run)));
            state.leash().map(|leash| leash.as_millis())
        };
        assert_eq!([1, 10, 100].map(|run| leash(None, run, SAMPLES)), [Some(30), Some(200), None]);
        assert_eq!([leash(None, 1, SAMPLES - 1), leash(Some(5000), 1, SAMPLES)], [None, None]);
    }

    #[test]
    fn a_blind_run_is_cut_only_after_a_hang_and_without_a_chosen_limit() {
        let cuts = |chosen: Option<Duration>, has_hung, is_due: bool| {
            let (timeout, now) = (Timeout::new(chosen), Instant::now());
            let mut state = lock(&timeout.0);
            (state.has_hung, state.next_rerun) = (has_hung, now + SHORTEST * u32::from(!is_due));
            state.cuts(false, now)
        };
        assert!(cuts(None, true, false));
        assert!(!cuts(None, false, false) && !cuts(None, true, true));
        assert!(!cuts(Some(SHORTEST), true, false));
    }

    #[test]
    fn a_chosen_limit_stays() {
        assert_eq!(limits(Some(50), &[]), (50, 150));
        assert_eq!(limits(Some(50), &[40, 40]), (50, 150));
    }
}
