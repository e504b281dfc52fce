//! Raster images.

mod bmp;
mod damage;
mod exif;
mod extent;
mod gif;
mod icc;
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
    jpeg::FORMAT,
    png::FORMAT,
    pnm::FORMAT,
    tga::FORMAT,
    tiff::FORMAT,
    // One a line.
];
