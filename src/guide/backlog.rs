//! The inputs that have reached new code, and wait for their run with the heap guard.
//!
//! Early in a campaign on a large program most inputs are new, and guarding each at once would
//! leave next to no time for fuzzing.

use std::collections::VecDeque;
use std::time::Duration;

use super::ration::Ration;

const SHARE: f64 = 0.25;

/// So that a small program's first inputs need not wait.
const LEAD_SECONDS: f64 = 1.0;

/// Past this, inputs are run whatever time that takes.
const MOST_BYTES: usize = 64 << 20;

pub(super) struct Backlog<T> {
    /// Each with its length.
    waiting: VecDeque<(T, usize)>,
    bytes: usize,
    ration: Ration,
}

impl<T> Default for Backlog<T> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), bytes: 0, ration: Ration::new(SHARE, LEAD_SECONDS) }
    }
}

impl<T> Backlog<T> {
    pub(super) fn push(&mut self, input: T, length: usize) {
        self.waiting.push_back((input, length));
        self.bytes += length;
    }

    /// The oldest, if there is time for it.
    pub(super) fn pop_due(&mut self) -> Option<T> {
        if self.ration.has_time() || self.bytes > MOST_BYTES { self.pop() } else { None }
    }

    pub(super) fn pop(&mut self) -> Option<T> {
        let (input, length) = self.waiting.pop_front()?;
        self.bytes -= length;
        Some(input)
    }

    /// Books any run of the campaign.
    pub(super) fn book(&mut self, has_waited: bool, time: Duration) {
        self.ration.book(has_waited, time.as_secs_f64());
    }
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;

    /// What is guarded during 10,000 runs of 10 ms, each of which reaches new code.
    fn guarded(backlog: &mut Backlog<u32>, length: usize, cost: Duration) -> Vec<u32> {
        let mut guarded = Vec::new();
        for input in 0..10_000 {
            backlog.book(false, Duration::from_millis(10));
            backlog.push(input, length);
            while let Some(due) = backlog.pop_due() {
                backlog.book(true, cost);
                guarded.push(due);
            }
        }
        guarded
    }

    #[test]
    fn slow_guarded_runs_get_a_quarter_of_the_time_and_none_is_lost() {
        let mut backlog = Backlog::default();
        let early = guarded(&mut backlog, 100, Duration::from_millis(100));
        let seconds = early.len() as f64 / 10.0;
        assert!((0.25..0.26).contains(&(seconds / (seconds + 100.0))), "{seconds}");
        assert!(early.into_iter().chain(iter::from_fn(|| backlog.pop())).eq(0..10_000));
    }

    #[test]
    fn quick_ones_do_not_wait() {
        assert_eq!(guarded(&mut Backlog::default(), 100, Duration::from_millis(3)).len(), 10_000);
    }

    #[test]
    fn what_waits_takes_limited_memory() {
        let guarded = guarded(&mut Backlog::default(), 1 << 20, Duration::from_secs(1));
        assert_eq!(10_000 - guarded.len(), MOST_BYTES >> 20);
    }
}
