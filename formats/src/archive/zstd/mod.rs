//! Zstandard. Section numbers are those of RFC 8878.
//!
//! A compressed block is chosen literal by literal and sequence by sequence, with the tables that
//! code them. Its data is whatever those decode to.

mod block;
mod encode;
mod fse;
mod literals;
mod sequences;
pub(super) mod tree;

use quickfuzz_generate::Generate;

use super::amount::Amount;
use super::lz::of_any_width;
use super::node::Content;
use super::tar::Tarball;
use crate::Format;
use crate::parts::symbols::Tree;
use crate::parts::{Blob, Boundary, Checksum, Claim, Ending, Part, Times, Wrong};

pub(super) const FORMAT: Format =
    Format::new::<Zstd>("zstd", "Zstandard file, which may hold a tar")
        .with_family("archive")
        .with_extension("zst")
        .with_aliases(&["zst"])
        .with_density(12)
        .with_sandbox();

#[derive(Generate)]
struct Zstd {
    #[generate(len = 1..)]
    frames: Vec<Frame>,
    /// The last frame of the seekable format, which lists the others.
    #[generate(chance = 0.1)]
    seek_table: Option<SeekTable>,
    ending: Ending,
}

#[derive(Generate)]
enum Frame {
    /// §3.1.1.
    #[generate(weight = 6)]
    Blocks {
        header: FrameHeader,
        #[generate(len = 1.., weight = 4)]
        blocks: Vec<Block>,
        #[generate(lie, weight = 0.5)]
        none_is_last: bool,
    },
    /// Blocks that come after more than 16 MiB of zeros, so that their offsets can be long.
    #[generate(extreme, weight = 0.15)]
    Far(FrameHeader, #[generate(len = 2..=4)] Vec<Block>),
    Compressed(Content, Compressor),
    #[generate(weight = 0.2)]
    Tar(Tarball, Compressor),
    /// §3.1.2.
    Skippable(#[generate(range = 0..16)] u8, Blob, Amount),
    /// The magic number of a version before 0.8, which some readers still take.
    #[generate(lie, weight = 0.5)]
    Legacy(#[generate(range = 1..=7)] u8, Blob),
    #[generate(extreme, weight = 0.5)]
    Repeated(Content, Compressor, Times),
}

#[derive(Generate)]
struct SeekTable {
    count: Amount,
    /// Of the first frame, as is the next.
    compressed_size: Claim,
    decompressed_size: Amount,
}

/// How data is put in a frame.
#[derive(Generate)]
pub(super) struct Compressor {
    header: FrameHeader,
    coding: Coding,
}

/// §3.1.1.1.
#[derive(Generate)]
struct FrameHeader {
    window: Window,
    /// The flag of its width, which is raised until the size fits.
    #[generate(range = 0..4)]
    content_size_flag: u8,
    content_size: Amount,
    /// The flag of the width of an ID that is 0, and so names no dictionary.
    #[generate(chance = 0.2, range = 1..4)]
    dictionary_id_flag: Option<u8>,
    #[generate(exotic, range = 1..=u32::MAX)]
    dictionary_id: Option<u32>,
    checksum: Option<Checksum>,
    #[generate(chance = 0.1)]
    unused_bit: bool,
    #[generate(lie, weight = 0.5)]
    reserved_bit: bool,
}

/// §3.1.1.1.2. The numbers are descriptors, of which eight make a doubling. A window is raised to
/// what the blocks need.
#[derive(Clone, Copy, Generate)]
enum Window {
    SingleSegment,
    Least,
    /// Up to the 8 MiB that every decoder should support.
    Usual(#[generate(range = 0..=104)] u8),
    /// Up to 128 MiB, where libzstd takes care of long offsets.
    #[generate(weight = 0.5)]
    Long(#[generate(range = 113..=136)] u8),
    #[generate(extreme, weight = 2)]
    Vast(#[generate(range = 137..=255)] u8),
    #[generate(lie)]
    Unraised,
}

/// §3.1.1.2.
#[derive(Generate)]
struct Block {
    kind: BlockKind,
    size: Claim,
    /// Copies of a raw or an RLE block.
    #[generate(extreme, weight = 0.3)]
    copies: Option<Times>,
}

#[derive(Generate)]
enum BlockKind {
    Raw(Blob),
    Rle(u8, #[generate(with = |source| of_any_width(source, 11))] usize),
    /// §3.1.1.3.
    #[generate(weight = 5)]
    Compressed {
        literals: Content,
        #[generate(mean = 4)]
        sequences: Vec<Sequence>,
        coding: Box<Coding>,
    },
    /// An RLE block of the greatest size.
    #[generate(extreme, weight = 0.5)]
    Fullest(u8),
    #[generate(lie, weight = 0.5)]
    Reserved(Blob),
}

/// §3.1.1.4.
#[derive(Generate)]
struct Sequence {
    /// Lowered to the literals that are left.
    #[generate(with = |source| of_any_width(source, 8))]
    literals: usize,
    /// Over the least, which is three.
    #[generate(with = |source| of_any_width(source, 7))]
    length: usize,
    offset: Offset,
    run: Run,
}

/// §3.1.1.5.
#[derive(Clone, Copy, Generate)]
enum Offset {
    /// Taken modulo the data so far.
    #[generate(weight = 2)]
    New(#[generate(with = |source| of_any_width(source, 25))] usize),
    Repeat(#[generate(range = 1..=3)] usize),
    /// So far before the start of the data.
    #[generate(lie, weight = 0.5)]
    BeforeStart(#[generate(with = |source| of_any_width(source, 31))] usize),
    /// The latest offset less one, even if that is zero.
    #[generate(lie, weight = 0.2)]
    Decremented,
}

/// What becomes of a sequence.
#[derive(Clone, Copy, Generate)]
enum Run {
    #[generate(weight = 10)]
    Once,
    Several(#[generate(range = 2..=12)] usize),
    /// With the shortest match, and often enough for a count of two bytes.
    #[generate(weight = 0.1)]
    Many(#[generate(range = 120..=260)] usize),
    /// Its match has 2ⁿ more bytes.
    #[generate(weight = 0.2)]
    Lengthened(#[generate(range = 7..=12)] u32),
    /// It takes so many 256ths of the literals that are left.
    Share(#[generate(range = 0..=255)] usize),
    /// `Many` and `Lengthened`, as far as a block allows.
    #[generate(extreme, weight = 0.1)]
    Countless(#[generate(range = 32_500..=40_000)] usize),
    #[generate(extreme, weight = 0.2)]
    Longest(#[generate(range = 13..=17)] u32),
    /// It takes so many more literals than are left.
    #[generate(lie, weight = 0.5)]
    Overdrawn(#[generate(with = |source| 1 + of_any_width(source, 16))] usize),
}

/// How a compressed block's two sections are coded. What cannot code them gives way to what can.
#[derive(Generate)]
struct Coding {
    literals: LiteralsKind,
    /// The size format of the literals' header, which is raised until the sizes fit.
    #[generate(range = 0..4)]
    size_format: u8,
    /// For the literals' lengths, the offsets and the matches' lengths.
    modes: [TableMode; 3],
    #[generate(lie, weight = 10)]
    fault: Option<CodingFault>,
}

/// §3.1.1.3.1.1.
#[derive(Generate)]
enum LiteralsKind {
    Raw,
    #[generate(weight = 0.5)]
    Rle,
    /// §4.2.1. Without a distribution, the weights are written directly if they can be.
    #[generate(weight = 2)]
    Huffman(Tree, Option<Distribution>),
    Treeless,
}

/// §3.1.1.3.2.1.
#[derive(Clone, Copy, Generate)]
enum TableMode {
    Predefined,
    Rle,
    Fse(Distribution),
    Repeat,
}

/// The shape of an FSE table (§4.1.1).
#[derive(Clone, Copy, Generate)]
struct Distribution {
    /// Lowered to the most that the table may have, and raised until each symbol has a cell.
    #[generate(range = 5..=9)]
    accuracy: u32,
    /// The symbols below this have cells, though they may not occur.
    #[generate(chance = 0.4, range = 1..=53)]
    spare: Option<usize>,
    /// Symbols that occur once or never have the probability "less than 1".
    marks_rare: bool,
}

#[derive(Clone, Copy, Generate)]
enum CodingFault {
    #[generate(weight = 2)]
    RegeneratedSize(Wrong),
    #[generate(weight = 2)]
    CompressedSize(Wrong),
    /// One of the three sizes of streams.
    JumpTable(#[generate(range = 0..3)] usize, Wrong),
    /// The weight of the first literal that has a code.
    Weight(Wrong),
    /// Literals are treeless, or a table is repeated, whatever came before.
    NoTree,
    NoTable(#[generate(range = 0..3)] usize),
    #[generate(weight = 2)]
    SequenceCount(Wrong),
    #[generate(weight = 0.5)]
    ReservedModeBits(#[generate(range = 1..4)] u8),
    RleSymbol(#[generate(range = 0..3)] usize, Boundary),
    /// In one of the sequences' three tables, or in that of the weights.
    #[generate(weight = 3)]
    Table(#[generate(range = 0..4)] usize, TableFault),
    #[generate(weight = 2)]
    LiteralsStream(StreamFault),
    #[generate(weight = 2)]
    SequencesStream(StreamFault),
    SequencesHeader(Part),
}

#[derive(Clone, Copy, Generate)]
enum TableFault {
    Accuracy(#[generate(range = 0..16)] u32),
    /// So many symbols without cells come first, which moves the others past the alphabet's end.
    Shifted(#[generate(range = 1..=260)] usize),
    /// The last probability is left out.
    Unfinished,
}

/// A lie in a stream that is read backwards (§4.1).
#[derive(Clone, Copy, Generate)]
enum StreamFault {
    /// Its last byte is zero.
    Unmarked,
    /// So many bytes are left when all is decoded.
    Leftover(#[generate(range = 1..=20)] usize),
    /// It lacks so many bytes, of those that are read last.
    Exhausted(#[generate(range = 1..=20)] usize),
}

#[cfg(test)]
mod tests {
    use quickfuzz_generate::Generator;

    use super::*;
    use crate::Output;
    use crate::archive::unpack::Unpacker;
    use crate::parts::Fill;
    use crate::tree::Cursor;

    #[test]
    fn another_decoder_finds_the_data_that_was_compressed() {
        let generator = Generator::<(Coding, Fill)>::new().unwrap();
        for seed in 0..300 {
            let (coding, fill) = generator.generate(seed);
            let (data, mut out) = (fill.bytes((seed * seed) as usize), Output::new(1 << 20));
            Compressor { coding, ..Compressor::USUAL }.compress(&mut out, &data);
            let found = Unpacker::new(&out).zstd(&mut Cursor::little(&out.to_vec().into()));
            assert!(found == Some(data.into()), "seed {seed}");
        }
    }
}
