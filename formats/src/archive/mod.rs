//! Archives and compressed files.

mod node;
mod path;
pub(crate) mod zip;

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[
    zip::FORMAT,
    // One a line.
];
