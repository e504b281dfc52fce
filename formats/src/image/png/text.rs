//! Textual information (§11.3.3), and the keywords and numbers that other chunks hold as text.

use quickfuzz_generate::Generate;

use super::chunk::Body;
use super::encode::Image;
use super::pixels::Zlib;
use crate::Encode;
use crate::Output;
use crate::image::exif::Exif;
use crate::parts::{Blob, Number, Phrase, Times, Unicode, Word};

#[derive(Generate)]
pub(super) enum Text {
    /// `tEXt`.
    #[generate(weight = 4)]
    Plain(Keyword, Content),
    /// `zTXt`.
    #[generate(weight = 4)]
    Compressed(Keyword, Content, Compressed),
    /// `iTXt`.
    #[generate(weight = 5)]
    International {
        keyword: Keyword,
        #[generate(chance = 0.3)]
        compression: Option<Compressed>,
        #[generate(lie, range = 2..)]
        flag: Option<u8>,
        #[generate(with = |source| *source.pick(&["", "en", "no-bok", "x-klingon"]))]
        language: &'static str,
        translated_keyword: Unicode,
        content: Content,
    },
    /// ImageMagick's way to keep Exif, in hexadecimal, which other readers follow.
    #[generate(exotic, weight = 0.5)]
    RawProfile(Box<Exif>),
}

#[derive(Generate)]
pub(super) struct Compressed {
    pub method: Number<0, 0>,
    pub zlib: Zlib,
}

#[derive(Generate)]
pub(super) enum Keyword {
    #[generate(weight = 4)]
    Registered(#[generate(with = |source| *source.pick(KEYWORDS))] &'static str),
    #[generate(weight = 2)]
    Word(Word),
    /// Two words with a space and a Latin-1 letter between them.
    Accented(Word, #[generate(range = 161..)] u8, Word),
    #[generate(weight = 0.3)]
    Longest,
    #[generate(lie, weight = 0.3)]
    TooLong(#[generate(range = 80..=90)] usize),
    #[generate(lie, weight = 1.2)]
    Malformed(#[generate(with = |source| *source.pick(MALFORMED_KEYWORDS))] &'static str),
    #[generate(lie, weight = 0.2)]
    Unterminated(Word),
}

const KEYWORDS: &[&str] = &[
    "Title",
    "Author",
    "Description",
    "Copyright",
    "Creation Time",
    "Software",
    "Disclaimer",
    "Warning",
    "Source",
    "Comment",
    "Collection",
    "XML:com.adobe.xmp",
];

const MALFORMED_KEYWORDS: &[&str] =
    &["", " ", "   ", " lead", "trail ", "two  spaces", "con\x01trol", "\x7f", "end\n", "\u{a0}"];

#[derive(Generate)]
pub(super) enum Content {
    #[generate(weight = 12)]
    Line(Phrase),
    #[generate(weight = 4)]
    Lines(Phrase, Unicode),
    /// Longer than a reader's buffer.
    #[generate(weight = 0.2)]
    Long(Blob, #[generate(range = 1000..=3000)] usize),
    #[generate(extreme, weight = 0.4)]
    Endless(Times),
    #[generate(lie, weight = 0.5)]
    Binary(Blob),
}

/// A floating-point number in ASCII (Extensions §2).
#[derive(Generate)]
pub(super) enum Decimal {
    Positive {
        #[generate(chance = 0.15)]
        plus: bool,
        mantissa: Mantissa,
        #[generate(chance = 0.4)]
        exponent: Option<Exponent>,
    },
    #[generate(lie, weight = 2)]
    Malformed(#[generate(with = |source| *source.pick(MALFORMED_NUMBERS))] &'static str),
}

#[derive(Generate)]
pub(super) enum Mantissa {
    Whole(#[generate(range = 1..=999)] u32),
    TrailingPoint(#[generate(range = 1..=999)] u32),
    Fraction {
        #[generate(range = 0..=4)]
        zeros: usize,
        #[generate(range = 1..=999_999)]
        digits: u32,
    },
    Mixed(u32, #[generate(range = 1..=999)] u32),
    /// It carries when it is rounded.
    Nines(#[generate(range = 0..=19)] u32, #[generate(range = 1..=9)] usize),
}

#[derive(Generate)]
pub(super) enum Exponent {
    #[generate(weight = 3)]
    Small(#[generate(range = -12..=12)] i16),
    /// Around the limits of a double.
    Large(#[generate(range = -330..=330)] i16),
}

const MALFORMED_NUMBERS: &[&str] = &[
    "",
    "0",
    "0.0",
    "-0",
    "-1.5",
    ".",
    "+",
    "--1",
    "1-",
    "1..2",
    "1.2.3",
    "e5",
    ".e1",
    "1e",
    "1e+",
    "1e+-2",
    "1e2e3",
    "1e2.5",
    "1.e",
    "1,5",
    " 1",
    "1 ",
    "0x10",
    "inf",
    "nan",
    "1e99999999999",
];

impl Keyword {
    /// Appends it with its terminator.
    pub fn encode(&self, out: &mut Output) {
        match self {
            Self::Registered(keyword) | Self::Malformed(keyword) => out.put(keyword),
            Self::Word(word) => out.put(word),
            Self::Accented(first, letter, second) => {
                out.put([first.as_bytes(), &[b' ', *letter], second.as_bytes()].concat());
            }
            Self::Longest => out.put([b'k'; 79]),
            Self::TooLong(len) => out.put("k".repeat(*len)),
            Self::Unterminated(word) => return out.put(word),
        }
        out.push(0);
    }
}

impl Content {
    fn bytes(&self, out: &Output, is_utf8: bool) -> Vec<u8> {
        match self {
            Self::Line(line) => line.as_bytes().to_vec(),
            Self::Lines(first, second) if is_utf8 => format!("{first}\n{second}").into_bytes(),
            Self::Lines(first, second) => {
                let latin1 = second.chars().filter_map(|char| u8::try_from(char).ok());
                first.bytes().chain([b'\n']).chain(latin1).collect()
            }
            Self::Long(letters, more) => {
                letters.fill.bytes(letters.len + more).iter().map(|byte| b' ' + byte % 95).collect()
            }
            Self::Endless(times) => b"endless ".repeat(times.fitting(out, 8)),
            Self::Binary(bytes) => bytes.bytes(),
        }
    }
}

impl Body for Text {
    fn name(&self) -> [u8; 4] {
        match self {
            Self::Plain(..) | Self::RawProfile(_) => *b"tEXt",
            Self::Compressed(..) => *b"zTXt",
            Self::International { .. } => *b"iTXt",
        }
    }

    fn encode(&self, out: &mut Output, _: &Image) {
        let (text, compression) = match self {
            Self::Plain(keyword, content) => {
                keyword.encode(out);
                (content.bytes(out, false), None)
            }
            Self::Compressed(keyword, content, compression) => {
                keyword.encode(out);
                out.push(compression.method.u8());
                (content.bytes(out, false), Some(compression))
            }
            Self::International {
                keyword,
                compression,
                flag,
                language,
                translated_keyword,
                content,
            } => {
                keyword.encode(out);
                out.push(flag.unwrap_or(compression.is_some().into()));
                out.push(compression.as_ref().map_or(0, |it| it.method.u8()));
                write!(out, "{language}\0{translated_keyword}\0");
                (content.bytes(out, true), compression.as_ref())
            }
            Self::RawProfile(exif) => return raw_profile(out, exif),
        };
        match compression {
            Some(compression) => compression.zlib.encode(out, &text),
            None => out.put(text),
        }
    }
}

fn raw_profile(out: &mut Output, exif: &Exif) {
    let profile = out.nested(|out| {
        out.put("Exif\0\0");
        Encode::encode(exif, out);
    });
    write!(out, "Raw profile type exif\0\nexif\n{:8}\n", profile.len());
    for line in profile.chunks(36) {
        line.iter().for_each(|byte| write!(out, "{byte:02x}"));
        out.push(b'\n');
    }
}

impl Decimal {
    pub fn encode(&self, out: &mut Output) {
        let (plus, mantissa, exponent) = match self {
            Self::Positive { plus, mantissa, exponent } => (plus, mantissa, exponent),
            Self::Malformed(text) => return out.put(text),
        };
        out.put(if *plus { "+" } else { "" });
        match mantissa {
            Mantissa::Whole(whole) => write!(out, "{whole}"),
            Mantissa::TrailingPoint(whole) => write!(out, "{whole}."),
            Mantissa::Fraction { zeros, digits } => write!(out, ".{:0<zeros$}{digits}", ""),
            Mantissa::Mixed(whole, fraction) => write!(out, "{whole}.{fraction:03}"),
            Mantissa::Nines(whole, nines) => write!(out, "{whole}.{:9<nines$}", ""),
        }
        match exponent {
            Some(Exponent::Small(exponent)) => write!(out, "e{exponent}"),
            Some(Exponent::Large(exponent)) => write!(out, "E{exponent:+04}"),
            None => {}
        }
    }
}
