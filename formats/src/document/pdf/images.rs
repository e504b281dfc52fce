//! Images (§8.9).

use quickfuzz_generate::Generate;

use super::body::Body;
use super::colour::{Palette, Space};
use super::content::Canvas;
use super::file::with_filters;
use super::state::Intent;
use crate::Encode;
use crate::document::imaging::{Device, Rectangle, Stream, Style, Tint, dict};
use crate::document::imaging::{Dialect, Dict, Fax, Filters, Flaws, Jbig2, Object, Printer};
use crate::image::jpeg::Jpeg;
use crate::parts::{Claim, Fill};

#[derive(Generate)]
pub(super) struct Image {
    pixels: Pixels,
    #[generate(chance = 0.4)]
    mask: Option<Mask>,
    #[generate(chance = 0.3)]
    inverted: bool,
    #[generate(chance = 0.3)]
    interpolated: bool,
    #[generate(chance = 0.1)]
    intent: Option<Intent>,
    #[generate(chance = 0.1)]
    layer: Option<u8>,
    filters: Filters,
    flaws: Flaws,
}

#[derive(Generate)]
enum Pixels {
    #[generate(weight = 3)]
    Direct(Space, Raster),
    Indexed(Space, Box<Palette>, Raster),
    Stencil(Raster),
    Fax(Fax, #[generate(chance = 0.5)] bool),
    Jbig2(Jbig2),
}

#[derive(Clone, Copy, Generate)]
struct Raster {
    #[generate(range = 1..=14)]
    size: [usize; 2],
    #[generate(with = |source| *source.pick(&[8, 8, 1, 2, 4, 16]))]
    bits: usize,
    samples: Fill,
}

/// §8.9.6, §11.6.5.3.
#[derive(Generate)]
enum Mask {
    ColourKey(#[generate(range = 0..=255)] u8),
    Explicit(Raster, Flaws),
    Soft(Raster, #[generate(chance = 0.3)] Option<Tint>, Flaws),
    #[generate(lie)]
    Itself {
        is_soft: bool,
    },
}

/// A file of the JPEG model, as an image (§7.4.8).
#[derive(Generate)]
pub(super) struct Photograph {
    jpeg: Jpeg,
    place: Rectangle,
    size: [Claim; 2],
    #[generate(chance = 0.2, range = 0..=1)]
    colour_transform: Option<u8>,
    #[generate(lie, weight = 3)]
    other_space: Option<Device>,
    filters: Filters,
    flaws: Flaws,
}

/// §8.9.7.
const ABBREVIATIONS: &[(&str, &str)] = &[
    ("Width", "W"),
    ("Height", "H"),
    ("BitsPerComponent", "BPC"),
    ("ColorSpace", "CS"),
    ("Decode", "D"),
    ("ImageMask", "IM"),
    ("Interpolate", "I"),
    ("DeviceGray", "G"),
    ("DeviceRGB", "RGB"),
    ("DeviceCMYK", "CMYK"),
    ("ASCIIHexDecode", "AHx"),
    ("ASCII85Decode", "A85"),
    ("LZWDecode", "LZW"),
    ("FlateDecode", "Fl"),
    ("RunLengthDecode", "RL"),
    ("CCITTFaxDecode", "CCF"),
];

impl Raster {
    fn stream(self, space: Option<Object>, components: usize, most_bits: usize) -> Stream {
        let ([width, height], bits) = (self.size, self.bits.min(most_bits));
        let data = self.samples.bytes((width * components * bits).div_ceil(8) * height);
        described(self.size, bits, space).stream(data, Filters::NONE)
    }
}

/// An image without a colour space is a stencil.
fn described([width, height]: [impl Into<Object>; 2], bits: usize, space: Option<Object>) -> Dict {
    dict! {
        Subtype: "Image",
        Width: width,
        Height: height,
        BitsPerComponent: bits,
        ImageMask: space.is_none().then_some(true),
        ColorSpace: space,
    }
}

impl Image {
    /// The stream without its masks, its number of components, and its highest sample.
    fn plain(&self) -> (Stream, usize, usize) {
        let bilevel = |size, (data, codec), is_stencil: bool| Stream {
            codec: Some(codec),
            ..described(size, 1, (!is_stencil).then(|| "DeviceGray".into()))
                .stream(data, self.filters)
        };
        let (mut stream, components, bits) = match &self.pixels {
            Pixels::Direct(space, raster) => {
                let count = space.components();
                (raster.stream(Some(space.object()), count, 16), count, raster.bits)
            }
            Pixels::Indexed(base, palette, raster) => {
                (raster.stream(Some(palette.over(base)), 1, 8), 1, raster.bits.min(8))
            }
            Pixels::Stencil(raster) => (raster.stream(None, 1, 1), 1, 1),
            Pixels::Fax(fax, is_stencil) => (bilevel(fax.size(), fax.coded(), *is_stencil), 1, 1),
            Pixels::Jbig2(page) => (bilevel(page.size, page.coded(), false), 1, 1),
        };
        let highest = (1 << bits) - 1;
        let top = if let Pixels::Indexed(..) = self.pixels { highest } else { 1 };
        stream.dict = stream.dict.and(dict! {
            Decode: self.inverted.then(|| Object::list([top, 0].repeat(components))),
            Interpolate: self.interpolated.then_some(true),
            Intent: self.intent,
        });
        (Stream { filters: self.filters, ..stream }, components, highest)
    }

    pub fn object(&self, body: &Body) -> Object {
        let (mut stream, components, highest) = self.plain();
        let masks = match (&self.mask, &self.pixels) {
            (None, _) | (_, Pixels::Stencil(_) | Pixels::Fax(_, true)) => Dict::default(),
            (Some(Mask::ColourKey(share)), _) => {
                let range = [0, highest * usize::from(*share) / 255];
                dict! { Mask: Object::list(range.repeat(components)) }
            }
            (Some(Mask::Explicit(raster, flaws)), _) => {
                dict! { Mask: flaws.on(raster.stream(None, 1, 1)) }
            }
            (Some(Mask::Soft(raster, matte, flaws)), pixels) => {
                // A matte needs a mask of the image's own size.
                let (size, matte) = match (pixels, matte) {
                    (Pixels::Direct(_, image), Some(matte)) => (image.size, Some(matte)),
                    _ => (raster.size, None),
                };
                let mut mask = Raster { size, ..*raster }.stream(Some("DeviceGray".into()), 1, 16);
                mask.dict.set("Matte", matte.map(|tint| tint.components(components)));
                dict! { SMask: flaws.on(mask) }
            }
            (Some(Mask::Itself { is_soft: true }), _) => dict! { SMask: Object::Itself },
            (Some(Mask::Itself { is_soft: false }), _) => dict! { Mask: Object::Itself },
        };
        let layer = self.layer.and_then(|index| body.layer(index));
        stream.dict = stream.dict.and(masks).and(dict! { OC: layer });
        self.flaws.on(stream)
    }

    /// A JBIG2 image may not be inline, so it becomes an object.
    pub fn draw_inline(&self, canvas: &mut Canvas<'_>) {
        if let Pixels::Jbig2(_) = self.pixels {
            return canvas.draw_object(self.object(canvas.body));
        }
        let (mut stream, ..) = self.plain();
        stream.dict.0.retain(|(key, _)| key != "Subtype");
        for (key, space) in &mut stream.dict.0 {
            if key == "ColorSpace" && !matches!(space, Object::Name(_)) {
                *space = canvas.resource("ColorSpace", std::mem::take(space));
            }
        }
        let image = canvas.body.data(|out| {
            let (data, dict) = with_filters(out, &stream, ["F", "DP"]);
            let printer = Printer::new(Dialect::Pdf, Style::PLAIN);
            out.put("BI");
            for (key, value) in self.flaws.on(dict).into_dict().0 {
                printer.object(out, &abbreviated(Object::Name(key)));
                printer.object(out, &abbreviated(value));
            }
            out.put(" ID ");
            out.put(data);
            out.push(b'\n');
        });
        canvas.apply(Object::Token(image), "EI");
    }
}

fn abbreviated(object: Object) -> Object {
    match object {
        Object::Name(name) => match ABBREVIATIONS.iter().find(|it| it.0 == name) {
            Some(&(_, short)) => short.into(),
            None => Object::Name(name),
        },
        Object::Array(items) => Object::list(items.into_iter().map(abbreviated)),
        other => other,
    }
}

impl Photograph {
    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        let space = self.other_space.unwrap_or(match self.jpeg.components() {
            1 => Device::Grey,
            4 => Device::Cmyk,
            _ => Device::Rgb,
        });
        let sides = [self.jpeg.width(), self.jpeg.height()];
        let size = [0, 1].map(|axis| self.size[axis].u32(sides[axis] as usize));
        let data = canvas.body.data(|out| self.jpeg.encode(out));
        let image = Stream {
            codec: Some(("DCTDecode", dict! { ColorTransform: self.colour_transform })),
            ..described(size, 8, Some(space.name().into())).stream(data, self.filters)
        };
        canvas.placed(self.place, |canvas| canvas.draw_object(self.flaws.on(image)));
    }
}
