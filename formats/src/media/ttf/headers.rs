//! The tables of fixed layout: `head`, `maxp`, `OS/2`, and the horizontal and vertical metrics.

use quickfuzz_generate::Generate;

use super::glyphs::{Outlines, Shape};
use super::hinting::{STORAGE, Scope, TWILIGHT_POINTS};
use super::table::{Fields, ONE, Tables, Tag};
use crate::Output;
use crate::parts::{Checksum, Claim, Fill, Index, Number, Put};

#[derive(Generate)]
pub(super) struct Head {
    version: Number<1, 1>,
    magic: Checksum,
    #[generate(range = 0..32)]
    flags: u16,
    units_per_em: Number<256, 2048>,
    bounds: [Claim; 4],
    #[generate(range = 0..4)]
    style: u16,
    smallest_size: Number<1, 12>,
    location_format: Claim,
}

impl Head {
    pub fn encode(&self, out: &mut Output, outlines: &Outlines) {
        /// 2000-01-01, in seconds since 1904.
        const DATE: u32 = 3_029_529_600;

        out.words([self.version.u16(), 0]);
        out.longs([ONE, 0, self.magic.of(0x5f0f_3cf5)]);
        out.words([self.flags, self.units_per_em.u16()]);
        out.longs([0, DATE, 0, DATE]);
        out.words(Shape::union(&outlines.shapes).stated_bounds(self.bounds));
        out.words([self.style, self.smallest_size.u16(), 2]);
        out.words([self.location_format.u16(outlines.long_offsets.into()), 0]);
    }
}

#[derive(Generate)]
pub(super) struct Maxp {
    /// Version 0.5 has the number of glyphs alone, and is meant for CFF outlines.
    #[generate(lie, weight = 0.5)]
    short: bool,
    glyphs: Claim,
    points: Claim,
    contours: Claim,
    zones: Claim,
    twilight_points: Claim,
    storage: Claim,
    functions: Claim,
    instruction_definitions: Claim,
    stack: Claim,
    program_size: Claim,
    components: Claim,
    component_depth: Claim,
}

impl Maxp {
    pub fn encode_short(&self, out: &mut Output, glyphs: usize) {
        out.be32(0x5000);
        out.be16(self.glyphs.u16(glyphs));
    }

    pub fn encode(&self, out: &mut Output, outlines: &Outlines, scope: Scope) {
        /// Programs leave values behind, so this is generous.
        const STACK: usize = 2048;

        if self.short {
            return self.encode_short(out, outlines.shapes.len());
        }
        out.be32(ONE);
        out.be16(self.glyphs.u16(outlines.shapes.len()));
        let most = Shape::union(&outlines.shapes);
        let sizes = [self.points.u16(most.points), self.contours.u16(most.contours)];
        out.words([sizes, sizes].concat());
        out.words([
            self.zones.u16(2),
            self.twilight_points.u16(TWILIGHT_POINTS),
            self.storage.u16(STORAGE),
            self.functions.u16(scope.functions),
            self.instruction_definitions.u16(scope.has_own_instruction.into()),
            self.stack.u16(STACK),
            self.program_size.u16(most.program_len),
            self.components.u16(most.components),
            self.component_depth.u16(most.depth),
        ]);
    }
}

#[derive(Generate)]
pub(super) struct Os2 {
    version: Number<0, 5>,
    weight: Number<1, 1000>,
    width: Number<1, 9>,
    #[generate(with = |source| *source.pick(&[0, 2, 4, 8, 0x108, 0x200]))]
    embedding: u16,
    /// Subscripts, superscripts, the strikeout, PANOSE and the ranges of Unicode.
    details: Fill,
    #[generate(range = 0..0x400)]
    selection: u16,
    ascender: Number<0, 1000>,
    descender: Number<0, 400>,
}

impl Os2 {
    pub fn encode(&self, out: &mut Output) {
        let (ascender, descender) = (self.ascender.u16(), self.descender.u16());
        out.words([self.version.u16(), 500, self.weight.u16(), self.width.u16(), self.embedding]);
        out.extend(self.details.bytes(48).into_iter().map(|byte| byte & 0x7f));
        out.put("QFUZ");
        out.words([self.selection, 0x20, 0xffff]);
        out.words([ascender, descender.wrapping_neg(), 90, ascender, descender]);
        let version = self.version.usual();
        if version >= 1 {
            out.longs([1, 0]);
        }
        if version >= 2 {
            out.words([500, 700, 0, 0x20, 2]);
        }
        if version >= 5 {
            out.words([0, 0xffff]);
        }
    }
}

/// `hhea` and `hmtx`, or `vhea` and `vmtx`.
#[derive(Generate)]
pub(super) struct Metrics {
    version: Number<1, 1>,
    /// Without these, readers take those of `OS/2`.
    #[generate(chance = 0.8)]
    extent: Option<[Number<0, 1000>; 2]>,
    line_gap: Number<0, 200>,
    data_format: Number<0, 0>,
    /// The glyphs after this one share its advance.
    last_with_advance: Option<Index>,
    long_metrics: Claim,
    first_advance: Number<0, 1200>,
    first_bearing: Number<0, 100>,
    rest: Fill,
}

impl Metrics {
    pub fn add_to(&self, tables: &mut Tables, [header, body]: [&Tag; 2], glyphs: usize) {
        let long = self.last_with_advance.map_or(glyphs, |last| last.of(glyphs, 16) as usize + 1);
        tables.add(header, |out| {
            let [ascender, descender] = self.extent.map_or([0; 2], |it| it.map(Number::u16));
            out.words([self.version.u16(), 0, ascender, descender.wrapping_neg()]);
            out.words([self.line_gap.u16(), 1200, 0, 0, 1200, 1, 0, 0, 0, 0, 0, 0]);
            out.words([self.data_format.u16(), self.long_metrics.u16(long)]);
        });
        tables.add(body, |out| {
            out.words([self.first_advance.u16(), self.first_bearing.u16()]);
            let rest = self.rest.bytes(long.min(glyphs) + glyphs - 2);
            out.words(rest.into_iter().map(|byte| 4 * u16::from(byte)));
        });
    }
}
