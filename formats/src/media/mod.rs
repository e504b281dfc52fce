//! Sound, music, movies and fonts.

mod artwork;
mod ebml;
mod flac;
mod id3;
mod iso;
mod midi;
mod mkv;
mod movie;
mod mp4;
mod ogg;
pub(crate) mod ttf;
mod wav;

use crate::Format;
use crate::tree::Reader;

pub(crate) const FORMATS: &[Format] = &[
    flac::FORMAT,
    id3::FORMAT,
    midi::FORMAT,
    mkv::FORMAT,
    mp4::FORMAT,
    ogg::FORMAT,
    ttf::FORMAT,
    wav::FORMAT,
    // One a line.
];

pub(crate) const READERS: &[Reader] =
    &[ogg::tree::read, ttf::tree::read, flac::tree::read, iso::read, ebml::read];
