//! Rich Text Format, after version 1.9.1 of its specification.

mod body;
mod header;
mod shape;
mod text;

use quickfuzz_generate::Generate;

use self::shape::ShapeInstructions;
use super::content::{Dialect, Document, Frame, Run};
use crate::Format;
use crate::document::excess::{Depth, Unfinished, Vastness};
use crate::document::metafile::Metafile;
use crate::markup::Slip;
use crate::parts::{Blob, Claim, Ending, Number, Order, Part, Times, Unicode, Word, words};

pub(crate) const FORMAT: Format =
    Format::new::<Rtf>("rtf", "Rich Text Format document").with_family("document").with_density(24);

#[derive(Generate)]
struct Rtf {
    charset: Charset,
    escapes: Escapes,
    /// How the bytes of pictures are written.
    pictures: Bytes,
    document: Document<Rtf>,
    /// Of the header's tables.
    order: Order,
    header_slip: Slip,
    body_slip: Slip,
    closing_brace: Part,
    #[generate(lie, weight = 4)]
    unfinished: Option<Unfinished<RtfStub>>,
    ending: Ending,
}

words! {
    RtfStub = [
        "\\|", "\\|'", "\\|'e", "\\|*", "\\|u", "\\|u-", "\\|u233", "\\|uc", "\\|fs", "\\|bin",
        "\\|bin4", "\\|bin4 a", "\\|\r", "{|", "{|\\", "{\\*|", "{\\*|\\", "\\fonttbl|{\\f0 a",
        "\\colortbl|\\red", "{\\pict|\\pngblip 8", "\\fldinst| HYPERLINK \"", "\\fldinst| SYMBOL",
    ];
}

impl Dialect for Rtf {
    type Block = Block;
    type Inline = Inline;
    type Appearance = ShapeInstructions;
}

#[derive(Generate)]
enum Charset {
    #[generate(weight = 3)]
    Ansi(
        #[generate(with = |source| *source.pick(&[1252, 437, 850, 874, 932, 936, 949, 950, 1250, 1251, 1255, 1256, 10000, 65001]))]
         u32,
    ),
    Mac,
    Pc,
    PcA,
    #[generate(lie)]
    UnknownCodePage(Number<0, 9>),
}

/// How a character beyond ASCII is written: as `\uN`, and a fallback for readers that lack that.
#[derive(Generate)]
struct Escapes {
    #[generate(range = 0..=2)]
    fallback_len: usize,
    /// `\ucN`, against the length of the fallback.
    stated_len: Claim,
    /// The fallback is `\'hh`, and not `?`.
    is_hex: bool,
}

#[derive(Clone, Copy, Generate)]
enum Bytes {
    #[generate(weight = 2)]
    Hex,
    /// `\binN`, against the number of bytes.
    Binary(Claim),
    #[generate(lie)]
    OddDigits,
}

#[derive(Generate)]
enum Block {
    /// A list item as Word 6 wrote it.
    OldListItem { start: Number<1, 30>, run: Run },
    /// A paragraph at a position of its own.
    Positioned { at: [Number<0, 4000>; 2], width: Number<500, 4000>, run: Run },
    /// A drawing object of Word 6.
    Polyline {
        count: Claim,
        #[generate(len = 2..=5)]
        points: Vec<[Number<0, 2000>; 2]>,
    },
}

#[derive(Generate)]
enum Inline {
    /// A control word that stands for a character.
    #[generate(weight = 3)]
    Symbol(#[generate(with = |source| *source.pick(SYMBOLS))] &'static str),
    /// Characters of the code page, as `\'hh`.
    CodePageText(#[generate(range = 0x80.., len = 1..=4)] Vec<u8>),
    /// One text for old readers, and one for those that know Unicode.
    Alternatives(Word, Unicode),
    /// A destination that readers are to skip.
    Ignorable(Word, Bytes, Blob),
    IndexEntry(Word),
    Checkbox(Number<0, 1>),
    /// An OLE 1.0 object with its native data.
    Object {
        name_len: Claim,
        data_len: Claim,
        data: Blob,
        /// Otherwise hexadecimal, which is all that LibreOffice takes here.
        #[generate(exotic)]
        bytes: Option<Bytes>,
    },
    Metafile(Box<Metafile>),
    /// One of Office's types of shape.
    Shape(Frame, Number<0, 202>, ShapeInstructions),
    /// A bitmap with one bit a pixel.
    #[generate(exotic)]
    Bitmap {
        size: [Number<1, 16>; 2],
        row_len: Claim,
    },
    /// The same with vast sides, and two bytes of data.
    #[generate(lie)]
    VastBitmap([Vastness; 2]),
    #[generate(extreme)]
    NestedGroups(Depth),
    #[generate(lie)]
    UnknownWord(Word, Number<0, 9>),
    /// The specification allows 32 letters, and a parameter of 32 bits.
    #[generate(lie)]
    EndlessWord {
        is_parameter: bool,
        len: Times,
    },
    #[generate(lie)]
    StrayBrace {
        opens: bool,
    },
}

const SYMBOLS: &[&str] = &[
    "~",
    "-",
    "_",
    "emdash ",
    "endash ",
    "bullet ",
    "lquote ",
    "rdblquote ",
    "emspace ",
    "zwj ",
    "ltrmark ",
    "rtlmark ",
    "chdate ",
    "chtime ",
    "chpgn ",
    "sectnum ",
    "page ",
    "column ",
    "softline ",
];
