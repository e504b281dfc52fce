//! Raster images.

mod gif;

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[
    gif::FORMAT,
    // One a line.
];
