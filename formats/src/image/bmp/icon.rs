//! Bitmaps as icons and cursors hold them: without a file header, and with a mask.

use quickfuzz_generate::Generate;

use super::encode::Frame;
use super::{Bitmap, Claims, ColourSpace, Header, Info, Intent, Masks, Pixels, Plain, Version};
use crate::Output;
use crate::parts::{Claim, Fill, Number, Part};

#[derive(Generate)]
pub(in crate::image) struct IconBitmap {
    claims: Claims,
    header: IconHeader,
    pixels: IconPixels,
    states_size: bool,
    image_size: Claim,
    /// The compression, though the pixels have none.
    #[generate(lie, range = 1..=6)]
    other_compression: Option<u32>,
    /// One bit for each pixel, set where the screen shows through.
    mask: Fill,
    mask_present: Part,
    /// The height leaves out the rows of the mask.
    #[generate(lie)]
    single_height: bool,
}

/// Icons are meant to have the header of Windows 3, but readers share their code with bitmaps.
#[derive(Clone, Copy, Generate)]
enum IconHeader {
    V1,
    /// OS/2's, which knows neither compression nor a partial palette.
    #[generate(exotic, weight = 3)]
    Core {
        #[generate(with = |source| *source.pick(&[1, 4, 8, 16, 24, 32]))]
        depth: u16,
        colours: Fill,
        pixels: Fill,
    },
    #[generate(exotic)]
    V4,
    #[generate(exotic)]
    V5,
}

#[derive(Clone, Copy, Generate)]
enum IconPixels {
    Plain(Plain),
    #[generate(exotic, weight = 2)]
    Rgb555(Fill),
    #[generate(exotic)]
    Rgb565(Fill),
    #[generate(exotic)]
    Argb8888(Fill),
    #[generate(lie)]
    TopDown(Plain),
}

impl IconBitmap {
    /// The bits of a pixel.
    pub fn depth(&self) -> u16 {
        match self.header {
            IconHeader::Core { depth, .. } => depth,
            _ => self.pixels().depth(),
        }
    }

    pub fn encode(&self, out: &mut Output, size: [usize; 2]) {
        let header = match self.header {
            IconHeader::Core { depth, colours, pixels } => Header::Core { depth, colours, pixels },
            IconHeader::V1 => self.info(Version::V1),
            IconHeader::V4 => self.info(Version::V4(ColourSpace::Srgb)),
            IconHeader::V5 => self.info(Version::V5(ColourSpace::Srgb, Intent::Images, None)),
        };
        let frame = Frame { size, masked: !self.single_height, gap: &[] };
        Bitmap { claims: self.claims, header }.encode(out, frame);
        self.mask_present.write(out, |out| out.put(frame.rows(self.mask, 1)));
    }

    fn info(&self, version: Version) -> Header {
        Header::Info(Box::new(Info {
            version,
            pixels: self.pixels(),
            other_compression: self.other_compression,
            states_size: self.states_size,
            image_size: self.image_size,
            resolution: [Number::Usual(0); 2],
            important_colours: None,
        }))
    }

    fn pixels(&self) -> Pixels {
        let bit_fields = |masks, fill| Pixels::BitFields { masks, fill, top_down: false };
        match self.pixels {
            IconPixels::Plain(pixels) => Pixels::Plain { pixels, top_down: false },
            IconPixels::TopDown(pixels) => Pixels::Plain { pixels, top_down: true },
            IconPixels::Rgb555(fill) => Pixels::Rgb555(fill),
            IconPixels::Rgb565(fill) => bit_fields(Masks::Rgb565, fill),
            IconPixels::Argb8888(fill) => bit_fields(Masks::Argb8888, fill),
        }
    }
}
