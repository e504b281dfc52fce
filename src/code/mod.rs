//! Reads an x86-64 program or library as it is shipped: where its blocks begin, and where it
//! compares values. A *block* is a stretch of instructions that is entered only at its start.
//!
//! Nothing here needs symbols. A byte is taken for code only if it lies in a function that the
//! unwinding tables describe, and the code's own flow leads there.

mod comparisons;
mod flow;
mod image;
mod landing_pads;
mod operands;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::Path;

pub(crate) use comparisons::Site;
use image::Image;
pub(crate) use image::place_of_symbol;
pub(crate) use operands::{Comparison, Machine};

/// The one-byte instruction `int3`.
pub(crate) const BREAKPOINT: u8 = 0xcc;

/// A larger module takes seconds to read, and is a language's runtime or a browser.
pub(crate) const MOST_CODE_BYTES: u64 = 32 << 20;

/// The `.text` section of a file. All offsets count from its start.
pub(crate) struct Code {
    /// The section's address in the file's own numbering.
    pub address: u64,
    pub start_in_file: u64,
    pub text: Vec<u8>,
    /// The offset of each block, in order.
    pub blocks: Vec<u32>,
    /// In the order of their offsets.
    pub sites: Vec<Site>,
}

/// A function, or a part that the compiler has split off one.
struct Function {
    range: Range<u64>,
    /// The address of its table of exception handlers.
    handlers: Option<u64>,
}

impl Code {
    /// `None` for a file that has no x86-64 functions with unwinding tables, or too many.
    pub(crate) fn read(path: &Path) -> Option<Self> {
        Image::with(path, Self::of).filter(|code| !code.blocks.is_empty())
    }

    fn of(image: &Image<'_>) -> Self {
        let mut sites = Vec::new();
        let blocks = flow::follow(image, |instruction, following| {
            sites.extend(Site::of(instruction, following, image));
        });
        // Another flow may have shown an instruction to lie inside a longer one, or to be data.
        sites.retain(|site| blocks.is_instruction(site.offset));
        sites.sort_unstable_by_key(|site| site.offset);
        Self {
            address: image.text_address,
            start_in_file: image.text_in_file,
            text: image.text.to_vec(),
            blocks: blocks.starts(),
            sites,
        }
    }
}
