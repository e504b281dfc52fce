//! Sound, music and fonts.

mod ebml;
mod id3;
mod iso;
mod midi;
mod ogg;
pub(crate) mod ttf;
mod wav;

use crate::Format;
use crate::tree::Reader;

pub(crate) const FORMATS: &[Format] = &[
    id3::FORMAT,
    midi::FORMAT,
    ogg::FORMAT,
    ttf::FORMAT,
    wav::FORMAT,
    // One a line.
];

pub(crate) const READERS: &[Reader] =
    &[wav::tree::read, ogg::tree::read, ttf::tree::read, iso::read, ebml::read];
