//! One input for the target, and how it came about.

use std::path::PathBuf;
use std::time::Duration;

use quickfuzz_formats::{Model, Tape};

use super::{Action, quiet};
use crate::files;
use crate::input::{Conditions, Input, Stimulus, Structure, TAPE_EXTENSION};

#[derive(Clone)]
pub(crate) struct Case {
    pub purpose: Purpose,
    pub original: Input,
    /// The file that the original was read from, unless the model made it.
    pub sample: Option<PathBuf>,
    /// The mutator and what it made, unless there was none or it failed.
    pub mutant: Option<(Action, Vec<u8>)>,
    pub conditions: Conditions,
    /// `None` unless the guide chose it.
    pub lineage: Option<Lineage>,
    /// How long it took to make.
    pub making: Duration,
}

/// A file that is there already, and the conditions to run it under.
#[derive(Clone)]
pub(crate) struct InputFile {
    pub path: PathBuf,
    pub conditions: Conditions,
}

/// Why a case is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It is the seed's case with this number, and counts towards `--tries`.
    Try(u64),
    /// It is a file that was there already, which is run as it is and is not counted.
    Replay,
    /// It has been run before, perhaps with this number, but with the heap guard the other way.
    /// It is not counted again.
    Again(Option<u64>),
}

/// What a guided case is made from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lineage {
    pub strategy: Strategy,
    /// The name in the corpus of the input that was changed.
    pub parent: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    /// A new value from the model, or without one, a mutated sample.
    Generate,
    /// A kept value, edited on its tape.
    MutateTape,
    /// A kept file, given to a mutator of bytes.
    MutateBytes,
    /// A kept file, edited by its tree.
    MutateTree,
    /// A recorded input, with a value that the target has compared it with.
    PutOperands,
    /// What a blind campaign would run: a new value or a sample, given to any of the actions.
    Blind,
}

impl Strategy {
    pub(crate) const ALL: [Self; 6] = [
        Self::Generate,
        Self::MutateTape,
        Self::MutateBytes,
        Self::MutateTree,
        Self::PutOperands,
        Self::Blind,
    ];
}

impl Case {
    pub(crate) fn new(purpose: Purpose, original: Input) -> Self {
        Self {
            purpose,
            original,
            sample: None,
            mutant: None,
            conditions: Conditions::default(),
            lineage: None,
            making: Duration::ZERO,
        }
    }

    /// The case of a file that is there already. A tape beside it is used while it still fits.
    pub(super) fn of_file(file: InputFile, model: &Model) -> Result<Self, files::Error> {
        let InputFile { path, conditions } = file;
        let bytes = files::read(&path)?;
        let fits = |tape: &Tape| {
            quiet::hushed(true, || model.replay(tape)).is_ok_and(|file| file == bytes)
        };
        let tape = files::read(&path.with_extension(TAPE_EXTENSION)).ok();
        let tape = tape.and_then(|tape| Tape::from_bytes(&tape)).filter(fits);
        let sample = tape.is_none().then_some(path);
        let original = Input { bytes, structure: tape.map(Structure::Tape) };
        Ok(Self { sample, conditions, ..Self::new(Purpose::Replay, original) })
    }

    /// Whether the input is a value of the model, as it was encoded.
    pub(crate) fn is_value(&self) -> bool {
        self.mutant.is_none() && self.original.structure.is_some()
    }

    /// The bytes that the target gets.
    pub(crate) fn input(&self) -> &[u8] {
        self.mutant.as_ref().map_or(&self.original.bytes, |(_, bytes)| bytes)
    }

    /// All that its run is given.
    pub(crate) fn stimulus(&self) -> Stimulus<'_> {
        Stimulus::new(self.input(), &self.conditions)
    }

    pub(crate) fn action(&self) -> Action {
        self.mutant.as_ref().map_or(Action::None, |&(action, _)| action)
    }
}

impl Purpose {
    /// The case's number, if it has one.
    pub(crate) fn index(self) -> Option<u64> {
        match self {
            Self::Try(index) => Some(index),
            Self::Again(index) => index,
            Self::Replay => None,
        }
    }
}
