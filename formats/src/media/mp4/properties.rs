//! Boxes that describe a picture, in a visual sample entry (§12.1) or for an item.

use quickfuzz_generate::Generate;

use super::boxes::Boxes;
use crate::image::icc::{IccProfile, Space};
use crate::media::movie::Writer;

#[derive(Generate)]
pub(super) enum Property {
    #[generate(weight = 8)]
    PixelAspectRatio(#[generate(range = 1..=4)] [u64; 2]),
    #[generate(weight = 4)]
    CleanAperture,
    /// The primaries, the transfer and the matrix. Without the range, it has QuickTime's form.
    #[generate(weight = 8)]
    Colours {
        #[generate(with = |source| [0; 3].map(|_| *source.pick(&[1, 2, 5, 6])))]
        code_points: [u64; 3],
        #[generate(chance = 0.7)]
        full_range: Option<bool>,
    },
    Profile(Box<IccProfile>),
    #[generate(weight = 4)]
    MasteringDisplay(#[generate(range = 0..=50_000)] [u64; 10]),
    #[generate(weight = 4)]
    LightLevel(#[generate(range = 0..=10_000)] [u64; 2]),
    /// QuickTime's: progressive, or two fields in one of four orders.
    #[generate(weight = 4)]
    Fields(#[generate(with = |source| *source.pick(&[0x100, 0x201, 0x206, 0x209, 0x20e]))] u64),
    /// QuickTime's, in 16.16 bits.
    #[generate(weight = 4)]
    Gamma(#[generate(range = 0x1_0000..=0x3_0000)] u64),
    /// From Spherical Video V2, like the next.
    #[generate(weight = 3)]
    Stereoscopic(#[generate(range = 0..=2)] u64),
    #[generate(weight = 3)]
    Spherical {
        is_cube: bool,
    },
    /// From ISO/IEC 23008-12 §6.5, like the rest. In quarter turns.
    #[generate(weight = 3)]
    Rotation(#[generate(range = 0..4)] u64),
    #[generate(weight = 3)]
    Mirror(#[generate(range = 0..2)] u64),
    #[generate(weight = 3)]
    PixelInformation,
    #[generate(weight = 2)]
    Auxiliary,
}

impl Property {
    pub fn encode(&self, out: &mut Writer<'_>, size: [usize; 2]) {
        let [width, height] = size.map(|side| side as u64);
        let mut plain =
            |kind, each, values: &[u64]| out.boxed(kind, &|out| out.values(each, values));
        match self {
            Self::PixelAspectRatio(spacing) => plain(b"pasp", 4, spacing),
            Self::CleanAperture => plain(b"clap", 4, &[width, 1, height, 1, 0, 1, 0, 1]),
            Self::LightLevel(levels) => plain(b"clli", 2, levels),
            Self::Fields(fields) => plain(b"fiel", 2, &[*fields]),
            Self::Gamma(gamma) => plain(b"gama", 4, &[*gamma]),
            Self::Rotation(turns) => plain(b"irot", 1, &[*turns]),
            Self::Mirror(axis) => plain(b"imir", 1, &[*axis]),
            Self::Colours { code_points, full_range } => out.boxed(b"colr", &|out| {
                out.put(if full_range.is_some() { "nclx" } else { "nclc" });
                out.values(2, code_points);
                out.extend(full_range.map(|is_full| u8::from(is_full) << 7));
            }),
            Self::Profile(icc) => out.boxed(b"colr", &|out| {
                out.put("prof");
                let profile = out.nested(|out| icc.encode(out, Space::Rgb));
                out.put(profile);
            }),
            Self::MasteringDisplay(values) => out.boxed(b"mdcv", &|out| {
                out.values(2, &values[..8]);
                out.values(4, &values[8..]);
            }),
            Self::Stereoscopic(mode) => out.full(b"st3d", 0, 0, &|out| out.values(1, &[*mode])),
            Self::Spherical { is_cube } => out.boxed(b"sv3d", &|out| {
                out.full(b"svhd", 0, 0, &|out| out.string(""));
                out.boxed(b"proj", &|out| {
                    out.full(b"prhd", 0, 0, &|out| out.values(4, &[0; 3]));
                    let (kind, fields) = if *is_cube { (b"cbmp", 2) } else { (b"equi", 4) };
                    out.full(kind, 0, 0, &|out| out.values(4, &[0; 4][..fields]));
                });
            }),
            Self::PixelInformation => out.full(b"pixi", 0, 0, &|out| out.measured(1, &[8; 3])),
            Self::Auxiliary => out.full(b"auxC", 0, 0, &|out| {
                out.string("urn:mpeg:mpegB:cicp:systems:auxiliary:alpha");
            }),
        }
    }
}
