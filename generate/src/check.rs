//! Property tests.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::Generator;

/// The environment variable that fixes the seed of a [`check`].
const SEED_VARIABLE: &str = "QUICKFUZZ_SEED";

/// Shrinking settles for the best so far after this many tests of the property.
const MAX_SHRINK_TESTS: usize = 100_000;

/// Tests a property on 256 values. It fails by returning `false` or by panicking.
///
/// ```
/// use quickfuzz_generate::{Generator, check};
///
/// check(&Generator::<Vec<u8>>::new()?, |mut list| {
///     list.sort();
///     list.is_sorted()
/// });
/// # Ok::<(), quickfuzz_generate::Error>(())
/// ```
///
/// # Panics
///
/// If the property fails, with the simplest failing value that can be found and the seed that
/// repeats the run. The seed is random unless `QUICKFUZZ_SEED` is set.
#[track_caller]
pub fn check<T>(generator: &Generator<T>, property: impl FnMut(T) -> bool) {
    let first = match std::env::var(SEED_VARIABLE) {
        Ok(text) => text
            .parse()
            .unwrap_or_else(|_| panic!("{SEED_VARIABLE} is {text:?}; give a whole number")),
        Err(_) => RandomState::new().hash_one(()),
    };
    if let Some(failure) =
        generator.falsify((0..256).map(|case| first.wrapping_add(case)), property)
    {
        panic!("{failure}\nTo repeat this, set {SEED_VARIABLE}={}.", failure.seed);
    }
}

/// A value for which a property does not hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample<T> {
    /// The seed of the value before it was shrunk.
    pub seed: u64,
    /// The simplest failing value that was found.
    pub value: T,
    /// That value, [described](Generator::describe).
    pub description: String,
}

impl<T> fmt::Display for Counterexample<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the property fails for seed {}, whose value shrinks to:\n{}",
            self.seed, self.description
        )
    }
}

impl<T> Generator<T> {
    /// Shrinks the first value of `seeds` for which `property` is false or panics. This is
    /// [`check`] with the seeds and the outcome left to the caller.
    pub fn falsify(
        &self,
        seeds: impl IntoIterator<Item = u64>,
        mut property: impl FnMut(T) -> bool,
    ) -> Option<Counterexample<T>> {
        let mut fails =
            |value| !catch_unwind(AssertUnwindSafe(|| property(value))).unwrap_or(false);
        let seed = seeds.into_iter().find(|&seed| fails(self.generate(seed)))?;
        let mut tests = 0..MAX_SHRINK_TESTS;
        let tape = self.shrink(&self.record(seed).1, |value| match tests.next() {
            Some(_) => ControlFlow::Continue(fails(value)),
            None => ControlFlow::Break(()),
        });
        Some(Counterexample { seed, value: self.replay(&tape), description: self.describe(&tape) })
    }
}
