//! The Netpbm formats, as the manual pages pbm(5), pgm(5), ppm(5), pam(5) and pfm(5) give them.

mod encode;

use quickfuzz_generate::Generate;

use super::extent::Extent;
use crate::Format;
use crate::parts::{Boundary, Claim, Ending, Fill, Order, Phrase, Times, Vast, Word};

pub(super) const FORMAT: Format = Format::new::<Pnm>("pnm", "Netpbm image: PBM, PGM, PPM or PAM")
    .with_family("image")
    .with_aliases(&["pbm", "pgm", "ppm", "pam", "netpbm"]);

#[derive(Generate)]
pub(crate) struct Pnm {
    extent: Extent,
    first: Image,
    /// A file may be a sequence of images.
    #[generate(mean = 0.3)]
    rest: Vec<Sequel>,
    ending: Ending,
}

#[derive(Generate)]
struct Sequel {
    #[generate(range = 1..=6)]
    size: [usize; 2],
    image: Image,
    #[generate(extreme)]
    repeated: Option<Times>,
}

#[derive(Generate)]
struct Image {
    kind: Kind,
    /// The digit after the `P`, if not that of the kind.
    #[generate(lie, range = '0'..='8')]
    other_magic: Option<char>,
    width: Field,
    height: Field,
    #[generate(lie)]
    vast: Option<Vast>,
    samples: Fill,
}

#[derive(Generate)]
enum Kind {
    /// P1 and P4.
    Bitmap(Raster),
    /// P2 and P5.
    Greymap(Maxval, Raster),
    /// P3 and P6.
    Pixmap(Maxval, Raster),
    /// P7.
    Arbitrary(Pam),
    /// PF and Pf. The sign of the scale gives the byte order.
    #[generate(exotic)]
    Float {
        colour: bool,
        #[generate(with = |source| *source.pick(SCALES))]
        scale: &'static str,
    },
    /// The thumbnails of xv, which also start with P7.
    #[generate(exotic, weight = 0.5)]
    XvThumbnail,
}

const SCALES: &[&str] = &["-1.0", "1.0", "-0.003921", "255", "0", "1e39", "-1e-50", "nan", "-inf"];

#[derive(Generate)]
enum Raster {
    Raw(RawStart),
    Plain(Plain),
}

/// What comes between the header and a raw raster.
#[derive(Generate)]
enum RawStart {
    #[generate(weight = 4)]
    Newline,
    Space,
    #[generate(exotic)]
    Comment(Phrase),
    /// Two bytes, where only one is allowed.
    #[generate(lie, weight = 0.3)]
    CrLf,
    #[generate(lie, weight = 0.3)]
    Nothing,
}

/// Samples in decimal.
#[derive(Generate)]
struct Plain {
    #[generate(range = 1..=12)]
    per_line: usize,
    /// The digits of a bitmap need no spaces between them.
    tight: bool,
    /// What comes after the first line.
    gap: Gap,
    /// How the middle sample is written.
    middle: Field,
}

#[derive(Generate)]
struct Maxval {
    value: MaxvalValue,
    field: Field,
    /// Samples exceed it.
    #[generate(lie)]
    exceeded: bool,
}

#[derive(Clone, Copy, Generate)]
enum MaxvalValue {
    One,
    #[generate(weight = 2)]
    FullByte,
    FullWord,
    Byte(#[generate(range = 2..=254)] u16),
    Word(#[generate(range = 256..=65534)] u16),
}

/// A decimal number, and the white space before it.
#[derive(Generate)]
struct Field {
    gap: Gap,
    value: Claim,
    spelling: Spelling,
}

#[derive(Generate)]
enum Gap {
    #[generate(weight = 4)]
    Space,
    #[generate(weight = 4)]
    Newline,
    Mixed(#[generate(with = |source| *source.pick(&["\t", "\r\n", "\r", "  \n\n"]))] &'static str),
    Comment(Phrase),
    /// White space to `isspace`, but not to every reader.
    #[generate(exotic, weight = 0.2)]
    FormFeed,
    #[generate(extreme, weight = 0.1)]
    LongComment(Times),
    #[generate(extreme, weight = 0.1)]
    ManyComments(Times),
    #[generate(lie, weight = 0.2)]
    Nothing,
}

#[derive(Generate)]
enum Spelling {
    #[generate(weight = 12)]
    Shortest,
    LeadingZeros(#[generate(range = 1..=3)] usize),
    #[generate(extreme, weight = 0.1)]
    EndlessZeros(Times),
    #[generate(lie, weight = 0.3)]
    Wide(Boundary),
    #[generate(lie, weight = 0.5)]
    Affixed(#[generate(with = |source| *source.pick(AFFIXES))] (&'static str, &'static str)),
    #[generate(lie, weight = 0.2)]
    Missing,
}

const AFFIXES: &[(&str, &str)] = &[
    ("-", ""),
    ("+", ""),
    ("0x", ""),
    ("", ".5"),
    ("", "e9"),
    ("", "\0"),
    ("", "99999999999999999999"),
];

#[derive(Generate)]
struct Pam {
    tuple: Tuple,
    /// An opacity plane follows the others.
    alpha: bool,
    depth: Field,
    maxval: Maxval,
    #[generate(mean = 0.7)]
    extra_lines: Vec<Line>,
    /// The lines may come in any order: this one is the first.
    #[generate(range = 0..5)]
    first_line: usize,
    order: Order,
    #[generate(lie, weight = 0.5)]
    unended: bool,
}

#[derive(Generate)]
enum Tuple {
    BlackAndWhite,
    Grayscale,
    Rgb,
    Cmyk,
    /// Several lines make one name.
    Other {
        #[generate(len = 0..=3)]
        name: Vec<Word>,
        #[generate(range = 1..=6)]
        depth: usize,
    },
    /// A known name with the wrong depth or maxval.
    #[generate(lie)]
    Mismatched {
        #[generate(with = |source| *source.pick(&["RGB", "GRAYSCALE", "BLACKANDWHITE"]))]
        name: &'static str,
        #[generate(range = 1..=4)]
        depth: usize,
    },
    #[generate(extreme, weight = 0.3)]
    LongName(Times),
}

#[derive(Generate)]
enum Line {
    Blank,
    Comment(Phrase),
    #[generate(lie)]
    Unknown(Word, Phrase),
    #[generate(lie)]
    EmptyTupleType,
    #[generate(extreme)]
    ManyTupleTypes(Times),
}
