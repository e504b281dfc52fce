//! The names of the font and of its glyphs: `name` and `post`.

use quickfuzz_generate::Generate;

use super::table::{Fields, ONE, id};
use crate::Output;
use crate::parts::{Claim, Index, Number, Order, Put, Times, Unicode, Word};

/// The glyph names of the Macintosh, which need no strings.
const STANDARD_NAMES: usize = 258;

#[derive(Generate)]
pub(super) struct Name {
    /// The family, the style, and the full and PostScript names.
    family: Word,
    platform: Platform,
    #[generate(mean = 2)]
    records: Vec<Record>,
    /// Version 1 has tags for languages.
    #[generate(chance = 0.2)]
    language_tag: Option<Span>,
    count: Claim,
    storage_offset: Claim,
    order: Order,
}

#[derive(Generate)]
struct Record {
    platform: Platform,
    #[generate(with = |source| *source.pick(&[0, 1, 2, 3, 5, 6, 16, 17, 20, 21, 22, 25, 256, 257]))]
    id: u16,
    text: Unicode,
    #[generate(extreme)]
    stretched: Option<Times>,
    span: Span,
}

#[derive(Clone, Copy, Generate)]
struct Span {
    length: Claim,
    offset: Claim,
}

#[derive(Clone, Copy, Generate)]
enum Platform {
    Unicode,
    Macintosh {
        french: bool,
    },
    Iso,
    #[generate(weight = 3)]
    Windows {
        #[generate(with = |source| *source.pick(&[1, 1, 0, 10, 2]))]
        encoding: u16,
        #[generate(with = |source| *source.pick(&[0x409, 0x409, 0x809, 0x407, 0x8000]))]
        language: u16,
    },
}

impl Platform {
    /// The platform, encoding, language and name.
    fn key(self, name: u16) -> [u16; 4] {
        match self {
            Self::Unicode => [0, 3, 0, name],
            Self::Macintosh { french } => [1, 0, french.into(), name],
            Self::Iso => [2, 1, 0, name],
            Self::Windows { encoding, language } => [3, encoding, language, name],
        }
    }

    fn bytes(self, text: &str) -> Vec<u8> {
        match self {
            Self::Macintosh { .. } => text.chars().map(|it| it as u8).collect(),
            _ => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

impl Name {
    pub fn encode(&self, out: &mut Output) {
        let honest = Span { length: Claim::True, offset: Claim::True };
        let required = [(1, &*self.family), (2, "Regular"), (4, &self.family), (6, &self.family)]
            .map(|(name, text)| (self.platform.key(name), self.platform.bytes(text), honest));
        let others = self.records.iter().map(|it| (it.platform.key(it.id), it.bytes(out), it.span));
        let mut records: Vec<_> = others.chain(required).collect();
        records.sort_by_key(|(key, ..)| *key);
        records.dedup_by_key(|(key, ..)| *key);
        self.order.apply(&mut records);

        let header = 6 + 12 * records.len() + self.language_tag.map_or(0, |_| 6);
        out.words([self.language_tag.is_some().into(), self.count.u16(records.len())]);
        out.be16(self.storage_offset.u16(header));
        let mut storage = Vec::new();
        for (key, text, span) in records {
            out.words(key);
            out.words(span.store(&mut storage, text));
        }
        if let Some(span) = self.language_tag {
            out.be16(1);
            out.words(span.store(&mut storage, Platform::Unicode.bytes("zh-Hant-HK")));
        }
        out.put(storage);
    }
}

impl Record {
    fn bytes(&self, out: &Output) -> Vec<u8> {
        let padding = self.stretched.map_or(0, |times| times.fitting(out, 2).min(30_000));
        self.platform.bytes(&format!("{}{}", self.text, "n".repeat(padding)))
    }
}

impl Span {
    fn store(self, storage: &mut Vec<u8>, text: Vec<u8>) -> [u16; 2] {
        let fields = [self.length.u16(text.len()), self.offset.u16(storage.len())];
        storage.extend(text);
        fields
    }
}

#[derive(Generate)]
pub(super) struct Post {
    italic_angle: i8,
    underline: [Number<0, 100>; 2],
    fixed_pitch: bool,
    names: GlyphNames,
    count: Claim,
}

#[derive(Generate)]
enum GlyphNames {
    /// Version 1.
    Standard,
    /// Version 2. The names are taken in turn, and again from the first.
    #[generate(weight = 3)]
    Listed(#[generate(len = 1..=5)] Vec<GlyphName>),
    /// Version 2.5: each glyph has the standard name that is so far on.
    #[generate(exotic, weight = 2)]
    Shifted(i8),
    /// Version 3.
    None,
    /// Apple's version 4: a character for each glyph.
    #[generate(exotic)]
    Characters,
}

#[derive(Generate)]
enum GlyphName {
    Standard(#[generate(range = 0..258)] u16),
    Own {
        name: Word,
        length: Claim,
    },
    /// One of the names that others own.
    Shared(Index),
    /// A name from which readers work out the character.
    Unicode(#[generate(range = 0x20..0x3000)] u16),
}

impl Post {
    /// CFF outlines have names of their own.
    pub fn encode_without_names(&self, out: &mut Output) {
        self.header(out, 3 * ONE);
    }

    fn header(&self, out: &mut Output, version: u32) {
        out.be32(version);
        out.words([self.italic_angle as u16, 0]);
        out.words([self.underline[0].u16().wrapping_neg(), self.underline[1].u16()]);
        out.longs([self.fixed_pitch.into(), 0, 0, 0, 0]);
    }

    pub fn encode(&self, out: &mut Output, glyphs: usize) {
        let version = match self.names {
            GlyphNames::Standard => ONE,
            GlyphNames::Listed(_) => 2 * ONE,
            GlyphNames::Shifted(_) => 0x2_5000,
            GlyphNames::None => 3 * ONE,
            GlyphNames::Characters => 4 * ONE,
        };
        self.header(out, version);
        match &self.names {
            GlyphNames::Standard | GlyphNames::None => {}
            GlyphNames::Listed(names) => {
                out.be16(self.count.u16(glyphs));
                let (indices, strings) = list(names);
                out.words(indices.into_iter().cycle().take(glyphs));
                out.put(strings);
            }
            GlyphNames::Shifted(by) => {
                out.be16(self.count.u16(glyphs));
                out.put(vec![*by as u8; glyphs]);
            }
            GlyphNames::Characters => out.words((0..glyphs).map(|glyph| glyph as u16)),
        }
    }
}

/// The index of each name, and the Pascal strings.
fn list(names: &[GlyphName]) -> (Vec<u16>, Vec<u8>) {
    let (mut strings, mut owned) = (Vec::new(), 0);
    let index = |name: &GlyphName| {
        let (text, length) = match name {
            GlyphName::Standard(index) => return *index,
            GlyphName::Shared(Index::Within(_)) if owned == 0 => return 0,
            GlyphName::Shared(index) => {
                return id(*index, owned).saturating_add(STANDARD_NAMES as u16);
            }
            GlyphName::Own { name, length } => (name.to_string(), *length),
            GlyphName::Unicode(code) => (format!("uni{code:04X}"), Claim::True),
        };
        strings.push(length.u8(text.len()));
        strings.extend(text.bytes());
        owned += 1;
        (STANDARD_NAMES + owned - 1) as u16
    };
    (names.iter().map(index).collect(), strings)
}
