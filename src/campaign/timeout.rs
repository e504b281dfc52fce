//! How long a run may take, and when passing that is a hang.

use std::sync::Mutex;
use std::time::Duration;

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

pub(crate) struct Timeout(Mutex<State>);

struct State {
    limit: Duration,
    /// The first runs' times, sorted. `None` if the user set the limit.
    samples: Option<Vec<Duration>>,
    slow_runs: u64,
}

impl Timeout {
    pub(crate) fn new(chosen: Option<Duration>) -> Self {
        Self(Mutex::new(State {
            limit: chosen.unwrap_or(SHORTEST),
            samples: chosen.is_none().then(Vec::new),
            slow_runs: 0,
        }))
    }

    /// Runs the target. The outcome is a hang only if it is one under the longer limit too.
    pub(crate) fn run(&self, runner: &mut Runner, input: &[u8]) -> Result<Run, target::Error> {
        let first = runner.run(input, self.current())?;
        self.settle(first, runner, input)
    }

    /// Takes note of a run under the limit. One that passed it is made again, in a fresh process.
    pub(super) fn settle(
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
            lock(&self.0).slow_runs += 1;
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

    /// Whether the limit will change no more.
    pub(super) fn is_settled(&self) -> bool {
        lock(&self.0).samples.as_ref().is_none_or(|samples| samples.len() == SAMPLES)
    }

    /// The median of the first runs: `None` until they are in, and if the user set the limit.
    pub(super) fn usual(&self) -> Option<Duration> {
        let state = lock(&self.0);
        state.samples.as_ref().filter(|samples| samples.len() == SAMPLES).map(|it| it[SAMPLES / 2])
    }

    pub(super) fn slow_runs(&self) -> u64 {
        lock(&self.0).slow_runs
    }
}

impl State {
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
    fn a_chosen_limit_stays() {
        assert_eq!(limits(Some(50), &[]), (50, 150));
        assert_eq!(limits(Some(50), &[40, 40]), (50, 150));
    }
}
