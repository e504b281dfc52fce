//! Rules out chance, before a shortcut is blamed for what a target does.
//!
//! A program that reads uninitialized memory or overruns a buffer may behave by its addresses. All
//! runs of one server share those, so they repeat even a rare result, and only many fresh processes
//! show that the target has it by itself.

use std::time::{Duration, Instant};

use crate::exec::Error;

/// Past the least number of runs, more are made until the budget is spent.
const LEAST_RUNS: usize = 8;
const MOST_RUNS: usize = 100;
const BUDGET: Duration = Duration::from_millis(300);

/// Whether something `holds` every time, of a fresh process that it runs.
pub(crate) fn always(holds: impl FnMut() -> Result<bool, Error>) -> Result<bool, Error> {
    always_within(BUDGET, holds)
}

fn always_within(
    budget: Duration,
    mut holds: impl FnMut() -> Result<bool, Error>,
) -> Result<bool, Error> {
    let started = Instant::now();
    for _ in (0..MOST_RUNS).take_while(|&run| run < LEAST_RUNS || started.elapsed() < budget) {
        if !holds()? {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The answer and the number of runs, if the run with the number `exception` is one.
    fn outcome(budget: Duration, exception: usize) -> (bool, usize) {
        let mut runs = 0;
        let holds = || {
            runs += 1;
            Ok(runs != exception)
        };
        (always_within(budget, holds).unwrap(), runs)
    }

    #[test]
    fn the_first_exception_ends_the_runs() {
        assert_eq!(outcome(Duration::MAX, 60), (false, 60));
    }

    #[test]
    fn a_quick_target_gets_the_most_runs_and_a_slow_one_the_least() {
        assert_eq!(outcome(Duration::MAX, 0), (true, MOST_RUNS));
        assert_eq!(outcome(Duration::ZERO, 0), (true, LEAST_RUNS));
    }
}
