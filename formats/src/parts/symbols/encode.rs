//! Writes [`Symbols`], and works out what they decode to.

use super::code::Code;
use super::{Block, Symbols, Token, Tokens, Trees};
use crate::Output;
use crate::parts::LsbWriter;

pub(super) const END_OF_BLOCK: usize = 256;
pub(super) const LONGEST_MATCH: usize = 258;
const WINDOW: usize = 32768;

/// The order in which the lengths of the code of lengths are given (§3.2.7).
const LENGTH_ORDER: [usize; 19] =
    [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/// A symbol and the extra bits after it.
#[derive(Clone, Copy)]
pub(super) struct Symbol {
    is_distance: bool,
    number: u16,
    extra: u16,
    extra_bits: u8,
}

/// A stream that is being written.
struct Stream {
    bits: LsbWriter,
    data: Vec<u8>,
    is_deflate64: bool,
}

impl Symbols {
    /// Appends the stream, and returns its data. Deflate64 differs in its last length symbol.
    pub fn encode(&self, out: &mut Output, is_deflate64: bool) -> Vec<u8> {
        let mut stream =
            Stream { bits: LsbWriter::default(), data: Vec::with_capacity(1024), is_deflate64 };
        for (block, left) in self.blocks.iter().zip((0..self.blocks.len()).rev()) {
            stream.bits.put((left == 0 && !self.none_is_final).into(), 1);
            stream.block(block, out);
        }
        out.put(stream.bits.finish());
        stream.data
    }
}

impl Stream {
    fn block(&mut self, block: &Block, out: &Output) {
        match block {
            Block::Stored { data, len, complement } => {
                let len = len.u16(data.len);
                self.bits.put(0, 2);
                self.bits.align();
                self.bits.put(len.into(), 16);
                self.bits.put(complement.of((!len).into()), 16);
                let bytes = data.bytes();
                self.bits.put_aligned(&bytes);
                self.data.extend(bytes);
            }
            Block::Fixed(tokens) => {
                self.bits.put(1, 2);
                let symbols = self.symbols(tokens, out);
                put_symbols(&mut self.bits, &symbols, Code::fixed());
            }
            Block::Dynamic(trees, tokens) => {
                self.bits.put(2, 2);
                let symbols = self.symbols(tokens, out);
                let codes = trees.encode(&mut self.bits, &symbols);
                put_symbols(&mut self.bits, &symbols, &codes);
            }
            Block::Reserved => self.bits.put(3, 2),
        }
    }

    fn symbols(&mut self, tokens: &Tokens, out: &Output) -> Vec<Symbol> {
        // A first literal gives matches something to copy, and the code its second symbol.
        let mut symbols = Vec::with_capacity(128);
        symbols.push(Symbol::plain(b'a'.into()));
        self.data.push(b'a');
        for token in &tokens.tokens {
            let mut copy = |length, distance, times| {
                let pair = self.copy(length, distance, times);
                (0..times).for_each(|_| symbols.extend(pair));
            };
            match *token {
                Token::Match { length, distance } => copy(length, distance, 1),
                Token::Window(times) => copy(LONGEST_MATCH, WINDOW - 1, times),
                Token::Bomb(times) => copy(LONGEST_MATCH, 0, times.fitting(out, 32)),
                Token::Literals(literals) => {
                    let literals = literals.bytes();
                    symbols.extend(literals.iter().map(|&byte| Symbol::plain(byte.into())));
                    self.data.extend(literals);
                }
                Token::BeforeStart(by) => {
                    let distance = (self.data.len() + by).min(WINDOW);
                    symbols.extend([self.length(3), Symbol::distance(distance)]);
                    self.data.extend([0; 3]);
                }
                Token::ReservedLength(number) => symbols.push(Symbol::plain(number)),
                Token::ReservedDistance(number) => {
                    symbols.extend([
                        self.length(3),
                        Symbol { number: number as u16, ..Symbol::distance(1) },
                    ]);
                }
            }
        }
        symbols.extend((!tokens.unended).then_some(Symbol::plain(END_OF_BLOCK)));
        symbols
    }

    /// Adds so many matches to the data, and returns the symbols of one.
    fn copy(&mut self, length: usize, distance: usize, times: usize) -> [Symbol; 2] {
        let distance = 1 + distance % self.data.len();
        let (start, end) = (self.data.len() - distance, self.data.len() + length * times);
        while self.data.len() < end {
            let len = (self.data.len() - start).min(end - self.data.len());
            self.data.extend_from_within(start..start + len);
        }
        [self.length(length), Symbol::distance(distance)]
    }

    fn length(&self, length: usize) -> Symbol {
        match length {
            LONGEST_MATCH if self.is_deflate64 => Symbol::with(285, length - 3, 16),
            _ => Symbol::length(length),
        }
    }
}

impl Symbol {
    fn with(number: usize, extra: usize, extra_bits: u32) -> Self {
        Self {
            is_distance: false,
            number: number as u16,
            extra: extra as u16,
            extra_bits: extra_bits as u8,
        }
    }

    pub fn plain(number: usize) -> Self {
        Self::with(number, 0, 0)
    }

    /// In the tables of §3.2.5, each number of extra bits has `1 << step` symbols.
    fn scaled(first: usize, value: usize, step: u32) -> Self {
        let extra_bits = (value | 1).ilog2().saturating_sub(step);
        Self::with(
            first + ((extra_bits as usize) << step) + (value >> extra_bits),
            value,
            extra_bits,
        )
    }

    /// §3.2.5.
    pub fn length(length: usize) -> Self {
        if length == LONGEST_MATCH { Self::plain(285) } else { Self::scaled(257, length - 3, 2) }
    }

    pub fn distance(distance: usize) -> Self {
        Self { is_distance: true, ..Self::scaled(0, distance - 1, 1) }
    }
}

pub(super) fn put_symbols(bits: &mut LsbWriter, symbols: &[Symbol], codes: &[Code]) {
    for symbol in symbols {
        let (code, len) = codes[usize::from(symbol.is_distance)].of(symbol.number.into());
        bits.put(u32::from(symbol.extra) << len | code, len + u32::from(symbol.extra_bits));
    }
}

impl Trees {
    /// Writes the head of a dynamic block, and returns its codes.
    pub fn encode(&self, bits: &mut LsbWriter, symbols: &[Symbol]) -> [Code; 2] {
        let used = |kind| {
            symbols.iter().filter(move |it| it.is_distance == kind).map(|it| it.number.into())
        };
        let literals = self.literals.code(used(false), 288, 15);
        let distances = self.distances.code(used(true), 32, 15);
        let counts = [literals.count(257), distances.count(1)];
        let runs =
            self.runs(&[&literals.lengths[..counts[0]], &distances.lengths[..counts[1]]].concat());
        let lengths = self.lengths.code(runs.iter().map(|run| run.number.into()), 19, 7);
        let listed =
            LENGTH_ORDER.iter().rposition(|&it| lengths.lengths[it] > 0).unwrap_or(0).max(3);

        bits.put(self.literals.count.of(counts[0] as u64 - 257, 5) as u32, 5);
        bits.put(self.distances.count.of(counts[1] as u64 - 1, 5) as u32, 5);
        bits.put(self.lengths.count.of(listed as u64 - 3, 4) as u32, 4);
        LENGTH_ORDER[..=listed].iter().for_each(|&it| bits.put(lengths.lengths[it].into(), 3));
        put_symbols(bits, &runs, &[lengths]);
        [literals, distances]
    }

    fn runs(&self, lengths: &[u8]) -> Vec<Symbol> {
        let mut symbols = Vec::with_capacity(128);
        symbols.extend(self.starts_with_repeat.then_some(Symbol::with(16, 0, 2)));
        for run in lengths.chunk_by(|a, b| self.repeats && a == b) {
            for piece in run.chunks(if run[0] == 0 { 138 } else { 7 }) {
                let first = Symbol::plain(piece[0].into());
                match (piece[0], piece.len()) {
                    (0, len @ 11..) => symbols.push(Symbol::with(18, len - 11, 7)),
                    (0, len @ 3..) => symbols.push(Symbol::with(17, len - 3, 3)),
                    (_, len @ 4..) => symbols.extend([first, Symbol::with(16, len - 4, 2)]),
                    (_, len) => symbols.extend(std::iter::repeat_n(first, len)),
                }
            }
        }
        symbols
    }
}

#[cfg(test)]
mod tests {
    use quickfuzz_generate::Generator;

    use super::*;

    #[test]
    fn another_inflater_finds_the_same_data() {
        let generator = Generator::<Symbols>::new().unwrap();
        for seed in 0..2000 {
            let mut out = Output::new(1 << 20);
            let data = generator.generate(seed).encode(&mut out, false);
            assert!(
                miniz_oxide::inflate::decompress_to_vec(&out).ok() == Some(data),
                "seed {seed}"
            );
        }
    }
}
