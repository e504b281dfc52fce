//! Writes the blocks of a frame, and works out what they decode to.

use super::fse::Table;
use super::literals::Huffman;
use super::sequences::{Coded, SHORTEST_MATCH};
use super::{Block, BlockKind, Coding, Offset, Run, Sequence};
use crate::Output;
use crate::archive::lz;
use crate::parts::Claim;

pub(super) const LARGEST_BLOCK: usize = 128 << 10;

const RAW: u32 = 0;
const RLE: u32 = 1;
const COMPRESSED: u32 = 2;
const RESERVED: u32 = 3;

/// The blocks so far, and what a decoder remembers of them.
pub(super) struct Blocks {
    pub bytes: Output,
    /// Where in `bytes` the last block begins.
    pub last_header: usize,
    pub data: Vec<u8>,
    /// The least window that they need.
    pub window: usize,
    /// The last three offsets, the latest first.
    offsets: [usize; 3],
    huffman: Option<Huffman>,
    tables: [Option<Table>; 3],
}

impl Blocks {
    pub fn new(out: &Output) -> Self {
        Self {
            bytes: Output::new(out.room()),
            last_header: 0,
            data: Vec::new(),
            window: 0,
            offsets: [1, 4, 8],
            huffman: None,
            tables: [const { None }; 3],
        }
    }

    /// So many blocks of zeros, of the greatest size.
    pub fn after_zeros(out: &Output, count: usize) -> Self {
        // Memory that is zeroed from the start costs nothing until it is read.
        let mut blocks = Self { data: vec![0; count * LARGEST_BLOCK], ..Self::new(out) };
        (0..count).for_each(|_| blocks.put(RLE, &[0], LARGEST_BLOCK, Claim::True));
        blocks.window = blocks.data.len();
        blocks
    }

    pub fn add(&mut self, block: &Block) {
        let start = self.data.len();
        let (kind, payload) = match &block.kind {
            BlockKind::Raw(data) => {
                self.data.extend(data.bytes());
                (RAW, self.data[start..].to_vec())
            }
            BlockKind::Rle(byte, len) => {
                self.data.resize(start + len, *byte);
                (RLE, vec![*byte])
            }
            BlockKind::Fullest(byte) => {
                self.data.resize(start + LARGEST_BLOCK, *byte);
                (RLE, vec![*byte])
            }
            BlockKind::Compressed { literals, sequences, coding } => {
                // Any literals have room for their codes in a block of twice their size.
                let mut literals = literals.bytes(&Output::new(self.bytes.room().min(280_000)));
                coding.literals.adapt(&mut literals, self.huffman.as_ref());
                let sequences = self.execute(&literals, sequences);
                (COMPRESSED, self.sections(coding, &literals, &sequences))
            }
            BlockKind::Reserved(data) => (RESERVED, data.bytes()),
        };
        let len = self.data.len() - start;
        let copies = block.copies.filter(|_| kind <= RLE);
        let copies = copies.map_or(1, |times| times.fitting(&self.bytes, 4 + len).max(1));
        lz::copy(&mut self.data, len, len * (copies - 1));
        (0..copies).for_each(|_| self.put(kind, &payload, len, block.size));
    }

    /// Adds a block of at most [`lz::PIECE`] bytes.
    pub fn compress(&mut self, piece: &[u8], coding: &Coding) {
        let (mut literals, mut sequences, mut rest) = (Vec::new(), Vec::new(), piece);
        for lz::Match { literals: len, length, distance } in
            lz::matches(piece, lz::PIECE, lz::PIECE)
        {
            literals.extend(&rest[..len]);
            sequences.push(Coded { literals: len, length, offset: distance + 3 });
            rest = &rest[len + length..];
        }
        literals.extend(rest);
        self.data.extend(piece);
        match self.sections(coding, &literals, &sequences) {
            _ if piece.is_empty() => self.put(RAW, piece, 0, Claim::True),
            payload => self.put(COMPRESSED, &payload, piece.len(), Claim::True),
        }
    }

    /// Appends a block whose data has `len` bytes.
    fn put(&mut self, kind: u32, payload: &[u8], len: usize, size: Claim) {
        let size = size.of(if kind == RLE { len } else { payload.len() } as u64, 21) as u32;
        self.window = self.window.max(len).max(payload.len());
        self.last_header = self.bytes.len();
        self.bytes.put(&(size << 3 | kind << 1).to_le_bytes()[..3]);
        self.bytes.put(payload);
    }

    fn sections(&mut self, coding: &Coding, literals: &[u8], sequences: &[Coded]) -> Vec<u8> {
        self.bytes.nested(|out| {
            coding.put_literals(out, literals, &mut self.huffman);
            coding.put_sequences(out, sequences, &mut self.tables);
        })
    }

    /// Adds a block's data (§3.1.1.4), and returns those of its sequences that it has room for.
    fn execute(&mut self, mut literals: &[u8], sequences: &[Sequence]) -> Vec<Coded> {
        let (mut coded, mut room) = (Vec::new(), LARGEST_BLOCK - literals.len());
        for sequence in sequences {
            let (times, length) = sequence.run.of(SHORTEST_MATCH + sequence.length);
            for _ in 0..times {
                let len = match sequence.run {
                    Run::Share(share) => literals.len() * share / 256,
                    _ => sequence.literals,
                };
                let len = len.max(self.data.is_empty().into()).min(literals.len());
                if room < SHORTEST_MATCH || self.data.len() + len == 0 {
                    break;
                }
                let (len, stated) = match sequence.run {
                    Run::Overdrawn(by) => (literals.len(), literals.len() + by),
                    _ => (len, len),
                };
                self.data.extend(literals.split_off(..len).unwrap_or_default());
                let (offset, length) = (self.choose(sequence.offset, len == 0), length.min(room));
                lz::copy(&mut self.data, self.offsets[0], length);
                coded.push(Coded { literals: stated, length, offset });
                room -= length;
            }
        }
        self.data.extend(literals);
        coded
    }

    /// Makes `offset` the latest, and returns the value that stands for it (§3.1.1.5).
    fn choose(&mut self, offset: Offset, lacks_literals: bool) -> usize {
        let history = self.data.len();
        let value = match offset {
            Offset::New(offset) => 4 + offset % history,
            Offset::Repeat(value) => value,
            Offset::BeforeStart(by) => 4 + history + by,
            Offset::Decremented => 3,
        };
        let index = value - usize::from(!lacks_literals);
        let distance = match value {
            4.. => value - 3,
            _ => self.offsets.get(index).copied().unwrap_or(self.offsets[0].saturating_sub(1)),
        };
        if matches!(offset, Offset::Repeat(_)) && !(1..=history).contains(&distance) {
            return self.choose(Offset::New(0), lacks_literals);
        }
        self.offsets[..=index.min(2)].rotate_right(1);
        self.offsets[0] = distance;
        self.window = self.window.max(distance.min(history));
        value
    }
}

impl Run {
    /// How often a sequence comes, and the length of its match.
    fn of(self, length: usize) -> (usize, usize) {
        match self {
            Self::Once | Self::Share(_) | Self::Overdrawn(_) => (1, length),
            Self::Several(times) => (times, length),
            Self::Many(times) | Self::Countless(times) => (times, SHORTEST_MATCH),
            Self::Lengthened(bits) | Self::Longest(bits) => (1, length + (1 << bits)),
        }
    }
}
