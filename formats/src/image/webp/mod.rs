//! WebP. Sections are those of RFC 9649.

mod encode;
mod lossless;

use quickfuzz_generate::Generate;

use self::lossless::{ImageStream, Lossless};
use super::exif::Exif;
use super::extent::Extent;
use super::icc::IccProfile;
use super::vp8::Vp8Frame;
use crate::Format;
use crate::parts::{
    Blob, Claim, Ending, Envelope, Fill, Number, Order, RecordFlaw, Times, Vast, Word, Wrong, words,
};

pub(super) const FORMAT: Format =
    Format::new::<Webp>("webp", "WebP image or animation").with_family("image").with_density(8);

#[derive(Generate)]
pub(crate) struct Webp {
    file_size: Claim,
    layout: Layout,
    extent: Extent,
    #[generate(chance = 0.08)]
    icc: Option<(Box<IccProfile>, Envelope)>,
    /// The image, or the first frame.
    picture: Picture,
    #[generate(chance = 0.2)]
    animation: Option<Animation>,
    #[generate(chance = 0.08)]
    exif: Option<(Box<Exif>, Envelope)>,
    /// The name and the value of a property.
    #[generate(chance = 0.08)]
    xmp: Option<([Word; 2], Envelope)>,
    #[generate(mean = 0.15)]
    unknown: Vec<UnknownChunk>,
    /// A body of odd length lacks the byte after it.
    #[generate(lie, weight = 0.5)]
    unpadded: bool,
    order: Order,
    ending: Ending,
}

/// Whether the file has a `VP8X` chunk (§2.7).
#[derive(Generate)]
enum Layout {
    /// Only if it needs one.
    #[generate(weight = 3)]
    Minimal,
    Extended,
    /// It has one, which is wrong.
    #[generate(lie, weight = 6)]
    Faulty(CanvasFault),
    /// It has none, even if it needs one.
    #[generate(lie)]
    Simple,
    /// The chunks without the file's header, or the image without even that of its chunk.
    #[generate(exotic)]
    Bare {
        has_chunks: bool,
    },
}

#[derive(Generate)]
enum CanvasFault {
    #[generate(weight = 2)]
    FlagFlipped(#[generate(range = 0..8)] u8),
    Width(Wrong),
    Height(Wrong),
    Vast(Vast),
    #[generate(weight = 2)]
    Chunk(RecordFlaw),
}

#[derive(Generate)]
struct Picture {
    bitstream: Bitstream,
    envelope: Envelope,
}

#[derive(Generate)]
enum Bitstream {
    #[generate(weight = 20)]
    Lossy(Vp8Frame, #[generate(chance = 0.4)] Option<Alpha>),
    #[generate(weight = 20)]
    Lossless(Lossless),
    #[generate(lie, weight = 0.3)]
    LosslessWithAlpha(Lossless, Alpha),
}

/// §2.7.1.2.
#[derive(Generate)]
struct Alpha {
    /// Without it, the values are stored plainly.
    #[generate(chance = 0.7)]
    compressed: Option<ImageStream>,
    values: Fill,
    /// None, horizontal, vertical or gradient.
    #[generate(range = 0..4)]
    filter: u8,
    levels_reduced: bool,
    /// A reserved bit, or one that makes a method reserved.
    #[generate(lie, range = 0..4)]
    reserved: Option<usize>,
    envelope: Envelope,
}

/// §2.7.1.1.
#[derive(Generate)]
struct Animation {
    background: [u8; 4],
    loops: Number<0, 3>,
    envelope: Envelope,
    first: Frame,
    /// Each with a picture of its own, or with the first again.
    #[generate(len = 0..=2)]
    rest: Vec<(Frame, Option<Picture>)>,
    /// So many more frames of one pixel.
    #[generate(extreme)]
    repeats: Option<Times>,
}

#[derive(Generate)]
struct Frame {
    /// The left, top, right and bottom margins, each modulo the room that there is.
    #[generate(chance = 0.6, range = 0..=12)]
    margins: Option<[usize; 4]>,
    duration: Number<0, 1000>,
    blends: bool,
    disposes: bool,
    #[generate(chance = 0.1)]
    unknown: Option<UnknownChunk>,
    #[generate(lie, weight = 4)]
    fault: Option<FrameFault>,
    envelope: Envelope,
}

#[derive(Generate)]
enum FrameFault {
    /// The column, the row, the width or the height.
    #[generate(weight = 4)]
    Field(#[generate(range = 0..4)] usize, Wrong),
    Vast(Vast),
    /// It is inside so many frames.
    #[generate(weight = 0.3)]
    Nested(Times),
}

/// §2.7.1.6.
#[derive(Generate)]
struct UnknownChunk {
    name: ChunkName,
    body: Blob,
    envelope: Envelope,
}

#[derive(Generate)]
enum ChunkName {
    Unknown(UnknownName),
    #[generate(lie, weight = 2)]
    Known(KnownName),
}

words! {
    UnknownName = "JUNK FRGM PSAI C2PA meta";
    KnownName = "VP8 |VP8L|VP8X|ALPH|ANIM|ANMF|ICCP|EXIF|XMP |RIFF" by '|';
}
