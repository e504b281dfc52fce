//! 7z. The terms are those of `7zFormat.txt` in the LZMA SDK.

mod cipher;
mod coders;
mod encode;
mod files;
mod records;
pub(super) mod tree;

use quickfuzz_generate::Generate;

use self::cipher::Aes;
use self::records::HeaderField;
use super::amount::{Amount, VastAmount};
use super::lzma::{Chunks, DictionarySize, Lzma, Packets, Properties};
use super::node::{Node, Time};
use super::ppmd::Ppmd;
use super::{bzip2, zstd};
use crate::Format;
use crate::parts::symbols::Symbols;
use crate::parts::{Blob, Checksum, Claim, Deflate, Ending, Index, Number, Order, Phrase};
use crate::parts::{Seed, Times, Wrong};

pub(super) const FORMAT: Format = Format::new::<SevenZip>("7z", "7z archive")
    .with_family("archive")
    .with_aliases(&["7zip"])
    .with_density(6)
    .with_sandbox();

#[derive(Generate)]
struct SevenZip {
    start: SignatureHeader,
    /// Bytes before the packed streams.
    #[generate(chance = 0.1)]
    gap: Option<Blob>,
    #[generate(len = 1.., weight = 4)]
    folders: Vec<Folder>,
    header: Header,
    storage: HeaderStorage,
    ending: Ending,
}

#[derive(Generate)]
struct SignatureHeader {
    /// The program of a self-extracting archive.
    #[generate(exotic)]
    stub: Option<Stub>,
    major_version: Number<0, 0>,
    #[generate(range = 2..=4)]
    minor_version: u8,
    crc: Checksum,
    next_offset: Claim,
    next_size: Amount,
    next_crc: Checksum,
    /// Its numbers are still zero, as when the writer was stopped. Some readers then search.
    #[generate(lie)]
    is_unfinished: bool,
}

#[derive(Generate)]
enum Stub {
    Short(Blob),
    /// As long as 7-Zip's own, which is where some readers begin to search.
    #[generate(weight = 0.3)]
    Long,
}

#[derive(Generate)]
enum HeaderStorage {
    Plain,
    Encoded(Box<Codec>, #[generate(chance = 0.15)] Option<Aes>),
    /// An archive without files needs no header.
    #[generate(exotic, weight = 0.3)]
    Absent,
    /// An encoded header holds another, so many times.
    #[generate(lie, weight = 0.5)]
    Nested(#[generate(with = |source| 2 << source.int(0..=11))] usize),
    /// The encoded header's stream is that header itself.
    #[generate(lie, weight = 0.5)]
    Cyclic,
}

#[derive(Generate)]
struct Header {
    #[generate(chance = 0.1)]
    archive_property: Option<Blob>,
    #[generate(chance = 0.2)]
    has_pack_crcs: bool,
    /// What follows from the folders is written all the same.
    #[generate(chance = 0.2)]
    spells_out_defaults: bool,
    /// So many zeros, by which 7-Zip aligns the names.
    #[generate(chance = 0.3, range = 0..16)]
    dummy: Option<usize>,
    /// The names are in an additional stream.
    #[generate(exotic)]
    has_external_names: bool,
    #[generate(exotic)]
    comment: Option<Phrase>,
    /// Of the files' properties.
    order: Order,
    #[generate(lie, weight = 24)]
    misstatement: Option<Misstatement>,
}

/// A lie in one number of a header.
#[derive(Clone, Copy, Generate)]
struct Misstatement {
    field: HeaderField,
    /// Which of the fields of that kind, modulo their number.
    #[generate(range = 0..=255)]
    nth: usize,
    value: Misstated,
    /// It is in the encoded header, if there is one, and not in the header that this holds.
    #[generate(chance = 0.15)]
    is_outer: bool,
}

#[derive(Clone, Copy, Generate)]
enum Misstated {
    #[generate(weight = 2)]
    Wrong(Wrong),
    Vast(VastAmount),
}

/// Files whose data is packed together. With more than one, it is a solid block.
#[derive(Generate)]
struct Folder {
    #[generate(len = 1..=3)]
    entries: Vec<Entry>,
    /// In the order in which they are undone. The files are then whatever they decode to.
    #[generate(mean = 0.5)]
    filters: Vec<Filter>,
    #[generate(chance = 0.15)]
    bcj2: Option<Bcj2>,
    stream: Stream,
    #[generate(chance = 0.1)]
    cipher: Option<Aes>,
    #[generate(chance = 0.3)]
    has_crc: bool,
    #[generate(lie, weight = 3)]
    fault: Option<GraphFault>,
    #[generate(extreme, weight = 0.5)]
    extreme: Option<FolderExtreme>,
}

#[derive(Clone, Copy, Generate)]
enum FolderExtreme {
    /// The folder comes so many times.
    Copies(Times),
    /// So many more files have a byte each, or no stream.
    Substreams(Times),
    EmptyFiles(Times),
    /// So many more coders copy the data.
    Coders(#[generate(with = |source| (1 << source.int(2..=12)) + source.int(0..=2) - 2)] usize),
}

#[derive(Clone, Copy, Generate)]
enum GraphFault {
    /// A coder's input is bound to the output of any coder, which may make a cycle.
    #[generate(weight = 3)]
    Rebound(u8, Index),
    /// Some coder has the method of another kind, with the properties that it had.
    #[generate(weight = 2)]
    Method(u8, #[generate(with = |source| *source.pick(coders::METHODS))] u32),
    Properties(u8, Blob),
    /// The folder holds no file.
    NoSubstreams,
}

#[derive(Generate)]
struct Entry {
    node: Node,
    /// The file's data has calls and jumps for the filters at its end.
    #[generate(chance = 0.15)]
    opcodes: Option<Seed>,
    #[generate(chance = 0.8)]
    has_crc: bool,
    attributes: Attributes,
    #[generate(chance = 0.8)]
    has_modified: bool,
    #[generate(chance = 0.2)]
    created: Option<Time>,
    #[generate(chance = 0.2)]
    accessed: Option<Time>,
    #[generate(chance = 0.05)]
    start_position: Option<u32>,
    /// An update archive says that the file is gone. Only one without a stream can be.
    #[generate(chance = 0.1)]
    is_anti: bool,
}

#[derive(Clone, Copy, Generate)]
enum Attributes {
    #[generate(weight = 0.5)]
    Undefined,
    Windows(#[generate(range = 0..64)] u32),
    /// p7zip's mode in the upper half.
    #[generate(weight = 2)]
    Unix,
}

#[derive(Clone, Copy, Generate)]
enum Filter {
    /// The distance, less one.
    Delta(#[generate(range = 0..=255)] u8),
    #[generate(weight = 2)]
    X86,
    PowerPc,
    Ia64,
    Arm,
    Thumb,
    Sparc,
    #[generate(weight = 0.5)]
    Swap2,
    #[generate(weight = 0.5)]
    Swap4,
    /// Since 7-Zip 23 and 24.
    #[generate(exotic)]
    Arm64,
    #[generate(exotic)]
    RiscV,
}

/// The x86 filter that moves the targets of calls and jumps to streams of their own.
#[derive(Generate)]
struct Bcj2 {
    /// Decides which branches are converted.
    choices: Seed,
    /// For those two streams, which are otherwise stored.
    targets: Option<Lzma>,
    /// The stream of the range coder.
    ending: Ending,
}

/// What is packed. With chosen symbols, the files share whatever those decode to.
#[derive(Generate)]
enum Stream {
    #[generate(weight = 4)]
    Files(Codec),
    #[generate(weight = 0.5)]
    LzmaPackets(Lzma, Packets),
    #[generate(weight = 0.5)]
    Lzma2Chunks(DictionarySize, Chunks),
    #[generate(weight = 0.5)]
    DeflateSymbols { symbols: Symbols, is_deflate64: bool },
}

#[derive(Generate)]
enum Codec {
    #[generate(weight = 2)]
    Copy,
    #[generate(weight = 2)]
    Lzma(Lzma),
    #[generate(weight = 2)]
    Lzma2(Properties, DictionarySize),
    Ppmd(Ppmd),
    Deflate(Deflate),
    #[generate(weight = 0.3)]
    Bzip2(bzip2::Compressor),
    /// An extension of 7-Zip's forks, and of libarchive.
    #[generate(exotic, weight = 2)]
    Zstandard(zstd::Compressor),
}
