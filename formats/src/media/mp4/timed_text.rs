//! Subtitles. Sections are those of 3GPP TS 26.245.

use quickfuzz_generate::Generate;

use super::boxes::{Boxes, header};
use crate::media::movie::{Site, Writer};
use crate::parts::{Claim, Index, Number, Put, first_of_each_kind};

/// The one font of the table.
const FONT: u16 = 1;

/// What every sample of a track has besides its text (§5.17).
#[derive(Generate)]
pub(super) struct TimedText {
    text_length: Claim,
    /// Only the first of each kind is written.
    #[generate(mean = 1.5)]
    modifiers: Vec<TextModifier>,
    modifier_size: Claim,
}

/// §5.17.1.
#[derive(Generate)]
enum TextModifier {
    #[generate(weight = 3)]
    Style {
        count: Claim,
        characters: CharacterRange,
        font: Claim,
        /// Bold, italic and underlined.
        #[generate(range = 0..8)]
        face: u8,
        size: Number<8, 40>,
        colour: [u8; 4],
    },
    Highlight(CharacterRange),
    HighlightColour([u8; 4]),
    Karaoke {
        count: Claim,
        /// Every line is shown for at least ten milliseconds.
        end_time: Number<1, 10>,
        characters: CharacterRange,
    },
    ScrollDelay(Number<0, 10>),
    /// The top and the left, and then the bottom and the right.
    TextBox([Number<0, 8>; 2], [Number<8, 24>; 2]),
    Blink(CharacterRange),
    Wrap(Number<0, 1>),
}

/// The first and the last, in either order.
#[derive(Clone, Copy, Generate)]
struct CharacterRange([Index; 2]);

/// The fields of a sample entry (§5.16).
pub(super) fn sample_entry(out: &mut Writer<'_>, font_name: &str) {
    // No flags, centred at the bottom, on nothing and in no box.
    out.values(4, &[0]);
    out.put([1, 0xff]);
    out.put([0; 16]);
    out.numbers(Site::Index, 2, &[FONT.into()]);
    // A plain face, at 18 pixels and in white.
    out.put([0, 18, 0xff, 0xff, 0xff, 0xff]);
    out.boxed(b"ftab", &|out| {
        out.count(2, 1);
        out.numbers(Site::Index, 2, &[FONT.into()]);
        out.measured(1, font_name.as_bytes());
    });
}

impl TimedText {
    pub fn sample(&self, text: &str) -> Vec<u8> {
        let mut sample = Vec::new();
        sample.be16(self.text_length.u16(text.len()));
        sample.extend(text.as_bytes());
        for modifier in first_of_each_kind(&self.modifiers) {
            let body = modifier.body(text.chars().count());
            header(modifier.kind(), body.len(), self.modifier_size).write(&mut sample);
            sample.extend(body);
        }
        sample
    }
}

impl TextModifier {
    fn kind(&self) -> &'static [u8; 4] {
        match self {
            Self::Style { .. } => b"styl",
            Self::Highlight(_) => b"hlit",
            Self::HighlightColour(_) => b"hclr",
            Self::Karaoke { .. } => b"krok",
            Self::ScrollDelay(_) => b"dlay",
            Self::TextBox(..) => b"tbox",
            Self::Blink(_) => b"blnk",
            Self::Wrap(_) => b"twrp",
        }
    }

    /// For a text of `len` characters.
    fn body(&self, len: usize) -> Vec<u8> {
        let mut out = Vec::new();
        match *self {
            Self::Style { count, characters, font, face, size, colour } => {
                out.be16(count.u16(1));
                characters.write(&mut out, len);
                out.be16(font.u16(FONT.into()));
                out.extend([face, size.u8()]);
                out.extend(colour);
            }
            Self::Highlight(characters) | Self::Blink(characters) => {
                characters.write(&mut out, len);
            }
            Self::HighlightColour(colour) => out.extend(colour),
            Self::Karaoke { count, end_time, characters } => {
                out.be32(0);
                out.be16(count.u16(1));
                out.be32(end_time.u32());
                characters.write(&mut out, len);
            }
            Self::ScrollDelay(delay) => out.be32(delay.u32()),
            Self::TextBox(start, end) => {
                let edges = [start.map(Number::u16), end.map(Number::u16)];
                edges.into_iter().flatten().for_each(|edge| out.be16(edge));
            }
            Self::Wrap(flag) => out.push(flag.u8()),
        }
        out
    }
}

impl CharacterRange {
    /// The offsets of the first character, and of the one after the last.
    fn write(self, out: &mut Vec<u8>, len: usize) {
        let [one, other] = self.0.map(|index| index.of(len, 16) as u16);
        out.be16(one.min(other));
        out.be16(one.max(other).saturating_add(1));
    }
}
