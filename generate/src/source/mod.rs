//! Where every decision of a generator comes from.

mod calls;
mod hole;
mod journal;

use std::ops::RangeInclusive;

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub(crate) use self::calls::{find_witnesses, insist};
#[cfg(feature = "serde")]
pub(crate) use self::hole::Items;
pub use self::hole::{Chosen, Hole};
use self::journal::Journal;
use crate::Literal;
use crate::bounds::{Bounds, up_to};
use crate::grammar::{RuleId, TakesLiterals};
use crate::plan::Plan;
use crate::plan::tables::{Field, Node};
use crate::sketch::{NO_STEP, Step};
use crate::tape::{Choice, Tape};

pub(crate) type Rng = Xoshiro256PlusPlus;

/// What each choice takes from the budget, in bytes.
pub(crate) const CHOICE_COST: isize = 4;

/// The choices that a hand-written generator draws from.
///
/// A function that takes all its decisions from here can be named in `#[generate(with = ..)]`, and
/// its values are then replayed and shrunk like derived ones. Shrinking moves numbers towards
/// zero, flags towards `false` and picks towards the first, so put the simplest case there.
///
/// ```
/// use quickfuzz_generate::{Generate, Generator, Source};
///
/// #[derive(Debug, Generate)]
/// #[generate(with = word)]
/// struct Word(String);
///
/// fn word(source: &mut Source<'_>) -> Word {
///     let length = 1 + source.count(4.0, 20);
///     Word((0..length).map(|_| char::from(source.int(b'a'..=b'z'))).collect())
/// }
///
/// let Word(word) = Generator::new()?.generate(1);
/// assert!(word.bytes().all(|byte| byte.is_ascii_lowercase()));
/// # Ok::<(), quickfuzz_generate::Error>(())
/// ```
pub struct Source<'a> {
    plan: &'a Plan,
    /// The plan's tables, one load nearer: each choice waits for these after a mispredicted jump.
    nodes: &'a [Node],
    fields: &'a [Field],
    rng: Rng,
    /// What is left of the budget.
    fuel: isize,
    /// The address below which the stack is too deep to go on.
    stack_limit: usize,
    /// The sketch that gives the constructions, if there is one.
    steps: &'a [Step],
    /// No tape is read or written: what no step decides comes straight from `rng`.
    direct: bool,
    feed: Feed<'a>,
    journal: Option<Journal<'a>>,
}

/// Where choices come from when no tape has them.
#[derive(Clone, Copy)]
pub(crate) enum Feed<'a> {
    Random,
    /// A fuzzer's input, a few bytes for each choice; once it runs out, the simplest.
    Bytes(&'a [u8]),
}

impl Feed<'_> {
    pub const SIMPLEST: Self = Self::Bytes(&[]);
}

impl<'a> Source<'a> {
    /// A source that records its choices if it has a tape to read, even an empty one.
    pub(crate) fn new(
        plan: &'a Plan,
        feed: Feed<'a>,
        seed: u64,
        tape: Option<&'a [Choice]>,
    ) -> Self {
        Self {
            plan,
            nodes: &plan.tables.nodes,
            fields: &plan.tables.fields,
            rng: Rng::seed_from_u64(seed),
            fuel: plan.settings.budget.try_into().unwrap_or(isize::MAX),
            stack_limit: hole::stack_limit(),
            steps: &[],
            direct: tape.is_none() && matches!(feed, Feed::Random),
            feed,
            journal: tape.map(Journal::reading),
        }
    }

    /// Has the value take its constructions from a sketch.
    pub(crate) fn following(self, steps: &'a [Step]) -> Self {
        Self { steps, ..self }
    }

    /// The choices that were taken; none if they were not recorded.
    pub(crate) fn into_tape(self) -> Tape {
        self.journal.map(Journal::into_tape).unwrap_or_default()
    }

    /// Prints the leaf of `rule` whose span holds `choices`.
    pub(crate) fn print_leaf(plan: &'a Plan, rule: RuleId, choices: &'a [Choice]) -> String {
        let source = &mut Self::new(plan, Feed::SIMPLEST, 0, Some(choices));
        plan.grammar.rules[rule].print.as_ref().map(|print| print(source)).unwrap_or_default()
    }

    /// The literal that the value of `choices`, a span of `rule`, stands for.
    pub(crate) fn read_literal(
        plan: &'a Plan,
        rule: RuleId,
        literals: &dyn TakesLiterals,
        choices: &'a [Choice],
    ) -> Option<Literal> {
        let hole = Hole { rule: rule as u32, step: NO_STEP, ..Hole::root(plan) };
        literals.read(&mut Self::new(plan, Feed::SIMPLEST, 0, Some(choices)), hole)
    }

    /// The generator's [size](crate::Builder::size), for a leaf that is to grow with it.
    ///
    /// Use it for a mean and not for a range, so that a tape means the same at every size.
    pub fn size(&self) -> u32 {
        self.plan.settings.size
    }

    /// A uniform integer. An empty range gives its start.
    #[inline]
    pub fn int<T: Integer>(&mut self, range: RangeInclusive<T>) -> T {
        let (low, high) = (range.start().widen(), range.end().widen());
        match T::BOUNDS.within(low, high) {
            Some(bounds) => T::narrow(bounds.value(self.ranked(&bounds))),
            None => *range.start(),
        }
    }

    /// `true` with the probability `chance`, and `false` once the budget is spent.
    #[inline]
    pub fn flag(&mut self, chance: f64) -> bool {
        let max = u64::from(self.fuel > 0 && chance > 0.0);
        self.rank(max, |rng| u64::from(unit(rng) < chance).min(max)) == 1
    }

    /// A geometric number with about the given mean, at most `max` and within the budget.
    pub fn count(&mut self, mean: f64, max: usize) -> usize {
        let max = max.min(self.fuel.max(0) as usize) as u64;
        let draw = |rng: &mut Rng| libm::log(1.0 - unit(rng)) / -libm::log1p(1.0 / mean);
        self.rank(max, |rng| (draw(rng) as u64).min(max)) as usize
    }

    /// One of `items`, uniformly.
    ///
    /// # Panics
    ///
    /// If there are none.
    pub fn pick<'i, T>(&mut self, items: &'i [T]) -> &'i T {
        &items[self.index(items.len())]
    }

    /// The part of [`Self::pick`] that is compiled once, and not for each of its callers.
    fn index(&mut self, len: usize) -> usize {
        assert!(len > 0, "`Source::pick` needs at least one item");
        self.int(0..=len - 1)
    }

    /// Exactly `len` uniform bytes, as one choice.
    pub fn bytes(&mut self, len: usize) -> Vec<u8> {
        self.fuel = self.fuel.saturating_sub_unsigned(len);
        let mut bytes = match (self.journal.as_mut().and_then(Journal::read_plain), &mut self.feed)
        {
            (Some(Choice::Bytes(recorded)), _) => recorded.to_vec(),
            (_, Feed::Bytes(input)) => take(input, len).to_vec(),
            _ => {
                let mut bytes = vec![0; len];
                self.rng.fill_bytes(&mut bytes);
                bytes
            }
        };
        bytes.resize(len, 0);
        if let Some(journal) = &mut self.journal {
            journal.write(Choice::Bytes(bytes.as_slice().into()));
        }
        bytes
    }

    #[inline]
    fn ranked(&mut self, bounds: &Bounds) -> u64 {
        self.rank(bounds.max_rank(), |rng| bounds.draw(rng))
    }

    /// A number in `0..=max`, which `draw` gives when it is left to chance.
    #[inline]
    fn rank(&mut self, max: u64, draw: impl Fn(&mut Rng) -> u64) -> u64 {
        self.fuel -= CHOICE_COST;
        if self.direct { draw(&mut self.rng) } else { self.indirect_rank(max, &draw) }
    }

    fn indirect_rank(&mut self, max: u64, draw: &dyn Fn(&mut Rng) -> u64) -> u64 {
        let rank = match self.journal.as_mut().and_then(Journal::read_plain) {
            Some(&Choice::Int(rank)) if rank <= max => rank,
            _ => self.fed(max).unwrap_or_else(|| draw(&mut self.rng)),
        };
        if let Some(journal) = &mut self.journal {
            journal.write(Choice::Int(rank));
        }
        rank
    }

    /// A number in `0..=max` from the fuzzer's bytes, unless the feed is random.
    fn fed(&mut self, max: u64) -> Option<u64> {
        let Feed::Bytes(input) = &mut self.feed else {
            return None;
        };
        let width = (u64::BITS - max.leading_zeros()).div_ceil(8) as usize;
        let number =
            take(input, width).iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
        Some(max.checked_add(1).map_or(number, |count| number % count))
    }
}

fn take<'a>(input: &mut &'a [u8], len: usize) -> &'a [u8] {
    input.split_off(..len.min(input.len())).unwrap_or_default()
}

/// A number that looks random, and is the same for the same arguments.
#[inline]
pub(crate) fn scrambled(key: u64, label: u64) -> u64 {
    let mixed = (key ^ label).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// A uniform number in `0.0..1.0`.
#[inline]
pub(crate) fn unit(rng: &mut impl RngCore) -> f64 {
    up_to((1 << 53) - 1, rng) as f64 / (1u64 << 53) as f64
}

/// The integer types of at most 64 bits, which [`Source::int`] draws.
pub trait Integer: sealed::Widen {}

pub(crate) mod sealed {
    use crate::bounds::Bounds;

    pub trait Widen: Copy {
        const BOUNDS: Bounds;
        fn widen(self) -> i128;
        fn narrow(wide: i128) -> Self;
    }
}
