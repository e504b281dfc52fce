//! Gzip. Section numbers are those of RFC 1952.

mod encode;
mod relatives;
pub(super) mod tree;

use quickfuzz_generate::Generate;

use self::relatives::Relative;
use super::amount::Amount;
use super::node::{Content, Time};
use super::path::Path;
use super::tar::Tar;
use crate::Format;
use crate::parts::symbols::Symbols;
use crate::parts::{Blob, Checksum, Claim, Deflate, Ending, Number, Part, Phrase, Times};

pub(super) const FORMAT: Format = Format::new::<Gzip>("gzip", "Gzip file, which may hold a tar")
    .with_family("archive")
    .with_extension("gz")
    .with_aliases(&["gz"])
    .with_density(12)
    .with_sandbox();

#[derive(Generate)]
struct Gzip {
    first: First,
    rest: Vec<Further>,
    /// Zeros, as on a tape.
    #[generate(chance = 0.1)]
    padding: Option<u8>,
    ending: Ending,
}

#[derive(Generate)]
enum First {
    #[generate(weight = 6)]
    Member(Member),
    #[generate(weight = 0.3)]
    Tar {
        frame: Frame,
        tar: Tar,
        deflate: Deflate,
        /// The archive is spread over members of this size, as by a parallel compressor.
        #[generate(chance = 0.2, range = 300..=4096)]
        split: Option<usize>,
    },
    /// A gzip in a gzip, so many times.
    #[generate(weight = 0.3)]
    Nested(#[generate(range = 1..=3)] usize, Member),
    #[generate(extreme)]
    DeeplyNested(#[generate(range = 20..=1500)] usize, Member),
    /// The file is in another format that gzip reads, and has nothing more.
    #[generate(exotic)]
    Relative(Relative, Content),
    /// The file has only so many bytes, and so ends in a header or in the codes of a block.
    #[generate(lie, weight = 2)]
    Unfinished(#[generate(with = |source| source.count(24.0, 200))] usize, Member),
}

#[derive(Generate)]
enum Further {
    Member(Member),
    #[generate(extreme)]
    Repeated(Member, Times),
    #[generate(lie)]
    Garbage(Blob),
}

/// §2.2.
#[derive(Generate)]
struct Member {
    frame: Frame,
    body: Body,
}

#[derive(Generate)]
enum Body {
    Compressed(Content, Deflate),
    Symbols(Symbols),
}

/// A member's header and trailer (§2.3).
#[derive(Generate)]
struct Frame {
    magic: Magic,
    method: Number<8, 8>,
    is_text: bool,
    #[generate(lie, weight = 0.5, range = 0..8)]
    flipped_flag: Option<u8>,
    modified: Time,
    #[generate(with = |source| *source.pick(&[0, 2, 4]))]
    effort: u8,
    #[generate(with = |source| source.int(0..=14u8).wrapping_sub(1))]
    system: u8,
    #[generate(chance = 0.3)]
    extra: Option<Extra>,
    #[generate(chance = 0.5)]
    name: Option<(Path, Part)>,
    #[generate(chance = 0.3)]
    comment: Option<(Comment, Part)>,
    #[generate(chance = 0.3)]
    header_crc: Option<Checksum>,
    crc: Checksum,
    size: Amount,
    trailer: Part,
}

#[derive(Generate)]
enum Magic {
    Gzip,
    /// The second byte of gzip 0.5, compress, pack or SCO's LZH, which gzip also reads.
    #[generate(lie)]
    Relative(#[generate(with = |source| *source.pick(&[0x9e, 0x9d, 0x1e, 0xa0]))] u8),
}

#[derive(Generate)]
enum Comment {
    Text(Phrase),
    #[generate(extreme)]
    Endless(Times),
}

/// §2.3.1.1.
#[derive(Generate)]
struct Extra {
    #[generate(len = 0..=3)]
    subfields: Vec<(Subfield, Claim)>,
    len: Claim,
}

#[derive(Generate)]
enum Subfield {
    /// BGZF's size of the whole member, less one.
    BlockSize(Claim),
    /// Dictzip's table of chunks, of which there is one.
    RandomAccess {
        count: Claim,
        size: Claim,
    },
    Other(#[generate(range = b'A'..=b'z')] [u8; 2], Blob),
    #[generate(extreme)]
    Longest,
}
