//! Sound, music and fonts.

pub(crate) mod ttf;

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[
    ttf::FORMAT,
    // One a line.
];
