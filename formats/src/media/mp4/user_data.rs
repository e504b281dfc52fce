//! User data (§8.10): the tags of iTunes, QuickTime and 3GPP, and chapters.

use quickfuzz_generate::Generate;

use super::Language;
use super::boxes::{Boxes, code, handler, packed_language};
use crate::Output;
use crate::media::artwork::Artwork;
use crate::media::movie::{Site, Writer};
use crate::parts::{Unicode, Word, words};

/// The types of a value, which QuickTime calls well-known.
const IMPLICIT: u64 = 0;
const UTF_8: u64 = 1;
const UTF_16: u64 = 2;
const JPEG: u64 = 13;
const PNG: u64 = 14;
const SIGNED: u64 = 21;
const FLOAT: u64 = 23;

/// The tags that hold a number, with its bytes.
const NUMBERS: [(&str, usize); 9] = [
    ("tmpo", 2),
    ("cpil", 1),
    ("pgap", 1),
    ("hdvd", 1),
    ("stik", 1),
    ("rtng", 1),
    ("tves", 4),
    ("cnID", 4),
    ("plID", 8),
];

#[derive(Generate)]
pub(super) struct UserData {
    #[generate(mean = 2.5)]
    tags: Vec<Tag>,
    #[generate(chance = 0.2)]
    cover: Option<Artwork>,
    /// In place of those, tags that are named in a table of keys.
    #[generate(chance = 0.15)]
    keyed: Option<KeyedTags>,
    #[generate(mean = 1)]
    others: Vec<Annotation>,
}

#[derive(Generate)]
enum Tag {
    #[generate(weight = 8)]
    Text(TextName, Unicode),
    #[generate(weight = 2)]
    WideText(TextName, Unicode),
    #[generate(weight = 3)]
    OtherText(LongName, Unicode),
    #[generate(weight = 3)]
    Number(#[generate(with = |source| *source.pick(&NUMBERS))] (&'static str, usize), u8),
    /// The number of a track or a disc, and how many there are.
    #[generate(weight = 2)]
    Position { is_disc: bool, numbers: [u8; 2] },
    /// One more than its number in ID3v1.
    Genre(#[generate(range = 1..=192)] u64),
    #[generate(weight = 3)]
    FreeForm(FreeName, Unicode),
}

#[derive(Generate)]
struct KeyedTags(#[generate(len = 1..=3)] Vec<(Word, KeyedValue)>);

#[derive(Generate)]
enum KeyedValue {
    Text(Unicode),
    Integer(i32),
    Float(i16),
}

#[derive(Generate)]
enum Annotation {
    #[generate(weight = 3)]
    QuickTime(TextName, #[generate(chance = 0.6)] Option<Language>, Unicode),
    /// 3GPP TS 26.244 §8.2, like the next.
    #[generate(weight = 2)]
    Asset(AssetName, Language, Unicode),
    /// With the longitude and the latitude in degrees.
    Location(Word, #[generate(range = -90..=90)] [i64; 2]),
    /// Nero's. They are a millisecond apart.
    Chapters(#[generate(len = 1..=3)] Vec<Word>),
}

words! {
    /// Each follows a copyright sign.
    TextName = "nam ART alb cmt day gen too wrt lyr grp cpy inf aut des enc swr xyz mak mod";
    LongName = "aART cprt desc ldes tvsh tven tvnn soal soar sonm catg keyw purd";
    FreeName = "iTunSMPB iTunNORM iTunEXTC replaygain_track_gain cdec ISRC";
    AssetName = "titl auth dscp cprt perf gnre albm";
}

impl TextName {
    fn code(self) -> [u8; 4] {
        let letters = self.0.as_bytes();
        [0xa9, letters[0], letters[1], letters[2]]
    }
}

fn data(out: &mut Writer<'_>, kind: u64, value: &[u8]) {
    out.boxed(b"data", &|out| {
        out.values(4, &[kind, 0]);
        out.put(value);
    });
}

fn tag(out: &mut Writer<'_>, name: &[u8; 4], kind: u64, value: &[u8]) {
    out.boxed(name, &|out| data(out, kind, value));
}

impl UserData {
    pub fn cover(&self, out: &Output) -> Option<Vec<u8>> {
        self.cover.as_ref().map(|cover| cover.bytes(out))
    }

    /// `cover` has the bytes of its own.
    pub fn encode(&self, out: &mut Writer<'_>, cover: Option<&[u8]>) {
        let kind = if matches!(self.cover, Some(Artwork::Png(_))) { PNG } else { JPEG };
        out.boxed(b"udta", &|out| {
            self.others.iter().for_each(|annotation| annotation.encode(out));
            out.full(b"meta", 0, 0, &|out| {
                if let Some(keyed) = &self.keyed {
                    return keyed.encode(out);
                }
                handler(out, b"mdir", "");
                out.boxed(b"ilst", &|out| {
                    self.tags.iter().for_each(|tag| tag.encode(out));
                    cover.inspect(|cover| tag(out, b"covr", kind, cover));
                });
            });
        });
    }
}

impl Tag {
    fn encode(&self, out: &mut Writer<'_>) {
        match self {
            Self::Text(name, text) => tag(out, &name.code(), UTF_8, text.as_bytes()),
            Self::WideText(name, text) => {
                let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
                tag(out, &name.code(), UTF_16, &bytes);
            }
            Self::OtherText(name, text) => tag(out, code(name.0), UTF_8, text.as_bytes()),
            Self::Number((name, width), value) => {
                tag(out, code(name), SIGNED, &u64::from(*value).to_be_bytes()[8 - width..]);
            }
            Self::Position { is_disc, numbers: [number, total] } => {
                let name = if *is_disc { b"disk" } else { b"trkn" };
                tag(out, name, IMPLICIT, &[0, 0, 0, *number, 0, *total, 0, 0]);
            }
            Self::Genre(genre) => tag(out, b"gnre", IMPLICIT, &genre.to_be_bytes()[6..]),
            Self::FreeForm(name, text) => out.boxed(b"----", &|out| {
                out.full(b"mean", 0, 0, &|out| out.put("com.apple.iTunes"));
                out.full(b"name", 0, 0, &|out| out.put(name.0));
                data(out, UTF_8, text.as_bytes());
            }),
        }
    }
}

impl KeyedTags {
    fn encode(&self, out: &mut Writer<'_>) {
        handler(out, b"mdta", "");
        out.full(b"keys", 0, 0, &|out| {
            out.count(4, self.0.len());
            self.0.iter().for_each(|(key, _)| out.boxed(b"mdta", &|out| out.put(key)));
        });
        out.boxed(b"ilst", &|out| {
            for ((_, value), number) in self.0.iter().zip(1..) {
                let key = &out.claim(Site::Index).u32(number).to_be_bytes();
                match value {
                    KeyedValue::Text(text) => tag(out, key, UTF_8, text.as_bytes()),
                    KeyedValue::Integer(value) => tag(out, key, SIGNED, &value.to_be_bytes()),
                    KeyedValue::Float(value) => {
                        tag(out, key, FLOAT, &f32::from(*value).to_be_bytes())
                    }
                }
            }
        });
    }
}

impl Annotation {
    fn encode(&self, out: &mut Writer<'_>) {
        match self {
            Self::QuickTime(name, language, text) => out.boxed(&name.code(), &|out| {
                out.numbers(Site::Length, 2, &[text.len() as u64]);
                // Zero is the Macintosh's English.
                out.values(2, &[language.map_or(0, |language| packed_language(language.0))]);
                out.put(text);
            }),
            Self::Asset(name, language, text) => out.full(code(name.0), 0, 0, &|out| {
                out.values(2, &[packed_language(language.0)]);
                out.string(text);
            }),
            Self::Location(name, degrees) => out.full(b"loci", 0, 0, &|out| {
                out.values(2, &[packed_language("und")]);
                out.string(name);
                out.push(0);
                out.values(4, &[(degrees[0] << 16) as u64, (degrees[1] << 16) as u64, 0]);
                out.put("earth\0\0");
            }),
            Self::Chapters(titles) => out.full(b"chpl", 1, 0, &|out| {
                out.put([0; 4]);
                out.count(1, titles.len());
                for (title, start) in titles.iter().zip((0..).step_by(10_000)) {
                    out.times(1, &[start]);
                    out.measured(1, title.as_bytes());
                }
            }),
        }
    }
}
