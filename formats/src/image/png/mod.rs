//! PNG, with its animation and its registered extensions. Sections are those of the third edition.

mod ancillary;
mod animation;
mod chunk;
mod colour;
mod encode;
mod pixels;
mod text;
pub(super) mod tree;

use quickfuzz_generate::Generate;

use self::ancillary::{Extra, Metadata};
use self::animation::Animation;
use self::chunk::Chunk;
use self::colour::{
    Alphas, Background, Chromaticities, ColourKey, ColourSpace, Gamma, Histogram, Icc, Palette,
    SignificantBits, Srgb,
};
use self::pixels::Pixels;
use crate::Format;
use crate::parts::{Blob, Boundary, Claim, Ending, Order, Vast};

pub(super) const FORMAT: Format = Format::new::<Png>("png", "PNG image or animation")
    .with_family("image")
    .with_aliases(&["apng"])
    .with_density(3);

#[derive(Generate)]
pub(crate) struct Png {
    signature: Signature,
    header: Chunk<Header>,
    colour: Colour,
    colour_space: ColourSpace,
    #[generate(chance = 0.2)]
    significant_bits: Option<Chunk<SignificantBits>>,
    #[generate(chance = 0.25)]
    background: Option<Chunk<Background>>,
    metadata: Metadata,
    pixels: Pixels,
    #[generate(chance = 0.07)]
    animation: Option<Animation>,
    #[generate(mean = 0.6)]
    before: Vec<Chunk<Extra>>,
    after: Vec<Chunk<Extra>>,
    #[generate(lie, weight = 5)]
    stray: Option<Stray>,
    end: Chunk<End>,
    order: Order,
    ending: Ending,
}

/// §5.2.
#[derive(Generate)]
enum Signature {
    Png,
    /// As a transfer in text mode leaves it.
    #[generate(lie, weight = 0.1)]
    LineEndsConverted,
    #[generate(lie, weight = 0.1)]
    SevenBit,
    #[generate(lie, weight = 0.1)]
    Mng,
    /// Apple's variant, which has a chunk before the header.
    #[generate(lie, weight = 0.1)]
    CgBi,
}

/// `IHDR` (§11.2.1), apart from the colour type and the bit depth.
#[derive(Generate)]
struct Header {
    size: Size,
    width: Claim,
    height: Claim,
    #[generate(chance = 0.4)]
    interlaced: bool,
    #[generate(lie, weight = 2)]
    fault: Option<HeaderFault>,
}

#[derive(Generate)]
enum Size {
    #[generate(weight = 40)]
    Tiny(#[generate(range = 1..=10)] [usize; 2]),
    #[generate(weight = 3)]
    Small(#[generate(range = 1..=33)] [usize; 2]),
    /// Enough to fill a reader's buffers.
    #[generate(weight = 0.25)]
    Large(#[generate(range = 34..=80)] [usize; 2]),
    /// One row or one column.
    #[generate(extreme, weight = 0.5)]
    Line {
        #[generate(range = 10..=16)]
        exponent: u32,
        upright: bool,
    },
}

#[derive(Generate)]
enum HeaderFault {
    Depth(#[generate(with = |source| *source.pick(&[0, 1, 2, 3, 4, 8, 16, 32, 255]))] u8),
    ColourType(#[generate(range = 0..=9)] u8),
    Compression(Boundary),
    Filter(Boundary),
    /// The filter method that only MNG allows.
    IntrapixelFilter,
    Interlace(#[generate(range = 0..=3)] u8),
    Vast(Vast),
}

/// The colour types (§6.1) with their depths, and the chunks that only some may have.
#[derive(Generate)]
enum Colour {
    #[generate(weight = 3)]
    Greyscale {
        #[generate(with = |source| *source.pick(&[1, 2, 4, 8, 16]))]
        depth: u8,
        #[generate(chance = 0.4)]
        transparent: Option<Chunk<ColourKey>>,
    },
    #[generate(weight = 4)]
    Truecolour {
        sixteen_bit: Deep,
        #[generate(chance = 0.3)]
        suggested: Option<Colours>,
        #[generate(chance = 0.4)]
        transparent: Option<Chunk<ColourKey>>,
    },
    #[generate(weight = 3)]
    Indexed {
        #[generate(with = |source| *source.pick(&[1, 2, 4, 8]))]
        depth: u8,
        colours: Colours,
        #[generate(chance = 0.4)]
        alphas: Option<Chunk<Alphas>>,
    },
    #[generate(weight = 0.3)]
    GreyscaleWithAlpha { sixteen_bit: Deep },
    #[generate(weight = 2)]
    TruecolourWithAlpha {
        sixteen_bit: Deep,
        #[generate(chance = 0.2)]
        suggested: Option<Colours>,
    },
}

#[derive(Generate)]
struct Deep(#[generate(chance = 0.4)] bool);

#[derive(Generate)]
struct Colours {
    palette: Chunk<Palette>,
    #[generate(chance = 0.35)]
    histogram: Option<Chunk<Histogram>>,
}

/// A chunk that the colour type forbids, or that contradicts another.
#[derive(Generate)]
enum Stray {
    /// It also comes after the chunks that should follow it.
    #[generate(weight = 3)]
    Palette(Palette),
    Transparency(ColourKey),
    Histogram(Histogram),
    Gamma(Gamma),
    Chromaticities(Chromaticities),
    Srgb(Srgb),
    Icc(Box<Icc>),
    UnknownCritical(Blob),
    /// More image data, apart from the rest.
    Data(Blob),
}

/// `IEND` (§11.2.4).
#[derive(Generate)]
struct End;
