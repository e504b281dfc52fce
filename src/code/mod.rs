//! Reads an x86-64 program or library as it is shipped: where its blocks begin, and where it
//! compares values. A *block* is a stretch of instructions that is entered only at its start.
//!
//! Nothing here needs symbols. A byte is taken for code only if it lies in a function that the
//! unwinding tables describe, and the code's own flow leads there.

mod branches;
mod comparisons;
mod flow;
mod image;
mod landing_pads;
mod operands;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::Path;

use branches::Branch;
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
    /// One for each block, in the order of their offsets. Taking a branch to a block that has other
    /// ways in counts as a block of its own.
    pub blocks: Vec<Probe>,
    /// The indices of `blocks`, in the order of their traps.
    by_trap: Vec<u32>,
    /// In the order of their offsets.
    pub sites: Vec<Site>,
}

/// The change of one byte that makes a thread stop on its way to some instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    pub offset: u32,
    pub byte: u8,
    /// The instruction that then raises a signal.
    pub trap: u32,
    /// Where the thread was going.
    pub target: u32,
}

/// A function, or a part that the compiler has split off one.
struct Function {
    range: Range<u64>,
    /// The address of its table of exception handlers.
    handlers: Option<u64>,
}

impl Probe {
    pub(crate) fn breakpoint(offset: u32) -> Self {
        Self { offset, byte: BREAKPOINT, trap: offset, target: offset }
    }

    /// Otherwise it leads a branch to a [decoy](branches).
    pub(crate) fn is_breakpoint(self) -> bool {
        self.trap == self.offset
    }
}

impl Code {
    /// `None` for a file that has no x86-64 functions with unwinding tables, or too many.
    pub(crate) fn read(path: &Path) -> Option<Self> {
        Image::with(path, Self::of).filter(|code| !code.blocks.is_empty())
    }

    /// The index of the block whose probe has its trap at `offset`.
    pub(crate) fn block_by_trap(&self, offset: u32) -> Option<usize> {
        let trap = |&index: &u32| self.blocks[index as usize].trap;
        self.by_trap.binary_search_by_key(&offset, trap).ok().map(|at| self.by_trap[at] as usize)
    }

    fn of(image: &Image<'_>) -> Self {
        let (mut sites, mut branches) = (Vec::new(), Vec::new());
        let mut finder = comparisons::Finder::default();
        let flow = flow::follow(image, |instruction, following| {
            sites.extend(finder.site(instruction, following, image));
            branches.extend(Branch::of(instruction, image.text_address));
        });
        // Another flow may have shown an instruction to lie inside a longer one, or to be data.
        sites.retain(|site| flow.is_instruction(site.offset));
        sites.sort_unstable_by_key(|site| site.offset);
        let mut blocks = branches::probes(image.text, &flow, branches);
        blocks.extend(flow.starts().map(Probe::breakpoint));
        blocks.sort_by_key(|probe| probe.offset);
        let mut by_trap: Vec<u32> = (0..blocks.len() as u32).collect();
        by_trap.sort_by_key(|&index| blocks[index as usize].trap);
        Self {
            address: image.text_address,
            start_in_file: image.text_in_file,
            text: image.text.to_vec(),
            blocks,
            by_trap,
            sites,
        }
    }
}
