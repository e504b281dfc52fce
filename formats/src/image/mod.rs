//! Raster images.

mod bmp;
pub(crate) mod exif;
mod extent;
pub(crate) mod gif;
pub(crate) mod icc;
mod ico;
mod ifd;
pub(crate) mod jpeg;
pub(crate) mod png;
mod pnm;
mod riff;
mod tga;
mod tiff;
pub(crate) mod vp8;
mod webp;

use crate::Format;
use crate::tree::Reader;

pub(crate) const FORMATS: &[Format] = &[
    bmp::FORMAT,
    gif::FORMAT,
    ico::FORMAT,
    jpeg::FORMAT,
    png::FORMAT,
    pnm::FORMAT,
    tga::FORMAT,
    tiff::FORMAT,
    webp::FORMAT,
    // One a line.
];

pub(crate) const READERS: &[Reader] =
    &[png::tree::read, jpeg::tree::read, gif::tree::read, tiff::tree::read, riff::read];
