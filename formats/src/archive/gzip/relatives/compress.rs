//! The `.Z` files of `compress`: LZW, with codes that widen as the table grows.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Boundary, Dictionary, LsbWriter, Number};

const MAGIC: [u8; 2] = [0x1f, 0x9d];
const BLOCK_MODE: u8 = 0x80;
const LITERALS: usize = 256;
const CLEAR: usize = LITERALS;
const FIRST_WIDTH: u32 = 9;

/// Codes are read in groups of this many, and one of another width begins a new group.
const GROUP: usize = 8;

#[derive(Generate)]
pub(in crate::archive::gzip) struct Compress {
    /// Readers disagree on what a limit of 9 means.
    max_bits: Number<10, 16>,
    #[generate(chance = 0.8)]
    block_mode: Option<BlockMode>,
    #[generate(lie, range = 1..4)]
    reserved_flags: Option<u8>,
    /// A code that stands before the one at this position.
    #[generate(lie, weight = 4)]
    stray_code: Option<(u8, Boundary)>,
}

/// The table can be cleared, which `compress` 2.0 could not do.
#[derive(Generate)]
struct BlockMode {
    /// It is, after every 2ⁿ codes.
    #[generate(chance = 0.4, range = 1..=10)]
    clear_every: Option<u32>,
}

struct Codes {
    bits: LsbWriter,
    width: u32,
    /// How many have been written in this width.
    count: usize,
}

impl Compress {
    pub(super) fn encode(&self, out: &mut Output, mut data: &[u8]) {
        let mode = if self.block_mode.is_some() { BLOCK_MODE } else { 0 };
        out.put(MAGIC);
        out.push(mode | self.reserved_flags.unwrap_or(0) << 5 | self.max_bits.value(5) as u8);

        let clear_every = self.block_mode.as_ref().and_then(|mode| mode.clear_every);
        let mut table = Dictionary::new(LITERALS + usize::from(self.block_mode.is_some()));
        let mut codes = Codes { bits: LsbWriter::default(), width: FIRST_WIDTH, count: 0 };
        let mut position = 0;
        while !data.is_empty() {
            if let Some((_, code)) = self.stray_code.filter(|it| usize::from(it.0) == position) {
                codes.put(code.value(codes.width) as usize);
            }
            let code = table.take(&mut data);
            codes.put(code);
            position += 1;
            let Some(&next) = data.first() else { break };
            if table.next_code() < 1 << self.max_bits.usual() {
                table.add(code, next);
            }
            if table.next_code() > 1 << codes.width {
                codes.set_width(codes.width + 1);
            }
            if clear_every.is_some_and(|exponent| position % (1 << exponent) == 0) {
                codes.put(CLEAR);
                codes.set_width(FIRST_WIDTH);
                table.clear();
            }
        }
        out.put(codes.bits.finish());
    }
}

impl Codes {
    fn put(&mut self, code: usize) {
        self.bits.put(code as u32, self.width);
        self.count += 1;
    }

    fn set_width(&mut self, width: u32) {
        (self.count..self.count.next_multiple_of(GROUP)).for_each(|_| self.put(0));
        (self.width, self.count) = (width, 0);
    }
}
