//! The files of SCO's `compress -H`: LHA's method `-lh5-`, without an archive around it.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::archive::{huffman, lz};
use crate::parts::symbols::Tree;
use crate::parts::{Claim, MsbWriter};

const MAGIC: [u8; 2] = [0x1f, 0xa0];
const WINDOW: usize = 8 << 10;
const LITERALS: usize = 256;
const SHORTEST_MATCH: usize = 3;
const LONGEST_MATCH: usize = 256;
const LONGEST_CODE: u8 = 16;

/// The code of lengths has so many symbols for runs of zeros, and then one for each length.
const RUN_SYMBOLS: usize = 3;

const LENGTH_ALPHABET: usize = RUN_SYMBOLS + LONGEST_CODE as usize;
const LITERAL_ALPHABET: usize = LITERALS + LONGEST_MATCH - SHORTEST_MATCH + 1;
/// A distance's symbol is the number of its bits, counting from 0.
const DISTANCE_ALPHABET: usize = WINDOW.ilog2() as usize + 1;

#[derive(Generate)]
pub(in crate::archive::gzip) struct Lzh {
    /// Each block has so many bytes of the data, or else as many as it can.
    #[generate(chance = 0.3, range = 1..=512)]
    block_len: Option<usize>,
    /// Of the literals and matches in each block.
    count: Claim,
    /// For the lengths of the literals' codes.
    lengths: Tree,
    /// For the lengths of matches too.
    literals: Tree,
    distances: Tree,
}

/// A symbol and the extra bits after it.
#[derive(Clone, Copy)]
struct Symbol {
    number: usize,
    extra: usize,
    extra_bits: u32,
}

struct Code<'a> {
    tree: &'a Tree,
    alphabet: usize,
    /// Up to the last symbol that has a code. It is empty if there is only one, which takes no bits.
    lengths: Vec<u8>,
    codes: Vec<u32>,
    last_symbol: usize,
}

impl Lzh {
    pub(super) fn encode(&self, out: &mut Output, data: &[u8]) {
        // At most a few dozen blocks, or their codes would take most of the file.
        let len = self.block_len.map_or(usize::MAX, |len| len.max(data.len() / 32));
        let mut bits = MsbWriter::default();
        data.chunks(len.min(lz::PIECE)).for_each(|piece| self.block(&mut bits, piece));
        // A block without symbols ends the file.
        bits.put(0, 16);
        out.put(MAGIC);
        out.put(bits.finish());
    }

    fn block(&self, bits: &mut MsbWriter, piece: &[u8]) {
        let tokens = tokens(piece);
        let literals = Code::new(&self.literals, tokens.iter().map(|it| it.0), LITERAL_ALPHABET);
        let distances =
            Code::new(&self.distances, tokens.iter().filter_map(|it| it.1), DISTANCE_ALPHABET);
        let runs = runs(&literals.lengths);
        let lengths = Code::new(&self.lengths, runs.iter().copied(), LENGTH_ALPHABET);

        bits.put(self.count.u16(tokens.len()).into(), 16);
        lengths.put_count(bits);
        put_lengths_of_lengths(bits, &lengths.lengths);
        literals.put_count(bits);
        runs.into_iter().for_each(|run| lengths.put(bits, run));
        distances.put_count(bits);
        put_lengths(bits, &distances.lengths);
        for (symbol, distance) in tokens {
            literals.put(bits, symbol);
            distance.into_iter().for_each(|distance| distances.put(bits, distance));
        }
    }
}

/// Literals, and the lengths of matches with their distances.
fn tokens(mut piece: &[u8]) -> Vec<(Symbol, Option<Symbol>)> {
    let literal = |&byte: &u8| (Symbol::plain(byte.into()), None);
    let mut tokens = Vec::new();
    for lz::Match { literals, length, distance } in lz::matches(piece, LONGEST_MATCH, WINDOW) {
        tokens.extend(piece[..literals].iter().map(literal));
        let length_symbol = Symbol::plain(LITERALS + length - SHORTEST_MATCH);
        tokens.push((length_symbol, Some(Symbol::distance(distance))));
        piece = &piece[literals + length..];
    }
    tokens.extend(piece.iter().map(literal));
    tokens
}

/// The lengths of the literals' codes, in the symbols of the code of lengths.
fn runs(lengths: &[u8]) -> Vec<Symbol> {
    let short_run = |len: usize| Symbol { number: 1, extra: len - 3, extra_bits: 4 };
    let mut symbols = Vec::new();
    for run in lengths.chunk_by(|a, b| *a == 0 && *b == 0) {
        match (usize::from(run[0]), run.len()) {
            (0, len @ ..3) => symbols.extend(std::iter::repeat_n(Symbol::plain(0), len)),
            (0, len @ ..19) => symbols.push(short_run(len)),
            (0, 19) => symbols.extend([Symbol::plain(0), short_run(18)]),
            (0, len) => symbols.push(Symbol { number: 2, extra: len - 20, extra_bits: 9 }),
            (len, _) => symbols.push(Symbol::plain(RUN_SYMBOLS + len - 1)),
        }
    }
    symbols
}

/// After the lengths of the runs' symbols, two bits count the zeros that are left out.
fn put_lengths_of_lengths(bits: &mut MsbWriter, lengths: &[u8]) {
    let Some((runs, rest)) = lengths.split_at_checked(RUN_SYMBOLS) else {
        return put_lengths(bits, lengths);
    };
    let zeros = rest.iter().take(3).take_while(|&&len| len == 0).count();
    put_lengths(bits, runs);
    bits.put(zeros as u32, 2);
    put_lengths(bits, &rest[zeros..]);
}

/// Each in three bits, which from 7 on go on in unary.
fn put_lengths(bits: &mut MsbWriter, lengths: &[u8]) {
    for len in lengths.iter().copied().map(u32::from) {
        match len {
            ..7 => bits.put(len, 3),
            _ => bits.put(!1, len - 3),
        }
    }
}

impl Symbol {
    fn plain(number: usize) -> Self {
        Self { number, extra: 0, extra_bits: 0 }
    }

    /// The highest bit goes without saying.
    fn distance(distance: usize) -> Self {
        let width = usize::BITS - (distance - 1).leading_zeros();
        Self { number: width as usize, extra: distance - 1, extra_bits: width.saturating_sub(1) }
    }
}

impl<'a> Code<'a> {
    fn new(tree: &'a Tree, used: impl Iterator<Item = Symbol>, alphabet: usize) -> Self {
        let mut lengths = tree.lengths(used.map(|it| it.number), alphabet, LONGEST_CODE);
        // A length that lies still has to have a symbol in the code of lengths.
        lengths.iter_mut().for_each(|len| *len = LONGEST_CODE.min(*len));
        let last_symbol = lengths.iter().rposition(|&len| len > 0).unwrap_or(0);
        let has_others = lengths[..last_symbol].iter().any(|&len| len > 0);
        lengths.truncate(if has_others { last_symbol + 1 } else { 0 });
        Self { tree, alphabet, codes: huffman::canonical(&lengths), lengths, last_symbol }
    }

    /// Writes how many lengths follow, and if none does, the only symbol.
    fn put_count(&self, bits: &mut MsbWriter) {
        let width = self.alphabet.ilog2() + 1;
        bits.put(self.tree.count.of(self.lengths.len() as u64, width) as u32, width);
        if self.lengths.is_empty() {
            bits.put(self.last_symbol as u32, width);
        }
    }

    fn put(&self, bits: &mut MsbWriter, symbol: Symbol) {
        if let Some(&len) = self.lengths.get(symbol.number) {
            bits.put(self.codes[symbol.number], len.into());
        }
        bits.put(symbol.extra as u32, symbol.extra_bits);
    }
}
