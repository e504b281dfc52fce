//! ZIP. Section numbers are those of PKWARE's APPNOTE 6.3.

mod cipher;
mod encode;
mod entry;
mod extra;
mod legacy;
mod method;
mod package;
mod records;
pub(super) mod tree;

use quickfuzz_generate::Generate;

use self::cipher::Cipher;
use self::extra::Extra;
use self::method::Method;
pub(crate) use self::package::{Package, Storage};
use super::amount::VastAmount;
use super::node::Node;
use crate::Format;
use crate::parts::{Blob, Boundary, Checksum, Claim, Ending, Number, Order, Part, Phrase, Times};
use crate::parts::{Unicode, Word, Wrong};

pub(super) const FORMAT: Format =
    Format::new::<Zip>("zip", "ZIP archive").with_family("archive").with_density(3).with_sandbox();

#[derive(Generate)]
struct Zip {
    start: Start,
    #[generate(len = 1.., weight = 4)]
    items: Vec<Item>,
    directory: Directory,
    zip64: Option<Zip64End>,
    end: End,
    ending: Ending,
}

/// What comes before the first entry.
#[derive(Generate)]
enum Start {
    #[generate(weight = 8)]
    Nothing,
    /// The program of a self-extracting archive, which the offsets allow for.
    Stub(Blob),
    /// The mark of an archive that was to be split and fitted in one piece (§8.5.4).
    OnePiece,
    #[generate(exotic, weight = 0.5)]
    Spanned,
    #[generate(lie)]
    UncountedStub(Blob),
}

#[derive(Generate)]
enum Item {
    Entry(Entry),
    #[generate(extreme, weight = 0.5)]
    Repeated(Entry, Times),
    /// Many records of the directory, for the same bytes.
    #[generate(lie, weight = 0.1)]
    Overlapping(Entry, Times),
    #[generate(lie, weight = 0.5)]
    Gap(Blob),
}

/// A local header, its data, and its record in the central directory (§4.3.7 to §4.3.12).
#[derive(Generate)]
struct Entry {
    node: Node,
    host: Host,
    method: Method,
    #[generate(exotic, weight = 3)]
    cipher: Option<Cipher>,
    #[generate(chance = 0.25)]
    descriptor: Option<Descriptor>,
    #[generate(chance = 0.2)]
    zip64: Option<Zip64Field>,
    #[generate(mean = 1)]
    extras: Vec<Extra>,
    #[generate(chance = 0.2)]
    comment: Option<Comment>,
    #[generate(lie, weight = 13)]
    misstatement: Option<Misstatement>,
    #[generate(lie, weight = 6)]
    listing_fault: Option<ListingFault>,
}

/// The system that made an entry, which gives its attributes their meaning (§4.4.2).
#[derive(Generate)]
enum Host {
    #[generate(weight = 4)]
    Unix,
    #[generate(weight = 2)]
    Dos {
        #[generate(range = 0..64)]
        attributes: u8,
        backslashes: bool,
    },
    #[generate(weight = 2)]
    Other {
        #[generate(with = |s| *s.pick(&[1, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 15, 16, 17, 18, 19, 30]))]
        system: u8,
        #[generate(with = |source| *source.pick(&[10, 20, 25, 26, 40, 50, 63]))]
        version: u8,
        has_mode: bool,
    },
    /// Its readers stop to ask before they unpack what needs a later version.
    #[generate(exotic, weight = 0.5)]
    Vms,
    #[generate(lie, weight = 0.5)]
    Unknown(#[generate(range = 20..=255)] u8, Boundary),
}

/// The checksum and the sizes follow the data (§4.3.9).
#[derive(Generate)]
struct Descriptor {
    #[generate(chance = 0.7)]
    signed: bool,
    #[generate(lie)]
    wrong_width: bool,
    crc: Checksum,
    packed: Claim,
    present: Part,
}

/// The ZIP64 extra field (§4.5.3). It always has both sizes.
#[derive(Generate)]
struct Zip64Field {
    has_offset: bool,
    #[generate(exotic, weight = 0.5)]
    has_disk: bool,
    size: Claim,
    present: Part,
}

#[derive(Generate)]
enum Comment {
    Ascii(Phrase),
    Utf8(Unicode),
    /// With line ends, an escape and a pause for the terminal.
    Controls(Word),
    /// It holds the signature that readers search backwards for.
    #[generate(lie)]
    FalseEnd(Blob),
    #[generate(extreme)]
    Longest,
}

/// A lie in the fields that both of an entry's headers have.
#[derive(Generate)]
struct Misstatement {
    /// The header that it is told in. The other keeps to the truth.
    place: Place,
    field: Misstated,
}

#[derive(Generate)]
enum Misstated {
    VersionNeeded(u8),
    #[generate(weight = 2)]
    FlippedFlag(#[generate(range = 0..16)] u8),
    #[generate(weight = 2)]
    Method(#[generate(range = 0..=20)] u16),
    DosTime(Boundary),
    #[generate(weight = 0.6)]
    Crc(Wrong),
    #[generate(weight = 4)]
    Packed(Wrong),
    #[generate(weight = 4)]
    Unpacked(Wrong),
    #[generate(weight = 2)]
    VastUnpacked(VastAmount),
    Name(Word),
    #[generate(weight = 4)]
    NameLen(Wrong),
    #[generate(weight = 4)]
    ExtraLen(Wrong),
}

#[derive(Clone, Copy, Generate, PartialEq)]
enum Place {
    #[generate(weight = 2)]
    Both,
    Local,
    Central,
}

/// A lie in the fields that only the central directory has.
#[derive(Generate)]
enum ListingFault {
    #[generate(weight = 2)]
    Offset(Wrong),
    /// Two records share a local header.
    OffsetOfEarlier(u8),
    #[generate(weight = 2)]
    CommentLen(Wrong),
    Disk(Wrong),
}

/// The central directory (§4.3.12).
#[derive(Generate)]
struct Directory {
    /// Legal, as the records need not be in the order of the entries.
    #[generate(chance = 0.1)]
    backwards: bool,
    order: Order,
    /// An archive with no members is only its end record.
    #[generate(exotic, weight = 0.2)]
    emptied: bool,
    /// The archive extra data record (§4.3.11).
    #[generate(exotic, weight = 0.3)]
    extra_data: Option<Blob>,
    /// §4.3.13.
    #[generate(exotic, weight = 0.3)]
    signature: Option<Blob>,
}

/// A lie in what both kinds of end record say of the directory.
#[derive(Generate)]
struct SummaryFault(SummaryField, Wrong);

#[derive(Clone, Copy, Generate)]
enum SummaryField {
    #[generate(weight = 0.5)]
    Disk,
    #[generate(weight = 0.5)]
    DirectoryDisk,
    Entries,
    EntriesOnDisk,
    Size,
    Offset,
}

/// The ZIP64 end record and its locator (§4.3.14, §4.3.15).
#[derive(Generate)]
struct Zip64End {
    size: Claim,
    #[generate(lie, weight = 10)]
    summary_fault: Option<SummaryFault>,
    /// So many entries, and the least size that their records would have.
    #[generate(lie, weight = 3)]
    vast_directory: Option<VastAmount>,
    #[generate(exotic, weight = 0.5)]
    extensible_data: Option<Blob>,
    /// The plain end record has all ones in place of its numbers.
    masks_end: bool,
    offset: Claim,
    disks: Number<1, 1>,
    locator: Part,
}

/// The end of central directory record (§4.3.16).
#[derive(Generate)]
struct End {
    #[generate(lie, weight = 10)]
    summary_fault: Option<SummaryFault>,
    comment: Option<Comment>,
    comment_len: Claim,
    present: Part,
}
