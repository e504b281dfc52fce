//! A compressor for short data. A library's clears 200 KB of tables for each stream, which takes
//! longer than all the rest of a small file.

use super::Trees;
use super::code::Code;
use super::encode::{END_OF_BLOCK, LONGEST_MATCH, Symbol, put_symbols};
use crate::parts::LsbWriter;
use crate::parts::deflate::Blocks;

/// The most bytes that it takes.
pub(in crate::parts) const SHORT: usize = 4096;

const SHORTEST_MATCH: usize = 3;

/// With fewer symbols than this, a block's own codes take more room than they save.
const WORTH_OWN_CODES: usize = 48;

/// Compresses `data` as blocks of `block_len` bytes, with an empty stored block between each two.
pub(in crate::parts) fn compress(data: &[u8], blocks: Blocks, block_len: usize) -> Vec<u8> {
    let mut bits = LsbWriter::default();
    let mut matcher = Matcher { data, blocks, latest: [0; 256] };
    let mut start = 0;
    loop {
        let end = data.len().min(block_len.saturating_add(start));
        bits.put((end == data.len()).into(), 1);
        if blocks == Blocks::Stored {
            put_stored(&mut bits, &data[start..end]);
        } else {
            put_coded(&mut bits, &matcher.symbols(start, end), blocks == Blocks::Fixed);
        }
        if end == data.len() {
            return bits.finish();
        }
        bits.put(0, 1);
        put_stored(&mut bits, &[]);
        start = end;
    }
}

/// §3.2.4.
fn put_stored(bits: &mut LsbWriter, data: &[u8]) {
    bits.put(0, 2);
    bits.align();
    bits.put(data.len() as u32, 16);
    bits.put(!data.len() as u32, 16);
    bits.put_aligned(data);
}

fn put_coded(bits: &mut LsbWriter, symbols: &[Symbol], is_fixed: bool) {
    if is_fixed || symbols.len() < WORTH_OWN_CODES {
        bits.put(1, 2);
        put_symbols(bits, symbols, Code::fixed());
    } else {
        bits.put(2, 2);
        let codes = Trees::FLAT.encode(bits, symbols);
        put_symbols(bits, symbols, &codes);
    }
}

/// The number of bytes that both begin with.
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let mut len = 0;
    for (&a, &b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        let difference = u64::from_le_bytes(a) ^ u64::from_le_bytes(b);
        if difference != 0 {
            return len + difference.trailing_zeros() as usize / 8;
        }
        len += 8;
    }
    len + a[len..].iter().zip(&b[len..]).take_while(|(a, b)| a == b).count()
}

struct Matcher<'a> {
    data: &'a [u8],
    blocks: Blocks,
    /// Where a symbol last started, by a hash of the three bytes there.
    latest: [u16; 256],
}

impl Matcher<'_> {
    fn symbols(&mut self, mut at: usize, end: usize) -> Vec<Symbol> {
        let mut symbols = Vec::with_capacity(end - at + 1);
        while at < end {
            let rest = &self.data[at..end.min(at + LONGEST_MATCH)];
            if let Some(earlier) = self.candidate(at).filter(|&earlier| earlier < at)
                && let length @ SHORTEST_MATCH.. = common_prefix(rest, &self.data[earlier..])
            {
                symbols.extend([Symbol::length(length), Symbol::distance(at - earlier)]);
                at += length;
            } else {
                symbols.push(Symbol::plain(rest[0].into()));
                at += 1;
            }
        }
        symbols.push(Symbol::plain(END_OF_BLOCK));
        symbols
    }

    /// A position whose bytes may be those at `at`.
    fn candidate(&mut self, at: usize) -> Option<usize> {
        match (self.blocks, &self.data[at..]) {
            (Blocks::RunLength, _) => at.checked_sub(1),
            (Blocks::Fixed | Blocks::Dynamic, &[a, b, c, ..]) => {
                let hash = u32::from_le_bytes([a, b, c, 0]).wrapping_mul(0x9e37_79b1) >> 24;
                Some(std::mem::replace(&mut self.latest[hash as usize], at as u16).into())
            }
            _ => None,
        }
    }
}
