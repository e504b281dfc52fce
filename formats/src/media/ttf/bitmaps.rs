//! Embedded bitmaps: `EBLC` and `EBDT`, also under Apple's names and those for colour.

use quickfuzz_generate::Generate;

use super::table::{Fields, ONE, Tables, id, offsets};
use crate::Output;
use crate::parts::{Claim, Fill, Index, Number, Put};

#[derive(Generate)]
pub(super) struct Bitmaps {
    family: Family,
    #[generate(len = 1..=2)]
    strikes: Vec<Strike>,
    count: Claim,
}

#[derive(Generate)]
enum Family {
    #[generate(weight = 4)]
    Embedded,
    Apple,
    /// Pixels of blue, green, red and alpha.
    Colour,
}

/// The bitmaps of one size.
#[derive(Generate)]
struct Strike {
    #[generate(with = |source| *source.pick(&[12, 16, 8, 10, 20, 24, 32]))]
    size: u8,
    #[generate(with = |source| *source.pick(&[1, 2, 4, 8]))]
    depth: usize,
    stated_depth: Claim,
    #[generate(chance = 0.2)]
    vertical: bool,
    /// For consecutive glyphs from the first, two each.
    #[generate(len = 1..=4)]
    ranges: Vec<Range>,
    range_count: Claim,
    offset: Claim,
}

/// An index subtable, and the picture that its glyphs have.
#[derive(Generate)]
struct Range {
    layout: Layout,
    size: [Number<1, 20>; 2],
    pixels: Fill,
    last_glyph: Claim,
    offset: Claim,
    data_offset: Claim,
    image_size: Claim,
}

#[derive(Generate)]
enum Layout {
    /// Index format 1.
    LongOffsets(Image),
    /// Index format 2.
    Uniform,
    /// Index format 3.
    ShortOffsets(Image),
    /// Index format 4.
    Sparse(Image, Claim),
    /// Index format 5.
    SparseUniform(Claim),
}

#[derive(Generate)]
struct Image {
    big_metrics: bool,
    content: Content,
}

#[derive(Generate)]
enum Content {
    /// Image formats 1 and 6.
    ByteAligned,
    /// Image formats 2 and 7.
    BitAligned,
    /// Image formats 8 and 9. The first range, which has nothing before it, has no parts.
    Composite {
        #[generate(len = 1..=2)]
        parts: Vec<(Index, [Number<0, 7>; 2])>,
        count: Claim,
    },
}

impl Bitmaps {
    pub fn add_to(&self, tables: &mut Tables, glyphs: usize) {
        let (index_tag, data_tag, version) = match self.family {
            Family::Embedded => (b"EBLC", b"EBDT", 2 * ONE),
            Family::Apple => (b"bloc", b"bdat", 2 * ONE),
            Family::Colour => (b"CBLC", b"CBDT", 3 * ONE),
        };
        let depth = |it: &Strike| if let Family::Colour = self.family { 32 } else { it.depth };
        let indices: Vec<_> = tables.add(data_tag, |out| {
            out.be32(version);
            self.strikes.iter().map(|it| it.encode(out, depth(it), glyphs)).collect()
        });
        tables.add(index_tag, |out| {
            out.longs([version, self.count.u32(indices.len())]);
            let starts = offsets(8 + 48 * indices.len(), &indices);
            for (strike, span) in self.strikes.iter().zip(starts.windows(2)) {
                let ranges = strike.ranges(glyphs).len();
                out.longs([strike.offset.u32(span[0]), (span[1] - span[0]) as u32]);
                out.longs([strike.range_count.u32(ranges), 0]);
                out.put([strike.size, 0xfe, 20, 1, 0, 0, 0, 0, strike.size, 0xfe, 0, 0].repeat(2));
                out.words([0, 2 * ranges as u16 - 1]);
                out.put([strike.size, strike.size, strike.stated_depth.u8(depth(strike))]);
                out.push(1 + u8::from(strike.vertical));
            }
            out.put(indices.concat());
        });
    }
}

impl Strike {
    fn ranges(&self, glyphs: usize) -> &[Range] {
        &self.ranges[..self.ranges.len().min(glyphs / 2)]
    }

    /// Appends the pictures, and gives the index of them.
    fn encode(&self, data: &mut Output, depth: usize, glyphs: usize) -> Vec<u8> {
        let ranges = || self.ranges(glyphs).iter().zip((0..).step_by(2));
        let subtables: Vec<_> = ranges().map(|(it, first)| it.encode(data, depth, first)).collect();
        let mut index = Vec::new();
        for ((range, first), start) in ranges().zip(offsets(8 * subtables.len(), &subtables)) {
            index.words([first, range.last_glyph.u16(usize::from(first) + 1)]);
            index.be32(range.offset.u32(start));
        }
        [index, subtables.concat()].concat()
    }
}

impl Range {
    /// Appends the pictures of the glyph `first` and the next, and gives their index subtable.
    fn encode(&self, data: &mut Output, depth: usize, first: u16) -> Vec<u8> {
        let (index_format, image) = match &self.layout {
            Layout::LongOffsets(image) => (1, Some(image)),
            Layout::Uniform => (2, None),
            Layout::ShortOffsets(image) => (3, Some(image)),
            Layout::Sparse(image, _) => (4, Some(image)),
            Layout::SparseUniform(_) => (5, None),
        };
        let mut index = Vec::new();
        index.words([index_format, image.map_or(5, Image::format)]);
        index.be32(self.data_offset.u32(data.len()));
        let picture = data.nested(|out| self.picture(out, image, depth, first));
        data.put(picture.repeat(2));

        let (size, end) = (self.image_size.u32(picture.len()), 2 * picture.len() as u32);
        match self.layout {
            Layout::LongOffsets(_) => index.longs([0, size, end]),
            Layout::ShortOffsets(_) => index.words([0, size as u16, end as u16, 0]),
            Layout::Sparse(_, count) => {
                index.be32(count.u32(2));
                index.words([first, 0, first + 1, size as u16, 0, end as u16]);
            }
            Layout::Uniform | Layout::SparseUniform(_) => {
                index.be32(size);
                index.extend(self.metrics());
            }
        }
        if let Layout::SparseUniform(count) = self.layout {
            index.be32(count.u32(2));
            index.words([first, first + 1]);
        }
        index
    }

    /// The big metrics, of which the small ones are the first five.
    fn metrics(&self) -> [u8; 8] {
        let [width, height] = self.size.map(Number::u8);
        [height, width, 0, height, width, 0, 0, height]
    }

    fn picture(&self, out: &mut Output, image: Option<&Image>, depth: usize, earlier: u16) {
        let [width, height] = self.size.map(|side| side.usual() as usize);
        let metrics = image.map_or(0, |image| if image.big_metrics { 8 } else { 5 });
        out.put(&self.metrics()[..metrics]);
        match image.map_or(&Content::BitAligned, |image| &image.content) {
            Content::ByteAligned => {
                out.put(self.pixels.bytes((width * depth).div_ceil(8) * height))
            }
            Content::BitAligned => out.put(self.pixels.bytes((width * depth * height).div_ceil(8))),
            Content::Composite { parts, count } => {
                let parts = if earlier == 0 { &[] } else { &parts[..] };
                out.align(2);
                out.be16(count.u16(parts.len()));
                for (glyph, offset) in parts {
                    out.be16(id(*glyph, earlier.into()));
                    out.put(offset.map(Number::u8));
                }
            }
        }
    }
}

impl Image {
    fn format(&self) -> u16 {
        let [small, big] = match self.content {
            Content::ByteAligned => [1, 6],
            Content::BitAligned => [2, 7],
            Content::Composite { .. } => [8, 9],
        };
        if self.big_metrics { big } else { small }
    }
}
