//! The kinds of image. Most compressions take any samples; the others bring their own.

use quickfuzz_generate::Generate;

use super::colour::{Pixel, Samples, photometric};
use super::compression::Compression;
use super::fax::Fax;
use super::jpeg::{Jpeg, OldJpeg};
use super::layout::Grid;
use super::legacy::Legacy;
use crate::Output;
use crate::image::ifd::Directory;
use crate::parts::Fill;

#[derive(Generate)]
pub(super) enum Content {
    #[generate(weight = 60)]
    Samples { samples: Samples, values: Fill, compression: Compression },
    #[generate(weight = 20)]
    Fax(Fax),
    #[generate(weight = 8)]
    Jpeg(Box<Jpeg>),
    #[generate(weight = 6)]
    OldJpeg(OldJpeg),
    #[generate(weight = 5)]
    Legacy(Legacy, Fill),
}

/// What a kind of image asks of its layout.
pub(super) struct Needs {
    pub allows_tiles: bool,
    pub allows_planes: bool,
    /// `None` leaves it to the layout.
    pub reverses_bits: Option<bool>,
    pub height_multiple: usize,
    /// Of the rows of a strip; `None` if there must be only one.
    pub row_multiple: Option<usize>,
    /// The image is so many times as wide.
    pub stretch: usize,
}

impl Needs {
    pub const NONE: Self = Self {
        allows_tiles: true,
        allows_planes: true,
        reverses_bits: None,
        height_multiple: 1,
        row_multiple: Some(1),
        stretch: 1,
    };
}

impl Content {
    pub fn pixel(&self) -> Pixel {
        match self {
            Self::Samples { samples, .. } => samples.pixel(),
            Self::Fax(fax) => {
                Pixel::new(photometric::WHITE_IS_ZERO + usize::from(fax.inverted), 1, 1)
            }
            Self::Jpeg(jpeg) => jpeg.colour.pixel(),
            Self::OldJpeg(jpeg) => jpeg.colour.pixel(),
            Self::Legacy(legacy, _) => legacy.pixel(),
        }
    }

    pub fn needs(&self) -> Needs {
        let [across, down] = self.pixel().subsampling;
        let allows_planes = across * down == 1;
        match self {
            Self::Samples { .. } => {
                Needs { allows_planes, row_multiple: Some(down), ..Needs::NONE }
            }
            Self::Fax(fax) => Needs {
                reverses_bits: Some(fax.reversed_bits),
                stretch: fax.stretch.unwrap_or(1),
                ..Needs::NONE
            },
            Self::Jpeg(_) => Needs {
                allows_planes,
                reverses_bits: Some(false),
                height_multiple: down,
                row_multiple: Some(8 * down),
                ..Needs::NONE
            },
            Self::OldJpeg(old) => old.needs(),
            Self::Legacy(legacy, _) => legacy.needs(),
        }
    }

    /// Adds the entries of this kind of image, and writes what they point to.
    pub fn describe(&self, out: &mut Output, grid: &Grid, directory: &mut Directory) {
        match self {
            Self::Samples { samples, compression, .. } => {
                samples.describe(directory);
                compression.describe(directory, &samples.pixel());
            }
            Self::Fax(fax) => fax.describe(directory),
            Self::Jpeg(jpeg) => jpeg.describe(out, directory),
            Self::OldJpeg(jpeg) => jpeg.describe(out, grid, directory),
            Self::Legacy(legacy, _) => legacy.describe(directory),
        }
    }

    /// Appends a strip or a tile, which holds one sample of each pixel if it is of a plane.
    pub fn encode(&self, out: &mut Output, size: [usize; 2], is_plane: bool) {
        let mut pixel = self.pixel();
        if is_plane {
            pixel.samples = 1;
        }
        match self {
            Self::Samples { values, compression, .. } => {
                let [row_len, rows] = pixel.rows(size);
                compression.encode(out, &values.bytes(row_len * rows), row_len);
            }
            Self::Fax(fax) => fax.encode(out, size),
            Self::Jpeg(jpeg) => jpeg.encode(out, size, &pixel),
            Self::OldJpeg(jpeg) => jpeg.encode(out, size),
            Self::Legacy(legacy, values) => legacy.encode(out, size, pixel.samples, *values),
        }
    }
}
