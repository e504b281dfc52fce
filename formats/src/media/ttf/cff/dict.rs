//! The entries of the Top DICT (§9) and of a Private DICT (§15).

use quickfuzz_generate::Generate;

use super::assembler::{Dialect, integer, operator};
use super::charstring::ESCAPE;
use super::keys::*;
use crate::parts::{Boundary, Claim, Number, Phrase, Put, words};

/// The number of standard strings, which a font's own follow (§10).
pub(super) const STANDARD_STRINGS: usize = 391;

const TEXTS: &[u16] = &[VERSION, NOTICE, FULL_NAME, FAMILY_NAME, WEIGHT, COPYRIGHT];
const FONT_MEASURES: &[u16] =
    &[ITALIC_ANGLE, UNDERLINE_POSITION, UNDERLINE_THICKNESS, STROKE_WIDTH];
const HINT_MEASURES: &[u16] = &[STD_HW, STD_VW, BLUE_SHIFT, BLUE_FUZZ];
const NOT_IN_CFF2: &[u16] = &[DEFAULT_WIDTH_X, NOMINAL_WIDTH_X, INITIAL_RANDOM_SEED];

#[derive(Generate)]
pub(super) enum TopEntry {
    Text(#[generate(with = |source| *source.pick(TEXTS))] u16, Phrase, Claim),
    Measure(#[generate(with = |source| *source.pick(FONT_MEASURES))] u16, DictNumber),
    FixedPitch,
    BoundingBox([DictNumber; 4]),
    UniqueId(Number<0, 0xff_ffff>),
    /// The scale of both axes, and the slant.
    Matrix(FontScale, bool),
    #[generate(lie, weight = 3)]
    Stray(StrayDictEntry),
}

#[derive(Generate)]
pub(super) struct PrivateDict {
    #[generate(mean = 3)]
    entries: Vec<PrivateEntry>,
}

#[derive(Generate)]
enum PrivateEntry {
    /// The font's own alignment zones, or its family's, and how far each overshoots.
    #[generate(weight = 3)]
    Blues {
        of_family: bool,
        overshoot: Number<0, 20>,
        pairs: Claim,
    },
    OtherBlues {
        of_family: bool,
        depth: Number<100, 300>,
    },
    BlueScale(BlueScale),
    Measure(#[generate(with = |source| *source.pick(HINT_MEASURES))] u16, DictNumber),
    StemSnap {
        is_vertical: bool,
        widths: Claim,
    },
    /// Ideographs have hints of their own.
    LanguageGroup(Number<0, 1>),
    Legacy(#[generate(with = |source| *source.pick(NOT_IN_CFF2))] u16, DictNumber),
    #[generate(lie, weight = 2)]
    Stray(StrayDictEntry),
}

/// §4.
#[derive(Clone, Copy, Generate)]
pub(super) enum DictNumber {
    #[generate(weight = 3)]
    Integer(#[generate(range = 0..=1200)] i16),
    Long(Number<0, 1200>),
    Real(RealNumber),
    #[generate(lie)]
    OddReal(OddRealNumber),
}

#[derive(Generate)]
pub(super) struct StrayDictEntry {
    #[generate(len = 0..=7)]
    operands: Vec<Boundary>,
    /// The stack holds 48.
    #[generate(chance = 0.15, range = 40..=600)]
    further_operands: Option<usize>,
    #[generate(range = 0..=39)]
    operator: u16,
    is_escaped: bool,
}

words! {
    /// `m` stands for `E-`, which is one nibble (table 5).
    pub(super) RealNumber = "1.5 40.25 .5 12E1 625m1 0.000 100.";
    pub(super) OddRealNumber = ["", "-", "E", "1E9999", "1m9999", "99999999999999999999", "1.2.3", "-.m", "32768.5"];
    pub(super) FontScale = "0.001 .001 1m3 0.00048828125 0.0005 .01";
    BlueScale = "0.039625 0.05 .1 0.5 0";
}

/// A DICT in the making.
#[derive(Default)]
pub(super) struct Dict {
    pub bytes: Vec<u8>,
}

impl Dict {
    pub fn integers(&mut self, operands: &[i16], code: u16) {
        operands.iter().for_each(|&operand| integer(&mut self.bytes, operand));
        operator(&mut self.bytes, code);
    }

    /// Each takes five bytes, so that an offset's value does not move what it points to.
    pub fn longs(&mut self, operands: &[u32], code: u16) {
        operands.iter().for_each(|&operand| self.long(operand));
        operator(&mut self.bytes, code);
    }

    fn long(&mut self, number: u32) {
        self.bytes.push(29);
        self.bytes.be32(number);
    }

    fn real(&mut self, text: &str) {
        const NIBBLES: &str = "0123456789.Em -";

        let mut nibbles: Vec<_> = text.chars().filter_map(|it| NIBBLES.find(it)).collect();
        nibbles.resize((nibbles.len() + 1).next_multiple_of(2), 15);
        self.bytes.push(30);
        self.bytes.extend(nibbles.as_chunks().0.iter().map(|[high, low]| (high << 4 | low) as u8));
    }

    fn numbers(&mut self, operands: &[DictNumber], code: u16) {
        for operand in operands {
            match *operand {
                DictNumber::Integer(number) => integer(&mut self.bytes, number),
                DictNumber::Long(number) => self.long(number.u32()),
                DictNumber::Real(RealNumber(text)) | DictNumber::OddReal(OddRealNumber(text)) => {
                    self.real(text)
                }
            }
        }
        operator(&mut self.bytes, code);
    }

    fn stray(&mut self, entry: &StrayDictEntry) {
        (0..entry.further_operands.unwrap_or(0)).for_each(|_| integer(&mut self.bytes, 1));
        let operands: Vec<_> = entry.operands.iter().map(|it| it.value(32) as u32).collect();
        self.longs(&operands, u16::from(entry.is_escaped) * ESCAPE + entry.operator);
    }
}

/// Adds a string to a font's own, and gives its identifier.
pub(super) fn string_id(strings: &mut Vec<Vec<u8>>, text: &str) -> usize {
    strings.push(text.into());
    STANDARD_STRINGS + strings.len() - 1
}

impl TopEntry {
    pub fn add_to(&self, dict: &mut Dict, strings: &mut Vec<Vec<u8>>, dialect: Dialect) {
        match self {
            Self::Stray(entry) => dict.stray(entry),
            Self::Matrix(scale, is_slanted) => {
                let slant = if *is_slanted { "0.0002" } else { "0" };
                [scale.0, "0", slant, scale.0].into_iter().for_each(|factor| dict.real(factor));
                dict.integers(&[0, 0], FONT_MATRIX);
            }
            _ if matches!(dialect, Dialect::Cff2(_)) => {}
            Self::Text(code, text, id) => dict.longs(&[id.u32(string_id(strings, text))], *code),
            Self::Measure(code, number) => dict.numbers(&[*number], *code),
            Self::FixedPitch => dict.integers(&[1], IS_FIXED_PITCH),
            Self::BoundingBox(edges) => dict.numbers(edges, FONT_BBOX),
            Self::UniqueId(id) => dict.longs(&[id.u32()], UNIQUE_ID),
        }
    }
}

impl PrivateDict {
    /// All but the offset of its subroutines.
    pub fn dict(&self, dialect: Dialect) -> Dict {
        let mut dict = Dict::default();
        self.entries.iter().for_each(|entry| entry.add_to(&mut dict, dialect));
        dict
    }
}

impl PrivateEntry {
    fn add_to(&self, dict: &mut Dict, dialect: Dialect) {
        // An array holds differences, and a lie lengthens it with more of them.
        let array = |differences: &[i16], len: Claim, each: usize| -> Vec<_> {
            let len = each * usize::from(len.u8(differences.len() / each));
            differences.iter().copied().cycle().take(len).collect()
        };
        match *self {
            Self::Blues { of_family, overshoot, pairs } => {
                let over = overshoot.u16() as i16;
                let below = |edge: i16| edge.wrapping_sub(over);
                let zones = [below(0), over, 500, over, below(200), over];
                let key = if of_family { FAMILY_BLUES } else { BLUE_VALUES };
                dict.integers(&array(&zones, pairs, 2), key);
            }
            Self::OtherBlues { of_family, depth } => {
                dict.integers(
                    &[(depth.u16() as i16).wrapping_neg(), 15],
                    if of_family { FAMILY_OTHER_BLUES } else { OTHER_BLUES },
                );
            }
            Self::BlueScale(scale) => {
                dict.numbers(&[DictNumber::Real(RealNumber(scale.0))], BLUE_SCALE)
            }
            Self::Measure(code, DictNumber::Integer(number))
                if let Dialect::Cff2(Some(regions)) = dialect =>
            {
                dict.integers(&[vec![number], vec![5; regions], vec![1]].concat(), BLEND);
                dict.integers(&[], code);
            }
            Self::Legacy(..) if matches!(dialect, Dialect::Cff2(_)) => {}
            Self::Measure(code, number) | Self::Legacy(code, number) => {
                dict.numbers(&[number], code)
            }
            Self::StemSnap { is_vertical, widths } => {
                dict.integers(
                    &array(&[40, 40, 20], widths, 1),
                    if is_vertical { STEM_SNAP_V } else { STEM_SNAP_H },
                );
            }
            Self::LanguageGroup(group) => dict.longs(&[group.u32()], LANGUAGE_GROUP),
            Self::Stray(ref entry) => dict.stray(entry),
        }
    }
}
