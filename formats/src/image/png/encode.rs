//! Writes a [`Png`]: its header, and each chunk in its place.

use super::chunk::{Body, Chunk, Chunks, Framing, Place};
use super::{Colour, Colours, Deep, End, Header, HeaderFault, Png, Signature, Size, Stray};
use crate::parts::{Put, Vast};
use crate::{Encode, Output};

pub(super) const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// What the header and the palette say, which the other chunks depend on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Image {
    pub width: usize,
    pub height: usize,
    pub depth: u8,
    pub colour_type: u8,
    pub interlaced: bool,
    /// The palette's entries, or zero.
    pub colours: usize,
}

impl Image {
    pub fn is_indexed(&self) -> bool {
        self.colour_type == 3
    }

    /// The samples of a colour without its alpha, in the image or in its palette.
    pub fn colour_samples(&self) -> usize {
        if self.colour_type & 2 == 0 { 1 } else { 3 }
    }

    pub fn alpha_samples(&self) -> usize {
        usize::from(self.colour_type & 4 != 0)
    }

    /// The samples of a pixel.
    pub fn channels(&self) -> usize {
        if self.is_indexed() { 1 } else { self.colour_samples() + self.alpha_samples() }
    }
}

impl Png {
    /// In pixels, whatever the header claims.
    pub(crate) fn width(&self) -> u32 {
        self.image().width as u32
    }

    /// In pixels, whatever the header claims.
    pub(crate) fn height(&self) -> u32 {
        self.image().height as u32
    }

    /// The samples of a pixel, alpha included; one for an index.
    pub(crate) fn components(&self) -> u8 {
        self.image().channels() as u8
    }

    fn image(&self) -> Image {
        let Chunk(header, _) = &self.header;
        let [width, height] = match header.size {
            Size::Tiny(size) | Size::Small(size) | Size::Large(size) => size,
            Size::Line { exponent, upright: true } => [1, (1 << exponent) + 1],
            Size::Line { exponent, upright: false } => [(1 << exponent) + 1, 1],
        };
        let (colour_type, depth) = self.colour.type_and_depth();
        let colours = self.colour.colours().map_or(0, |colours| colours.palette.0.len(depth));
        Image { width, height, depth, colour_type, interlaced: header.interlaced, colours }
    }
}

impl Encode for Png {
    fn encode(&self, out: &mut Output) {
        let image = self.image();
        let mut chunks = Chunks::new(out, &image);
        if matches!(self.signature, Signature::CgBi) {
            chunks.write(Place::Header, *b"CgBI", &Framing::Proper, &|out| out.be32(0x5000_2006));
        }
        chunks.add(Place::Header, [&self.header]);
        self.colour_space.add_to(&mut chunks);
        chunks.add(Place::BeforePalette, &self.significant_bits);
        self.colour.add_to(&mut chunks);
        chunks.add(Place::BeforeData, &self.background);
        self.metadata.add_to(&mut chunks);
        for (position, extra) in self.before.iter().chain(&self.after).enumerate() {
            extra.add_to(&mut chunks, position, position >= self.before.len());
        }
        self.pixels.add_to(&mut chunks, &image, Place::Data, None);
        let canvas = self.header.0.canvas(&image);
        self.animation.iter().for_each(|animation| animation.add_to(&mut chunks, canvas));
        self.stray.iter().for_each(|stray| stray.add_to(&mut chunks));
        chunks.add(Place::End, [&self.end]);
        self.ending.write(out, |out| {
            out.put(self.signature.bytes());
            chunks.finish(out, self.order);
        });
    }
}

impl Signature {
    fn bytes(&self) -> &'static [u8] {
        match self {
            Self::Png | Self::CgBi => SIGNATURE,
            Self::LineEndsConverted => b"\x89PNG\n\x1a\n",
            Self::SevenBit => b"\x09PNG\r\n\x1a\n",
            Self::Mng => b"\x8aMNG\r\n\x1a\n",
        }
    }
}

impl Header {
    /// The size that the first frame of an animation must have too.
    fn canvas(&self, image: &Image) -> [usize; 2] {
        let vast = if let Some(HeaderFault::Vast(vast)) = self.fault { Some(vast) } else { None };
        Vast::or(vast, [image.width, image.height], 32)
    }
}

impl Body for Header {
    fn name(&self) -> [u8; 4] {
        *b"IHDR"
    }

    fn encode(&self, out: &mut Output, image: &Image) {
        let [width, height] = self.canvas(image);
        out.be32(self.width.u32(width));
        out.be32(self.height.u32(height));
        let mut fields = [image.depth, image.colour_type, 0, 0, self.interlaced.into()];
        match self.fault {
            Some(HeaderFault::Depth(depth)) => fields[0] = depth,
            Some(HeaderFault::ColourType(kind)) => fields[1] = kind,
            Some(HeaderFault::Compression(method)) => fields[2] = method.value(8) as u8,
            Some(HeaderFault::Filter(method)) => fields[3] = method.value(8) as u8,
            Some(HeaderFault::IntrapixelFilter) => fields[3] = 64,
            Some(HeaderFault::Interlace(method)) => fields[4] = method,
            Some(HeaderFault::Vast(_)) | None => {}
        }
        out.put(fields);
    }
}

impl Colour {
    fn type_and_depth(&self) -> (u8, u8) {
        let depth = |Deep(is_deep): &Deep| if *is_deep { 16 } else { 8 };
        match self {
            Self::Greyscale { depth, .. } => (0, *depth),
            Self::Truecolour { sixteen_bit, .. } => (2, depth(sixteen_bit)),
            Self::Indexed { depth, .. } => (3, *depth),
            Self::GreyscaleWithAlpha { sixteen_bit } => (4, depth(sixteen_bit)),
            Self::TruecolourWithAlpha { sixteen_bit, .. } => (6, depth(sixteen_bit)),
        }
    }

    fn colours(&self) -> Option<&Colours> {
        match self {
            Self::Indexed { colours, .. } => Some(colours),
            Self::Truecolour { suggested, .. } | Self::TruecolourWithAlpha { suggested, .. } => {
                suggested.as_ref()
            }
            Self::Greyscale { .. } | Self::GreyscaleWithAlpha { .. } => None,
        }
    }

    fn add_to(&self, chunks: &mut Chunks<'_>) {
        if let Some(Colours { palette, histogram }) = self.colours() {
            chunks.add(Place::Palette, [palette]);
            chunks.add(Place::BeforeData, histogram);
        }
        match self {
            Self::Greyscale { transparent, .. } | Self::Truecolour { transparent, .. } => {
                chunks.add(Place::BeforeData, transparent);
            }
            Self::Indexed { alphas, .. } => chunks.add(Place::BeforeData, alphas),
            Self::GreyscaleWithAlpha { .. } | Self::TruecolourWithAlpha { .. } => {}
        }
    }
}

impl Stray {
    fn add_to(&self, chunks: &mut Chunks<'_>) {
        let framing = &Framing::Proper;
        let (place, body): (_, &dyn Body) = match self {
            Self::Palette(body) => (Place::BeforeData, body),
            Self::Transparency(body) => (Place::BeforeData, body),
            Self::Histogram(body) => (Place::BeforeData, body),
            Self::Gamma(body) => (Place::BeforePalette, body),
            Self::Chromaticities(body) => (Place::BeforePalette, body),
            Self::Srgb(body) => (Place::BeforePalette, body),
            Self::Icc(body) => (Place::BeforePalette, &**body),
            Self::UnknownCritical(data) => {
                return chunks
                    .write(Place::BeforeData, *b"NOVA", framing, &|out| out.put(data.bytes()));
            }
            Self::Data(data) => {
                return chunks
                    .write(Place::AfterData, *b"IDAT", framing, &|out| out.put(data.bytes()));
            }
        };
        chunks.add_body(place, body, framing);
    }
}

impl Body for End {
    fn name(&self) -> [u8; 4] {
        *b"IEND"
    }

    fn encode(&self, _: &mut Output, _: &Image) {}
}
