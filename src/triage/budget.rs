//! How much of a campaign's time triage may take. It reads no clock, so that tests can drive it.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

/// The search keeps the rest.
const SHARE: f64 = 1.0 / 3.0;

/// Of that share, the replay of known findings at the start may take this part.
const REVIEW_PART: f64 = 0.5;

/// That of a campaign which goes on past its findings for a fixed time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    started: Instant,
    duration: Duration,
    jobs: NonZeroUsize,
    /// Summed over the workers.
    spent: Duration,
}

impl Budget {
    pub(crate) fn new(started: Instant, duration: Duration, jobs: NonZeroUsize) -> Self {
        Self { started, duration, jobs, spent: Duration::ZERO }
    }

    /// How long all workers together may replay known findings, in a campaign of this `duration`.
    pub(crate) fn for_review(duration: Duration) -> Duration {
        duration.mul_f64(SHARE * REVIEW_PART)
    }

    /// Books the time of one worker.
    pub(crate) fn spend(&mut self, time: Duration) {
        self.spent += time;
    }

    /// Gives back what was booked in advance.
    pub(super) fn refund(&mut self, time: Duration) {
        self.spent = self.spent.saturating_sub(time);
    }

    /// Whether triage has had no more than its share of the time so far.
    pub(super) fn is_due(&self, now: Instant) -> bool {
        self.spent <= self.share_of(now.saturating_duration_since(self.started))
    }

    /// How long a task that starts `now` may take.
    pub(super) fn room(&self, now: Instant) -> Duration {
        let until_end = (self.started + self.duration).saturating_duration_since(now);
        self.share_of(self.duration).saturating_sub(self.spent).min(until_end)
    }

    fn share_of(&self, time: Duration) -> Duration {
        time.mul_f64(SHARE * self.jobs.get() as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_tasks_get_a_third_of_the_time_and_never_get_far_ahead() {
        let (started, minute) = (Instant::now(), Duration::from_secs(60));
        for task in [10, 700, 4000].map(Duration::from_millis) {
            let (mut budget, mut now) = (Budget::new(started, minute, NonZeroUsize::MIN), started);
            while now < started + minute {
                if budget.is_due(now) && budget.room(now) >= task {
                    budget.spend(task);
                    now += task;
                }
                now += Duration::from_millis(1);
                assert!(budget.spent <= (now - started) / 3 + task);
            }
            assert!((minute / 3 - task..=minute / 3).contains(&budget.spent), "{budget:?}");
        }
    }
}
