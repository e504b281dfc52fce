//! Writes a [`Gif`].

use super::{
    Application, Block, Control, Extension, Frame, Gif, Palette, PaletteSize, Palettes, Placement,
    PlainText, Screen, ScreenSize, SubBlocks, Version,
};
use crate::parts::{Part, Put};
use crate::{Encode, Output};

pub(super) const EXTENSION: u8 = 0x21;
pub(super) const IMAGE: u8 = 0x2c;
pub(super) const TRAILER: u8 = 0x3b;

/// Frames keep to this corner of a vast screen, so that they stay quick to compress.
const MAX_SIDE: u16 = 128;

/// The most pixels that a lie about their number adds to a frame.
const MAX_SURPLUS: usize = 2048;

impl Encode for Gif {
    fn encode(&self, out: &mut Output) {
        out.reserve(4096);
        self.ending.write(out, |out| {
            out.put("GIF");
            out.put(match &self.version {
                Version::Gif87a => b"87a",
                Version::Gif89a => b"89a",
                Version::Unknown(version) => version,
            });
            let screen = &self.screen;
            screen.encode(out);

            let mut starts = Vec::with_capacity(self.before.len() + 1 + self.rest.len());
            let mut add = |block: &dyn Fn(&mut Output)| {
                starts.push(out.len());
                block(out);
            };
            self.before.iter().for_each(|it| add(&|out| it.encode(out, screen)));
            add(&|out| self.first.encode(out, screen));
            self.rest.iter().for_each(|it| add(&|out| it.encode(out, screen)));
            self.order.rearrange(out, &starts);
            self.trailer.write(out, |out| out.push(TRAILER));
        });
    }
}

impl Screen {
    fn size(&self) -> [u16; 2] {
        let (ScreenSize::Small(size) | ScreenSize::Large(size) | ScreenSize::Vast(size)) =
            self.size;
        size
    }

    fn colours(&self) -> usize {
        1 << self.depth
    }

    fn encode(&self, out: &mut Output) {
        let [width, height] = self.size();
        out.le16(self.width.u16(width.into()));
        out.le16(self.height.u16(height.into()));
        let palette =
            if let Palettes::Global(palette) = &self.palettes { Some(palette) } else { None };
        out.push(self.colour_resolution << 4 | palette.map_or(0, |it| it.flags(self, 3)));
        out.push(self.background.of(self.colours(), 8) as u8);
        out.push(self.aspect_ratio.unwrap_or(0));
        if let Some(palette) = palette {
            palette.encode(out, self);
        }
    }
}

impl Palette {
    fn bits(&self, screen: &Screen) -> u8 {
        match self.size {
            PaletteSize::Fitting => screen.depth,
            PaletteSize::Larger(by) => (screen.depth + by).min(8),
            PaletteSize::TooSmall(by) => screen.depth.saturating_sub(by).max(1),
        }
    }

    /// The screen and a frame differ only in where they keep the sort flag.
    fn flags(&self, screen: &Screen, sort_bit: u8) -> u8 {
        0x80 | u8::from(self.sorted) << sort_bit | (self.bits(screen) - 1)
    }

    fn encode(&self, out: &mut Output, screen: &Screen) {
        let entries = self.entries.of(1 << self.bits(screen), 9);
        out.put(self.colours.bytes(3 * entries as usize));
    }
}

impl Block {
    fn encode(&self, out: &mut Output, screen: &Screen) {
        match self {
            Self::Frame(frame) => frame.encode(out, screen),
            Self::Extension(extension) => extension.encode(out, screen),
            Self::Repeated(frame, times) => {
                Part::Many(*times).write(out, |out| frame.encode(out, screen))
            }
            Self::Unknown { introducer, body } => {
                out.push(*introducer);
                out.put(body.bytes());
            }
        }
    }
}

impl Frame {
    fn encode(&self, out: &mut Output, screen: &Screen) {
        self.control.iter().for_each(|control| control.encode(out, screen));
        let [_, _, width, height] = self.placement.rectangle(screen);
        let [left, top, columns, rows] = self.placement.stated(screen);
        out.push(IMAGE);
        for field in [left, top, self.width.u16(columns.into()), self.height.u16(rows.into())] {
            out.le16(field);
        }
        let palette = match (&self.palette, &screen.palettes) {
            (Some(palette), _) | (None, Palettes::LocalOnly(palette)) => Some(palette),
            (None, _) => None,
        };
        out.push(u8::from(self.interlaced) << 6 | palette.map_or(0, |it| it.flags(screen, 5)));
        if let Some(palette) = palette {
            palette.encode(out, screen);
        }

        // The pixels are a pattern, so interlacing need not reorder them.
        let area = usize::from(width) * usize::from(height);
        let count = (self.pixel_count.u32(area) as usize).min(area + MAX_SURPLUS);
        let (mut pixels, mask) = (self.pixels.bytes(count), u8::MAX >> (8 - screen.depth));
        pixels.iter_mut().for_each(|pixel| *pixel &= mask);
        out.push(self.lzw.stated_code_size(screen.depth));
        let codes = out.nested(|out| self.lzw.encode(out, &pixels, screen.depth));
        self.blocks.encode(out, &codes);
    }
}

impl Placement {
    /// What the file says of the rectangle.
    fn stated(&self, screen: &Screen) -> [u16; 4] {
        let Self::Vast(vast) = self else { return self.rectangle(screen) };
        let [width, height] = vast.factors(16).map(|side| side as u16);
        [0, 0, width, height]
    }

    /// Left, top, width and height.
    fn rectangle(&self, screen: &Screen) -> [u16; 4] {
        let [width, height] = screen.size().map(|side| side.min(MAX_SIDE));
        let inset = |side: u16, before: u8, after: u8| {
            let start = (side - 1) * u16::from(before) / 256;
            (start, side - start - (side - start - 1) * u16::from(after) / 256)
        };
        match self {
            Self::FullScreen | Self::Vast(_) => [0, 0, width, height],
            Self::Inside(margins) => {
                let (left, width) = inset(width, margins.left, margins.right);
                let (top, height) = inset(height, margins.top, margins.bottom);
                [left, top, width, height]
            }
            Self::Empty { has_columns: true } => [0, 0, width, 0],
            Self::Empty { has_columns: false } => [0, 0, 0, height],
            Self::BeyondScreen(by) if by.moved => [by.right, by.bottom, width, height],
            Self::BeyondScreen(by) => [0, 0, width + by.right, height + by.bottom],
            Self::FarAway { left, top } => {
                [left.value(16) as u16, top.value(16) as u16, width, height]
            }
        }
    }
}

impl SubBlocks {
    fn encode(&self, out: &mut Output, data: &[u8]) {
        let mut blocks = data.chunks(self.smaller.unwrap_or(u8::MAX).into()).peekable();
        while let Some(block) = blocks.next() {
            out.push(if blocks.peek().is_some() {
                block.len() as u8
            } else {
                self.last_size.u8(block.len())
            });
            out.put(block);
        }
        self.terminator.write(out, |out| out.push(0));
    }
}

impl Extension {
    fn encode(&self, out: &mut Output, screen: &Screen) {
        match self {
            Self::Comment(text, blocks) => {
                out.put([EXTENSION, 0xfe]);
                blocks.encode(out, text.as_bytes());
            }
            Self::PlainText(text) => text.encode(out, screen),
            Self::Application { size, kind, blocks } => {
                out.put([EXTENSION, 0xff, size.u8(11)]);
                kind.encode(out, blocks);
            }
            Self::Private { label, body, blocks } => {
                out.put([EXTENSION, *label]);
                blocks.encode(out, &body.bytes());
            }
            Self::StrayControl(control) => control.encode(out, screen),
            Self::EndlessComment(times) => {
                out.put([EXTENSION, 0xfe]);
                Part::Many(*times).write(out, |out| out.put(b"\x04more"));
                out.push(0);
            }
        }
    }
}

impl Control {
    fn encode(&self, out: &mut Output, screen: &Screen) {
        let flags = self.disposal.u8() << 2
            | u8::from(self.waits_for_input) << 1
            | u8::from(self.transparent.is_some());
        out.put([EXTENSION, 0xf9, self.size.u8(4), flags]);
        out.le16(self.delay.u16());
        out.push(self.transparent.map_or(0, |index| index.of(screen.colours(), 8) as u8));
        self.terminator.write(out, |out| out.push(0));
    }
}

impl PlainText {
    fn encode(&self, out: &mut Output, screen: &Screen) {
        self.control.iter().for_each(|control| control.encode(out, screen));
        out.put([EXTENSION, 0x01, self.size.u8(12)]);
        self.grid.stated(screen).into_iter().for_each(|field| out.le16(field));
        out.put(self.cell.map(|side| side.u8()));
        out.put(self.colours.map(|index| index.of(screen.colours(), 8) as u8));
        self.blocks.encode(out, self.text.as_bytes());
    }
}

impl Application {
    fn encode(&self, out: &mut Output, blocks: &SubBlocks) {
        let numbered = |id: u8, value: &[u8]| [&[id], value].concat();
        let (name, data) = match self {
            Self::NetscapeLoop(count) => ("NETSCAPE2.0", numbered(1, &count.u16().to_le_bytes())),
            Self::NetscapeBuffer(size) => ("NETSCAPE2.0", numbered(2, &size.u32().to_le_bytes())),
            Self::AnimextsLoop(count) => ("ANIMEXTS1.0", numbered(1, &count.u16().to_le_bytes())),
            Self::IccProfile(profile) => ("ICCRGBG1012", profile.bytes()),
            Self::ImageMagickGamma(gamma) => {
                ("ImageMagick", format!("gamma=0.{gamma:02}").into_bytes())
            }
            Self::Photoshop(resources) => ("MGK8BIM0000", resources.bytes()),
            Self::Iptc(records) => ("MGKIPTC0000", records.bytes()),
            Self::Other(name, data) => (&**name, data.bytes()),
            Self::Xmp(toolkit) => {
                write!(
                    out,
                    "XMP DataXMP<x:xmpmeta xmlns:x='adobe:ns:meta/' x:xmptk='{toolkit}'/>\x01"
                );
                out.extend((0..=u8::MAX).rev());
                return blocks.terminator.write(out, |out| out.push(0));
            }
        };
        write!(out, "{name:11.11}");
        blocks.encode(out, &data);
    }
}
