//! JPEG, in the files of JFIF, Exif and Adobe. Sections are those of ITU-T T.81.

mod arithmetic;
mod coding;
mod encode;
mod frame;
mod huffman;
mod huffman_tables;
mod metadata;
mod pieces;
mod qm;
mod scan;
mod script;
mod segment;
#[cfg(test)]
mod tests;
pub(super) mod tree;

use quickfuzz_generate::Generate;

pub(super) use self::coding::Coding;
pub(super) use self::encode::Thumbnail;
pub(crate) use self::encode::baseline;
pub(super) use self::frame::Frame;
use self::metadata::{Adobe, Extra, Icc, Jfif};
pub(super) use self::pieces::Pieces;
use self::segment::Framing;
use super::exif::Exif;
use crate::Format;
use crate::parts::{Ending, Order, Part};

pub(super) const FORMAT: Format = Format::new::<Jpeg>("jpeg", "JPEG image")
    .with_family("image")
    .with_extension("jpg")
    .with_aliases(&["jpg", "jfif"])
    .with_density(2);

#[derive(Generate)]
pub(crate) struct Jpeg {
    start: Part,
    /// Left out unless the colours are grey or YCbCr.
    #[generate(chance = 0.5)]
    jfif: Option<(Jfif, Framing)>,
    #[generate(chance = 0.06)]
    exif: Option<Box<(Exif, Framing)>>,
    #[generate(chance = 0.06)]
    icc: Option<Box<Icc>>,
    #[generate(chance = 0.4)]
    adobe: Option<(Adobe, Framing)>,
    #[generate(mean = 0.5)]
    before: Vec<(Extra, Framing)>,
    size: Size,
    colour: Colour,
    identifiers: Identifiers,
    sampling: Sampling,
    coding: Coding,
    #[generate(exotic, weight = 0.5)]
    hierarchy: Option<Hierarchy>,
    after: Vec<(Extra, Framing)>,
    order: Order,
    end: Part,
    ending: Ending,
}

#[derive(Generate)]
enum Size {
    #[generate(weight = 80)]
    Tiny(#[generate(range = 1..=18)] [usize; 2]),
    #[generate(weight = 5)]
    Small(#[generate(range = 1..=48)] [usize; 2]),
    /// Enough to fill a reader's buffers.
    #[generate(weight = 0.5)]
    Large(#[generate(range = 49..=112)] [usize; 2]),
    /// One row or one column.
    #[generate(extreme, weight = 0.4)]
    Line {
        #[generate(range = 10..=14)]
        exponent: u32,
        upright: bool,
    },
}

#[derive(Clone, Copy, Generate, PartialEq)]
enum Colour {
    #[generate(weight = 3)]
    Grey,
    #[generate(weight = 4)]
    YCbCr,
    Rgb,
    Cmyk,
    Ycck,
    /// So many components, of no known meaning.
    #[generate(exotic, weight = 0.5)]
    Other(#[generate(with = |source| *source.pick(&[2, 5, 10, 11]))] u8),
    /// As many as a frame can have.
    #[generate(extreme, weight = 0.3)]
    Most,
}

/// Of the components. Without an application segment, readers guess the colours from them.
#[derive(Generate)]
enum Identifiers {
    #[generate(weight = 3)]
    Usual,
    FromZero,
    From(#[generate(range = 2..)] u8),
    #[generate(lie, weight = 0.5)]
    Same(u8),
}

/// The horizontal and vertical sampling factors (§A.1.1).
#[derive(Generate)]
enum Sampling {
    #[generate(weight = 3)]
    Full,
    /// Those of the first and the fourth component; the others have one.
    #[generate(weight = 4)]
    Subsampled(
        #[generate(with = |source| *source.pick(&[[2, 2], [2, 1], [1, 2], [2, 2], [4, 1], [4, 2]]))]
         [usize; 2],
    ),
    /// Each component's are lowered until they divide the largest.
    #[generate(weight = 1.2)]
    Whole(#[generate(range = 1..=4)] [usize; 8]),
    #[generate(exotic)]
    Fractional(#[generate(range = 1..=4)] [usize; 8]),
}

/// A frame and then a differential one (Annex J).
#[derive(Generate)]
struct Hierarchy {
    /// The first frame has half the width, or half the height.
    expanded: [bool; 2],
}
