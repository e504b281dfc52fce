//! What each glyph is called (§13), which code it has (§12), and which subfont (§19).

use quickfuzz_generate::Generate;

use super::dict::{STANDARD_STRINGS, string_id};
use crate::parts::{Claim, Index, Number, Put};

/// Data of the font's own, or the number that stands for a predefined set in place of an offset.
pub(super) enum GlyphSet {
    Own(Vec<u8>),
    Predefined(u32),
}

#[derive(Generate)]
pub(super) struct CffCharset {
    /// ISOAdobe, Expert or ExpertSubset, if it has enough names.
    #[generate(chance = 0.3, range = 0..=2)]
    predefined: Option<usize>,
    format: Number<0, 2>,
    has_own_names: bool,
    /// The glyphs in a range.
    #[generate(range = 1..=5)]
    run: usize,
    first: Claim,
    left: Claim,
}

#[derive(Generate)]
pub(super) enum CffEncoding {
    Standard,
    Expert,
    #[generate(weight = 2)]
    Own {
        has_ranges: bool,
        first_code: Number<32, 97>,
        count: Claim,
        /// A further code for a glyph, and the count of such codes.
        #[generate(exotic, weight = 3)]
        supplement: Option<(u8, Index, Claim)>,
    },
}

#[derive(Generate)]
pub(super) struct FontSelection {
    /// The glyphs in a row that share a subfont.
    #[generate(range = 1..=3)]
    run: usize,
    /// Without it, each glyph has a byte. The count of ranges, the first glyph and the sentinel.
    ranges: Option<[Claim; 3]>,
    last_font: Claim,
}

impl CffCharset {
    /// `strings` takes the names of a font that is not keyed by CID.
    pub fn set(&self, glyphs: usize, strings: Option<&mut Vec<Vec<u8>>>) -> GlyphSet {
        const PREDEFINED_LENS: [usize; 3] = [229, 166, 87];

        let mut first = 1;
        if let Some(strings) = strings {
            if let Some(set) = self.predefined.filter(|&set| glyphs <= PREDEFINED_LENS[set]) {
                return GlyphSet::Predefined(set as u32);
            }
            if self.has_own_names || glyphs > STANDARD_STRINGS {
                first = STANDARD_STRINGS + strings.len();
                (1..glyphs)
                    .for_each(|glyph| _ = string_id(strings, &format!("uni{:04X}", 0x40 + glyph)));
            }
        }
        let (mut data, format) = (vec![self.format.u8()], self.format.usual());
        let run = if format == 0 { 1 } else { self.run };
        for done in (0..glyphs - 1).step_by(run) {
            data.be16(self.first.u16(first + done));
            let left = run.min(glyphs - 1 - done) - 1;
            match format {
                0 => {}
                1 => data.push(self.left.u8(left)),
                _ => data.be16(self.left.u16(left)),
            }
        }
        GlyphSet::Own(data)
    }
}

impl CffEncoding {
    pub fn set(&self, glyphs: usize) -> GlyphSet {
        let &Self::Own { has_ranges, first_code, count, supplement } = self else {
            return GlyphSet::Predefined(matches!(self, Self::Expert).into());
        };
        let (first, coded) = (first_code.u8(), (glyphs - 1).min(128));
        let mut data = vec![u8::from(has_ranges) | u8::from(supplement.is_some()) << 7];
        if has_ranges {
            data.extend([count.u8(1), first, coded as u8 - 1]);
        } else {
            data.push(count.u8(coded));
            data.extend((0..coded as u8).map(|glyph| first.wrapping_add(glyph)));
        }
        if let Some((code, name, count)) = supplement {
            data.extend([count.u8(1), code]);
            data.be16(name.of(glyphs, 16) as u16);
        }
        GlyphSet::Own(data)
    }
}

impl FontSelection {
    pub fn font_of(&self, glyph: usize, fonts: usize) -> usize {
        glyph / self.run % fonts
    }

    pub fn bytes(&self, glyphs: usize, fonts: usize) -> Vec<u8> {
        let stated = |glyph: usize| {
            let claim = if glyph + self.run >= glyphs { self.last_font } else { Claim::True };
            claim.u8(self.font_of(glyph, fonts))
        };
        let Some([count, first, sentinel]) = self.ranges else {
            return [0].into_iter().chain((0..glyphs).map(stated)).collect();
        };
        let mut data = vec![3];
        data.be16(count.u16(glyphs.div_ceil(self.run)));
        for glyph in (0..glyphs).step_by(self.run) {
            data.be16(if glyph == 0 { first.u16(0) } else { glyph as u16 });
            data.push(stated(glyph));
        }
        data.be16(sentinel.u16(glyphs));
        data
    }
}
