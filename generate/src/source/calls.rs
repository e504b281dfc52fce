//! Interface functions, and what happens when one refuses its arguments.

use super::journal::Journal;
use super::{Chosen, Feed, Hole, Source};
use crate::grammar::{Body, RuleId};
use crate::plan::Plan;
use crate::shape::Call;
use crate::{Error, Generate, Tape};

/// How often a function is offered new arguments before its type's witness is taken instead.
const OFFERS: usize = 100;

/// How many arguments are tried, when a generator is built, to find one witness.
const SEARCHES: u64 = 10_000;

/// One try at a value.
enum Attempt<'c> {
    Call(&'c Call),
    Witness(Hole),
}

impl Chosen {
    /// Calls the chosen function, and ends the construction.
    pub fn call<T: Generate>(self, source: &mut Source<'_>, hole: Hole) -> T {
        // Every derived type has an instance of this function, so the work is in another.
        let mut value = None;
        self.persist(source, hole, &mut |source, attempt| {
            value = match attempt {
                Attempt::Call(call) => call.run(source, self),
                Attempt::Witness(hole) => Some(T::generate(source, hole)),
            };
            value.is_some()
        });
        value.expect("the last attempt cannot fail")
    }

    fn persist(
        self,
        source: &mut Source<'_>,
        hole: Hole,
        attempt: &mut dyn FnMut(&mut Source<'_>, Attempt<'_>) -> bool,
    ) {
        let Body::Call(call) =
            &source.plan.grammar.constructions[self.pick.construction as usize].body
        else {
            super::hole::mismatch()
        };
        for offer in 1.. {
            if attempt(source, Attempt::Call(call)) {
                return source.leave();
            }
            source.journal.iter_mut().for_each(Journal::abandon);
            if offer == OFFERS || source.is_spent() || matches!(source.feed, Feed::Bytes([])) {
                break;
            }
            source.enter(hole.rule, self.pick.construction, &[]);
        }
        source.with_witness(hole.rule, |source| {
            _ = attempt(source, Attempt::Witness(Hole { depth: 0, ..hole }))
        });
    }
}

impl Source<'_> {
    /// Has `generate` replay the value that is known to exist for `rule`.
    fn with_witness(&mut self, rule: u32, generate: impl FnOnce(&mut Self)) {
        let was_recording = self.journal.is_some();
        let journal = self.journal.get_or_insert_with(|| Journal::reading(&[]));
        let unread = journal.divert(&self.plan.witnesses[rule as usize].0);
        // Neither limit may cut a witness short, or it could be refused again.
        let saved = (self.feed, self.direct, self.fuel, self.stack_limit);
        (self.feed, self.direct, self.fuel, self.stack_limit) =
            (Feed::SIMPLEST, false, isize::MAX, 0);
        generate(self);
        (self.feed, self.direct, self.fuel, self.stack_limit) = saved;
        match &mut self.journal {
            Some(journal) if was_recording => _ = journal.divert(unread),
            journal => *journal = None,
        }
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
    let chosen = Hole { rule: rule as u32, depth: 0 }.open(&mut source);
    let Body::Call(call) = &plan.grammar.constructions[chosen.pick.construction as usize].body
    else {
        return None;
    };
    call.probe?(call, &mut source, chosen).then(|| {
        chosen.close(&mut source);
        source.into_tape()
    })
}
