//! Outlines in the Compact Font Format: the tables `CFF ` and `CFF2`. Sections are those of Adobe's
//! Technical Note 5176.

mod assembler;
mod charstring;
mod dict;
mod encode;
mod glyph_sets;
mod keys;

use quickfuzz_generate::Generate;

use self::charstring::Charstring;
use self::dict::{PrivateDict, TopEntry};
use self::glyph_sets::{CffCharset, CffEncoding, FontSelection};
use crate::parts::{Claim, Number, Word, Wrong};

#[derive(Generate)]
pub(super) struct Cff {
    kind: CffKind,
    name: Word,
    #[generate(mean = 2)]
    entries: Vec<TopEntry>,
    private: PrivateDict,
    notdef: Charstring,
    #[generate(len = 1.., weight = 4)]
    glyphs: Vec<Charstring>,
    /// The least number of bytes in an offset of an INDEX.
    #[generate(range = 1..=4)]
    offset_size: usize,
    bias: SubroutineBias,
    header_size: Claim,
    #[generate(lie, weight = 8)]
    false_index: Option<(CffIndex, IndexField, Wrong)>,
    #[generate(lie, weight = 5)]
    false_offset: Option<(CffOffset, Wrong)>,
}

#[derive(Generate)]
enum CffKind {
    #[generate(weight = 2)]
    NameKeyed(CffCharset, CffEncoding),
    /// §18.
    CidKeyed { charset: CffCharset, supplement: Number<0, 7>, cid_count: Claim, fonts: Subfonts },
    /// It varies if the font has `fvar`.
    Cff2(Subfonts),
}

/// The Private DICTs of the Font DICTs after the first, and which Font DICT each glyph has (§19).
#[derive(Generate)]
struct Subfonts {
    #[generate(len = 0..=2)]
    further: Vec<PrivateDict>,
    selection: FontSelection,
}

/// The number of subroutines decides what is added to the operand of a call (§16). Empty ones make
/// up the number.
#[derive(Clone, Copy, Generate)]
enum SubroutineBias {
    Small,
    #[generate(extreme)]
    Medium,
    #[generate(extreme, weight = 0.5)]
    Large,
}

#[derive(Clone, Copy, Generate, PartialEq)]
enum CffIndex {
    Names,
    TopDicts,
    Strings,
    GlobalSubroutines,
    LocalSubroutines,
    #[generate(weight = 2)]
    Charstrings,
    FontDicts,
}

/// §5.
#[derive(Clone, Copy, Generate, PartialEq)]
enum IndexField {
    Count,
    OffsetSize,
    FirstOffset,
    SecondOffset,
    LastOffset,
}

#[derive(Clone, Copy, Generate, PartialEq)]
enum CffOffset {
    Charset,
    Encoding,
    Charstrings,
    Private,
    PrivateSize,
    Subroutines,
    FontDicts,
    FontSelection,
    VariationStore,
}
