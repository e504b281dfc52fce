//! bzip2. It has no specification, so the terms are those of its manual and its source.
//!
//! A block is either given its data, or is chosen as the last column of its sorted rotations. Its
//! data is then whatever that column decodes to.

mod encode;
mod transform;
pub(super) mod tree;

use quickfuzz_generate::Generate;

use super::lz::of_any_width;
use super::node::Content;
use super::tar::Tarball;
use crate::Format;
use crate::parts::symbols::Tree;
use crate::parts::{Blob, Checksum, Ending, Fill, Number, Part, Times, Wrong};

pub(super) const FORMAT: Format = Format::new::<Bzip2>("bzip2", "bzip2 file, which may hold a tar")
    .with_family("archive")
    .with_extension("bz2")
    .with_aliases(&["bz2"])
    .with_density(6)
    .with_sandbox();

#[derive(Generate)]
struct Bzip2 {
    #[generate(len = 1..)]
    streams: Vec<Stream>,
    ending: Ending,
}

#[derive(Generate)]
enum Stream {
    #[generate(weight = 6)]
    Blocks(StreamFrame, #[generate(len = 1.., weight = 4)] Vec<Block>),
    #[generate(weight = 0.3)]
    Empty(StreamFrame),
    #[generate(weight = 0.15)]
    Tar(Tarball, Compressor),
    #[generate(extreme, weight = 0.5)]
    Repeated(StreamFrame, Block, Times),
    #[generate(lie, weight = 0.5)]
    Garbage(Blob),
}

/// How data is put in a stream.
#[derive(Generate)]
pub(super) struct Compressor {
    frame: StreamFrame,
    coding: BlockCoding,
}

/// A stream's header and trailer.
#[derive(Generate)]
struct StreamFrame {
    /// In units of 100,000 bytes.
    block_size: Number<1, 9>,
    /// bzip 0.21 has a `0` in place of the `h`.
    #[generate(lie, weight = 0.3)]
    is_arithmetic: bool,
    combined_crc: Checksum,
    #[generate(lie, weight = 0.5)]
    lacks_trailer: bool,
}

#[derive(Generate)]
struct Block {
    body: Body,
    coding: BlockCoding,
    present: Part,
}

#[derive(Generate)]
enum Body {
    Sorted(Content),
    #[generate(weight = 2)]
    Column {
        first: u8,
        #[generate(mean = 3)]
        pieces: Vec<Piece>,
        /// The row of the data, taken modulo their number.
        #[generate(range = 0..=u16::MAX)]
        origin: u16,
    },
}

#[derive(Generate)]
enum Piece {
    Byte(u8),
    Bytes(Blob),
    /// Repeats of the byte before, which the symbols RUNA and RUNB count.
    Run(#[generate(with = |source| of_any_width(source, 7))] usize),
    /// Zeros, up to so near to the least block size.
    #[generate(extreme, weight = 0.3)]
    Filling(#[generate(range = -2..=0)] i8),
    #[generate(lie, weight = 0.1)]
    Overfilling(#[generate(range = 1..=2)] i8),
}

#[derive(Generate)]
struct BlockCoding {
    /// A table's `count` is the length that it starts from.
    tables: [Tree; 2],
    /// The first four count.
    #[generate(mean = 0.7)]
    more_tables: Vec<Tree>,
    /// The table of each 50 symbols, modulo their number.
    selectors: Fill,
    /// Selectors past the end of the block.
    #[generate(chance = 0.2, range = 1..=8)]
    spare_selectors: Option<usize>,
    /// So many in all, from just under the 18,002 that the largest block needs.
    #[generate(extreme)]
    countless_selectors: Option<SelectorCount>,
    /// Bytes that the symbol map has, though they may not occur.
    #[generate(chance = 0.2)]
    spare_bytes: Option<Blob>,
    /// What bzip2 0.9.0 did to repetitive blocks. Only blocks that are too short to change have it.
    #[generate(exotic, weight = 3)]
    is_randomised: bool,
    #[generate(lie, weight = 10)]
    fault: Option<BlockFault>,
}

#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| SelectorCount(*source.pick(&[18_001, 18_002, 18_003, 20_000, 32_767])))]
struct SelectorCount(usize);

#[derive(Clone, Copy, Generate)]
enum BlockFault {
    /// A bit of the 48 is flipped.
    #[generate(weight = 0.7)]
    Magic(#[generate(range = 0..48)] u8),
    #[generate(weight = 0.5)]
    Crc,
    /// The bit is set, whatever the block's length.
    #[generate(weight = 0.5)]
    Randomised,
    #[generate(weight = 2)]
    Origin(Wrong),
    /// The origin is the number of rows.
    OriginPastEnd,
    #[generate(weight = 0.5)]
    EmptyMap,
    TableCount(#[generate(range = 0..8)] u32),
    #[generate(weight = 2)]
    SelectorCount(Wrong),
    /// The first selector is so far past the last table.
    Selector(#[generate(range = 0..4)] usize),
    /// The last selector is left out, with its count.
    MissingSelector,
    /// A run of so many digits comes first.
    #[generate(weight = 2)]
    VastRun(#[generate(range = 16..=66)] usize),
    #[generate(weight = 0.5)]
    NoSymbols,
    Unended,
    /// The data stops after four equal bytes, without their count.
    UncountedRun,
}

#[cfg(test)]
mod tests {
    use quickfuzz_generate::Generator;

    use super::*;
    use crate::Output;
    use crate::archive::unpack::Unpacker;
    use crate::tree::Cursor;

    #[test]
    fn another_decoder_finds_the_data_that_was_compressed() {
        let generator = Generator::<(Compressor, Fill)>::new().unwrap();
        for seed in 0..200 {
            let (compressor, fill) = generator.generate(seed);
            let (data, mut out) = (fill.bytes((seed * seed / 4) as usize), Output::new(1 << 20));
            compressor.compress(&mut out, &data);
            let found = Unpacker::new(&out).bzip2(&mut Cursor::big(&out.to_vec().into()));
            assert!(found == Some(data.into()), "seed {seed}");
        }
    }
}
