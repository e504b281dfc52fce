//! Raster images.

mod bmp;
mod extent;
mod gif;
mod pnm;
mod tga;

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[
    bmp::FORMAT,
    gif::FORMAT,
    pnm::FORMAT,
    tga::FORMAT,
    // One a line.
];
