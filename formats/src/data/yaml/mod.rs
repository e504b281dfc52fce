//! YAML. Section numbers are those of version 1.2.2. What only 1.1 or only 1.2 allows is exotic if
//! libyaml refuses it.

mod encode;
mod node;
mod properties;
mod scalar;

use quickfuzz_generate::Generate;

use self::node::{Block, BlockEntry, BlockPair, Collection};
use self::properties::UriPiece;
use crate::Format;
use crate::markup::Slip;
use crate::parts::{Boundary, Ending, Interruption, Phrase, Times, Unicode, Word, words};

pub(super) const FORMAT: Format = Format::new::<Yaml>("yaml", "YAML streams")
    .with_aliases(&["yml"])
    .with_family("data")
    .with_density(24)
    .with_depth(24);

/// §9.2.
#[derive(Generate)]
struct Yaml {
    encoding: Encoding,
    line_end: LineEnd,
    first: Document,
    #[generate(mean = 0.4)]
    others: Vec<Document>,
    #[generate(chance = 0.8)]
    ends_last_line: bool,
    interruption: Interruption,
    ending: Ending,
}

/// §5.2.
#[derive(Generate)]
enum Encoding {
    #[generate(weight = 1.5)]
    Utf8 {
        #[generate(chance = 0.1)]
        marked: bool,
    },
    #[generate(weight = 0.1)]
    Utf16 {
        #[generate(chance = 0.5)]
        big_endian: bool,
    },
    #[generate(exotic, weight = 0.2)]
    UnmarkedUtf16 { big_endian: bool },
    #[generate(exotic, weight = 0.3)]
    Utf32 { big_endian: bool, marked: bool },
}

/// §9.1. It gets the markers that it needs, whatever it says of them.
#[derive(Generate)]
struct Document {
    #[generate(chance = 0.15)]
    comment: Option<Comment>,
    #[generate(mean = 0.6)]
    directives: Vec<Directive>,
    start: Start,
    root: Root,
    #[generate(chance = 0.25)]
    has_end_marker: bool,
    /// So many empty documents follow it.
    #[generate(extreme)]
    followers: Option<Times>,
}

#[derive(Clone, Copy, Generate)]
enum Start {
    Marker,
    Bare,
    /// Bare, even after another document or after directives.
    #[generate(exotic, weight = 0.5)]
    AlwaysBare,
    /// With a byte order mark of its own.
    #[generate(exotic, weight = 0.3)]
    Marked,
}

#[derive(Generate)]
enum Root {
    #[generate(weight = 8)]
    Mapping(Collection, #[generate(len = 1.., weight = 6)] Vec<BlockPair>),
    #[generate(weight = 4)]
    Sequence(Collection, #[generate(len = 1.., weight = 6)] Vec<BlockEntry>),
    #[generate(weight = 0.1)]
    Other(Block),
}

/// §6.8.
#[derive(Generate)]
struct Directive {
    kind: DirectiveKind,
    space: Space,
    #[generate(chance = 0.2)]
    comment: Option<Comment>,
    /// Otherwise it is left out if the document has had its like.
    #[generate(lie)]
    is_repeated: bool,
    slip: Slip,
}

#[derive(Generate)]
enum DirectiveKind {
    Version(Version),
    #[generate(weight = 2)]
    Tag(Handle, Prefix, #[generate(mean = 1)] Vec<UriPiece>),
    #[generate(exotic, weight = 0.5)]
    Reserved(Word, Phrase),
    /// So many different handles.
    #[generate(extreme, weight = 0.2)]
    ManyTags(Times),
}

#[derive(Generate)]
enum Version {
    Known(#[generate(range = 1..=2)] u8),
    #[generate(exotic)]
    OtherMinor(Boundary),
    #[generate(lie)]
    OtherMajor(Boundary),
}

/// §6.8.2.1.
#[derive(Generate)]
enum Handle {
    #[generate(weight = 0.4)]
    Primary,
    #[generate(weight = 0.2)]
    Secondary,
    Named(Identifier),
}

/// The name of an anchor or a handle.
#[derive(Generate)]
struct Identifier(Word, IdentifierEnd);

/// §6.6.
#[derive(Generate)]
struct Comment(Unicode);

words! {
    LineEnd = ["\n", "\n", "\n", "\n", "\n", "\n", "\r\n", "\r"];
    Space = " | | |  |\t" by '|';
    /// None leads to a tag that makes a reader call a function of its language.
    Prefix = "tag:example.invalid,2000:x- !x- urn:x-a: https://example.invalid/";
    IdentifierEnd = "||||0|-a|Z|-ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" by '|';
}
