//! The mapping from characters to glyphs, in every format of subtable.

use quickfuzz_generate::Generate;

use super::table::{Fields, id, offsets, search_fields};
use crate::Output;
use crate::parts::{Claim, Index, Number, Order, Put};

/// Where the subtables of 32 bits put their second copy of the mapping.
const SUPPLEMENTARY: u32 = 0x1_0000;

#[derive(Generate)]
pub(super) struct Cmap {
    version: Number<0, 0>,
    count: Claim,
    /// What every subtable maps, as far as its format can, from the space upwards.
    #[generate(len = 1..=6)]
    runs: Vec<Run>,
    /// The subtable of format 4 that Windows needs.
    main: Framing,
    #[generate(chance = 0.15)]
    is_symbol: bool,
    #[generate(mean = 2)]
    others: Vec<(Subtable, Framing)>,
}

/// Consecutive characters with consecutive glyphs.
#[derive(Generate)]
struct Run {
    #[generate(with = |source| *source.pick(&[0, 0, 1, 16, 33, 33, 65, 200, 600]))]
    gap: u32,
    #[generate(range = 1..=26)]
    len: u32,
    glyph: Index,
    /// Format 4 lists the glyphs, rather than adding a delta.
    listed: bool,
    last: Claim,
    list_offset: Claim,
}

#[derive(Generate)]
struct Framing {
    offset: Claim,
    length: Claim,
    language: Number<0, 0>,
    count: Claim,
    order: Order,
}

#[derive(Clone, Copy, Generate)]
enum Subtable {
    /// Format 0.
    Bytes,
    /// Format 2.
    HighBytes { key: Claim },
    /// Format 4.
    Segments,
    /// Format 6.
    Trimmed,
    /// Format 8.
    Mixed,
    /// Format 10.
    TrimmedLong,
    /// Format 12.
    Groups,
    /// Format 13.
    ManyToOne,
    /// Format 14.
    Selectors { defaults: Option<Claim>, mappings: Claim },
    #[generate(lie)]
    Unknown(u16),
}

/// A run with its numbers worked out.
#[derive(Clone, Copy)]
struct Segment<'a> {
    first: u32,
    len: u32,
    glyph: u16,
    run: &'a Run,
}

impl Segment<'_> {
    fn last(self) -> u32 {
        self.run.last.u32((self.first + self.len - 1) as usize)
    }

    fn glyphs(self) -> impl Iterator<Item = u16> {
        (0..self.len as u16).map(move |step| self.glyph.wrapping_add(step))
    }
}

impl Cmap {
    pub fn encode(&self, out: &mut Output, glyphs: usize) {
        let main = ([3, u16::from(!self.is_symbol)], Subtable::Segments, &self.main);
        let others = self.others.iter().map(|(it, framing)| (it.encoding(), *it, framing));
        let mut subtables: Vec<_> = others.chain([main]).collect();
        subtables.sort_by_key(|(encoding, ..)| *encoding);
        subtables.dedup_by_key(|(encoding, ..)| *encoding);

        let segments = self.segments(glyphs);
        let bodies: Vec<_> =
            subtables.iter().map(|(_, it, framing)| it.bytes(framing, segments.clone())).collect();
        let starts = offsets(4 + 8 * bodies.len(), &bodies);
        out.words([self.version.u16(), self.count.u16(bodies.len())]);
        for ((encoding, _, framing), start) in subtables.into_iter().zip(starts) {
            out.words(encoding);
            out.be32(framing.offset.u32(start));
        }
        out.put(bodies.concat());
    }

    fn segments<'a>(&'a self, glyphs: usize) -> Vec<Segment<'a>> {
        let mut next = if self.is_symbol { 0xf020 } else { 0x20 };
        let segment = |run: &'a Run| {
            let glyph = id(run.glyph, glyphs);
            let len = run.len.min((glyphs as u32).saturating_sub(glyph.into()).max(1));
            next += run.gap + len;
            Segment { first: next - len, len, glyph, run }
        };
        self.runs.iter().map(segment).collect()
    }
}

impl Subtable {
    /// The platform and the encoding that the format is usual for.
    fn encoding(self) -> [u16; 2] {
        match self {
            Self::TrimmedLong => [0, 1],
            Self::Mixed => [0, 2],
            Self::Segments => [0, 3],
            Self::Selectors { .. } => [0, 5],
            Self::ManyToOne => [0, 6],
            Self::Bytes => [1, 0],
            Self::Trimmed => [1, 6],
            Self::Unknown(_) => [2, 1],
            Self::HighBytes { .. } => [3, 2],
            Self::Groups => [3, 10],
        }
    }

    fn bytes(self, framing: &Framing, mut segments: Vec<Segment<'_>>) -> Vec<u8> {
        let (first, flat) = (segments[0].first, flatten(&segments));
        framing.order.apply(&mut segments);
        let (count, mut body) = (framing.count, Vec::new());
        let format = match self {
            Self::Bytes => {
                let glyph = |code: u32| flat.get(code.wrapping_sub(first) as usize).copied();
                body.extend((0..256).map(|code| glyph(code).unwrap_or(0) as u8));
                0
            }
            Self::HighBytes { key } => high_bytes(&mut body, &flat, key, count),
            Self::Segments => segment_arrays(&mut body, &segments, count),
            Self::Trimmed => {
                body.words([first as u16, count.u16(flat.len())].into_iter().chain(flat));
                6
            }
            Self::Mixed => {
                body.resize(8192, 0);
                groups(&mut body, &segments, &[0], count);
                8
            }
            Self::TrimmedLong => {
                body.longs([first, count.u32(flat.len())]);
                body.words(flat);
                10
            }
            Self::Groups | Self::ManyToOne => {
                groups(&mut body, &segments, &[0, SUPPLEMENTARY], count);
                if let Self::Groups = self { 12 } else { 13 }
            }
            Self::Selectors { defaults, mappings } => {
                selectors(&mut body, &segments, count, defaults, mappings)
            }
            Self::Unknown(format) => format,
        };
        framing.wrap(format, body)
    }
}

impl Framing {
    fn wrap(&self, format: u16, body: Vec<u8>) -> Vec<u8> {
        let mut out = format.to_be_bytes().to_vec();
        match format {
            ..8 => out.words([self.length.u16(6 + body.len()), self.language.u16()]),
            14 => out.be32(self.length.u32(6 + body.len())),
            _ => {
                out.be16(0);
                out.longs([self.length.u32(12 + body.len()), self.language.u32()]);
            }
        }
        out.extend(body);
        out
    }
}

/// The glyphs of up to 128 characters from the first.
fn flatten(segments: &[Segment<'_>]) -> Vec<u16> {
    let mut flat = Vec::new();
    for segment in segments {
        flat.resize((segment.first - segments[0].first) as usize, 0);
        flat.extend(segment.glyphs());
    }
    flat.truncate(128);
    flat
}

/// Single bytes from the space up, and the same after one lead byte.
fn high_bytes(out: &mut Vec<u8>, glyphs: &[u16], key: Claim, count: Claim) -> u16 {
    const LEAD: usize = 0xa1;

    out.words((0..256).map(|byte| if byte == LEAD { key.u16(8) } else { 0 }));
    // Both subheaders point to the one array after them.
    out.words([0x20, glyphs.len() as u16, 0, 10]);
    out.words([0x40, count.u16(glyphs.len()), 0, 2]);
    out.words(glyphs.iter().copied());
    2
}

fn segment_arrays(out: &mut Vec<u8>, segments: &[Segment<'_>], count: Claim) -> u16 {
    let total = segments.len() + 1;
    let delta =
        |it: &Segment<'_>| if it.run.listed { 0 } else { it.glyph.wrapping_sub(it.first as u16) };
    out.be16(count.u16(2 * total));
    out.words(search_fields(total, 2));
    out.words(segments.iter().map(|it| it.last() as u16).chain([0xffff, 0]));
    out.words(segments.iter().map(|it| it.first as u16).chain([0xffff]));
    out.words(segments.iter().map(delta).chain([1]));
    let mut listed = Vec::new();
    for (at, segment) in segments.iter().enumerate() {
        let offset = if segment.run.listed { 2 * (total - at + listed.len()) } else { 0 };
        out.be16(segment.run.list_offset.u16(offset));
        listed.extend(segment.glyphs().filter(|_| segment.run.listed));
    }
    out.words([0].into_iter().chain(listed));
    4
}

fn groups(out: &mut Vec<u8>, segments: &[Segment<'_>], planes: &[u32], count: Claim) {
    out.be32(count.u32(planes.len() * segments.len()));
    for plane in planes {
        for it in segments {
            out.longs([plane + it.first, it.last().saturating_add(*plane), it.glyph.into()]);
        }
    }
}

/// Two variation selectors: the first has default ranges too, and both have the same mappings.
fn selectors(
    out: &mut Vec<u8>,
    segments: &[Segment<'_>],
    count: Claim,
    defaults: Option<Claim>,
    mappings: Claim,
) -> u16 {
    const HEADER: usize = 10 + 2 * 11;

    let mut ranges = Vec::new();
    if defaults.is_some() {
        ranges.be32(segments.len() as u32);
        ranges.longs(
            segments.iter().map(|it| it.first << 8 | it.last().wrapping_sub(it.first) & 0xff),
        );
    }
    out.be32(count.u32(2));
    for (selector, defaults) in [(0x00, defaults), (0x0f, None)] {
        out.extend([0, 0xfe, selector]);
        out.longs([defaults.map_or(0, |at| at.u32(HEADER)), mappings.u32(HEADER + ranges.len())]);
    }
    out.extend(ranges);
    out.be32(segments.len() as u32);
    for segment in segments {
        out.extend(&(segment.first + segment.len).to_be_bytes()[1..]);
        out.be16(segment.glyph.max(1));
    }
    14
}
