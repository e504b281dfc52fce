//! Where the choices inside a text come from: a generator's source, or a fixed sequence.

use quickfuzz_generate::Source;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Zero and `false` are the simplest choices.
pub(crate) trait Dice {
    fn up_to(&mut self, max: u64) -> u64;

    fn flag(&mut self, chance: f64) -> bool;

    /// A geometric number.
    fn count(&mut self, mean: f64, max: usize) -> usize;

    /// One of `items`, of which there must be some. A single one takes no choice.
    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        match items {
            [only] => only,
            _ => &items[self.up_to(items.len() as u64 - 1) as usize],
        }
    }
}

impl Dice for Source<'_> {
    fn up_to(&mut self, max: u64) -> u64 {
        self.int(0..=max)
    }

    fn flag(&mut self, chance: f64) -> bool {
        Source::flag(self, chance)
    }

    fn count(&mut self, mean: f64, max: usize) -> usize {
        Source::count(self, mean, max)
    }
}

/// For finding examples, which must be the same at each import.
pub(crate) struct Seeded(Xoshiro256PlusPlus);

impl Seeded {
    pub fn new() -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(0))
    }
}

impl Dice for Seeded {
    fn up_to(&mut self, max: u64) -> u64 {
        self.0.random_range(0..=max)
    }

    fn flag(&mut self, chance: f64) -> bool {
        self.0.random_bool(chance)
    }

    fn count(&mut self, mean: f64, max: usize) -> usize {
        (0..max).take_while(|_| self.flag(mean / (mean + 1.0))).count()
    }
}
