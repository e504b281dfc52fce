//! Raster images.

mod bmp;
mod damage;
mod exif;
mod extent;
pub(crate) mod gif;
mod icc;
mod ico;
mod ifd;
pub(crate) mod jpeg;
pub(crate) mod png;
mod pnm;
mod tga;
mod tiff;
pub(crate) mod vast;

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
    // One a line.
];

pub(crate) const READERS: &[Reader] =
    &[png::tree::read, jpeg::tree::read, gif::tree::read, tiff::tree::read];
