//! Shares the time among the strategies for making a case, by what each has lately found in its time.

use rand::Rng;

use super::features::News;
use crate::cases::Strategy;

/// The part of the time that blind cases get whatever they find. Deep nesting, a vast count or a rare
/// pair of constructions often fails in code that is known already, so coverage undervalues them.
const BLIND_PART: f64 = 1.0 / 3.0;

/// The part of the remaining time that is shared equally, so that a strategy that begins to pay is noticed.
const EQUAL_PART: f64 = 0.25;

/// Results fade over this part of the time so far, since discoveries get ever rarer.
const MEMORY: f64 = 0.2;
const SHORTEST_MEMORY_SECONDS: f64 = 2.0;

/// What it is worth to pass known edges another number of times, beside one new edge.
const NEW_COUNT: f64 = 0.02;

/// The part of the time that recordings get: the least if their operands find nothing, and the most
/// if nothing else does. At the start, when every comparison is new, they get the most.
const RECORDING_SHARES: [f64; 2] = [0.015, 0.08];
const START_SECONDS: f64 = 15.0;

/// What is set aside for a recording until its time is known, so that not all workers begin one.
const RECORDING_DEPOSIT: f64 = 0.02;

/// Time for recordings that goes unused is saved up to this.
const MOST_CREDIT: f64 = 0.5;

/// If the first so many recordings give nothing, the target cannot be recorded.
const HOPELESS: u64 = 8;

pub(super) struct Scheduler {
    accounts: Vec<Account>,
    seconds: f64,
    /// The seconds that recordings may take from now on.
    credit: f64,
    recordings: u64,
    has_recorded_any: bool,
}

struct Account {
    strategy: Strategy,
    cases: f64,
    seconds: f64,
    gain: f64,
}

impl Scheduler {
    pub(super) fn new(strategies: &[Strategy]) -> Self {
        let account = |&strategy| Account { strategy, cases: 1.0, seconds: 0.001, gain: 0.0 };
        let accounts = strategies.iter().map(account).collect();
        Self { accounts, seconds: 0.0, credit: 0.0, recordings: 0, has_recorded_any: false }
    }

    /// Operands take part only while some are waiting to be put in.
    pub(super) fn draw(&self, has_operands: bool, rng: &mut impl Rng) -> Strategy {
        let is_ready = |it: &&Account| has_operands || it.strategy != Strategy::PutOperands;
        let accounts = self.accounts.iter().filter(is_ready);
        let pace = |account: &Account| (account.gain + NEW_COUNT) / account.seconds;
        let rivals = accounts.clone().filter(|account| account.strategy != Strategy::Blind);
        let total: f64 = rivals.clone().map(pace).sum();
        let equal = EQUAL_PART / rivals.count() as f64;
        let weights = accounts.clone().map(|account| {
            let time = match account.strategy {
                Strategy::Blind => BLIND_PART,
                _ => (1.0 - BLIND_PART) * (equal + (1.0 - EQUAL_PART) * pace(account) / total),
            };
            time * account.cases / account.seconds
        });
        let mut left = rng.random::<f64>() * weights.clone().sum::<f64>();
        let chosen = weights.zip(accounts).find(|(weight, _)| {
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

    pub(super) fn may_record(&self) -> bool {
        self.credit > 0.0 && (self.has_recorded_any || self.recordings < HOPELESS)
    }

    /// Gives the recording's number, if there is time for it. It must then be paid.
    pub(super) fn begin_recording(&mut self) -> Option<u64> {
        self.may_record().then(|| {
            (self.credit, self.recordings) = (self.credit - RECORDING_DEPOSIT, self.recordings + 1);
            self.recordings
        })
    }

    pub(super) fn pay_recording(&mut self, seconds: f64, gave_operands: bool) {
        self.credit += RECORDING_DEPOSIT - seconds;
        self.has_recorded_any |= gave_operands;
        self.book(Strategy::PutOperands, 0.0, seconds);
    }

    fn recording_share(&self) -> f64 {
        let [least, most] = RECORDING_SHARES;
        if self.seconds < START_SECONDS {
            return most;
        }
        let pace = |account: &Account| account.gain / account.seconds;
        let own = self.accounts.iter().filter(|it| it.strategy == Strategy::PutOperands).map(pace);
        // Old gains never quite fade, but one that is worth less than an edge earns next to nothing.
        let total = self.accounts.iter().map(|it| (it.gain + 0.25) / it.seconds).sum::<f64>();
        least + (most - least) * own.sum::<f64>() / total
    }

    fn book(&mut self, strategy: Strategy, gain: f64, seconds: f64) {
        self.credit = MOST_CREDIT.min(self.credit + seconds * self.recording_share());
        self.seconds += seconds;
        let memory = (self.seconds * MEMORY).max(SHORTEST_MEMORY_SECONDS);
        let kept = memory / (memory + seconds);
        for account in &mut self.accounts {
            let own = f64::from(account.strategy == strategy);
            // An account that is not drawn on for hours must not fade to zero.
            account.cases = (account.cases * kept + own).max(1e-3);
            account.seconds = (account.seconds * kept + own * seconds).max(1e-6);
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
    fn shares(scheduler: &mut Scheduler, paying: Strategy) -> [f64; 6] {
        let (mut rng, mut spent) = (Xoshiro256PlusPlus::seed_from_u64(1), [0.0; 6]);
        while spent.iter().sum::<f64>() < 20.0 {
            let strategy = scheduler.draw(false, &mut rng);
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
        let mut scheduler = Scheduler::new(&Strategy::ALL);
        for paying in [Strategy::Generate, Strategy::MutateBytes] {
            let shares @ [others @ .., _operands, blind] = shares(&mut scheduler, paying);
            assert!(shares[paying as usize] > 0.4, "{shares:?}");
            assert!(others.iter().all(|&share| share > 0.025), "{shares:?}");
            assert!((0.3..0.37).contains(&blind), "{shares:?}");
        }
    }

    /// The part of the time after the first 30 seconds that goes into recordings of 50 ms.
    fn recorded_share(paying: Strategy, gives_operands: bool) -> f64 {
        let (mut scheduler, mut rng) =
            (Scheduler::new(&Strategy::ALL), Xoshiro256PlusPlus::seed_from_u64(1));
        let mut recorded = 0.0;
        while scheduler.seconds < 130.0 {
            let strategy = scheduler.draw(true, &mut rng);
            scheduler.book(strategy, if strategy == paying { 0.01 } else { 0.0 }, 0.002);
            if scheduler.begin_recording().is_some() {
                scheduler.pay_recording(0.05, gives_operands);
                recorded += if scheduler.seconds > 30.0 { 0.05 } else { 0.0 };
            }
        }
        recorded / 100.0
    }

    #[test]
    fn recordings_are_rationed_by_what_their_operands_find() {
        let [paid, unpaid] =
            [Strategy::PutOperands, Strategy::Generate].map(|it| recorded_share(it, true));
        assert!((0.05..0.085).contains(&paid) && (0.01..0.02).contains(&unpaid), "{paid} {unpaid}");
        assert_eq!(recorded_share(Strategy::Generate, false), 0.0);
    }

    #[test]
    fn no_bytes_are_mutated_without_a_mutator() {
        assert_eq!(
            shares(
                &mut Scheduler::new(&[Strategy::Generate, Strategy::MutateTape]),
                Strategy::MutateBytes
            )[Strategy::MutateBytes as usize],
            0.0
        );
    }
}
