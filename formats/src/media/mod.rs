//! Sound, music and fonts.

mod id3;
mod midi;
mod ogg;
pub(crate) mod ttf;
mod wav;

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[
    id3::FORMAT,
    midi::FORMAT,
    ogg::FORMAT,
    ttf::FORMAT,
    wav::FORMAT,
    // One a line.
];
