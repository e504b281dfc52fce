//! Truevision TGA. Field numbers are those of version 2.0 of its specification.

mod encode;

use quickfuzz_generate::Generate;

use super::extent::Extent;
use crate::Format;
use crate::parts::{Blob, Claim, Ending, Fill, Number, Phrase, Times, Vast};

pub(super) const FORMAT: Format =
    Format::new::<Tga>("tga", "Truevision TGA image").with_family("image").with_aliases(&["targa"]);

#[derive(Generate)]
pub(crate) struct Tga {
    /// Fields 1 and 6.
    id: Option<Phrase>,
    id_length: Claim,
    colours: Colours,
    /// Fields 2 and 3, if not those that the picture has.
    #[generate(lie, weight = 0.5, range = 0..=2)]
    other_map_type: Option<u8>,
    #[generate(lie)]
    other_image_type: Option<ImageType>,
    origin: [Number<0, 100>; 2],
    extent: Extent,
    width: Claim,
    height: Claim,
    #[generate(lie)]
    vast: Option<Vast>,
    depth: Claim,
    descriptor: Descriptor,
    pixels: Fill,
    rle: Option<Rle>,
    footer: Option<Footer>,
    ending: Ending,
}

/// No data, the six usual types, the two with Huffman coding, and some that are not defined.
#[derive(Debug, Generate)]
#[generate(with = |source| ImageType(*source.pick(&[0, 1, 2, 3, 9, 10, 11, 32, 33, 4, 8, 255])))]
struct ImageType(u8);

#[derive(Generate)]
enum Colours {
    #[generate(weight = 2)]
    Mapped(ColourMap),
    #[generate(weight = 2)]
    True(Depth),
    Grey,
    #[generate(exotic)]
    GreyWithAlpha,
    #[generate(exotic, weight = 0.5)]
    BlackAndWhite,
    #[generate(exotic)]
    MappedBy16Bits(ColourMap),
    /// A map that the pixels do not use.
    #[generate(exotic)]
    TrueWithMap(Depth, ColourMap),
}

#[derive(Clone, Copy, Generate)]
enum Depth {
    Rgb555 = 15,
    Argb1555 = 16,
    Rgb = 24,
    Argb = 32,
}

/// Fields 4 and 7.
#[derive(Generate)]
struct ColourMap {
    #[generate(chance = 0.25, range = 1..128)]
    first_index: Option<u8>,
    stated_first_index: Claim,
    /// The entries after the first, cut to what an index can reach.
    #[generate(range = 0..=255)]
    more: u8,
    length: Claim,
    entry: Depth,
    entry_size: Claim,
    colours: Fill,
    /// Pixels use indices that the map lacks.
    #[generate(lie)]
    too_small: bool,
}

/// Field 5.6.
#[derive(Generate)]
struct Descriptor {
    alpha_bits: Claim,
    right_to_left: bool,
    top_to_bottom: bool,
    interleaving: Interleaving,
}

/// Version 1.0 only.
#[derive(Clone, Copy, Generate)]
enum Interleaving {
    #[generate(weight = 6)]
    None,
    TwoWay,
    FourWay,
    #[generate(lie, weight = 0.3)]
    Reserved,
}

#[derive(Generate)]
struct Rle {
    /// Taken in turn, and again from the first, until the picture is full.
    #[generate(len = 1..=4)]
    packets: Vec<Packet>,
    /// Version 1.0 lets a packet go on into the next row.
    across_rows: bool,
    /// The last packet has more pixels than are left.
    #[generate(lie, weight = 2)]
    overruns: bool,
}

#[derive(Generate)]
struct Packet {
    is_run: bool,
    #[generate(with = |source| 1 + source.count(20.0, 127))]
    pixels: usize,
}

/// Fields 28 to 32, and the areas that they point to.
#[derive(Generate)]
struct Footer {
    extension: Option<Extension>,
    extension_offset: Claim,
    developer: Option<Developer>,
    developer_offset: Claim,
}

/// Field 9.
#[derive(Generate)]
struct Developer {
    #[generate(mean = 2)]
    tags: Vec<Tag>,
    count: Claim,
    #[generate(extreme, weight = 0.3)]
    repeated: Option<Times>,
}

#[derive(Generate)]
struct Tag {
    id: u16,
    data: Blob,
    offset: Claim,
    size: Claim,
}

/// Fields 10 to 27.
#[derive(Generate)]
struct Extension {
    size: Claim,
    author: Phrase,
    comment: Phrase,
    job: Phrase,
    software: Phrase,
    /// The texts fill their fields, and leave no room for a NUL.
    #[generate(lie)]
    unterminated: bool,
    month: Number<1, 12>,
    day: Number<1, 28>,
    hour: Number<0, 23>,
    key_colour: [u8; 4],
    aspect_ratio: [Number<1, 4>; 2],
    gamma: [Number<1, 10>; 2],
    #[generate(chance = 0.15)]
    colour_correction: Option<(Fill, Claim)>,
    stamp: Option<Stamp>,
    /// The offset of each row.
    scan_lines: Option<Claim>,
    alpha_type: Number<0, 4>,
}

/// A thumbnail (field 26), which is never compressed.
#[derive(Generate)]
struct Stamp {
    size: [Number<1, 8>; 2],
    offset: Claim,
}
