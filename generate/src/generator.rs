//! A source of values of one type.

use std::borrow::Cow;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use rand::{RngCore, SeedableRng};

use crate::plan::Plan;
use crate::rules::{self, Derivation};
use crate::sketch::Sketch;
use crate::source::{Feed, Hole, Rng, Source};
use crate::tape::{self, Blame, Choice, Fault, Shrinker};
use crate::{
    Builder, Counts, Error, Generate, Literal, Place, Profile, Role, Tape, counts, predict,
};

pub(crate) type Root<T> = Arc<dyn Fn(&mut Source<'_>, Hole) -> T + Send + Sync>;

/// Makes values of `T` from seeds or tapes. It is cheap to clone, and can be shared by threads.
///
/// A seed gives the same value on every machine, but not in every release.
pub struct Generator<T> {
    pub(crate) plan: Arc<Plan>,
    pub(crate) root: Root<T>,
}

impl<T: Generate> Generator<T> {
    /// A generator with the default settings: [balanced](crate::Goal::balanced) at size 50.
    pub fn new() -> Result<Self, Error> {
        Self::builder().build()
    }

    /// Starts a generator with other settings.
    pub fn builder() -> Builder<T> {
        Builder::new()
    }
}

impl<T> Generator<T> {
    /// The value of `seed`.
    pub fn generate(&self, seed: u64) -> T {
        self.make(seed, false).0
    }

    /// The value of `seed`, and the tape of its choices.
    pub fn record(&self, seed: u64) -> (T, Tape) {
        self.make(seed, true)
    }

    /// The value of any tape.
    pub fn replay(&self, tape: &Tape) -> T {
        self.rerecord(tape).0
    }

    /// A neighbour of the value of `tape`, and the tape of its choices.
    ///
    /// `seed` selects a few edits: a part is generated anew, deleted, repeated, or taken from
    /// `donor`; a number changes; a lie is added, if the profile allows it. Now and then the edits
    /// give the same value again.
    pub fn mutate(&self, tape: &Tape, donor: &Tape, seed: u64) -> (T, Tape) {
        let [tape, donor] = [tape, donor].map(|tape| match tape::belongs_to(&self.plan, tape) {
            true => Cow::Borrowed(tape),
            false => Cow::Owned(self.rerecord(tape).1),
        });
        let mut rng = Rng::seed_from_u64(seed);
        let edited = tape::mutate(&self.plan, &tape, &donor, &mut rng);
        self.run(Feed::Random, rng.next_u64(), Some(&edited.0))
    }

    /// The parts of a tape that can be given a chosen number or string, in the tape's order.
    ///
    /// They are its integers, its strings and collections of bytes, the values of types that
    /// implement [`FromLiteral`](crate::FromLiteral), and the variants that could give way to one
    /// that holds such a type. The numbers that a hand-written leaf draws are not among them.
    pub fn places(&self, tape: &Tape) -> Vec<Place> {
        if !tape::belongs_to(&self.plan, tape) {
            return Vec::new();
        }
        tape::places(&self.plan, tape)
    }

    /// The value of `tape` with a literal in each of some of its [places](Self::places), and the
    /// tape of that value. `None` if a place cannot hold its literal, or none is given.
    ///
    /// A number that is out of range switches its variant to one that differs only in its ranges.
    /// The profile and the filters hold.
    pub fn put(&self, tape: &Tape, literals: &[(&Place, Literal)]) -> Option<(T, Tape)> {
        Some(self.rerecord(&tape::put(&self.plan, tape, literals)?))
    }

    /// For a generator of run-time rules, the tape of a derivation that a parser has found. `None`
    /// if the filters, the profile or the budget leave out some part of it.
    #[doc(hidden)]
    pub fn tape_of(&self, derivation: &Derivation) -> Option<Tape> {
        rules::tape_of(&self.plan.grammar, derivation).filter(|tape| self.rerecord(tape).1 == *tape)
    }

    /// The value of any bytes, each few of which make one choice, so that a coverage-guided fuzzer
    /// can steer it. The weights play no part, and only plain constructions are drawn.
    pub fn generate_from(&self, bytes: &[u8]) -> T {
        self.run(Feed::Bytes(bytes), 0, None).0
    }

    /// The value of a tape, printed for people: in terms of the calls that make it, and with each
    /// construction that is not plain marked. The wording may change between releases.
    pub fn describe(&self, tape: &Tape) -> String {
        tape::describe(&self.plan, &self.rerecord(tape).1, &[])
    }

    /// The constructions in a tape's value that are not plain, such as
    /// `Placement::BeyondScreen in Frame::placement`.
    pub fn departures(&self, tape: &Tape) -> Vec<(Role, String)> {
        tape::departures(&self.plan, &self.rerecord(tape).1)
    }

    /// The same, each by its field and its value.
    #[doc(hidden)]
    pub fn faults(&self, tape: &Tape) -> Vec<Fault> {
        tape::faults(&self.plan, &self.rerecord(tape).1)
    }

    /// The constructions that a recorded tape has, by their places in [`Generator::predict`].
    #[doc(hidden)]
    pub fn constructions(&self, tape: &Tape) -> Vec<usize> {
        let grammar = &self.plan.grammar;
        let mut totals = vec![0.0; grammar.constructions.len()];
        counts::tally(grammar, tape, &mut totals);
        let present = grammar.constructions.iter().zip(totals).filter(|&(_, total)| total > 0.0);
        present.flat_map(|(construction, _)| construction.rows()).collect()
    }

    /// What a value that fails needs for that. `still_fails` answers as for [`Generator::shrink`].
    #[doc(hidden)]
    pub fn blame(
        &self,
        tape: &Tape,
        mut still_fails: impl FnMut(T) -> ControlFlow<(), bool>,
    ) -> Blame {
        tape::blame(&self.plan, self.rerecord(tape).1, &mut |edited, is_worth_it| match self
            .rerecord(edited)
        {
            (value, tape) if is_worth_it(&tape) => {
                still_fails(value).map_continue(|fails| Some((fails, tape)))
            }
            _ => ControlFlow::Continue(None),
        })
    }

    /// The simplest tape that can be found from `tape` whose value `still_fails`.
    ///
    /// The test answers `Continue(true)` to keep a value, `Continue(false)` to pass it over, and
    /// `Break` to settle for the best so far.
    pub fn shrink(
        &self,
        tape: &Tape,
        mut still_fails: impl FnMut(T) -> ControlFlow<(), bool>,
    ) -> Tape {
        let mut shrinker = Shrinker::new(self.rerecord(tape).1);
        while let Some((value, tape)) = shrinker.propose(&self.plan, |tape| self.rerecord(tape)) {
            match still_fails(value) {
                ControlFlow::Continue(true) => shrinker.accept(tape),
                ControlFlow::Continue(false) => {}
                ControlFlow::Break(()) => break,
            }
        }
        shrinker.best().clone()
    }

    /// The expected number of each construction in a value, worked out from the weights.
    ///
    /// It is exact under [`Profile::Valid`](crate::Profile::Valid) while values stay within the
    /// budget and functions accept their arguments. What other profiles add is an estimate.
    pub fn predict(&self) -> Counts {
        self.named(&predict::expected(&self.plan))
    }

    /// The mean number of each construction in the values of `seeds`.
    pub fn sample(&self, seeds: impl IntoIterator<Item = u64>) -> Counts {
        let mut totals = vec![0.0; self.plan.grammar.constructions.len()];
        let mut values = 0.0_f64;
        for seed in seeds {
            counts::tally(&self.plan.grammar, &self.record(seed).1, &mut totals);
            values += 1.0;
        }
        totals.iter_mut().for_each(|total| *total /= values.max(1.0));
        self.named(&totals)
    }

    fn named(&self, counts: &[f64]) -> Counts {
        Counts::new(&self.plan.grammar, &self.plan.rates.usual, &self.plan.process().by_row(counts))
    }

    /// Sketches a valid value, switches as many of its sites as the profile asks, and builds it.
    fn make(&self, seed: u64, record: bool) -> (T, Tape) {
        let (plan, tape) = (&*self.plan, record.then_some(&[][..]));
        if plan.settings.profile == Profile::Valid {
            return self.run(Feed::Random, seed, tape);
        }
        let rng = &mut Rng::seed_from_u64(seed);
        let recipe = plan.settings.profile.recipe(rng);
        let mut sketch = Sketch::new(plan, recipe.swarm, rng);
        sketch.switch(recipe.switches, recipe.roles, rng);
        self.build(Source::new(plan, Feed::Random, rng.next_u64(), tape).following(sketch.steps()))
    }

    /// The value of a tape, and the tape with all that did not fit put right.
    pub(crate) fn rerecord(&self, tape: &Tape) -> (T, Tape) {
        self.run(Feed::SIMPLEST, 0, Some(&tape.0))
    }

    #[inline]
    fn run<'a>(&'a self, feed: Feed<'a>, seed: u64, tape: Option<&'a [Choice]>) -> (T, Tape) {
        self.build(Source::new(&self.plan, feed, seed, tape))
    }

    #[inline]
    fn build(&self, mut source: Source<'_>) -> (T, Tape) {
        ((self.root)(&mut source, Hole::root(&self.plan)), source.into_tape())
    }
}

impl<T> Clone for Generator<T> {
    fn clone(&self) -> Self {
        Self { plan: self.plan.clone(), root: self.root.clone() }
    }
}

impl<T> fmt::Debug for Generator<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Generator").field(&self.plan.settings).finish()
    }
}
