//! Writes a [`Bmp`].

use super::{
    Bitmap, Bmp, Claims, ColourSpace, Container, Depth, Header, Info, Masks, NextInArray, Palette,
    Pixels, Profile, ProfileSource, Version,
};
use crate::image::icc::Space;
use crate::parts::{Fill, Put, Vast};
use crate::{Encode, Output};

/// The length of a file header, and of the header of an entry in an array.
const FILE_HEADER: usize = 14;

/// What a container decides for the bitmap in it.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub size: [usize; 2],
    /// An icon's height counts the rows of its mask too.
    pub masked: bool,
    pub gap: &'a [u8],
}

impl Encode for Bmp {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            let gap = self.gap.map(|gap| gap.bytes()).unwrap_or_default();
            let longest = if let Header::Core { .. } = self.bitmap.header { 0xffff } else { !0 };
            let frame =
                Frame { size: self.extent.fitting(out, 8, longest), masked: false, gap: &gap };
            let mut pixels_at = 0;
            let bitmap = out.nested(|out| pixels_at = self.bitmap.encode(out, frame));
            let file = |out: &mut Output, before: usize, tag: &str, hotspot: [u8; 2]| {
                out.put(tag);
                out.le32(self.file_size.u32(FILE_HEADER + bitmap.len()));
                hotspot.into_iter().for_each(|at| out.le16(at.into()));
                out.le32(self.pixel_offset.u32(before + FILE_HEADER + pixels_at));
                out.put(&bitmap);
            };
            match &self.container {
                Container::Bitmap => file(out, 0, "BM", [0; 2]),
                Container::Bare => out.put(&bitmap),
                Container::Pointer { tag, hotspot } => file(out, 0, tag, *hotspot),
                Container::Array(next) => {
                    let entry = 2 * FILE_HEADER + bitmap.len();
                    for (position, next) in next.links(entry).into_iter().enumerate() {
                        out.put("BA");
                        [40, next as u32, 0].into_iter().for_each(|field| out.le32(field));
                        file(out, position * entry + FILE_HEADER, "BM", [0; 2]);
                    }
                }
            }
        });
    }
}

impl NextInArray {
    /// The offset that each entry gives for the next.
    fn links(&self, entry_len: usize) -> Vec<usize> {
        match self {
            Self::Nothing => vec![0],
            Self::Twin => vec![entry_len, 0],
            Self::Cycle => vec![entry_len, entry_len],
        }
    }
}

impl Bitmap {
    /// Appends the header, the palette and the pixels, and says how far in the pixels start.
    pub(super) fn encode(&self, out: &mut Output, frame: Frame<'_>) -> usize {
        let claims = &self.claims;
        let (depth, colours, pixels) = match &self.header {
            Header::Core { depth, colours, pixels } => (*depth, colours, pixels),
            Header::Info(info) => return info.encode(out, claims, frame),
        };
        let start = out.len();
        out.le32(claims.header_size.u32(12));
        claims.size(frame, 16).into_iter().for_each(|side| out.le16(side as u16));
        claims.planes_and_depth(out, depth);
        out.put(colours.bytes(if depth <= 8 { 3 << depth } else { 0 }));
        out.put(frame.gap);
        let pixels_at = out.len() - start;
        out.put(frame.rows(*pixels, depth));
        pixels_at
    }
}

impl Frame<'_> {
    fn stated_height(self) -> usize {
        self.size[1] << u8::from(self.masked)
    }

    /// Uncompressed rows, each padded to four bytes.
    pub fn rows(self, fill: Fill, depth: u16) -> Vec<u8> {
        fill.bytes((self.size[0] * usize::from(depth)).div_ceil(32) * 4 * self.size[1])
    }
}

impl Claims {
    /// The width and the height, in fields of so many bits.
    fn size(&self, frame: Frame<'_>, bits: u32) -> [u32; 2] {
        let [width, height] = Vast::or(self.vast, [frame.size[0], frame.stated_height()], bits);
        [self.width.of(width as u64, bits) as u32, self.height.of(height as u64, bits) as u32]
    }

    fn planes_and_depth(&self, out: &mut Output, depth: u16) {
        out.le16(self.planes.u16());
        out.le16(self.other_depth.map_or(depth, |other| other.0));
    }
}

impl Info {
    fn encode(&self, out: &mut Output, claims: &Claims, frame: Frame<'_>) -> usize {
        let start = out.len();
        let (depth, palette) = (self.pixels.depth(), self.pixels.palette());
        let colours = palette.map_or(0, |palette| palette.len(depth));
        let pixels = out.nested(|out| self.pixels.encode(out, frame));
        let [width, height] = claims.size(frame, 32);
        let compression = self.pixels.compression();
        let states_size = self.states_size || compression != 0;

        out.le32(claims.header_size.u32(self.version.len()));
        out.le32(width);
        out.le32(if self.pixels.is_top_down() { height.wrapping_neg() } else { height });
        claims.planes_and_depth(out, depth);
        out.le32(self.other_compression.unwrap_or(compression));
        out.le32(self.image_size.u32(if states_size { pixels.len() } else { 0 }));
        self.resolution.iter().for_each(|per_metre| out.le32(per_metre.u32()));
        out.le32(palette.map_or(0, |palette| palette.stated_len(depth)));
        out.le32(self.important_colours.map_or(0, |count| count.of(colours, 32) as u32));
        let after_header = 4 * colours + frame.gap.len() + pixels.len();
        self.version.encode(out, &self.pixels, after_header);
        if let Version::Os2Short = self.version {
            out.truncate(start + self.version.len());
        }

        palette.inspect(|palette| out.put(palette.colours.bytes(4 * colours)));
        out.put(frame.gap);
        let pixels_at = out.len() - start;
        out.put(pixels);
        if let Version::V5(_, _, Some(profile)) = &self.version {
            profile.encode(out);
        }
        pixels_at
    }
}

impl Version {
    fn len(&self) -> usize {
        match self {
            Self::Os2Short => 16,
            Self::V1 => 40,
            Self::V2 => 52,
            Self::V3 => 56,
            Self::Os2 { .. } => 64,
            Self::V4(_) => 108,
            Self::V5(..) => 124,
        }
    }

    /// Writes what follows the first 40 bytes. `after_header` is the distance to a profile.
    fn encode(&self, out: &mut Output, pixels: &Pixels, after_header: usize) {
        let (masks, needed) = match pixels {
            Pixels::BitFields { masks, .. } => (masks.values(), 3),
            Pixels::AlphaBitFields(masks, _) => (masks.values(), 4),
            _ => ([0; 4], 0),
        };
        let count = match self {
            Self::V1 => needed,
            Self::V2 => 3,
            Self::V3 | Self::V4(_) | Self::V5(..) => 4,
            Self::Os2 { .. } | Self::Os2Short => 0,
        };
        masks[..count].iter().for_each(|mask| out.le32(*mask));
        match self {
            Self::V1 | Self::V2 | Self::V3 | Self::Os2Short => {}
            Self::V4(space) => space.encode(out, None),
            Self::V5(space, intent, profile) => {
                space.encode(out, profile.as_ref());
                let [offset, size] = profile.as_ref().map_or([0; 2], |it| {
                    [
                        it.offset.u32(self.len() + after_header),
                        it.size.u32(out.nested(|out| it.encode(out)).len()),
                    ]
                });
                [*intent as u32, offset, size, 0].into_iter().for_each(|field| out.le32(field));
            }
            Self::Os2 { halftoning, parameters: [first, second] } => {
                [0, 0, 0, halftoning.u16()].into_iter().for_each(|field| out.le16(field));
                [*first, *second, 0, 0].into_iter().for_each(|field| out.le32(field.into()));
            }
        }
    }
}

impl ColourSpace {
    fn encode(&self, out: &mut Output, profile: Option<&Profile>) {
        out.le32(u32::from_be_bytes(match (profile.map(|it| &it.source), self) {
            (Some(ProfileSource::Linked(_)), _) => *b"LINK",
            (Some(ProfileSource::Embedded(_)), _) => *b"MBED",
            (None, Self::Calibrated { .. }) => [0; 4],
            (None, Self::Srgb) => *b"sRGB",
            (None, Self::Windows) => *b"Win ",
        }));
        if let Self::Calibrated { endpoints, gamma } = self {
            out.put(endpoints.bytes(36));
            gamma.iter().for_each(|channel| out.le32(channel.u32()));
        } else {
            out.put([0; 48]);
        }
    }
}

impl Profile {
    fn encode(&self, out: &mut Output) {
        match &self.source {
            ProfileSource::Linked(name) => write!(out, "{name}.icm\0"),
            ProfileSource::Embedded(profile) => profile.encode(out, Space::Rgb),
        }
    }
}

impl Pixels {
    pub(super) fn depth(&self) -> u16 {
        match self {
            Self::Plain { pixels, .. } => match pixels.depth {
                Depth::Indexed(bits, _) => bits,
                Depth::Rgb24 | Depth::Advised(_) => 24,
                Depth::Rgb32 => 32,
            },
            Self::BitFields { masks, .. } | Self::AlphaBitFields(masks, _) => masks.depth(),
            Self::Rgb555(_) => 16,
            Self::Rle4(_) => 4,
            Self::Rle8(_) => 8,
            Self::Rle24(_) => 24,
            Self::Cmyk(_) => 32,
            Self::Deep(_) => 64,
        }
    }

    fn compression(&self) -> u32 {
        match self {
            Self::Plain { .. } | Self::Rgb555(_) | Self::Deep(_) => 0,
            Self::Rle8(_) => 1,
            Self::Rle4(_) => 2,
            Self::BitFields { .. } => 3,
            Self::Rle24(_) => 4,
            Self::AlphaBitFields(..) => 6,
            Self::Cmyk(_) => 11,
        }
    }

    fn palette(&self) -> Option<&Palette> {
        match self {
            Self::Plain { pixels, .. } => match &pixels.depth {
                Depth::Indexed(_, palette) | Depth::Advised(palette) => Some(palette),
                _ => None,
            },
            Self::Rle4(rle) | Self::Rle8(rle) => Some(&rle.palette),
            _ => None,
        }
    }

    fn is_top_down(&self) -> bool {
        match self {
            Self::Plain { top_down, .. } | Self::BitFields { top_down, .. } => *top_down,
            Self::Rle4(rle) | Self::Rle8(rle) | Self::Rle24(rle) => rle.top_down,
            _ => false,
        }
    }

    fn encode(&self, out: &mut Output, frame: Frame<'_>) {
        let depth = self.depth();
        match self {
            Self::Plain { pixels, .. } => {
                let mut rows = frame.rows(pixels.fill, depth);
                if pixels.unpadded {
                    rows.truncate((frame.size[0] * usize::from(depth)).div_ceil(8) * frame.size[1]);
                }
                out.put(match self.palette() {
                    Some(palette) => palette.indices(rows, depth),
                    None => rows,
                });
            }
            Self::Rle4(rle) | Self::Rle8(rle) | Self::Rle24(rle) => {
                rle.encode(out, frame.size, depth);
            }
            Self::BitFields { fill, .. }
            | Self::AlphaBitFields(_, fill)
            | Self::Rgb555(fill)
            | Self::Cmyk(fill)
            | Self::Deep(fill) => out.put(frame.rows(*fill, depth)),
        }
    }
}

impl Palette {
    fn len(&self, depth: u16) -> usize {
        let full = 1 << depth.min(8);
        match self.used {
            Some(used) => 1 + usize::from(used) % full,
            None if self.too_small => full / 2,
            None => full,
        }
    }

    fn stated_len(&self, depth: u16) -> u32 {
        let is_implied = self.used.is_none() && !self.too_small && depth <= 8;
        self.count.u32(if is_implied { 0 } else { self.len(depth) })
    }

    /// Brings each of the packed pixels within the palette.
    pub(super) fn indices(&self, mut packed: Vec<u8>, depth: u16) -> Vec<u8> {
        let len = self.len(depth);
        if depth > 8 || self.too_small || len == 1 << depth {
            return packed;
        }
        for byte in &mut packed {
            let pixel =
                |shift: usize| ((usize::from(*byte) >> shift) % (1 << depth) % len) << shift;
            *byte = (0..8).step_by(depth.into()).map(pixel).sum::<usize>() as u8;
        }
        packed
    }
}

impl Masks {
    fn depth(self) -> u16 {
        match self {
            Self::Rgb565 | Self::Argb1555 => 16,
            Self::Argb8888 | Self::Argb2101010 => 32,
            Self::Packed { wide, .. }
            | Self::Boundaries { wide, .. }
            | Self::Scattered { wide, .. } => 16 << u8::from(wide),
        }
    }

    /// Red, green, blue and alpha.
    fn values(self) -> [u32; 4] {
        match self {
            Self::Rgb565 => [0xf800, 0x07e0, 0x001f, 0],
            Self::Argb1555 => [0x7c00, 0x03e0, 0x001f, 0x8000],
            Self::Argb8888 => [0xff_0000, 0xff00, 0xff, 0xff00_0000],
            Self::Argb2101010 => [0x3ff << 20, 0x3ff << 10, 0x3ff, 3 << 30],
            Self::Packed { wide, eighths, lowest } => {
                let mut shift = 0;
                let mut masks = eighths.map(|eighths| {
                    let bits = if wide { eighths } else { eighths.div_ceil(2) };
                    shift += bits;
                    ((1 << bits) - 1) << (shift - bits)
                });
                masks.rotate_right(lowest);
                masks
            }
            Self::Boundaries { masks, .. } => masks.map(|mask| mask.value(32) as u32),
            Self::Scattered { masks, .. } => masks,
        }
    }
}
