//! Property tests.

mod regressions;

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};

use self::regressions::Regressions;
use crate::quiet::{hushed, take_last_panic};
use crate::{Generator, Tape};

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
/// repeats the run. The seed is random unless `QUICKFUZZ_SEED` is set. The property's own panics are
/// not printed, but for that of the simplest value.
///
/// # Saved failures
///
/// That value's [`Tape`] is saved below `quickfuzz-regressions` in the crate's folder, and later
/// runs of the same test try it first, unless the seed is set. It outlasts new variants, fields and
/// weights far better than a seed does, so commit it. `QUICKFUZZ_REGRESSIONS` names another folder,
/// or none if it is empty.
#[track_caller]
pub fn check<T>(generator: &Generator<T>, mut property: impl FnMut(T) -> bool) {
    let chosen = std::env::var(SEED_VARIABLE).ok().map(|text| {
        text.parse().unwrap_or_else(|_| panic!("{SEED_VARIABLE} is {text:?}; give a whole number"))
    });
    let (regressions, grammar) = (Regressions::of(Location::caller()), &generator.plan.grammar);
    for (path, tape) in
        regressions.iter().filter(|_| chosen.is_none()).flat_map(|it| it.load(grammar))
    {
        let tape =
            tape.unwrap_or_else(|why| panic!("cannot read {path:?}: {why}; restore or delete it"));
        if fails(&mut property, generator.replay(&tape)) {
            let failure = generator.counterexample(0, &tape, &mut property);
            panic!(
                "the property fails for the value saved in {path:?}, which shrinks to:\n{}",
                failure.account()
            );
        }
    }
    let first = chosen.unwrap_or_else(|| RandomState::new().hash_one(()));
    if let Some(failure) =
        generator.falsify((0..256).map(|case| first.wrapping_add(case)), property)
    {
        let saved =
            regressions.map_or_else(String::new, |it| match it.save(&failure.tape, grammar) {
                Ok(path) => format!(" The next run tries it first, from {path:?}."),
                Err(why) => format!(" It could not be saved: {why}."),
            });
        panic!("{failure}\nTo repeat this, set {SEED_VARIABLE}={}.{saved}", failure.seed);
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
    /// The place and the message of the property's panic on that value, if it panics.
    pub panic: Option<String>,
    tape: Tape,
}

impl<T> Counterexample<T> {
    fn account(&self) -> String {
        let panic = self.panic.as_ref().map(|panic| format!("\nFor that value, it {panic}"));
        self.description.clone() + &panic.unwrap_or_default()
    }
}

impl<T> fmt::Display for Counterexample<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the property fails for seed {}, whose value shrinks to:\n{}",
            self.seed,
            self.account()
        )
    }
}

impl<T> Generator<T> {
    /// Shrinks the first value of `seeds` for which `property` is false or panics. This is
    /// [`check`] with the seeds and the outcome left to the caller, and with nothing saved.
    pub fn falsify(
        &self,
        seeds: impl IntoIterator<Item = u64>,
        mut property: impl FnMut(T) -> bool,
    ) -> Option<Counterexample<T>> {
        let seed = seeds.into_iter().find(|&seed| fails(&mut property, self.generate(seed)))?;
        Some(self.counterexample(seed, &self.record(seed).1, &mut property))
    }

    /// The property has just failed for the value of `tape`.
    fn counterexample(
        &self,
        seed: u64,
        tape: &Tape,
        property: &mut impl FnMut(T) -> bool,
    ) -> Counterexample<T> {
        let (mut tests, mut panic) = (0..MAX_SHRINK_TESTS, take_last_panic());
        let tape = self.shrink(tape, |value| {
            if tests.next().is_none() {
                return ControlFlow::Break(());
            }
            let fails = fails(property, value);
            panic = if fails { take_last_panic() } else { panic.take() };
            ControlFlow::Continue(fails)
        });
        Counterexample {
            seed,
            value: self.replay(&tape),
            description: self.describe(&tape),
            panic,
            tape,
        }
    }
}

fn fails<T>(property: &mut impl FnMut(T) -> bool, value: T) -> bool {
    let outcome = hushed(true, || catch_unwind(AssertUnwindSafe(|| property(value))));
    if outcome.is_ok() {
        // Any was one that the property has caught itself.
        take_last_panic();
    }
    !outcome.unwrap_or(false)
}
