//! Archives and compressed files.

mod cpio;
mod gzip;
mod node;
mod path;
mod tar;
pub(crate) mod zip;

use crate::Format;
use crate::tree::Reader;

pub(crate) const FORMATS: &[Format] = &[
    zip::FORMAT,
    tar::FORMAT,
    gzip::FORMAT,
    cpio::FORMAT,
    // One a line.
];

pub(crate) const READERS: &[Reader] = &[tar::tree::read, zip::tree::read, gzip::tree::read];
