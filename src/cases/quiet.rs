//! Keeps the panics that a model catches off the terminal.

use quickfuzz_formats::{EncodeError, Model};
pub(crate) use quickfuzz_generate::__private::hushed;

/// [`Model::generate`], without the message and backtrace of each panic.
pub(crate) fn generate(model: &Model, seed: u64) -> Result<Vec<u8>, EncodeError> {
    hushed(true, || model.generate(seed))
}
