//! ICC colour profiles, which PNG, JPEG and TIFF embed. Sections are those of ICC.1:2022.

mod encode;
mod types;

use quickfuzz_generate::Generate;

use crate::parts::{
    Blob, Boundary, Claim, Damage, Ending, Fill, Number, Order, Phrase, Times, Unicode,
};

/// The colours of the image that a profile describes.
#[derive(Clone, Copy, Generate, PartialEq)]
pub(crate) enum Space {
    Grey,
    Rgb,
    Cmyk,
    Lab,
}

#[derive(Generate)]
pub(crate) struct IccProfile {
    size: Claim,
    version: Version,
    class: Class,
    intent: Number<0, 3>,
    #[generate(lie, weight = 3)]
    header_fault: Option<HeaderFault>,
    description: Unicode,
    transform: Transform,
    #[generate(mean = 1)]
    others: Vec<Tag>,
    tag_count: Claim,
    order: Order,
    #[generate(lie, weight = 2)]
    tag_fault: Option<TagFault>,
    /// So many more entries of the table share the first tag's data (§7.3.1).
    #[generate(extreme, weight = 0.3)]
    aliases: Option<Times>,
    ending: Ending,
}

/// §7.2.4.
#[derive(Clone, Copy, Generate, PartialEq)]
enum Version {
    Two,
    Four,
    #[generate(exotic, weight = 0.2)]
    Five,
}

/// §7.2.5. The last three cannot describe an image.
#[derive(Generate)]
enum Class {
    Input,
    Display,
    Output,
    ColourSpace,
    #[generate(lie, weight = 0.3)]
    DeviceLink,
    #[generate(lie, weight = 0.3)]
    Abstract,
    #[generate(lie, weight = 0.3)]
    NamedColour,
}

#[derive(Generate)]
enum HeaderFault {
    Class([u8; 4]),
    Space(Space),
    ConnectionSpace(Space),
    Signature([u8; 4]),
    Illuminant(Xyz),
    /// The length is no multiple of four.
    Unpadded,
    /// The identifier, length and intent of a published sRGB profile, which readers look for.
    PosingAsSrgb(#[generate(range = 0..4)] usize),
}

/// How device values map to the connection space (§8.3 to §8.7).
#[derive(Generate)]
enum Transform {
    /// A curve for each channel and, for RGB, a matrix. Other spaces get the smallest table.
    #[generate(weight = 3)]
    Curves {
        curve: Curve,
        primaries: Option<[Xyz; 3]>,
    },
    Tables {
        to_lab: bool,
        forward: Table,
        backward: Option<Box<Table>>,
    },
}

/// In 65,536ths (§4.14).
#[derive(Clone, Copy, Generate)]
struct Xyz(#[generate(range = 0..=0x1_0000)] [u32; 3]);

/// §10.6 and §10.18.
#[derive(Generate)]
enum Curve {
    Identity,
    /// In 256ths.
    Gamma(Number<256, 768>),
    Sampled {
        #[generate(range = 2..=32)]
        points: usize,
        count: Claim,
        /// In place of a straight line.
        values: Option<Fill>,
    },
    Parametric {
        function: Number<0, 4>,
        gamma: Number<0x1_0000, 0x3_0000>,
    },
}

/// A multi-dimensional look-up table.
#[derive(Generate)]
struct Table {
    kind: TableKind,
    #[generate(range = 2..=3)]
    grid: usize,
    grid_points: Claim,
    channels: [Claim; 2],
    values: Fill,
}

#[derive(Generate)]
enum TableKind {
    /// §10.11.
    Lut8,
    /// §10.10.
    Lut16 { curve_points: Claim },
    /// §10.12 and §10.13.
    Staged { curve: Curve, has_matrix: bool, precision: Number<1, 2>, offset: Claim },
}

/// The optional tags (§9.2).
#[derive(Generate)]
enum Tag {
    Colour(#[generate(with = |source| *source.pick(&["bkpt", "lumi"]))] &'static str, Xyz),
    Description(
        #[generate(with = |source| *source.pick(&["dmnd", "dmdd", "vued"]))] &'static str,
        Unicode,
    ),
    Target(Phrase),
    Adaptation([Xyz; 3]),
    Chromaticity {
        channels: Claim,
        colorant: Number<0, 4>,
    },
    CodePoints([Number<1, 13>; 2]),
    Calibrated,
    Technology,
    Measurement {
        observer: Number<0, 2>,
        backing: Xyz,
        illuminant: Number<0, 8>,
    },
    ViewingConditions([Xyz; 2], Number<0, 8>),
    ColorantTable(Claim),
    NamedColours(#[generate(range = 0..=4)] usize, Claim),
    Dictionary {
        key: Unicode,
        value: Unicode,
        count: Claim,
        offset: Claim,
    },
    VideoCardGamma(Claim, Fill),
    Private(Blob),
}

/// A fault in one tag, whose position is taken modulo their number.
#[derive(Generate)]
struct TagFault(#[generate(range = 0..=255)] u8, TagFaultKind);

#[derive(Generate)]
enum TagFaultKind {
    Offset(Boundary),
    Misaligned,
    Size(Boundary),
    Type(#[generate(with = |source| *source.pick(TYPES))] &'static str),
    Damaged(Damage),
}

/// §10.
const TYPES: &[&str] = &[
    "chrm", "clro", "clrt", "curv", "data", "desc", "dict", "dtim", "mAB ", "mBA ", "meas", "mft1",
    "mft2", "mluc", "mpet", "ncl2", "para", "pseq", "psid", "sf32", "sig ", "text", "XYZ ",
];
