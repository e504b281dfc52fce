//! Interface functions, and what happens when one refuses its arguments.

use super::journal::Journal;
use super::{Chosen, Feed, Hole, Source};
use crate::grammar::{Body, RuleId};
use crate::plan::Plan;
use crate::shape::{Build, Call, Offer};
use crate::sketch::NO_STEP;
use crate::{Error, Generate, Tape};

/// How often a function is offered new arguments before its type's witness is taken instead.
const OFFERS: usize = 100;

/// How many arguments are tried, when a generator is built, to find one witness.
const SEARCHES: u64 = 10_000;

impl Chosen {
    /// Calls the chosen function, and ends the construction.
    #[inline]
    pub fn call<T: Generate>(self, source: &mut Source<'_>, hole: Hole) -> T {
        self.function(source).build.get::<Build<T>>()(source, self, hole)
    }

    pub(crate) fn offer<T: Generate>(self, source: &mut Source<'_>) -> Option<T> {
        self.function(source).fallible?.offer.get::<Offer<T>>()(source, self)
    }

    fn function<'a>(&self, source: &Source<'a>) -> &'a Call {
        let Body::Call(call) = &self.construction(source).body else { super::hole::mismatch() };
        call
    }
}

/// The [`Build`] of every function that can refuse its arguments.
pub(crate) fn insist<T: Generate>(source: &mut Source<'_>, mut chosen: Chosen, hole: Hole) -> T {
    for offer in 1.. {
        if let Some(value) = chosen.offer(source) {
            chosen.close(source);
            return value;
        }
        source.journal.iter_mut().for_each(Journal::abandon);
        if offer == OFFERS || source.is_spent() || matches!(source.feed, Feed::Bytes([])) {
            break;
        }
        source.enter(hole.rule, chosen.pick.construction, &[]);
        chosen.step = NO_STEP;
    }
    source.witness(hole)
}

impl Source<'_> {
    /// Replays the value that is known to exist for the hole's type.
    fn witness<T: Generate>(&mut self, hole: Hole) -> T {
        let was_recording = self.journal.is_some();
        let journal = self.journal.get_or_insert_with(|| Journal::reading(&[]));
        let unread = journal.divert(&self.plan.witnesses[hole.rule as usize].0);
        // Neither limit may cut a witness short, or it could be refused again.
        let saved = (self.feed, self.direct, self.fuel, self.stack_limit);
        (self.feed, self.direct, self.fuel, self.stack_limit) =
            (Feed::SIMPLEST, false, isize::MAX, 0);
        let value = T::generate(self, Hole { depth: 0, step: NO_STEP, ..hole });
        (self.feed, self.direct, self.fuel, self.stack_limit) = saved;
        match &mut self.journal {
            Some(journal) if was_recording => _ = journal.divert(unread),
            journal => *journal = None,
        }
        value
    }
}

/// Finds a value for each type that only a fallible function can end, so that generation never
/// has to give up.
pub(crate) fn find_witnesses(plan: &mut Plan) -> Result<(), Error> {
    for rule in plan.analysis.floor_order.clone().into_iter().rev() {
        if plan.analysis.simplest[rule].is_some_and(|id| plan.grammar.constructions[id].can_fail())
        {
            let witness = (0..SEARCHES).find_map(|seed| probe(plan, rule, seed));
            let refused = || Error::Refused { type_name: plan.grammar.rules[rule].name.clone() };
            plan.witnesses[rule] = witness.ok_or_else(refused)?;
        }
    }
    Ok(())
}

fn probe(plan: &Plan, rule: RuleId, seed: u64) -> Option<Tape> {
    let feed = if seed == 0 { Feed::SIMPLEST } else { Feed::Random };
    let mut source = Source::new(plan, feed, seed, Some(&[]));
    source.fuel = isize::MAX;
    let chosen = Hole { rule: rule as u32, depth: 0, step: NO_STEP }.open(&mut source);
    let Body::Call(call) = &chosen.construction(&source).body else {
        return None;
    };
    (call.fallible?.probe)(&mut source, chosen).then(|| {
        chosen.close(&mut source);
        source.into_tape()
    })
}
