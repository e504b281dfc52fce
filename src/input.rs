//! What a target is given: bytes, and the structure that made them.

use std::sync::Arc;

use quickfuzz_formats::{Model, Tape};

/// The extension of a tape that is stored beside its file.
pub(crate) const TAPE_EXTENSION: &str = "tape";

pub(crate) struct Input {
    pub bytes: Vec<u8>,
    /// `None` for a sample or a mutated file.
    pub structure: Option<Structure>,
}

/// The choices that make a value of the model, in the form that was cheapest to have.
pub(crate) enum Structure {
    /// The model draws them from this seed.
    Seed(u64),
    Tape(Tape),
    /// As [`Tape::to_bytes`] gives them, which takes a tenth of the memory.
    Packed(Arc<[u8]>),
}

impl Input {
    pub(crate) fn unstructured(bytes: Vec<u8>) -> Self {
        Self { bytes, structure: None }
    }

    /// The choices that make these bytes, if `model` made them.
    pub(crate) fn tape(&self, model: &Model) -> Option<Tape> {
        match self.structure.as_ref()? {
            Structure::Seed(seed) => Some(model.record(*seed)),
            Structure::Tape(tape) => Some(tape.clone()),
            Structure::Packed(bytes) => Tape::from_bytes(bytes),
        }
    }
}
