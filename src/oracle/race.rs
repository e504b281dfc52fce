//! Times a shortcut against a fresh process, so that a moment of load does not cost a whole campaign
//! its engine or its coverage.

use std::time::Duration;

use crate::exec::Error;

/// A race is repeated so many times, or until that has taken so long.
const MOST_ROUNDS: usize = 30;
const BUDGET: Duration = Duration::from_millis(300);

/// How long an input takes each way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Race {
    pub fresh: Duration,
    pub shortcut: Duration,
}

impl Race {
    pub(super) fn slowdown(self) -> f64 {
        self.shortcut.div_duration_f64(self.fresh)
    }

    /// The quickest time of each way, since a busy machine only ever adds time.
    pub(super) fn best(self, other: Self) -> Self {
        Self { fresh: self.fresh.min(other.fresh), shortcut: self.shortcut.min(other.shortcut) }
    }

    /// The best times after running the race `again`. A round that gives `None` is the last.
    pub(super) fn repeated(
        mut self,
        mut again: impl FnMut() -> Result<Option<Self>, Error>,
    ) -> Result<Self, Error> {
        let (mut rounds, mut spent) = (0, Duration::ZERO);
        while rounds < MOST_ROUNDS
            && spent < BUDGET
            && let Some(round) = again()?
        {
            self = self.best(round);
            rounds += 1;
            spent += round.fresh + round.shortcut;
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn race((fresh, shortcut): (u64, u64)) -> Race {
        Race { fresh: Duration::from_millis(fresh), shortcut: Duration::from_millis(shortcut) }
    }

    /// What comes of `first` and of `later` rounds that repeat, and how many of those are run.
    fn outcome(first: (u64, u64), later: &[(u64, u64)]) -> (Race, usize) {
        let (mut later, mut rounds) = (later.iter().cycle(), 0);
        let again = || {
            rounds += 1;
            Ok(later.next().copied().map(race))
        };
        (race(first).repeated(again).unwrap(), rounds)
    }

    #[test]
    fn runs_that_were_held_up_neither_hide_a_gain_nor_feign_one() {
        assert_eq!(outcome((2, 40), &[(2, 30), (3, 25), (9, 1)]).0, race((2, 1)));
        assert_eq!(outcome((10, 40), &[(9, 8), (2, 8)]).0, race((2, 8)));
    }

    #[test]
    fn a_race_is_not_repeated_for_long() {
        assert_eq!(outcome((1, 4), &[(1, 4)]).1, MOST_ROUNDS);
        assert_eq!(outcome((100, 400), &[(100, 400)]).1, 1);
        assert_eq!(outcome((1, 4), &[]), (race((1, 4)), 1));
    }
}
