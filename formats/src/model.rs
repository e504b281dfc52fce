//! A format with its options: from a seed to a file.

use std::any::Any;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use quickfuzz_generate::{Blame, Builder, Fault, Generator};
use rand::{Rng, RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::format::Values;
use crate::{Counts, Encode, Error, Format, Goal, Literal, Output, Place, Profile, Role, Tape};

/// The size classes, in sixteenths of the size. Each case draws one, so small files stay common.
const CLASSES: [u64; 3] = [1, 4, 16];

/// The mean length of the lists that tuning does not reach: those inside lies.
const LEAF_SIZE: u32 = 3;

/// How many values a seed may take to give a file within the budget.
const ATTEMPTS: usize = 8;

/// It is quick to encode a few hundred times.
const SMALL_FILE: usize = 4096;

type Value = Box<dyn Encode>;

/// Which files a [`Model`] generates.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The largest abstract size. Mean file size grows about linearly with it. The default is 50.
    pub size: u32,
    /// The most bytes in a file. The default is 1 MiB.
    pub budget: usize,
    /// The default is [`Profile::Mixed`].
    pub profile: Profile,
    /// The default is [`Goal::balanced`], the only one under which files grow with the size.
    pub goal: Goal,
    /// Names for [`Builder::only`].
    pub only: Vec<String>,
    /// Names for [`Builder::without`].
    pub without: Vec<String>,
    /// Names and factors for [`Builder::weight`].
    pub weights: Vec<(String, f64)>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            size: 50,
            budget: 1 << 20,
            profile: Profile::Mixed,
            goal: Goal::balanced(),
            only: Vec::new(),
            without: Vec::new(),
            weights: Vec::new(),
        }
    }
}

/// Why a seed or a tape gave no file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EncodeError {
    /// The model has a fault. This is the message of its panic.
    #[error("the encoder panicked: {0}")]
    Panic(String),
    /// The file is larger than this budget.
    #[error("the file does not fit in {0} bytes")]
    OverBudget(usize),
}

/// Generates the files of one format. Each file depends on its seed and the options alone.
#[derive(Debug)]
pub struct Model {
    format: Format,
    builder: Builder<Value>,
    /// The constructions in a value of the largest class.
    constructions: u64,
    budget: usize,
    /// The generator of each size class, tuned when it is first needed.
    classes: [OnceLock<Generator<Value>>; CLASSES.len()],
}

impl Model {
    pub(crate) fn new(format: &Format, options: &Options) -> Result<Self, Error> {
        let builder = match format.values {
            Values::Type(builder) => builder(),
            Values::Language(language) => language.builder(),
        };
        let builder = builder.depth(format.depth).leaf_size(LEAF_SIZE);
        let builder =
            builder.budget(options.budget).profile(options.profile).goal(options.goal.clone());
        let builder = options.only.iter().fold(builder, Builder::only);
        let builder = options.without.iter().fold(builder, Builder::without);
        let builder =
            options.weights.iter().fold(builder, |it, (name, factor)| it.weight(name, *factor));
        let constructions = u64::from(options.size) * u64::from(format.density);
        let (format, budget) = (*format, options.budget);
        let model = Self { format, builder, constructions, budget, classes: Default::default() };
        let smallest = model.tune(0)?;
        model.classes[0].get_or_init(|| smallest);
        Ok(model)
    }

    /// The file of `seed`.
    pub fn generate(&self, seed: u64) -> Result<Vec<u8>, EncodeError> {
        self.settle(seed).1
    }

    /// The choices that make the file of `seed`.
    pub fn record(&self, seed: u64) -> Tape {
        let ((class, seed), _) = self.settle(seed);
        self.class(class).record(seed).1
    }

    /// The file of a tape.
    pub fn replay(&self, tape: &Tape) -> Result<Vec<u8>, EncodeError> {
        self.encode(|| self.class(0).replay(tape))
    }

    /// The tape of a file that the format's grammar takes. The tape's own file has the same tokens,
    /// but may differ in the spaces and comments between them.
    #[doc(hidden)]
    pub fn parse(&self, file: &[u8]) -> Option<Tape> {
        let Values::Language(language) = self.format.values else { return None };
        self.class(0).tape_of(&language.0.parse(file)?)
    }

    /// The file of a neighbour of `tape`, and its tape, as for [`Generator::mutate`].
    pub fn mutate(
        &self,
        tape: &Tape,
        donor: &Tape,
        seed: u64,
    ) -> Result<(Vec<u8>, Tape), EncodeError> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        // The class decides only how large the parts are that are generated anew.
        let generator = self.class(rng.random_range(0..CLASSES.len()));
        let mut mutated = Tape::default();
        let file = self.encode(|| {
            let value;
            (value, mutated) = generator.mutate(tape, donor, rng.next_u64());
            value
        })?;
        Ok((file, mutated))
    }

    /// The parts of a tape that can be given a chosen number or string, as for
    /// [`Generator::places`].
    pub fn places(&self, tape: &Tape) -> Vec<Place> {
        self.class(0).places(tape)
    }

    /// The file of `tape` with these literals in it, and its tape, as for [`Generator::put`].
    /// `Ok(None)` if a place cannot hold its literal.
    pub fn put(
        &self,
        tape: &Tape,
        literals: &[(&Place, Literal)],
    ) -> Result<Option<(Vec<u8>, Tape)>, EncodeError> {
        let put = AssertUnwindSafe(|| self.class(0).put(tape, literals));
        let Some((value, tape)) = catch_unwind(put).map_err(panic_error)? else { return Ok(None) };
        Ok(Some((self.encode(|| value)?, tape)))
    }

    /// The value of a tape, printed for people.
    pub fn describe(&self, tape: &Tape) -> String {
        self.class(0).describe(tape)
    }

    /// The rules that the file of a tape breaks or strains, a line for each.
    pub fn lies(&self, tape: &Tape) -> Vec<String> {
        self.class(0).departures(tape).into_iter().map(with_role).collect()
    }

    /// The same, each by its field and its value.
    #[doc(hidden)]
    pub fn faults(&self, tape: &Tape) -> Vec<String> {
        let line = |Fault { role, field, value, number }| {
            let number = number.and_then(|place| self.number_at(tape, &place));
            with_role((role, format!("{field} = {}", number.map_or(value, |it| it.to_string()))))
        };
        self.class(0).faults(tape).into_iter().map(line).collect()
    }

    /// The number near a power of two that the encoder writes for `place`, if the file is small.
    fn number_at(&self, tape: &Tape, place: &Place) -> Option<i128> {
        let file = self.replay(tape).ok().filter(|file| file.len() <= SMALL_FILE)?;
        let gives_file = |&number: &i128| {
            let put = self.put(tape, &[(place, Literal::Number(number))]);
            put.is_ok_and(|put| put.is_some_and(|(other, _)| other == file))
        };
        let around = |bits: u32| ((1_i128 << bits) - 16).max(0)..=(1 << bits) + 1;
        let mut near_powers = (0..=u64::BITS).flat_map(around);
        // If its neighbour does too, the file does not depend on it.
        near_powers.find(gives_file).filter(|number| !gives_file(&(number ^ 1)))
    }

    /// Whether the file of a tape breaks no rule and has no extreme. It may be exotic.
    #[doc(hidden)]
    pub fn is_well_formed(&self, tape: &Tape) -> bool {
        self.class(0).departures(tape).iter().all(|(role, _)| *role == Role::Exotic)
    }

    /// The constructions of a recorded tape, by their places in [`Model::predict`].
    #[doc(hidden)]
    pub fn constructions(&self, tape: &Tape) -> Vec<usize> {
        self.class(0).constructions(tape)
    }

    /// The recorded tape of the simplest value.
    #[doc(hidden)]
    pub fn simplest(&self) -> Tape {
        self.shrink(&Tape::default(), |_| ControlFlow::Break(()))
    }

    /// What the failure of a tape's file needs of it, as for [`Generator::blame`].
    #[doc(hidden)]
    pub fn blame(
        &self,
        tape: &Tape,
        mut still_fails: impl FnMut(Vec<u8>) -> ControlFlow<(), bool>,
    ) -> Blame {
        self.class(0).blame(tape, |value| {
            self.encode(|| value).map_or(ControlFlow::Continue(false), &mut still_fails)
        })
    }

    /// The simplest tape that can be found from `tape` whose file `still_fails`, which answers as
    /// for [`Generator::shrink`].
    pub fn shrink(
        &self,
        tape: &Tape,
        mut still_fails: impl FnMut(Vec<u8>) -> ControlFlow<(), bool>,
    ) -> Tape {
        self.class(0).shrink(tape, |value| match self.encode(|| value) {
            Ok(file) => still_fails(file),
            Err(_) => ControlFlow::Continue(false),
        })
    }

    /// The expected number of each construction in a file, over all size classes.
    pub fn predict(&self) -> Counts {
        Counts::mean((0..CLASSES.len()).map(|class| (self.class(class).predict(), 1.0)))
    }

    /// The mean number of each construction in `count` values, which are not encoded.
    pub fn sample(&self, count: u64, seed: u64) -> Counts {
        let classes = CLASSES.len() as u64;
        Counts::mean((0..classes).map(|class| {
            let share = count / classes + u64::from(class < count % classes);
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_add(class));
            (self.class(class as usize).sample((0..share).map(|_| rng.next_u64())), share as f64)
        }))
    }

    /// Draws a class and a value's seed, and again while the file is too large or unwanted.
    fn settle(&self, seed: u64) -> ((usize, u64), Result<Vec<u8>, EncodeError>) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut class, mut attempts) = (rng.random_range(0..CLASSES.len()), 1);
        loop {
            let seed = rng.next_u64();
            let file = self.output(|| self.class(class).generate(seed));
            let is_unfit = file
                .as_ref()
                .map_or_else(|it| matches!(it, EncodeError::OverBudget(_)), |it| it.is_unwanted);
            if attempts == ATTEMPTS || !is_unfit {
                return ((class, seed), file.map(Output::into_bytes));
            }
            (class, attempts) = (class.saturating_sub(1), attempts + 1);
        }
    }

    fn encode(&self, value: impl FnOnce() -> Value) -> Result<Vec<u8>, EncodeError> {
        self.output(value).map(Output::into_bytes)
    }

    fn output(&self, value: impl FnOnce() -> Value) -> Result<Output, EncodeError> {
        let mut out = Output::new(self.budget);
        // After a panic, nothing that the closure could have changed is used again.
        catch_unwind(AssertUnwindSafe(|| value().encode(&mut out))).map_err(panic_error)?;
        if out.len() > self.budget {
            return Err(EncodeError::OverBudget(self.budget));
        }
        Ok(out)
    }

    fn class(&self, class: usize) -> &Generator<Value> {
        // What can fail does not depend on the size, and has been tried with the smallest class.
        self.classes[class]
            .get_or_init(|| self.tune(class).unwrap_or_else(|_| self.class(0).clone()))
    }

    fn tune(&self, class: usize) -> Result<Generator<Value>, Error> {
        let size = (self.constructions * CLASSES[class]).div_ceil(16);
        self.builder.clone().size(size.try_into().unwrap_or(u32::MAX)).build()
    }
}

fn with_role((role, name): (Role, String)) -> String {
    if role == Role::Lie { name } else { format!("{name} ({role})") }
}

fn panic_error(payload: Box<dyn Any + Send>) -> EncodeError {
    let text = payload.downcast_ref::<&str>().copied();
    let text = text.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    EncodeError::Panic(text.unwrap_or("no message").to_owned())
}
