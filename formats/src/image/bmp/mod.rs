//! Windows and OS/2 bitmaps. Section numbers are those of the Windows Metafile specification
//! (MS-WMF), which describes the same structures.

mod encode;
mod icon;
mod rle;

use quickfuzz_generate::Generate;

pub(super) use self::icon::IconBitmap;
use self::rle::Rle;
use super::extent::Extent;
use super::icc::IccProfile;
use crate::Format;
use crate::parts::{Blob, Boundary, Claim, Ending, Fill, Index, Number, Vast, Word};

pub(super) const FORMAT: Format =
    Format::new::<Bmp>("bmp", "Windows or OS/2 bitmap").with_family("image").with_aliases(&["dib"]);

#[derive(Generate)]
pub(crate) struct Bmp {
    container: Container,
    file_size: Claim,
    pixel_offset: Claim,
    /// Unused bytes between the palette and the pixels.
    #[generate(chance = 0.15)]
    gap: Option<Blob>,
    extent: Extent,
    bitmap: Bitmap,
    ending: Ending,
}

#[derive(Generate)]
enum Container {
    Bitmap,
    /// A packed DIB, as on the clipboard: no file header.
    #[generate(exotic, weight = 0.2)]
    Bare,
    /// OS/2's array of versions of a picture for several displays.
    #[generate(exotic, weight = 0.5)]
    Array(NextInArray),
    /// OS/2's icons and pointers.
    #[generate(exotic, weight = 0.3)]
    Pointer {
        #[generate(with = |source| *source.pick(&["IC", "PT", "CI", "CP"]))]
        tag: &'static str,
        hotspot: [u8; 2],
    },
}

#[derive(Generate)]
enum NextInArray {
    Nothing,
    Twin,
    /// A second entry that names itself as the next.
    Cycle,
}

/// A device-independent bitmap (§2.2.2.9), of a size that its container chooses.
#[derive(Generate)]
struct Bitmap {
    claims: Claims,
    header: Header,
}

/// The fields that every header has.
#[derive(Clone, Copy, Generate)]
struct Claims {
    header_size: Claim,
    width: Claim,
    height: Claim,
    #[generate(lie)]
    vast: Option<Vast>,
    planes: Number<1, 1>,
    /// The bits of a pixel, if not those that the pixels have.
    #[generate(lie)]
    other_depth: Option<AnyDepth>,
}

#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| AnyDepth(*source.pick(&[0, 1, 2, 3, 4, 8, 15, 16, 24, 32, 64, 0xffff])))]
struct AnyDepth(u16);

#[derive(Generate)]
enum Header {
    /// §2.2.2.2. The palette is always full.
    Core {
        #[generate(with = |source| *source.pick(&[1, 4, 8, 24]))]
        depth: u16,
        colours: Fill,
        pixels: Fill,
    },
    #[generate(weight = 6)]
    Info(Box<Info>),
}

/// §2.2.2.3.
#[derive(Generate)]
struct Info {
    version: Version,
    pixels: Pixels,
    /// The compression, if not the one that the pixels have.
    #[generate(lie, range = 0..=13)]
    other_compression: Option<u32>,
    /// Zero may stand for the size of uncompressed pixels.
    states_size: bool,
    image_size: Claim,
    resolution: [Number<0, 12_000>; 2],
    important_colours: Option<Index>,
}

#[derive(Generate)]
enum Version {
    #[generate(weight = 3)]
    V1,
    /// With the masks of red, green and blue.
    V2,
    /// With the mask of alpha too.
    V3,
    /// §2.2.2.4.
    V4(ColourSpace),
    /// §2.2.2.5.
    #[generate(weight = 2)]
    V5(ColourSpace, Intent, #[generate(chance = 0.4)] Option<Profile>),
    /// OS/2 2.x, with its fields for halftoning.
    #[generate(exotic)]
    Os2 { halftoning: Number<0, 3>, parameters: [u8; 2] },
    /// OS/2 2.x may stop after the depth.
    #[generate(exotic, weight = 0.5)]
    Os2Short,
}

/// §2.1.1.14.
#[derive(Generate)]
enum ColourSpace {
    Calibrated { endpoints: Fill, gamma: [Number<0x8000, 0x3_0000>; 3] },
    Srgb,
    Windows,
}

/// §2.1.1.11.
#[derive(Clone, Copy, Generate)]
enum Intent {
    Business = 1,
    Graphics = 2,
    Images = 4,
    AbsoluteColorimetric = 8,
    #[generate(lie, weight = 0.3)]
    Unknown = 16,
}

/// A colour profile after the pixels, which overrides the colour space (§2.1.1.15).
#[derive(Generate)]
struct Profile {
    source: ProfileSource,
    offset: Claim,
    size: Claim,
}

#[derive(Generate)]
enum ProfileSource {
    Linked(Word),
    Embedded(Box<IccProfile>),
}

/// §2.1.1.7.
#[derive(Generate)]
enum Pixels {
    #[generate(weight = 3)]
    Plain {
        pixels: Plain,
        top_down: bool,
    },
    #[generate(weight = 2)]
    BitFields {
        masks: Masks,
        fill: Fill,
        top_down: bool,
    },
    /// Uncompressed, with five bits for each colour.
    #[generate(weight = 0.5)]
    Rgb555(Fill),
    Rle4(Rle),
    Rle8(Rle),
    /// OS/2 only.
    #[generate(exotic, weight = 0.5)]
    Rle24(Rle),
    /// Windows CE: four masks, even after the shortest header.
    #[generate(exotic, weight = 0.5)]
    AlphaBitFields(Masks, Fill),
    #[generate(exotic, weight = 0.2)]
    Cmyk(Fill),
    /// Four fixed-point channels of 16 bits.
    #[generate(exotic, weight = 0.3)]
    Deep(Fill),
}

/// Uncompressed pixels.
#[derive(Clone, Copy, Generate)]
struct Plain {
    depth: Depth,
    fill: Fill,
    /// Rows lack their padding to four bytes.
    #[generate(lie, weight = 0.3)]
    unpadded: bool,
}

/// §2.1.1.3.
#[derive(Clone, Copy, Generate)]
enum Depth {
    #[generate(weight = 3)]
    Indexed(#[generate(with = |source| *source.pick(&[1, 4, 8, 2]))] u16, Palette),
    Rgb24,
    Rgb32,
    /// True colour, with a palette for displays that need one.
    #[generate(exotic, weight = 0.5)]
    Advised(Palette),
}

#[derive(Clone, Copy, Generate)]
struct Palette {
    /// The number of colours, modulo what the depth allows; otherwise all, stated as zero.
    used: Option<u8>,
    count: Claim,
    colours: Fill,
    /// Pixels use indices that the palette lacks.
    #[generate(lie)]
    too_small: bool,
}

#[derive(Clone, Copy, Generate)]
enum Masks {
    Rgb565,
    Argb1555,
    Argb8888,
    /// Red, green, blue and alpha side by side, of so many eighths of a quarter of the pixel.
    #[generate(weight = 2)]
    Packed {
        wide: bool,
        #[generate(range = 1..=8)]
        eighths: [u32; 4],
        /// The channel in the lowest bits.
        #[generate(range = 0..4)]
        lowest: usize,
    },
    /// Channels of more than eight bits.
    #[generate(exotic)]
    Argb2101010,
    /// Empty, overlapping or too wide.
    #[generate(lie, weight = 2)]
    Boundaries {
        wide: bool,
        masks: [Boundary; 4],
    },
    #[generate(lie)]
    Scattered {
        wide: bool,
        #[generate(range = 0..=u32::MAX)]
        masks: [u32; 4],
    },
}
