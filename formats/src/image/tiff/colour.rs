//! What the samples of a pixel are (§3 to §6, §16, §18 to §21, and §23).

use quickfuzz_generate::Generate;

use super::tag;
use crate::image::icc::Space;
use crate::image::ifd::{Directory, Type};
use crate::parts::{Claim, Fill, Number, Word};

/// The values of `PhotometricInterpretation`.
pub(super) mod photometric {
    pub const WHITE_IS_ZERO: usize = 0;
    pub const BLACK_IS_ZERO: usize = 1;
    pub const RGB: usize = 2;
    pub const PALETTE: usize = 3;
    pub const MASK: usize = 4;
    pub const SEPARATED: usize = 5;
    pub const YCBCR: usize = 6;
    pub const CIE_LAB: usize = 8;
    pub const ITU_LAB: usize = 10;
    pub const FILTER_ARRAY: usize = 32803;
    pub const LOG_L: usize = 32844;
    pub const LOG_LUV: usize = 32845;
}

/// The values of `SampleFormat`.
pub(super) const UNSIGNED: usize = 1;
pub(super) const SIGNED: usize = 2;
pub(super) const FLOAT: usize = 3;

#[derive(Generate)]
pub(super) struct Samples {
    colour: Colour,
    /// In place of the unsigned integers that the colours have.
    #[generate(chance = 0.2)]
    other_type: Option<SampleType>,
    #[generate(chance = 0.35)]
    extra: Option<Extra>,
    #[generate(chance = 0.15)]
    range: Option<[u8; 2]>,
    /// Left out if samples have more than eight bits.
    #[generate(chance = 0.1)]
    transfer_function: Option<Fill>,
}

#[derive(Generate)]
enum Colour {
    #[generate(weight = 9)]
    Grey {
        #[generate(chance = 0.4)]
        white_is_zero: bool,
        #[generate(with = |source| *source.pick(&[1, 2, 4, 8, 8, 16]))]
        bits: usize,
    },
    #[generate(weight = 9)]
    Rgb(#[generate(with = |source| *source.pick(&[8, 16]))] usize),
    #[generate(weight = 6)]
    Palette {
        #[generate(with = |source| *source.pick(&[1, 2, 4, 8]))]
        bits: usize,
        colours: Fill,
        /// Old writers put eight bits in each short.
        dim: bool,
    },
    #[generate(weight = 0.5)]
    Mask,
    #[generate(weight = 4)]
    Cmyk {
        #[generate(chance = 0.3)]
        dot_range: Option<[u8; 2]>,
    },
    #[generate(weight = 2)]
    Inks {
        #[generate(len = 1..=5)]
        names: Vec<Word>,
        count: Claim,
    },
    #[generate(weight = 12)]
    YCbCr {
        #[generate(with = |source| *source.pick(SUBSAMPLINGS))]
        subsampling: [usize; 2],
        #[generate(chance = 0.4)]
        conversion: Option<Conversion>,
    },
    #[generate(weight = 3)]
    Lab {
        /// Of CIE, ICC or ITU.
        #[generate(with = |source| *source.pick(&[0, 0, 0, 1, 2]))]
        encoding: usize,
        sixteen_bit: bool,
    },
    /// A camera's mosaic, as in TIFF/EP.
    #[generate(weight = 0.5)]
    FilterArray(#[generate(range = 8..=16)] usize),
}

const SUBSAMPLINGS: &[[usize; 2]] =
    &[[1, 1], [1, 1], [2, 1], [2, 2], [1, 2], [4, 1], [4, 2], [4, 4]];

/// §21.
#[derive(Generate)]
struct Conversion {
    /// The shares of red and of blue in luminance, in thousandths.
    shares: [Number<50, 400>; 2],
    /// The code of white.
    white: Number<200, 255>,
    cosited: bool,
}

#[derive(Generate)]
enum SampleType {
    Unsigned(#[generate(with = |source| *source.pick(&[3, 5, 12, 24, 32, 32, 64]))] usize),
    Signed(#[generate(with = |source| *source.pick(&[8, 16, 32, 64]))] usize),
    #[generate(weight = 2)]
    Float(#[generate(with = |source| *source.pick(&[16, 24, 32, 64]))] usize),
    /// Undefined, complex integer, or complex float.
    #[generate(weight = 0.5)]
    Other(#[generate(range = 4..=6)] usize),
    /// Given by SGI's tag, which `SampleFormat` replaced.
    #[generate(weight = 0.5)]
    Obsolete(#[generate(range = 0..=3)] usize),
}

/// Samples after those of the colour (§18).
#[derive(Generate)]
enum Extra {
    #[generate(weight = 2)]
    AssociatedAlpha,
    #[generate(weight = 2)]
    UnassociatedAlpha,
    Unspecified(#[generate(range = 1..=3)] usize),
    /// Alpha by SGI's tag, which `ExtraSamples` replaced.
    #[generate(weight = 0.3)]
    Matte,
    #[generate(lie)]
    Undeclared,
    /// Corel Draw's number for alpha.
    #[generate(lie, weight = 0.3)]
    Corel,
}

/// What every kind of image says of its pixels.
pub(super) struct Pixel {
    pub photometric: usize,
    pub samples: usize,
    pub bits: usize,
    pub format: usize,
    pub subsampling: [usize; 2],
}

impl Pixel {
    pub fn new(photometric: usize, samples: usize, bits: usize) -> Self {
        Self { photometric, samples, bits, format: UNSIGNED, subsampling: [1, 1] }
    }

    pub fn ycbcr(subsampling: [usize; 2]) -> Self {
        Self { subsampling, ..Self::new(photometric::YCBCR, 3, 8) }
    }

    pub fn space(&self) -> Space {
        match self.photometric {
            photometric::WHITE_IS_ZERO | photometric::BLACK_IS_ZERO => Space::Grey,
            photometric::SEPARATED => Space::Cmyk,
            photometric::CIE_LAB..=photometric::ITU_LAB => Space::Lab,
            _ => Space::Rgb,
        }
    }

    /// The bytes in a row of a piece, and the rows. Subsampled rows are of blocks (§21).
    pub fn rows(&self, [width, height]: [usize; 2]) -> [usize; 2] {
        let [across, down] = self.subsampling;
        let samples = width.div_ceil(across) * (across * down + self.samples - 1);
        [(samples * self.bits).div_ceil(8), height.div_ceil(down)]
    }

    pub fn describe(&self, directory: &mut Directory, states_defaults: bool) {
        directory.short(tag::PHOTOMETRIC, self.photometric);
        let fields = [
            (tag::SAMPLES_PER_PIXEL, self.samples, 1),
            (tag::BITS_PER_SAMPLE, self.bits, self.samples),
            (tag::SAMPLE_FORMAT, self.format, self.samples),
        ];
        for (tag, value, count) in fields {
            if value != 1 || states_defaults || self.photometric == photometric::PALETTE {
                directory.numbers(tag, Type::Short, std::iter::repeat_n(value, count));
            }
        }
        if self.photometric == photometric::YCBCR && (self.subsampling != [2, 2] || states_defaults)
        {
            directory.numbers(tag::YCBCR_SUBSAMPLING, Type::Short, self.subsampling);
        }
    }
}

impl Samples {
    pub fn pixel(&self) -> Pixel {
        let mut pixel = self.colour.pixel();
        if self.colour.takes_any_type() {
            (pixel.format, pixel.bits) = match self.other_type {
                Some(SampleType::Unsigned(bits)) => (UNSIGNED, bits),
                Some(SampleType::Signed(bits)) => (SIGNED, bits),
                Some(SampleType::Float(bits)) => (FLOAT, bits),
                Some(SampleType::Other(format)) => (format, 64),
                Some(SampleType::Obsolete(_)) => (UNSIGNED, 32),
                None => (UNSIGNED, pixel.bits),
            };
        }
        pixel.samples += match self.extra() {
            Some(Extra::Unspecified(count)) => *count,
            extra => extra.iter().len(),
        };
        pixel
    }

    /// Subsampled blocks have no place for more samples, and readers take each for a named ink.
    fn extra(&self) -> Option<&Extra> {
        self.extra.as_ref().filter(|_| {
            !matches!(self.colour, Colour::YCbCr { .. } | Colour::Inks { .. } | Colour::Mask)
        })
    }

    pub fn describe(&self, directory: &mut Directory) {
        let pixel = self.pixel();
        self.colour.describe(directory);
        match self.extra() {
            Some(Extra::AssociatedAlpha) => directory.short(tag::EXTRA_SAMPLES, 1),
            Some(Extra::UnassociatedAlpha) => directory.short(tag::EXTRA_SAMPLES, 2),
            Some(Extra::Corel) => directory.short(tag::EXTRA_SAMPLES, 999),
            Some(Extra::Unspecified(count)) => {
                directory.bytes(tag::EXTRA_SAMPLES, Type::Short, vec![0; *count]);
            }
            Some(Extra::Matte) => directory.short(tag::MATTEING, 1),
            Some(Extra::Undeclared) | None => {}
        }
        if let (Some(SampleType::Obsolete(kind)), true) =
            (&self.other_type, self.colour.takes_any_type())
        {
            directory.short(tag::DATA_TYPE, *kind);
        }
        if let Some([a, b]) = self.range {
            let (tags, kind) = match pixel.format {
                UNSIGNED => ([tag::MIN_SAMPLE_VALUE, tag::MAX_SAMPLE_VALUE], Type::Short),
                SIGNED => ([tag::S_MIN_SAMPLE_VALUE, tag::S_MAX_SAMPLE_VALUE], Type::SignedLong),
                _ => ([tag::S_MIN_SAMPLE_VALUE, tag::S_MAX_SAMPLE_VALUE], Type::Float),
            };
            directory.bytes(tags[0], kind, vec![a.min(b); pixel.samples]);
            directory.bytes(tags[1], kind, vec![a.max(b); pixel.samples]);
        }
        if let Some(values) = self.transfer_function.filter(|_| pixel.bits <= 8) {
            let curves = if self.colour.pixel().samples > 1 { 3 } else { 1 };
            directory.bytes(
                tag::TRANSFER_FUNCTION,
                Type::Short,
                values.bytes(curves << pixel.bits),
            );
        }
    }
}

impl Colour {
    fn takes_any_type(&self) -> bool {
        matches!(self, Self::Grey { .. } | Self::Rgb(_) | Self::Cmyk { .. } | Self::Inks { .. })
    }

    fn pixel(&self) -> Pixel {
        match self {
            Self::Grey { white_is_zero: true, bits } => {
                Pixel::new(photometric::WHITE_IS_ZERO, 1, *bits)
            }
            Self::Grey { bits, .. } => Pixel::new(photometric::BLACK_IS_ZERO, 1, *bits),
            Self::Rgb(bits) => Pixel::new(photometric::RGB, 3, *bits),
            Self::Palette { bits, .. } => Pixel::new(photometric::PALETTE, 1, *bits),
            Self::Mask => Pixel::new(photometric::MASK, 1, 1),
            Self::Cmyk { .. } => Pixel::new(photometric::SEPARATED, 4, 8),
            Self::Inks { names, .. } => Pixel::new(photometric::SEPARATED, names.len(), 8),
            Self::YCbCr { subsampling, .. } => Pixel::ycbcr(*subsampling),
            Self::Lab { encoding, sixteen_bit } => {
                Pixel::new(photometric::CIE_LAB + encoding, 3, if *sixteen_bit { 16 } else { 8 })
            }
            Self::FilterArray(bits) => Pixel::new(photometric::FILTER_ARRAY, 1, *bits),
        }
    }

    fn describe(&self, directory: &mut Directory) {
        match self {
            Self::Palette { bits, colours, dim } => {
                let scale = if *dim { 1 } else { 257 };
                let colours =
                    colours.bytes(3 << bits).into_iter().map(|it| usize::from(it) * scale);
                directory.numbers(tag::COLOR_MAP, Type::Short, colours);
            }
            Self::Mask => directory.long(tag::NEW_SUBFILE_TYPE, 4),
            Self::Cmyk { dot_range: Some(range) } => {
                directory.short(tag::INK_SET, 1);
                directory.bytes(tag::DOT_RANGE, Type::Short, range);
            }
            Self::Inks { names, count } => {
                directory.short(tag::INK_SET, 2);
                directory.short(tag::NUMBER_OF_INKS, count.u16(names.len()).into());
                let names: String = names.iter().flat_map(|name| [name, "\0"]).collect();
                directory.bytes(tag::INK_NAMES, Type::Ascii, names);
            }
            Self::YCbCr { conversion: Some(conversion), .. } => conversion.describe(directory),
            _ => {}
        }
    }
}

impl Conversion {
    fn describe(&self, directory: &mut Directory) {
        let [red, blue] = self.shares.map(|share| i64::from(share.u32()));
        let shares = [red, (1000 - red - blue).max(0), blue].map(|share| (share, 1000));
        directory.ratios(tag::YCBCR_COEFFICIENTS, Type::Rational, shares);
        let white = self.white.u32() as usize;
        let codes = [0, white, 128, white, 128, white];
        directory.numbers(tag::REFERENCE_BLACK_WHITE, Type::Rational, codes);
        directory.short(tag::YCBCR_POSITIONING, 1 + usize::from(self.cosited));
    }
}
