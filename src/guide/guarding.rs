//! Decides which of a campaign's runs have the heap guard.

use std::collections::VecDeque;
use std::sync::Mutex;

use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::backlog::Backlog;
use crate::cases::{Case, Purpose};
use crate::exec::{HeapGuard, Method, Target};
use crate::oracle::Verdict;
use crate::workers::lock;

/// A guarded run takes ten to twenty times as long as a quick one without the guard.
const ONE_IN: u64 = 64;
/// For an engine that has to start each guarded run afresh.
const ONE_IN_WITHOUT_FORKS: u64 = 512;
/// For one whose other runs are only calls.
const ONE_IN_CALLS: u64 = 8192;

/// By default, no run has it.
#[derive(Default)]
pub(crate) struct Guarding {
    rule: Rule,
    again: Mutex<Again>,
}

/// The cases that are to be run once more, with the guard if they had none and the reverse.
#[derive(Default)]
struct Again {
    at_once: VecDeque<Case>,
    backlog: Backlog<Case>,
}

#[derive(Clone, Copy, Default)]
enum Rule {
    #[default]
    Never,
    Always,
    OneIn(u64),
}

impl Guarding {
    pub(crate) fn of(target: &Target, method: Option<Method>) -> Self {
        let rule = match target.heap_guard {
            _ if !target.can_be_guarded() => Rule::Never,
            HeapGuard::Always => Rule::Always,
            // A runtime has an allocator of its own, and its start alone uses up the guard's blocks.
            _ if target.command.call.is_some() => Rule::Never,
            _ if method.is_some_and(|it| it.protocol.is_persistent()) => Rule::OneIn(ONE_IN_CALLS),
            _ if method.is_none_or(Method::guards_forks) => Rule::OneIn(ONE_IN),
            _ => Rule::OneIn(ONE_IN_WITHOUT_FORKS),
        };
        Self { rule, ..Self::default() }
    }

    /// Whether the first run of `case` has the guard.
    pub(super) fn is_guarded(&self, case: &Case) -> bool {
        match (self.rule, case.purpose) {
            (Rule::Never, _) => false,
            (Rule::Always, _) => true,
            (Rule::OneIn(count), Purpose::Try(index)) => is_chosen(index, count),
            (Rule::OneIn(_), _) => case.conditions.is_guarded,
        }
    }

    /// Has `case` run again, if its first run leaves something to be seen.
    pub(super) fn note(&self, case: &Case, verdict: &Verdict, reaches_new_code: bool) {
        let Rule::OneIn(_) = self.rule else { return };
        let Again { at_once, backlog } = &mut *lock(&self.again);
        let (is_guarded, outcome) = (case.conditions.is_guarded, &verdict.outcome);
        backlog.book(is_guarded && matches!(case.purpose, Purpose::Again(Some(_))), verdict.cost);
        match case.purpose {
            // A harmless error that ends every guarded run must not hide what lies behind it.
            Purpose::Try(_) | Purpose::Replay if is_guarded && outcome.is_heap_error() => {
                at_once.push_back(reversed(case));
            }
            _ if is_guarded || !outcome.is_clean() => {}
            Purpose::Replay => at_once.push_back(reversed(case)),
            Purpose::Try(_) if reaches_new_code => backlog.push(reversed(case), case.input().len()),
            Purpose::Try(_) | Purpose::Again(_) => {}
        }
    }

    pub(super) fn second_run(&self) -> Option<Case> {
        let Again { at_once, backlog } = &mut *lock(&self.again);
        at_once.pop_front().or_else(|| backlog.pop_due())
    }

    pub(super) fn postponed_run(&self) -> Option<Case> {
        lock(&self.again).backlog.pop()
    }
}

/// The second run of `case`.
fn reversed(case: &Case) -> Case {
    let purpose = Purpose::Again(case.purpose.index());
    let conditions = case.conditions.guarded(!case.conditions.is_guarded);
    Case { purpose, conditions, lineage: None, ..case.clone() }
}

/// Chooses one of each `count` numbers in a row. Which one varies, or else one shard would get all.
fn is_chosen(index: u64, count: u64) -> bool {
    SplitMix64::seed_from_u64(index / count).next_u64() % count == index % count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_share_is_exact_and_falls_on_all_shards() {
        let chosen: Vec<_> = (0..ONE_IN * 400).filter(|&index| is_chosen(index, ONE_IN)).collect();
        assert_eq!(chosen.len(), 400);
        for shard in 0..4 {
            let own = chosen.iter().filter(|&index| index % 4 == shard).count();
            assert!((70..130).contains(&own), "{own}");
        }
    }
}
