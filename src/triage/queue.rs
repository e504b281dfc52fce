//! The work that triage has yet to do.

use std::collections::VecDeque;

use super::Diagnosis;
use super::findings::Key;
use crate::cases::Case;

/// The stages of a finding, in their order.
pub(super) enum Task {
    /// Gives a failed run its signature, and counts or saves it. `first` is what it shows by itself.
    Sign {
        case: Case,
        first: Diagnosis,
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

/// Gives out the earliest stage first, and within a stage the oldest task.
#[derive(Default)]
pub(super) struct Queue([VecDeque<Task>; 3]);

impl Queue {
    pub(super) fn push(&mut self, task: Task) {
        let stage = match task {
            Task::Sign { .. } => 0,
            Task::Explain { .. } => 1,
            Task::Shrink { .. } => 2,
        };
        self.0[stage].push_back(task);
    }

    pub(super) fn pop(&mut self) -> Option<Task> {
        self.0.iter_mut().find_map(VecDeque::pop_front)
    }
}
