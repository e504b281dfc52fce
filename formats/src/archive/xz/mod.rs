//! xz. Section numbers are those of "The .xz File Format", version 1.2.

mod check;
mod encode;
mod relatives;
pub(super) mod tree;

use quickfuzz_generate::Generate;

pub(super) use self::check::Check;
use self::relatives::{Alone, Lzip};
use super::amount::VastAmount;
use super::lzma::{Chunks, DictionarySize, Properties};
use super::node::Content;
use super::tar::Tarball;
use crate::Format;
use crate::parts::{Blob, Checksum, Claim, Ending, Order, Part, Times, Wrong};

pub(super) const FORMAT: Format = Format::new::<Xz>("xz", "xz file, which may hold a tar")
    .with_family("archive")
    .with_aliases(&["lzma"])
    .with_density(10)
    .with_sandbox();

#[derive(Generate)]
struct Xz {
    file: File,
    ending: Ending,
}

#[derive(Generate)]
enum File {
    #[generate(weight = 6)]
    Streams(Stream, Vec<Further>),
    #[generate(weight = 0.3)]
    Tar(Tarball, Compressor),
    /// xz reads these two as well, unless it is told the format.
    #[generate(exotic, weight = 3)]
    Alone(Alone),
    #[generate(exotic, weight = 3)]
    Lzip(Lzip),
}

#[derive(Generate)]
enum Further {
    #[generate(weight = 3)]
    Stream(Stream),
    /// So many times four zeros (§2.2).
    Padding(#[generate(range = 1..=8)] usize),
    /// More than a reader's buffer, when it looks for the last stream from the end.
    #[generate(extreme)]
    LongPadding(Times),
    #[generate(extreme)]
    Repeated(Stream, Times),
    #[generate(lie)]
    UnevenPadding(#[generate(range = 1..=3)] usize),
    #[generate(lie, weight = 0.5)]
    Garbage(Blob),
}

/// How data is put in a stream of one block.
#[derive(Generate)]
pub(super) struct Compressor {
    check: Check,
    properties: Properties,
    dictionary: DictionarySize,
}

/// §2.1.
#[derive(Generate)]
struct Stream {
    check: Check,
    #[generate(len = 1.., weight = 2)]
    blocks: Vec<Block>,
    /// The blocks are left out.
    #[generate(chance = 0.05)]
    is_empty: bool,
    #[generate(lie, weight = 10)]
    fault: Option<StreamFault>,
}

/// A lie in the header, the index (§4) or the footer.
#[derive(Clone, Copy, Generate)]
enum StreamFault {
    /// One of the twelve reserved bits is set, in the header and in the footer.
    ReservedFlag(#[generate(range = 4..16)] u8),
    /// A bit differs in the footer's copy.
    FooterFlag(#[generate(range = 0..16)] u8),
    #[generate(weight = 0.5)]
    HeaderCrc,
    #[generate(weight = 3)]
    RecordCount(WrongInteger),
    #[generate(weight = 2)]
    RecordOrder(Order),
    IndexPadding,
    #[generate(weight = 0.5)]
    IndexCrc,
    #[generate(weight = 2)]
    BackwardSize(Wrong),
    #[generate(weight = 0.5)]
    FooterCrc,
    #[generate(weight = 0.5)]
    FooterMagic,
}

/// §3.
#[derive(Generate)]
struct Block {
    header: BlockHeader,
    body: Body,
    check: Checksum,
    /// The index lists it once, if it is missing or there twice.
    present: Part,
    /// Copies of the block, which the index lists.
    #[generate(extreme, weight = 0.5)]
    copies: Option<Times>,
}

#[derive(Generate)]
enum Body {
    #[generate(weight = 3)]
    Chunks(Chunks),
    Compressed(Content, Properties),
}

/// §3.1.
#[derive(Generate)]
struct BlockHeader {
    has_compressed_size: bool,
    has_uncompressed_size: bool,
    /// Those before LZMA2, which is the last. The first three count.
    #[generate(mean = 0.8)]
    filters: Vec<Filter>,
    dictionary: DictionarySize,
    /// In words of four bytes.
    #[generate(chance = 0.15, range = 1..=240)]
    spare_padding: Option<usize>,
    #[generate(lie, weight = 10)]
    fault: Option<BlockFault>,
}

#[derive(Clone, Copy, Generate)]
enum BlockFault {
    HeaderSize(Wrong),
    ReservedFlag(#[generate(range = 2..6)] u8),
    FilterCount(#[generate(range = 0..4)] u8),
    #[generate(weight = 2)]
    CompressedSize(WrongInteger),
    #[generate(weight = 2)]
    UncompressedSize(WrongInteger),
    /// The size of LZMA2's properties.
    PropertiesSize(WrongInteger),
    /// The chain lacks LZMA2, or has it in another place.
    #[generate(weight = 2)]
    FilterOrder(Order),
    HeaderPadding,
    #[generate(weight = 0.5)]
    HeaderCrc,
    BlockPadding,
    /// In the block's record in the index, as is the next.
    #[generate(weight = 2)]
    ListedUnpaddedSize(WrongInteger),
    #[generate(weight = 2)]
    ListedUncompressedSize(WrongInteger),
}

/// §5.3.
#[derive(Generate)]
enum Filter {
    /// The distance, less one.
    Delta(#[generate(range = 0..=255)] u8),
    #[generate(weight = 4)]
    Branch {
        architecture: Architecture,
        /// In units of 16 bytes, at which every architecture's instructions may start.
        #[generate(chance = 0.3, range = 0..1 << 28)]
        start: Option<u32>,
        #[generate(lie)]
        is_misaligned: bool,
    },
    /// A known filter with properties of any size.
    #[generate(lie)]
    Garbled(#[generate(range = 3..=11)] u8, #[generate(len = 0..=5)] Vec<u8>),
    #[generate(lie)]
    Unknown(WrongInteger, Claim),
}

#[derive(Clone, Copy, Generate)]
enum Architecture {
    #[generate(weight = 2)]
    X86,
    PowerPc,
    Ia64,
    Arm,
    Thumb,
    Sparc,
    Arm64,
    /// Since xz 5.6.
    #[generate(exotic)]
    RiscV,
}

/// A lie in an integer of variable length (§1.2).
#[derive(Clone, Copy, Generate)]
enum WrongInteger {
    #[generate(weight = 3)]
    Value(Wrong),
    #[generate(weight = 2)]
    Vast(VastAmount),
    /// The true value, with so many more bytes than it needs.
    Overlong(#[generate(range = 1..=9)] usize),
}
