//! The work that triage has yet to do, and which of it comes next.

use std::time::{Duration, Instant};

use super::findings::Key;
use super::{Budget, Diagnosis};
use crate::cases::Case;

/// Each holds an input, so only this many of them wait.
const MOST_WAITING_RUNS: usize = 64;

pub(super) enum Task {
    /// Gives a failed run its signature, and counts or saves it. `first` is what it shows by itself.
    Sign {
        case: Case,
        first: Diagnosis,
    },
    /// Tells whether a new hang is a slow crash.
    RunLong {
        key: Key,
        case: Case,
        goal: Diagnosis,
    },
    /// Gets a readable stack, and measures how reliably the finding repeats.
    Explain {
        key: Key,
        goal: Diagnosis,
    },
    Shrink {
        key: Key,
        goal: Diagnosis,
    },
}

/// A task, and what it is expected to take.
pub(super) struct Job {
    pub task: Task,
    /// With less time it is not worth beginning. Zero for what cannot wait.
    pub least: Duration,
    /// It makes no use of more.
    pub most: Duration,
}

/// Hands out the cheapest job first, as far as the budget allows.
pub(super) struct Queue {
    jobs: Vec<Job>,
    /// `None` if every job is done at once, and in full.
    budget: Option<Budget>,
}

impl Queue {
    pub(super) fn new(budget: Option<Budget>) -> Self {
        Self { jobs: Vec::new(), budget }
    }

    pub(super) fn is_limited(&self) -> bool {
        self.budget.is_some()
    }

    /// Says whether there was room for it.
    pub(super) fn push(&mut self, job: Job) -> bool {
        let is_waiting_run =
            |job: &&Job| matches!(job.task, Task::Sign { .. }) && !job.least.is_zero();
        if is_waiting_run(&&job)
            && self.jobs.iter().filter(is_waiting_run).count() >= MOST_WAITING_RUNS
        {
            return false;
        }
        // The next job is the last, and among equals that is the oldest.
        let place = self.jobs.partition_point(|other| other.most > job.most);
        self.jobs.insert(place, job);
        true
    }

    /// The next task and the time that it may take, which is booked until [`Queue::settle`].
    /// While `is_searching`, triage keeps in step with the search.
    pub(super) fn pop(&mut self, now: Instant, is_searching: bool) -> Option<(Task, Duration)> {
        let Some(budget) = &mut self.budget else {
            return self.jobs.pop().map(|job| (job.task, job.most));
        };
        let room =
            if is_searching && !budget.is_due(now) { Duration::ZERO } else { budget.room(now) };
        let place = self.jobs.iter().rposition(|job| job.least <= room)?;
        let Job { task, least, most } = self.jobs.remove(place);
        // It leaves as much for each job that waits, and for one that is yet to come.
        let time = (room / (self.jobs.len() as u32 + 2)).clamp(least, most.max(least));
        budget.spend(time);
        Some((task, time))
    }

    /// Books what work `took`, in place of the time that it was `given`.
    pub(super) fn settle(&mut self, given: Duration, took: Duration) {
        if let Some(budget) = &mut self.budget {
            budget.spend(took);
            budget.refund(given);
        }
    }

    /// Gives up all that waits.
    pub(super) fn drain(&mut self) -> Vec<Task> {
        self.jobs.drain(..).rev().map(|job| job.task).collect()
    }
}
