//! How long a run has waited for a processor. On a busy machine that would make a quick run a hang.

use std::collections::HashMap;
use std::time::Duration;

use rustix::process::Pid;

use crate::linux::task::Task;

/// A run may keep itself waiting, with more busy processes than there are cores.
const MOST_TIMES_LONGER: u32 = 10;

#[derive(Default)]
pub(super) struct Delay {
    /// Each process's own total, which in persistent mode includes earlier runs.
    latest: HashMap<Pid, Duration>,
    total: Duration,
}

impl Delay {
    /// Adds the longest wait of any of these processes since the last call.
    pub(super) fn measure(&mut self, processes: &[Pid]) {
        let growth = |&pid: &Pid| {
            let waited = Task { process: pid, id: pid }.usage()?.waiting;
            waited.checked_sub(self.latest.insert(pid, waited)?)
        };
        self.total += processes.iter().filter_map(growth).max().unwrap_or_default();
    }

    /// How long the run may last by the clock.
    pub(super) fn extend(&self, timeout: Duration) -> Duration {
        (timeout + self.total).min(timeout * MOST_TIMES_LONGER)
    }
}
