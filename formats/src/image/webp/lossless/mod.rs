//! The lossless bitstream (§3). Its symbols are chosen, so that no picture has to be compressed.

mod encode;
mod prefix;
mod symbols;

use quickfuzz_generate::Generate;

use crate::parts::{Boundary, Fill, Vast, Wrong};

/// §3.4.
#[derive(Generate)]
pub(super) struct Lossless {
    pub uses_alpha: bool,
    #[generate(lie, weight = 3)]
    fault: Option<LosslessFault>,
    stream: ImageStream,
}

#[derive(Generate)]
enum LosslessFault {
    #[generate(weight = 0.5)]
    Signature(u8),
    #[generate(weight = 0.5)]
    Version(#[generate(range = 1..8)] u32),
    Width(Wrong),
    Height(Wrong),
    Vast(Vast),
}

/// What follows the header. An alpha chunk holds one too.
#[derive(Generate)]
pub(super) struct ImageStream {
    /// Only the first of each kind is written.
    #[generate(len = 0..=3)]
    transforms: Vec<(Transform, Subimage)>,
    /// Every transform is written, and then the first again.
    #[generate(lie)]
    repeats_transforms: bool,
    #[generate(chance = 0.3)]
    groups: Option<MetaPrefixCodes>,
    image: EntropyCodedImage,
    /// They are repeated until the image is full.
    #[generate(len = 1.., weight = 2)]
    symbols: Vec<Symbol>,
}

/// §3.5. Blocks have 2ⁿ pixels on a side.
#[derive(Clone, Copy, Generate)]
enum Transform {
    #[generate(weight = 2)]
    Predictor(BlockBits),
    Colour(BlockBits),
    SubtractGreen,
    /// With so many colours. Up to 16, several pixels are bundled into one.
    #[generate(weight = 2)]
    ColourIndexing(
        #[generate(with = |source| *source.pick(&[1, 2, 3, 4, 5, 16, 17, 40, 256]))] usize,
    ),
}

#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| BlockBits(*source.pick(&[2, 2, 2, 2, 3, 3, 4, 5, 9])))]
struct BlockBits(u32);

/// An image that says which group of codes each block uses (§3.7.2.2).
#[derive(Generate)]
struct MetaPrefixCodes {
    block_bits: BlockBits,
    #[generate(range = 1..=4)]
    used: u32,
    spacing: Spacing,
    image: Subimage,
}

/// The groups between those that are used have codes too.
#[derive(Clone, Copy, Generate)]
enum Spacing {
    #[generate(weight = 4)]
    Dense,
    Sparse(#[generate(range = 2..=40)] u32),
    /// There can be 65,536 groups.
    #[generate(extreme, weight = 0.3)]
    Vast(#[generate(with = |source| *source.pick(&[400, 1001, 21_845]))] u32),
}

/// The data of a transform, or the entropy image.
#[derive(Generate)]
struct Subimage {
    image: EntropyCodedImage,
    /// Every so many symbols, one is this and not a literal.
    #[generate(chance = 0.4)]
    now_and_then: Option<(Period, Symbol)>,
}

#[derive(Clone, Copy, Generate)]
struct Period(#[generate(range = 1..=4)] usize);

/// What every entropy-coded image has (§3.6).
#[derive(Generate)]
struct EntropyCodedImage {
    /// For its literals.
    colours: Fill,
    /// Green always varies, and alpha, red and blue do if their bits are set here.
    #[generate(with = |source| *source.pick(&[0, 0, 7, 7, 3, 4, 1]))]
    varying: u8,
    /// The colour cache has 2ⁿ entries (§3.6.2.3).
    #[generate(chance = 0.3, range = 1..=11)]
    cache: Option<u32>,
    codes: CodeStyle,
    #[generate(lie, weight = 0.5, range = 0..16)]
    other_cache: Option<u32>,
}

/// §3.6.2. One that cannot be at its place becomes a literal.
#[derive(Clone, Copy, Generate)]
enum Symbol {
    /// So many, one after the other.
    #[generate(weight = 2)]
    Literals(#[generate(range = 1..=8)] usize),
    /// The length is cut to the pixels that are left.
    BackwardReference(CopyLength, Distance),
    /// Taken modulo the cache's size.
    #[generate(weight = 0.5)]
    Cached(#[generate(range = 0..2048)] usize),
}

#[derive(Clone, Copy, Generate)]
enum CopyLength {
    #[generate(weight = 4)]
    Short(#[generate(range = 1..=12)] usize),
    Long(#[generate(with = |source| 13 + source.count(16.0, 4000))] usize),
    #[generate(extreme, weight = 0.2)]
    Longest,
    #[generate(lie, weight = 0.2)]
    PastEnd(#[generate(range = 1..=8)] usize),
}

#[derive(Clone, Copy, Generate)]
enum Distance {
    /// One of the pixels around this one, from the nearest.
    Neighbour(#[generate(with = |source| source.count(12.0, 119))] usize),
    /// So many pixels back, modulo those that there are.
    Linear(#[generate(with = |source| source.count(8.0, 4096))] usize),
    #[generate(lie, weight = 0.2)]
    BeforeStart(Boundary),
}

/// How prefix codes are shaped and written (§3.7.2.1).
#[derive(Clone, Copy, Generate)]
struct CodeStyle {
    /// So many symbols have codes that are each a bit longer than the one before.
    #[generate(chance = 0.3, range = 1..=14)]
    skew: Option<u8>,
    /// One or two symbols are written as lengths too.
    #[generate(chance = 0.15)]
    never_simple: bool,
    /// The lengths stop after the last symbol that has a code.
    #[generate(chance = 0.5)]
    trimmed: bool,
    /// It is in the code of green, red, blue, alpha or distances.
    #[generate(lie, weight = 2)]
    fault: Option<(Alphabet, CodeFault)>,
}

#[derive(Clone, Copy, Generate)]
struct Alphabet(#[generate(range = 0..5)] usize);

#[derive(Clone, Copy, Generate)]
enum CodeFault {
    /// Of the last symbol, so that the code is incomplete or oversubscribed.
    #[generate(weight = 2)]
    Length(#[generate(range = 0..16)] u8),
    /// Every symbol of the alphabet has a length, of at least so many bits. Such codes need the
    /// largest tables.
    #[generate(weight = 2)]
    AllLengths(#[generate(range = 0..16)] u8, Fill),
    /// Of the last symbol in the code of the lengths.
    LengthOfLength(#[generate(range = 0..8)] u8),
    Count(Wrong),
    /// The last run of zeros passes the end of the alphabet.
    Overrun,
    /// A simple code, whose symbols may be equal or outside the alphabet.
    Simple([u8; 2]),
}
