//! The chunks that say what the samples mean (§11.2.2, §11.3.1, §11.3.2 and §11.3.4).

use quickfuzz_generate::Generate;

use super::chunk::{Body, Chunk, Chunks, Place};
use super::encode::Image;
use super::text::{Compressed, Keyword};
use crate::Output;
use crate::image::icc::{IccProfile, Space};
use crate::parts::{Boundary, Claim, Fill, Index, Number, Put};

/// `PLTE`.
#[derive(Generate)]
pub(super) struct Palette {
    entries: Entries,
    colours: Fill,
}

#[derive(Generate)]
enum Entries {
    /// As many as the depth allows, up to this.
    #[generate(weight = 6)]
    AtMost(#[generate(range = 1..=20)] usize),
    Full,
    #[generate(lie)]
    TooMany(#[generate(range = 1..=4)] usize),
}

/// `tRNS` of an indexed image.
#[derive(Generate)]
pub(super) struct Alphas {
    last: Index,
    alphas: Fill,
}

/// `tRNS` of a greyscale or truecolour image.
#[derive(Generate)]
pub(super) struct ColourKey(Samples);

/// `bKGD`. The colour type decides which of these it holds.
#[derive(Generate)]
pub(super) struct Background(Samples, Index);

#[derive(Generate)]
struct Samples {
    /// Cut to the bit depth.
    values: [u16; 3],
    /// This one, and those after it, are above the bit depth.
    #[generate(lie, weight = 2, range = 0..3)]
    too_deep: Option<usize>,
}

/// `hIST`.
#[derive(Generate)]
pub(super) struct Histogram(Claim, Fill);

/// `sBIT`: for each sample, one less than its bits, modulo the depth.
#[derive(Generate)]
pub(super) struct SignificantBits([Index; 4]);

#[derive(Generate)]
pub(super) struct ColourSpace {
    #[generate(chance = 0.3)]
    gamma: Option<Chunk<Gamma>>,
    #[generate(chance = 0.3)]
    chromaticities: Option<Chunk<Chromaticities>>,
    #[generate(chance = 0.1)]
    icc: Option<Box<Chunk<Icc>>>,
    /// Left out if there is a profile.
    #[generate(chance = 0.2)]
    srgb: Option<Chunk<Srgb>>,
    /// Whether the gamma and the chromaticities come after those two.
    profile_first: bool,
    #[generate(exotic)]
    high_dynamic_range: Option<Chunk<HighDynamicRange>>,
}

/// `gAMA`, in 100,000ths.
#[derive(Generate)]
pub(super) enum Gamma {
    Srgb,
    Linear,
    #[generate(weight = 2)]
    Other(Number<10_000, 300_000>),
}

/// `cHRM`: x and y of white, red, green and blue, in 100,000ths.
#[derive(Generate)]
pub(super) enum Chromaticities {
    Srgb,
    /// One coordinate differs from that of sRGB.
    NearSrgb(#[generate(range = 0..8)] usize, #[generate(range = -1500..=1500)] i32),
    Rec2020,
    /// These need not enclose the white point, or any area.
    Anywhere(#[generate(range = 0..=50_000)] [u32; 8]),
    /// Each is zero, one half, or just above zero.
    Degenerate(
        #[generate(with = |source| [(); 8].map(|()| *source.pick(&[0, 1, 5, 50_000])))] [u32; 8],
    ),
    #[generate(lie, weight = 3)]
    OutOfRange(#[generate(range = 0..8)] usize, Boundary),
    #[generate(lie, weight = 2)]
    SumAboveOne(#[generate(range = 0..8)] usize),
}

/// `sRGB`: a rendering intent.
#[derive(Generate)]
pub(super) struct Srgb(Number<0, 3>);

/// `iCCP`.
#[derive(Generate)]
pub(super) struct Icc {
    name: Keyword,
    compression: Compressed,
    profile: IccProfile,
}

#[derive(Generate)]
enum HighDynamicRange {
    /// `cICP`.
    CodePoints { primaries: u8, transfer: u8, matrix: u8, full_range: bool },
    /// `mDCV`.
    MasteringDisplay([u16; 8], [u32; 2]),
    /// `cLLI`.
    LightLevel([u32; 2]),
}

impl ColourSpace {
    pub fn add_to(&self, chunks: &mut Chunks<'_>) {
        let add_profile = |chunks: &mut Chunks<'_>| match &self.icc {
            Some(icc) => chunks.add(Place::BeforePalette, [&**icc]),
            None => chunks.add(Place::BeforePalette, &self.srgb),
        };
        if self.profile_first {
            add_profile(chunks);
        }
        chunks.add(Place::BeforePalette, &self.gamma);
        chunks.add(Place::BeforePalette, &self.chromaticities);
        if !self.profile_first {
            add_profile(chunks);
        }
        chunks.add(Place::BeforePalette, &self.high_dynamic_range);
    }
}

impl Palette {
    pub fn len(&self, depth: u8) -> usize {
        let full = 1 << depth.min(8);
        match self.entries {
            Entries::AtMost(entries) => entries.min(full),
            Entries::Full => full,
            Entries::TooMany(by) => full + by,
        }
    }
}

impl Body for Palette {
    fn name(&self) -> [u8; 4] {
        *b"PLTE"
    }

    fn encode(&self, out: &mut Output, image: &Image) {
        out.put(self.colours.bytes(3 * self.len(image.depth)));
    }
}

impl Body for Alphas {
    fn name(&self) -> [u8; 4] {
        *b"tRNS"
    }

    fn encode(&self, out: &mut Output, image: &Image) {
        out.put(self.alphas.bytes(self.last.of(image.colours, 9) as usize + 1));
    }
}

impl Samples {
    fn encode(&self, out: &mut Output, image: &Image) {
        let (mask, count) = (u16::MAX >> (16 - image.depth), image.colour_samples());
        for (at, value) in self.values[..count].iter().enumerate() {
            let is_too_deep = self.too_deep.is_some_and(|first| at >= first % count);
            out.be16((value & mask).saturating_add(if is_too_deep {
                mask.saturating_add(1)
            } else {
                0
            }));
        }
    }
}

impl Body for ColourKey {
    fn name(&self) -> [u8; 4] {
        *b"tRNS"
    }

    fn encode(&self, out: &mut Output, image: &Image) {
        self.0.encode(out, image);
    }
}

impl Body for Background {
    fn name(&self) -> [u8; 4] {
        *b"bKGD"
    }

    fn encode(&self, out: &mut Output, image: &Image) {
        if image.is_indexed() {
            out.push(self.1.of(image.colours, 8) as u8);
        } else {
            self.0.encode(out, image);
        }
    }
}

impl Body for Histogram {
    fn name(&self) -> [u8; 4] {
        *b"hIST"
    }

    fn encode(&self, out: &mut Output, image: &Image) {
        out.put(self.1.bytes(2 * self.0.of(image.colours as u64, 9) as usize));
    }
}

impl Body for SignificantBits {
    fn name(&self) -> [u8; 4] {
        *b"sBIT"
    }

    fn encode(&self, out: &mut Output, image: &Image) {
        let depth = if image.is_indexed() { 8 } else { image.depth.into() };
        let samples = &self.0[..image.colour_samples() + image.alpha_samples()];
        out.extend(samples.iter().map(|bits| (bits.of(depth, 8) + 1) as u8));
    }
}

impl Body for Gamma {
    fn name(&self) -> [u8; 4] {
        *b"gAMA"
    }

    fn encode(&self, out: &mut Output, _: &Image) {
        out.be32(match self {
            Self::Srgb => 45_455,
            Self::Linear => 100_000,
            Self::Other(gamma) => gamma.u32(),
        });
    }
}

impl Body for Chromaticities {
    fn name(&self) -> [u8; 4] {
        *b"cHRM"
    }

    fn encode(&self, out: &mut Output, _: &Image) {
        let mut points = [31_270, 32_900, 64_000, 33_000, 30_000, 60_000, 15_000, 6000u32];
        match *self {
            Self::Srgb => {}
            Self::NearSrgb(at, by) => points[at] = points[at].wrapping_add_signed(by),
            Self::Rec2020 => {
                points[2..].copy_from_slice(&[70_800, 29_199, 17_000, 79_700, 13_100, 4600])
            }
            Self::Anywhere(others) | Self::Degenerate(others) => points = others,
            Self::OutOfRange(at, value) => points[at] = value.value(32) as u32,
            Self::SumAboveOne(at) => points[at] = 100_001 - (at % 2) as u32,
        }
        points.into_iter().for_each(|coordinate| out.be32(coordinate));
    }
}

impl Body for Srgb {
    fn name(&self) -> [u8; 4] {
        *b"sRGB"
    }

    fn encode(&self, out: &mut Output, _: &Image) {
        out.push(self.0.u8());
    }
}

impl Body for Icc {
    fn name(&self) -> [u8; 4] {
        *b"iCCP"
    }

    fn encode(&self, out: &mut Output, image: &Image) {
        let space = if image.colour_samples() == 1 { Space::Grey } else { Space::Rgb };
        self.name.encode(out);
        out.push(self.compression.method.u8());
        let profile = out.nested(|out| self.profile.encode(out, space));
        self.compression.zlib.encode(out, &profile);
    }
}

impl Body for HighDynamicRange {
    fn name(&self) -> [u8; 4] {
        match self {
            Self::CodePoints { .. } => *b"cICP",
            Self::MasteringDisplay(..) => *b"mDCV",
            Self::LightLevel(_) => *b"cLLI",
        }
    }

    fn encode(&self, out: &mut Output, _: &Image) {
        match *self {
            Self::CodePoints { primaries, transfer, matrix, full_range } => {
                out.put([primaries, transfer, matrix, full_range.into()]);
            }
            Self::MasteringDisplay(points, luminances) => {
                out.put(points.map(u16::to_be_bytes).as_flattened());
                out.put(luminances.map(u32::to_be_bytes).as_flattened());
            }
            Self::LightLevel(levels) => out.put(levels.map(u32::to_be_bytes).as_flattened()),
        }
    }
}
