//! Bitmaps as icons and cursors hold them: without a file header, and with a mask.

use quickfuzz_generate::Generate;

use super::encode::Frame;
use super::{Bitmap, Claims, Header, Info, Masks, Pixels, Plain, Version};
use crate::Output;
use crate::parts::{Claim, Fill, Number, Part};

#[derive(Generate)]
pub(in crate::image) struct IconBitmap {
    claims: Claims,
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
        self.pixels().depth()
    }

    pub fn encode(&self, out: &mut Output, size: [usize; 2]) {
        let info = Info {
            version: Version::V1,
            pixels: self.pixels(),
            other_compression: self.other_compression,
            states_size: self.states_size,
            image_size: self.image_size,
            resolution: [Number::Usual(0); 2],
            important_colours: None,
        };
        let frame = Frame { size, masked: !self.single_height, gap: &[] };
        Bitmap { claims: self.claims, header: Header::Info(Box::new(info)) }.encode(out, frame);
        self.mask_present.write(out, |out| out.put(frame.rows(self.mask, 1)));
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
