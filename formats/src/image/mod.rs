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

use crate::Format;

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
