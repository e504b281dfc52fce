//! Windows icons and cursors: a directory of bitmaps and PNG images.

use quickfuzz_generate::Generate;

use super::bmp::IconBitmap;
use super::png::Png;
use crate::parts::{Blob, Claim, Ending, Index, Number, Order, Put, Times};
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format = Format::new::<Ico>("ico", "Windows icon or cursor")
    .with_family("image")
    .with_aliases(&["cur", "icon"]);

const HEADER: usize = 6;
const ENTRY: usize = 16;

#[derive(Generate)]
pub(crate) struct Ico {
    reserved: Number<0, 0>,
    /// One for an icon, and two for a cursor.
    kind: Number<1, 2>,
    count: Claim,
    #[generate(len = 1..)]
    entries: Vec<Entry>,
    /// The images are stored from the last to the first.
    #[generate(chance = 0.2)]
    stored_backwards: bool,
    order: Order,
    /// The directory has so many entries, which share their images.
    #[generate(extreme)]
    countless: Option<Times>,
    ending: Ending,
}

#[derive(Generate)]
struct Entry {
    image: Image,
    width: Claim,
    height: Claim,
    colours: Claim,
    reserved: Number<0, 0>,
    /// An icon has the planes and the depth where a cursor has its hot spot.
    depth: Claim,
    hot_spot: [Index; 2],
    size: Claim,
    offset: Claim,
    /// Unused bytes before the image.
    #[generate(exotic)]
    gap: Option<Blob>,
    ending: Ending,
}

#[derive(Generate)]
enum Image {
    /// The weight offsets the many constructions of a PNG.
    #[generate(weight = 150)]
    Bitmap(Size, Box<IconBitmap>),
    Png {
        png: Box<Png>,
        /// It keeps the chunks about colour, which icons have no use for and some readers object to.
        #[generate(exotic, weight = 6)]
        colour_managed: bool,
    },
}

#[derive(Clone, Copy, Generate)]
enum Size {
    Usual(#[generate(with = |source| *source.pick(&[16, 16, 16, 24, 32]))] usize),
    #[generate(weight = 2)]
    Odd(#[generate(range = 1..=17)] [usize; 2]),
    /// 256 pixels, which the directory gives as zero.
    #[generate(extreme)]
    Largest,
    #[generate(lie, weight = 0.5)]
    TooWide(#[generate(range = 257..=1024)] usize),
}

impl Encode for Ico {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            let mut listed: Vec<_> = (0..self.entries.len()).collect();
            self.order.apply(&mut listed);
            if let Some(times) = self.countless {
                let count = times.fitting(out, 2 * ENTRY).min(u16::MAX.into());
                listed = listed.into_iter().cycle().take(count).collect();
            }
            let mut spans = Vec::new();
            let images = out.nested(|out| spans = self.images(out));

            out.le16(self.reserved.u16());
            out.le16(self.kind.u16());
            out.le16(self.count.u16(listed.len()));
            for &at in &listed {
                let (entry, [start, len]) = (&self.entries[at], spans[at]);
                entry.describe(out, self.kind.usual() == 2);
                out.le32(entry.size.u32(len));
                out.le32(entry.offset.u32(HEADER + ENTRY * listed.len() + start));
            }
            out.put(images);
        });
    }
}

impl Ico {
    /// Writes the images, and gives the start and the length of each entry's.
    fn images(&self, out: &mut Output) -> Vec<[usize; 2]> {
        let store = |entry: &Entry| {
            out.put(entry.gap.map(Blob::bytes).unwrap_or_default());
            let image = out.nested(|out| entry.ending.write(out, |out| entry.image.encode(out)));
            let span = [out.len(), image.len()];
            out.put(image);
            span
        };
        if !self.stored_backwards {
            return self.entries.iter().map(store).collect();
        }
        let mut spans: Vec<_> = self.entries.iter().rev().map(store).collect();
        spans.reverse();
        spans
    }
}

impl Entry {
    /// Writes the fields before the size and the offset.
    fn describe(&self, out: &mut Output, is_cursor: bool) {
        let ([width, height], depth) = (self.image.size(), self.image.depth());
        let colours = if depth < 8 { 1 << depth } else { 0 };
        out.put([self.width.u8(width), self.height.u8(height), self.colours.u8(colours)]);
        out.push(self.reserved.u8());
        if is_cursor {
            out.le16(self.hot_spot[0].of(width, 16) as u16);
            out.le16(self.hot_spot[1].of(height, 16) as u16);
        } else {
            out.le16(1);
            out.le16(self.depth.u16(depth));
        }
    }
}

impl Image {
    fn size(&self) -> [usize; 2] {
        match *self {
            Self::Bitmap(Size::Usual(side), _) => [side; 2],
            Self::Bitmap(Size::Odd(size), _) => size,
            Self::Bitmap(Size::Largest, _) => [256; 2],
            Self::Bitmap(Size::TooWide(width), _) => [width, 1],
            Self::Png { ref png, .. } => [png.width(), png.height()].map(|side| side as usize),
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::Bitmap(_, bitmap) => bitmap.depth().into(),
            Self::Png { png, .. } => 8 * usize::from(png.components()),
        }
    }

    fn encode(&self, out: &mut Output) {
        match self {
            Self::Bitmap(_, bitmap) => bitmap.encode(out, self.size()),
            Self::Png { png, colour_managed: true } => png.encode(out),
            Self::Png { png, colour_managed: false } => {
                let png = out.nested(|out| png.encode(out));
                strip_colour_chunks(out, &png);
            }
        }
    }
}

/// Copies a PNG without its chunks about colour, as far as its lengths can be followed.
fn strip_colour_chunks(out: &mut Output, png: &[u8]) {
    const SIGNATURE: usize = 8;
    const DROPPED: [&[u8]; 5] = [b"cHRM", b"gAMA", b"iCCP", b"sPLT", b"sRGB"];

    let (signature, mut rest) = png.split_at(SIGNATURE.min(png.len()));
    out.put(signature);
    while let Some(len) = rest.first_chunk().map(|len| u32::from_be_bytes(*len) as usize)
        && let Some(chunk) = rest.split_off(..len.saturating_add(12))
    {
        if !DROPPED.contains(&&chunk[4..8]) {
            out.put(chunk);
        }
    }
    out.put(rest);
}
