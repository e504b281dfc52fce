//! Tar, in the dialects of Version 7, POSIX (ustar and pax), GNU and star.

mod encode;
mod header;
mod pax;
mod sparse;
pub(super) mod tree;

use quickfuzz_generate::Generate;

use self::header::Style;
use self::pax::Extended;
use self::sparse::Sparse;
use super::amount::{Amount, VastAmount};
use super::node::{Content, Node, Time};
use crate::Format;
use crate::parts::{Blob, Claim, Ending, Order, Part, Times, Word};

pub(super) const FORMAT: Format = Format::new::<Tar>("tar", "Tar archive: v7, ustar, GNU and pax")
    .with_family("archive")
    .with_sandbox();

#[derive(Generate)]
pub(super) struct Tar {
    #[generate(len = 1.., weight = 4)]
    items: Vec<Item>,
    order: Order,
    end: End,
    ending: Ending,
}

/// A plain archive of a few files, for a compressor to hold. The many choices of a [`Tar`] would
/// take most of that compressor's files, and of its time.
#[derive(Generate)]
pub(super) struct Tarball(#[generate(len = 1..=3)] Vec<(Word, Content)>);

#[derive(Generate)]
enum Item {
    #[generate(weight = 12)]
    Entry(Entry),
    /// Pax records for all that follows.
    #[generate(weight = 0.5)]
    Global(Extended),
    #[generate(weight = 0.5)]
    VolumeLabel(Word),
    /// The rest of a file that began on another volume.
    #[generate(exotic)]
    Continued { name: Word, offset: u32, data: Blob },
    #[generate(lie, weight = 0.5)]
    ZeroBlock,
    #[generate(lie, weight = 0.5)]
    Garbage(Blob),
    /// A long name or pax records, with no member of their own.
    #[generate(lie)]
    Orphan(#[generate(with = |source| *source.pick(&['L', 'K', 'x', 'X', 'A', 'N']))] char, Blob),
    /// The same, with nothing but a vast size. Readers take such members into memory.
    #[generate(lie)]
    VastOrphan(
        #[generate(with = |source| *source.pick(&['L', 'K', 'x', 'g', 'A']))] char,
        VastAmount,
    ),
    #[generate(extreme)]
    Repeated(Entry, Times),
    /// Headers that each announce another, which some readers follow by recursion.
    #[generate(extreme)]
    Chain(#[generate(with = |source| *source.pick(&['L', 'K', 'x', 'g', 'V']))] char, Times),
}

#[derive(Generate)]
struct Entry {
    node: Node,
    dialect: Dialect,
    style: Style,
    owner_name: Option<Word>,
    file_flag: FileFlag,
    /// Solaris puts an access list in a member of its own, before this one.
    #[generate(exotic)]
    solaris_acl: Option<pax::Acl>,
    size: Amount,
    #[generate(lie, weight = 0.5)]
    unpadded: bool,
}

#[derive(Generate)]
enum Dialect {
    V7,
    #[generate(weight = 2)]
    Ustar,
    /// A shorter prefix, and two more times.
    #[generate(weight = 0.5)]
    Star([Time; 2]),
    #[generate(weight = 2)]
    Gnu(Gnu),
    #[generate(weight = 2)]
    Pax(Pax),
}

/// The type flag of a regular file.
#[derive(Generate)]
enum FileFlag {
    #[generate(weight = 8)]
    Zero,
    Nul,
    Contiguous,
    /// On any member, whatever its size and its link say.
    #[generate(lie)]
    Other(#[generate(with = |s| char::from(*s.pick(b"0123456789ADEIKLMNSVXZgx")))] char),
}

#[derive(Generate)]
struct Gnu {
    /// When it was read and changed, as in an incremental archive.
    times: Option<[Time; 2]>,
    long_names: LongNames,
    #[generate(chance = 0.35)]
    sparse: Option<Sparse>,
    /// What a folder held, for an incremental archive.
    #[generate(chance = 0.5)]
    listing: Option<Listing>,
}

/// The members that hold a path or a target of over 100 bytes.
#[derive(Generate)]
struct LongNames {
    #[generate(chance = 0.15)]
    even_if_short: bool,
    size: Claim,
    terminator: Part,
    present: Part,
}

#[derive(Generate)]
struct Listing {
    #[generate(len = 0..=3)]
    names: Vec<Word>,
    ending: Ending,
}

#[derive(Generate)]
struct Pax {
    extended: Extended,
    /// The path, the target and the size have records even where the header could hold them.
    #[generate(chance = 0.3)]
    restates: bool,
    size: Claim,
    /// Sun's flag, from before the standard.
    #[generate(chance = 0.1)]
    solaris: bool,
    #[generate(chance = 0.35)]
    sparse: Option<(SparseVersion, Sparse)>,
}

/// GNU's three ways to keep a map of holes in a pax archive.
#[derive(Clone, Copy, Generate)]
enum SparseVersion {
    RecordEach,
    OneRecord,
    InData,
    #[generate(lie, weight = 0.3)]
    Unknown(u8, u8),
}

#[derive(Generate)]
enum End {
    #[generate(weight = 10)]
    TwoBlocks,
    /// Padded to a whole record of 20 blocks.
    #[generate(weight = 0.5)]
    WholeRecord,
    #[generate(lie, weight = 0.5)]
    OneBlock,
    #[generate(lie, weight = 0.5)]
    Missing,
}
