//! XML 1.0 with namespaces. Section numbers are those of the fifth edition.

mod content;
mod dtd;
mod encode;
mod scope;
pub(super) mod tree;

use quickfuzz_generate::Generate;

use self::content::{Element, Name};
use self::dtd::Doctype;
use super::syntax::{Nesting, Prose, Run, Slip, Space, Url};
use crate::Format;
use crate::parts::{Blob, Cutoff, Order, words};

pub(super) const FORMAT: Format = Format::new::<Document>("xml", "XML document with a DTD")
    .with_family("markup")
    .with_density(12)
    .with_depth(24);

/// §2.1.
#[derive(Generate)]
struct Document {
    encoding: Encoding,
    #[generate(chance = 0.6)]
    declaration: Option<XmlDeclaration>,
    #[generate(mean = 0.5)]
    prolog: Vec<Node<Space>>,
    #[generate(chance = 0.75)]
    doctype: Option<Doctype>,
    nesting: Nesting,
    root: Element,
    #[generate(mean = 0.5)]
    epilog: Vec<Node<Space>>,
    order: Order,
    slip: Slip,
    #[generate(lie, weight = 1.5)]
    cutoff: Option<Cutoff>,
    #[generate(lie, weight = 0.5)]
    trailing: Option<Blob>,
    /// Bytes that are missing at the end, perhaps of one character.
    #[generate(lie, range = 1..=3)]
    short_by: Option<usize>,
}

/// §4.3.3, appendix F.
#[derive(Generate)]
enum Encoding {
    #[generate(weight = 12)]
    Utf8 {
        #[generate(chance = 0.1)]
        marked: bool,
    },
    Utf16 {
        big_endian: bool,
        #[generate(chance = 0.7)]
        marked: bool,
    },
    Latin1,
    /// ASCII, under its own name or that of an encoding which extends it.
    Ascii(AsciiSuperset),
    #[generate(exotic)]
    Ucs4 {
        big_endian: bool,
        marked: bool,
    },
    #[generate(exotic, weight = 0.5)]
    Ebcdic,
}

/// §2.8, §2.9.
#[derive(Clone, Copy, Generate)]
struct XmlDeclaration {
    version: Version,
    label: Label,
    standalone: Standalone,
    style: Style,
    slip: Slip,
}

#[derive(Clone, Copy, Generate)]
enum Version {
    First,
    #[generate(exotic, weight = 0.5)]
    Later(#[generate(range = 1..=12)] u8),
    #[generate(lie, weight = 0.5)]
    Unknown(UnknownVersion),
}

/// What the declaration says of the encoding.
#[derive(Clone, Copy, Generate)]
enum Label {
    True,
    /// Nothing, if the first bytes tell.
    IfNeeded,
    #[generate(lie, weight = 3)]
    Other(AnyEncoding),
}

#[derive(Clone, Copy, Generate)]
enum Standalone {
    #[generate(weight = 2)]
    Unstated,
    Yes,
    No,
}

/// The freedom that there is in writing `name="value"`.
#[derive(Clone, Copy, Generate)]
struct Style {
    before: Space,
    #[generate(chance = 0.1)]
    spaced: bool,
    #[generate(chance = 0.3)]
    apostrophes: bool,
}

/// A place where comments and processing instructions may stand. Every comment comes from here.
#[derive(Generate)]
enum Node<T> {
    /// §2.5.
    #[generate(weight = 2.5)]
    Comment(Comment),
    /// §2.6.
    #[generate(weight = 1.5)]
    Instruction(Instruction, Slip),
    #[generate(weight = 8)]
    Other(T),
}

#[derive(Generate)]
struct Comment {
    text: Prose,
    run: Run,
    #[generate(lie)]
    double_hyphen: Option<Prose>,
    slip: Slip,
}

#[derive(Generate)]
enum Instruction {
    #[generate(weight = 2)]
    Private(Name, Option<Prose>),
    /// One that points the reader to another file.
    Link(LinkTarget, Url),
    #[generate(lie)]
    Reserved(ReservedTarget, Prose),
}

words! {
    AsciiSuperset = "US-ASCII ASCII ISO-8859-2 iso-8859-5 ISO-8859-9 ISO-8859-15 windows-1252 KOI8-R
        EUC-JP ISO-2022-JP GB2312 Big5 EUC-KR";
    AnyEncoding = "UTF-8 UTF8 UTF-16 UTF16 UTF-16LE UTF-16BE ISO-10646-UCS-2 UCS-2 UCS2 UCS-4 UCS4
        ISO-10646-UCS-4 UTF-32 UTF-7 ISO-8859-1 ISO-LATIN-1 ISO-LATIN-2 ISO-8859-2 ISO-8859-3
        ISO-8859-4 ISO-8859-5 ISO-8859-6 ISO-8859-7 ISO-8859-8 ISO-8859-9 US-ASCII ASCII Shift_JIS
        EUC-JP ISO-2022-JP IBM037 EBCDIC HTML x-unknown_encoding.with-a-long-name 8bit";
    UnknownVersion = "2.0|1|1.||0.9|1.0.0|1.x|1.00000000000000000000001" by '|';
    LinkTarget = "xml-stylesheet href|xml-model href|oasis-xml-catalog catalog" by '|';
    ReservedTarget = "xml XML xMl xmlx a:b oasis-xml-catalog";
}
