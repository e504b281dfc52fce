//! The restricted character strings (X.680 §41).

use quickfuzz_generate::Generate;

use crate::parts::{Phrase, Unicode};
use crate::pki::tlv::{self, Tlv, tag};

/// Overlong, a lone surrogate, past Unicode, cut short, a null, and a terminal's escape.
#[rustfmt::skip]
const MALFORMED: &[&[u8]] = &[
    b"\xc0\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xfc\x84\x80\x80\x80\x80", b"a\xe2\x82",
    b"\xd8\x00\x00a", b"\x00a\xdc", b"\x7f\xff\xff\xff", b"a.invalid\0b.invalid", b"\x1b[0m%n",
];

#[derive(Generate)]
pub(crate) enum Text {
    #[generate(weight = 3)]
    Directory(DirectoryString),
    Numeric(u32),
    Ia5(Phrase),
    Visible(Phrase),
    /// The types that switch character sets by the escapes of ISO 2022.
    Iso2022 {
        #[generate(with = |s| *s.pick(&[tag::VIDEOTEX_STRING, tag::GRAPHIC_STRING, tag::GENERAL_STRING]))]
        tag: u32,
        escaped: bool,
        text: Phrase,
    },
}

/// The types that a name may use (RFC 5280 §4.1.2.4). None is empty.
#[derive(Generate)]
pub(crate) enum DirectoryString {
    #[generate(weight = 3)]
    Printable(Phrase),
    #[generate(weight = 3)]
    Utf8(Unicode),
    Teletex(Unicode),
    Bmp(Unicode),
    Universal(Unicode),
    #[generate(lie)]
    Malformed(
        #[generate(with = |s| *s.pick(&[tag::UTF8_STRING, tag::PRINTABLE_STRING, tag::BMP_STRING, tag::UNIVERSAL_STRING]))]
         u32,
        #[generate(with = |source| *source.pick(MALFORMED))] &'static [u8],
    ),
}

impl Text {
    pub fn tlv(&self) -> Tlv {
        match self {
            Self::Directory(string) => string.tlv(),
            Self::Numeric(number) => tlv::primitive(tag::NUMERIC_STRING, format!("{number:4}")),
            Self::Ia5(text) => tlv::ia5(text),
            Self::Visible(text) => tlv::primitive(tag::VISIBLE_STRING, text),
            Self::Iso2022 { tag, escaped, text } => {
                tlv::primitive(*tag, format!("{}{text}", if *escaped { "\x1b(B" } else { "" }))
            }
        }
    }
}

impl DirectoryString {
    pub fn tlv(&self) -> Tlv {
        let is_printable = |it: char| it.is_ascii_alphanumeric() || " '()+,-./:=?".contains(it);
        match self {
            Self::Printable(text) => narrow(tag::PRINTABLE_STRING, text, 1, is_printable),
            Self::Utf8(text) => tlv::utf8(if text.is_empty() { "a" } else { text }),
            Self::Teletex(text) => narrow(tag::TELETEX_STRING, text, 1, |it| it <= '\u{ff}'),
            Self::Bmp(text) => narrow(tag::BMP_STRING, text, 2, |it| it <= '\u{ffff}'),
            Self::Universal(text) => narrow(tag::UNIVERSAL_STRING, text, 4, |_| true),
            Self::Malformed(tag, bytes) => tlv::primitive(*tag, bytes),
        }
    }
}

/// The characters of `text` that the type has, in `width` bytes each.
fn narrow(tag: u32, text: &str, width: usize, has: impl Fn(char) -> bool) -> Tlv {
    let mut chars = text.chars().filter(|&it| has(it));
    let chars = [chars.next().unwrap_or('a')].into_iter().chain(chars);
    let bytes = chars.flat_map(|it| u32::from(it).to_be_bytes().into_iter().skip(4 - width));
    tlv::primitive(tag, bytes.collect::<Vec<_>>())
}
