//! Archives and compressed files.

mod cpio;
mod gzip;
mod node;
mod path;
mod tar;
pub(crate) mod zip;

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[
    zip::FORMAT,
    tar::FORMAT,
    gzip::FORMAT,
    cpio::FORMAT,
    // One a line.
];
