//! Shares the time among the strategies for making a case, by what each has lately found in its time.

use rand::Rng;

use super::features::News;
use crate::cases::Strategy;

/// The part of the time that is shared equally, so that a strategy that begins to pay is noticed.
const EQUAL_PART: f64 = 0.25;

/// Results fade over this part of the time so far, since discoveries get ever rarer.
const MEMORY: f64 = 0.2;
const SHORTEST_MEMORY_SECONDS: f64 = 2.0;

/// What it is worth to pass known edges another number of times, beside one new edge.
const NEW_COUNT: f64 = 0.02;

pub(super) struct Scheduler {
    accounts: Vec<Account>,
    seconds: f64,
}

struct Account {
    strategy: Strategy,
    cases: f64,
    seconds: f64,
    gain: f64,
}

impl Scheduler {
    pub(super) fn new(has_mutator: bool) -> Self {
        let strategies = [Strategy::Generate, Strategy::MutateTape]
            .into_iter()
            .chain(has_mutator.then_some(Strategy::MutateBytes));
        let account = |strategy| Account { strategy, cases: 1.0, seconds: 0.001, gain: 0.0 };
        Self { accounts: strategies.map(account).collect(), seconds: 0.0 }
    }

    pub(super) fn draw(&self, rng: &mut impl Rng) -> Strategy {
        let pace = |account: &Account| (account.gain + NEW_COUNT) / account.seconds;
        let total: f64 = self.accounts.iter().map(pace).sum();
        let weights = self.accounts.iter().map(|account| {
            let time = EQUAL_PART / self.accounts.len() as f64
                + (1.0 - EQUAL_PART) * pace(account) / total;
            time * account.cases / account.seconds
        });
        let mut left = rng.random::<f64>() * weights.clone().sum::<f64>();
        let chosen = weights.zip(&self.accounts).find(|(weight, _)| {
            left -= weight;
            left < 0.0
        });
        chosen.map_or(Strategy::Generate, |(_, account)| account.strategy)
    }

    /// Books a case that took this long.
    pub(super) fn pay(
        &mut self,
        strategy: Strategy,
        news: impl Iterator<Item = News> + Clone,
        seconds: f64,
    ) {
        let count = |kind| news.clone().filter(|&news| news == kind).count() as f64;
        let gain = count(News::Edge).sqrt().max(count(News::Count).min(1.0) * NEW_COUNT);
        self.book(strategy, gain, seconds);
    }

    fn book(&mut self, strategy: Strategy, gain: f64, seconds: f64) {
        self.seconds += seconds;
        let memory = (self.seconds * MEMORY).max(SHORTEST_MEMORY_SECONDS);
        let kept = memory / (memory + seconds);
        for account in &mut self.accounts {
            let own = f64::from(account.strategy == strategy);
            account.cases = account.cases * kept + own;
            account.seconds = account.seconds * kept + own * seconds;
            account.gain = account.gain * kept + own * gain;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    /// Each strategy's share of 20 seconds in which only `paying` gains, and bytes are ten times slower.
    fn shares(scheduler: &mut Scheduler, paying: Strategy) -> [f64; 3] {
        let (mut rng, mut spent) = (Xoshiro256PlusPlus::seed_from_u64(1), [0.0; 3]);
        while spent.iter().sum::<f64>() < 20.0 {
            let strategy = scheduler.draw(&mut rng);
            let seconds = if strategy == Strategy::MutateBytes { 0.01 } else { 0.001 };
            scheduler.book(
                strategy,
                if strategy == paying { 10.0 * seconds } else { 0.0 },
                seconds,
            );
            spent[strategy as usize] += seconds;
        }
        spent.map(|seconds| seconds / 20.0)
    }

    #[test]
    fn the_time_goes_to_what_pays_now_and_no_strategy_starves() {
        let mut scheduler = Scheduler::new(true);
        for paying in [Strategy::Generate, Strategy::MutateBytes] {
            let shares = shares(&mut scheduler, paying);
            assert!(shares[paying as usize] > 0.5, "{shares:?}");
            assert!(shares.iter().all(|&share| share > 0.05), "{shares:?}");
        }
    }

    #[test]
    fn no_bytes_are_mutated_without_a_mutator() {
        assert_eq!(
            shares(&mut Scheduler::new(false), Strategy::MutateBytes)
                [Strategy::MutateBytes as usize],
            0.0
        );
    }
}
