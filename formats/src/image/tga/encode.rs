//! Writes a [`Tga`].

use super::{ColourMap, Colours, Depth, Developer, Extension, Footer, Rle, Tga};
use crate::parts::{Claim, Put, Vast};
use crate::{Encode, Output};

const EXTENSION_SIZE: usize = 495;
const RUN_LENGTH_ENCODED: u8 = 8;

/// What the areas after the pixels need to know. Offsets count from `start`.
struct Layout {
    start: usize,
    row_offsets: Vec<usize>,
}

impl Encode for Tga {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            let start = out.len();
            let size = self.extent.fitting(out, 10, u16::MAX.into());
            let id = self.id.as_ref().map_or(&b""[..], |id| &id.as_bytes()[..id.len().min(255)]);
            self.header(out, id.len(), size);
            out.put(id);
            self.colours.map().inspect(|map| map.encode(out));

            let pixels = self.pixels(size);
            let rows = match &self.rle {
                Some(rle) => rle.encode(out, &pixels, size[0], self.colours.depth().div_ceil(8)),
                None => {
                    let rows = pixels.chunks(pixels.len() / size[1]);
                    rows.map(|row| offset_of(out, |out| out.put(row))).collect()
                }
            };
            let layout = Layout { start, row_offsets: rows.iter().map(|at| at - start).collect() };
            self.footer.iter().for_each(|footer| footer.encode(out, self, &layout));
        });
    }
}

/// Where what `encode` writes starts.
fn offset_of(out: &mut Output, encode: impl FnOnce(&mut Output)) -> usize {
    let offset = out.len();
    encode(out);
    offset
}

impl Tga {
    fn header(&self, out: &mut Output, id_len: usize, size: [usize; 2]) {
        let [width, height] = Vast::or(self.vast, size, 16);
        let map = self.colours.map();
        let image_type =
            self.colours.image_type() | self.rle.as_ref().map_or(0, |_| RUN_LENGTH_ENCODED);
        out.push(self.id_length.u8(id_len));
        out.push(self.other_map_type.unwrap_or(map.is_some().into()));
        out.push(self.other_image_type.as_ref().map_or(image_type, |other| other.0));
        out.le16(map.map_or(0, |map| map.stated_first_index.u16(map.first())));
        out.le16(map.map_or(0, |map| map.length.u16(map.len())));
        out.push(map.map_or(0, |map| map.entry_size.u8(map.entry as usize)));
        self.origin.iter().for_each(|at| out.le16(at.u16()));
        out.le16(self.width.u16(width));
        out.le16(self.height.u16(height));
        out.push(self.depth.u8(self.colours.depth()));
        let descriptor = &self.descriptor;
        out.push(
            descriptor.alpha_bits.of(self.colours.alpha_bits(), 4) as u8
                | u8::from(descriptor.right_to_left) << 4
                | u8::from(descriptor.top_to_bottom) << 5
                | (descriptor.interleaving as u8) << 6,
        );
    }

    fn pixels(&self, [width, height]: [usize; 2]) -> Vec<u8> {
        let mut pixels = self.pixels.bytes(width * height * self.colours.depth().div_ceil(8));
        match &self.colours {
            Colours::Mapped(map) => pixels.iter_mut().for_each(|it| *it = map.index(*it)),
            Colours::MappedBy16Bits(map) if !map.too_small => {
                pixels.chunks_mut(2).for_each(|it| it.copy_from_slice(&[map.index(it[0]), 0]));
            }
            _ => {}
        }
        pixels
    }
}

impl Colours {
    fn map(&self) -> Option<&ColourMap> {
        match self {
            Self::Mapped(map) | Self::MappedBy16Bits(map) | Self::TrueWithMap(_, map) => Some(map),
            _ => None,
        }
    }

    fn image_type(&self) -> u8 {
        match self {
            Self::Mapped(_) | Self::MappedBy16Bits(_) => 1,
            Self::True(_) | Self::TrueWithMap(..) => 2,
            Self::Grey | Self::GreyWithAlpha | Self::BlackAndWhite => 3,
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::BlackAndWhite => 1,
            Self::Mapped(_) | Self::Grey => 8,
            Self::MappedBy16Bits(_) | Self::GreyWithAlpha => 16,
            Self::True(depth) | Self::TrueWithMap(depth, _) => *depth as usize,
        }
    }

    fn alpha_bits(&self) -> u64 {
        let of = |depth| match depth {
            Depth::Rgb555 | Depth::Rgb => 0,
            Depth::Argb1555 => 1,
            Depth::Argb => 8,
        };
        match self {
            Self::Grey | Self::BlackAndWhite => 0,
            Self::GreyWithAlpha => 8,
            Self::Mapped(map) | Self::MappedBy16Bits(map) => of(map.entry),
            Self::True(depth) | Self::TrueWithMap(depth, _) => of(*depth),
        }
    }
}

impl ColourMap {
    fn first(&self) -> usize {
        self.first_index.unwrap_or(0).into()
    }

    fn len(&self) -> usize {
        (1 + usize::from(self.more)).min(256 - self.first())
    }

    fn index(&self, pixel: u8) -> u8 {
        if self.too_small { pixel } else { (self.first() + usize::from(pixel) % self.len()) as u8 }
    }

    fn encode(&self, out: &mut Output) {
        out.put(self.colours.bytes(self.len() * (self.entry as usize).div_ceil(8)));
    }
}

impl Rle {
    /// Gives the offset of the packet in which each row starts.
    fn encode(&self, out: &mut Output, pixels: &[u8], width: usize, bytes: usize) -> Vec<usize> {
        let (total, mut done, mut rows) = (pixels.len() / bytes, 0, Vec::new());
        for packet in self.packets.iter().cycle() {
            if done == total {
                break;
            }
            let left = if self.across_rows { total - done } else { width - done % width };
            let len = packet.pixels.min(left);
            rows.resize((done + len).div_ceil(width), out.len());
            let stated = if self.overruns && done + len == total { 128 } else { len };
            out.push(u8::from(packet.is_run) << 7 | (stated - 1) as u8);
            let stored = if packet.is_run { 1 } else { stated };
            out.extend(pixels[done * bytes..].iter().cycle().take(stored * bytes));
            done += len;
        }
        rows
    }
}

impl Footer {
    fn encode(&self, out: &mut Output, tga: &Tga, layout: &Layout) {
        let developer = self.developer.as_ref().map_or(0, |it| it.encode(out, layout.start));
        let extension = self.extension.as_ref().map_or(0, |it| it.encode(out, tga, layout));
        out.le32(self.extension_offset.u32(extension));
        out.le32(self.developer_offset.u32(developer));
        out.put("TRUEVISION-XFILE.\0");
    }
}

impl Developer {
    /// Gives the offset of the directory.
    fn encode(&self, out: &mut Output, start: usize) -> usize {
        let mut entries = Vec::new();
        for tag in &self.tags {
            entries.le16(tag.id);
            entries.le32(tag.offset.u32(out.len() - start));
            entries.le32(tag.size.u32(tag.data.len));
            out.put(tag.data.bytes());
        }
        let times = self.repeated.map_or(1, |times| times.fitting(out, entries.len()));
        let directory = out.len() - start;
        out.le16(self.count.u16((self.tags.len() * times).min(u16::MAX.into())));
        out.put(entries.repeat(times));
        directory
    }
}

impl Extension {
    /// Writes the tables and then the area itself, and gives the area's offset.
    fn encode(&self, out: &mut Output, tga: &Tga, layout: &Layout) -> usize {
        let mut table = |offset: Claim, bytes: Vec<u8>| {
            offset.u32(offset_of(out, |out| out.put(bytes)) - layout.start)
        };
        let correction = self.colour_correction.map_or(0, |(fill, at)| table(at, fill.bytes(2048)));
        let stamp = self.stamp.as_ref().map_or(0, |stamp| {
            let pixels = tga.pixels(stamp.size.map(|side| side.usual() as usize));
            table(stamp.offset, [&stamp.size.map(|side| side.u8())[..], &pixels].concat())
        });
        let scan_lines = self.scan_lines.map_or(0, |at| {
            table(
                at,
                layout.row_offsets.iter().flat_map(|row| (*row as u32).to_le_bytes()).collect(),
            )
        });

        let area = out.len() - layout.start;
        out.le16(self.size.u16(EXTENSION_SIZE));
        self.text(out, &self.author, 41);
        (0..4).for_each(|_| self.text(out, &self.comment, 81));
        let time = [self.hour.u16(), 30, 59];
        [self.month.u16(), self.day.u16(), 1989]
            .into_iter()
            .chain(time)
            .for_each(|it| out.le16(it));
        self.text(out, &self.job, 41);
        time.into_iter().for_each(|field| out.le16(field));
        self.text(out, &self.software, 41);
        out.put([200, 0, b' ']);
        out.put(self.key_colour);
        self.aspect_ratio.iter().for_each(|term| out.le16(term.u16()));
        self.gamma.iter().for_each(|term| out.le16(term.u16()));
        [correction, stamp, scan_lines].into_iter().for_each(|offset| out.le32(offset));
        out.push(self.alpha_type.u8());
        area
    }

    fn text(&self, out: &mut Output, text: &str, len: usize) {
        let end = out.len() + len;
        out.extend(text.bytes().take(len - 1));
        out.resize(end, if self.unterminated { b'~' } else { 0 });
    }
}
