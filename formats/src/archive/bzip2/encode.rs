//! Writes a [`Bzip2`].

use super::transform::{Column, count_runs, crc};
use super::{Block, BlockCoding, BlockFault, Body, Bzip2, Compressor, Piece, Stream, StreamFrame};
use crate::archive::huffman::canonical;
use crate::archive::{claim, told};
use crate::parts::symbols::Tree;
use crate::parts::{MsbWriter, Part};
use crate::{Encode, Output};

const BLOCK_MAGIC: u64 = 0x3141_5926_5359;
const END_MAGIC: u64 = 0x1772_4538_5090;
const LEAST_BLOCK_SIZE: usize = 100_000;
const SYMBOLS_A_SELECTOR: usize = 50;
const LONGEST_CODE: u8 = 20;
/// Randomising changes no byte before this one.
const FIRST_RANDOMISED: usize = 617;

/// Sorting takes longer for each byte as blocks grow, so given data is cut into blocks of this size.
const PIECE: usize = 4096;

/// The blocks of a stream, which are not aligned to bytes.
#[derive(Default)]
struct Blocks {
    bits: MsbWriter,
    combined_crc: u32,
}

impl Encode for Bzip2 {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| self.streams.iter().for_each(|stream| stream.encode(out)));
    }
}

impl Stream {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Blocks(frame, blocks) => frame.encode(out, blocks),
            Self::Empty(frame) => frame.encode(out, &[]),
            Self::Tar(tar, compressor) => compressor.compress(out, &tar.bytes(out)),
            Self::Repeated(frame, block, times) => {
                Part::Many(*times).write(out, |out| frame.encode(out, std::slice::from_ref(block)));
            }
            Self::Garbage(bytes) => out.put(bytes.bytes()),
        }
    }
}

impl Compressor {
    /// Appends `data` as a stream.
    pub fn compress(&self, out: &mut Output, data: &[u8]) {
        let mut blocks = Blocks::default();
        data.chunks(PIECE).for_each(|piece| blocks.compress(piece, &self.coding));
        self.frame.enclose(out, blocks);
    }
}

impl StreamFrame {
    fn encode(&self, out: &mut Output, blocks: &[Block]) {
        let mut written = Blocks::default();
        for block in blocks {
            let times = match block.present {
                Part::Once => 1,
                Part::Missing => 0,
                Part::Twice => 2,
                Part::Many(times) => times.fitting(out, 32 << 10),
            };
            (0..times).for_each(|_| block.encode(&mut written, out));
        }
        self.enclose(out, written);
    }

    fn enclose(&self, out: &mut Output, Blocks { mut bits, combined_crc }: Blocks) {
        out.put(if self.is_arithmetic { "BZ0" } else { "BZh" });
        out.push(b'0'.wrapping_add(self.block_size.u8()));
        if !self.lacks_trailer {
            put_magic(&mut bits, END_MAGIC);
            bits.put(self.combined_crc.of(combined_crc), 32);
        }
        out.put(bits.finish());
    }
}

impl Block {
    fn encode(&self, blocks: &mut Blocks, out: &Output) {
        let (first, pieces, origin) = match &self.body {
            Body::Sorted(content) => {
                let mut data = content.to_compress(out);
                // No block is empty.
                data.resize(data.len().max(1), 0);
                return data.chunks(PIECE).for_each(|piece| blocks.compress(piece, &self.coding));
            }
            Body::Column { first, pieces, origin } => (*first, pieces, usize::from(*origin)),
        };
        let (mut bytes, mut filled) = (vec![first], 0);
        for piece in pieces {
            match *piece {
                Piece::Byte(byte) => bytes.push(byte),
                Piece::Bytes(blob) => bytes.extend(blob.bytes()),
                Piece::Run(len) => bytes.resize(bytes.len() + len, bytes[bytes.len() - 1]),
                Piece::Filling(by) | Piece::Overfilling(by) => {
                    filled = LEAST_BLOCK_SIZE.saturating_add_signed(by.into());
                }
            }
        }
        // Zeros that come first sort to their own rows, so they cannot be counts of long runs.
        bytes.splice(..0, vec![0; filled.saturating_sub(bytes.len())]);
        let origin = if filled > 0 { 0 } else { origin % bytes.len() };
        let mut column = Column { bytes, origin };
        // A few columns decode to a run without its count. One more byte or less makes another.
        let data = (0..=u8::MAX).find_map(|byte| {
            column.data().or_else(|| {
                let len = column.bytes.len();
                column.bytes.resize(if filled > 0 { len - 1 } else { len + 1 }, byte);
                None
            })
        });
        blocks.put(&column, crc(&data.unwrap_or_default()), &self.coding);
    }
}

impl Blocks {
    fn compress(&mut self, piece: &[u8], coding: &BlockCoding) {
        let mut block = count_runs(piece);
        if let Some(BlockFault::UncountedRun) = coding.fault {
            block.extend([!piece[piece.len() - 1]; 4]);
        }
        self.put(&Column::of(&block), crc(piece), coding);
    }

    fn put(&mut self, column: &Column, crc: u32, coding: &BlockCoding) {
        let (bits, fault, len) = (&mut self.bits, coding.fault, column.bytes.len());
        self.combined_crc = self.combined_crc.rotate_left(1) ^ crc;
        put_magic(bits, BLOCK_MAGIC ^ told!(fault, BlockFault::Magic).map_or(0, |bit| 1 << bit));
        bits.put(crc ^ u32::from(matches!(fault, Some(BlockFault::Crc))), 32);
        let is_randomised = coding.is_randomised && len < FIRST_RANDOMISED;
        bits.put((is_randomised || matches!(fault, Some(BlockFault::Randomised))).into(), 1);
        let origin = match fault {
            Some(BlockFault::Origin(wrong)) => wrong.claim().of(column.origin as u64, 24) as usize,
            Some(BlockFault::OriginPastEnd) => len,
            _ => column.origin,
        };
        bits.put(origin as u32, 24);

        let alphabet = coding.put_map(bits, &column.bytes);
        let end_of_block = alphabet.len() as u16 + 1;
        let mut symbols = column.symbols(alphabet);
        match fault {
            Some(BlockFault::VastRun(digits)) => drop(symbols.splice(..0, vec![1; digits])),
            Some(BlockFault::NoSymbols) => symbols.clear(),
            _ => {}
        }
        symbols.extend((!matches!(fault, Some(BlockFault::Unended))).then_some(end_of_block));
        coding.put_symbols(bits, &symbols, usize::from(end_of_block) + 1);
    }
}

impl BlockCoding {
    /// Writes which bytes are in use, and returns them in order.
    fn put_map(&self, bits: &mut MsbWriter, column: &[u8]) -> Vec<u8> {
        let (mut rows, spare) = ([0u16; 16], self.spare_bytes.map(|blob| blob.bytes()));
        for &byte in column.iter().chain(spare.iter().flatten()) {
            rows[usize::from(byte / 16)] |= 0x8000 >> (byte % 16);
        }
        let stated = if let Some(BlockFault::EmptyMap) = self.fault { [0; _] } else { rows };
        stated.iter().for_each(|&row| bits.put((row != 0).into(), 1));
        stated.iter().filter(|&&row| row != 0).for_each(|&row| bits.put(row.into(), 16));
        let mut alphabet = Vec::with_capacity(64);
        for (high, mut row) in (0..16).zip(rows) {
            while row != 0 {
                alphabet.push(16 * high + row.leading_zeros() as u8);
                row ^= 1 << row.ilog2();
            }
        }
        alphabet
    }

    fn put_symbols(&self, bits: &mut MsbWriter, symbols: &[u16], alphabet: usize) {
        let trees: Vec<_> = self.tables.iter().chain(self.more_tables.iter().take(4)).collect();
        bits.put(told!(self.fault, BlockFault::TableCount).unwrap_or(trees.len() as u32), 3);
        let selectors = self.put_selectors(bits, symbols.len(), trees.len());
        let lengths: Vec<_> = trees.iter().map(|tree| put_table(bits, tree, alphabet)).collect();
        let mut codes = vec![None; lengths.len()];
        for (group, table) in symbols.chunks(SYMBOLS_A_SELECTOR).zip(selectors) {
            let (table, lengths) = (&mut codes[usize::from(table)], &lengths[usize::from(table)]);
            let codes = table.get_or_insert_with(|| canonical(lengths));
            for symbol in group.iter().copied().map(usize::from) {
                bits.put(codes[symbol], lengths[symbol].into());
            }
        }
    }

    /// Returns the table of each group of symbols.
    fn put_selectors(&self, bits: &mut MsbWriter, symbols: usize, tables: usize) -> Vec<u8> {
        let needed = symbols.div_ceil(SYMBOLS_A_SELECTOR);
        let count = match (self.fault, self.countless_selectors) {
            (Some(BlockFault::MissingSelector), _) => needed.saturating_sub(1),
            (_, Some(count)) => count.0,
            (_, None) => needed + self.spare_selectors.unwrap_or(0),
        };
        let stated = claim(told!(self.fault, BlockFault::SelectorCount));
        bits.put(stated.of(count as u64, 15) as u32, 15);
        let (mut selectors, mut order) =
            (self.selectors.bytes(count.max(needed)), [0, 1, 2, 3, 4, 5]);
        let mut past = told!(self.fault, BlockFault::Selector);
        // What is chosen is the place of each in a list that moves it to the front.
        for (at, selector) in selectors.iter_mut().enumerate() {
            let depth = usize::from(*selector) % tables;
            order[..=depth].rotate_right(1);
            *selector = order[0];
            if at < count {
                bits.put(!1, 1 + past.take().map_or(depth, |by| tables + by) as u32);
            }
        }
        selectors
    }
}

fn put_magic(bits: &mut MsbWriter, magic: u64) {
    bits.put((magic >> 24) as u32, 24);
    bits.put(magic as u32, 24);
}

/// Writes the lengths of a code for all symbols, as steps from each to the next, and returns them.
fn put_table(bits: &mut MsbWriter, tree: &Tree, alphabet: usize) -> Vec<u8> {
    let lengths = tree.lengths(0..alphabet, alphabet, LONGEST_CODE);
    let mut present = tree.count.of(lengths[0].into(), 5) as u8;
    bits.put(present.into(), 5);
    for &len in &lengths {
        let step = if len > present { 0b10 } else { 0b11 };
        (0..len.abs_diff(present)).for_each(|_| bits.put(step, 2));
        bits.put(0, 1);
        present = len;
    }
    lengths
}
