//! Archives and compressed files.

mod amount;
mod bzip2;
mod cpio;
mod gzip;
mod huffman;
mod lz;
mod lzma;
mod node;
mod path;
mod ppmd;
mod seven_zip;
mod tar;
mod unpack;
mod xz;
pub(crate) mod zip;
mod zstd;

use crate::Format;
use crate::parts::{Claim, Wrong};
use crate::tree::Reader;

pub(crate) const FORMATS: &[Format] = &[
    zip::FORMAT,
    tar::FORMAT,
    gzip::FORMAT,
    cpio::FORMAT,
    xz::FORMAT,
    zstd::FORMAT,
    bzip2::FORMAT,
    seven_zip::FORMAT,
    // One a line.
];

pub(crate) const READERS: &[Reader] = &[
    tar::tree::read,
    zip::tree::read,
    gzip::tree::read,
    xz::tree::read,
    zstd::tree::read,
    bzip2::tree::read,
    seven_zip::tree::read,
];

/// What an optional lie holds, if it is this variant.
macro_rules! told {
    ($lie:expr, $variant:path) => {
        if let Some($variant(held)) = $lie { Some(held) } else { None }
    };
}

use told;

/// The truth, unless there is a lie.
fn claim(lie: Option<Wrong>) -> Claim {
    lie.map_or(Claim::True, Wrong::claim)
}
