//! What a target is given: bytes, the structure that made them, and the conditions of their run.

use std::sync::Arc;

use quickfuzz_formats::{Model, Tape};
use serde::{Deserialize, Serialize};

/// The extension of a tape that is stored beside its file.
pub(crate) const TAPE_EXTENSION: &str = "tape";

/// That of the file beside an input that holds its options, a word on each line.
pub(crate) const OPTIONS_EXTENSION: &str = "options";

/// No input can have one of these.
pub(crate) const RESERVED_EXTENSIONS: [&str; 2] = [TAPE_EXTENSION, OPTIONS_EXTENSION];

#[derive(Clone)]
pub(crate) struct Input {
    pub bytes: Vec<u8>,
    /// `None` for a sample or a mutated file.
    pub structure: Option<Structure>,
}

/// The choices that make a value of the model, in the form that was cheapest to have.
#[derive(Clone)]
pub(crate) enum Structure {
    /// The model draws them from this seed.
    Seed(u64),
    /// The same model with other weights draws them from this seed.
    Steered(Arc<Model>, u64),
    Tape(Tape),
    /// As [`Tape::to_bytes`] gives them, which takes a tenth of the memory.
    Packed(Arc<[u8]>),
}

/// What a run depends on besides its bytes, and what may differ from one case to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Conditions {
    /// The words that `--vary` adds to the command.
    pub options: Vec<String>,
    /// Whether the heap guard is on.
    pub is_guarded: bool,
    /// Whether the input is known to be valid, so that `--must-accept` holds for it.
    pub is_valid: bool,
}

/// All that one run is given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stimulus<'a> {
    pub bytes: &'a [u8],
    pub conditions: &'a Conditions,
}

impl Conditions {
    /// Whether these are the default: the command as it was given, with no guard.
    pub(crate) fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// The same, with the heap guard on or off.
    pub(crate) fn guarded(&self, is_guarded: bool) -> Self {
        Self { is_guarded, ..self.clone() }
    }
}

impl<'a> Stimulus<'a> {
    pub(crate) fn new(bytes: &'a [u8], conditions: &'a Conditions) -> Self {
        Self { bytes, conditions }
    }

    /// Under the default conditions.
    pub(crate) fn plain(bytes: &'a [u8]) -> Self {
        static PLAIN: Conditions =
            Conditions { options: Vec::new(), is_guarded: false, is_valid: false };
        Self::new(bytes, &PLAIN)
    }
}

impl Input {
    pub(crate) fn unstructured(bytes: Vec<u8>) -> Self {
        Self { bytes, structure: None }
    }

    /// The choices that make these bytes, if `model` made them.
    pub(crate) fn tape(&self, model: &Model) -> Option<Tape> {
        match self.structure.as_ref()? {
            Structure::Seed(seed) => Some(model.record(*seed)),
            Structure::Steered(model, seed) => Some(model.record(*seed)),
            Structure::Tape(tape) => Some(tape.clone()),
            Structure::Packed(bytes) => Tape::from_bytes(bytes),
        }
    }
}
