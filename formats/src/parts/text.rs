//! Words and text. These are leaves, since a choice for each letter would swamp the tuning.

use std::fmt;
use std::ops::{Deref, RangeInclusive};

use arrayvec::ArrayString;
use quickfuzz_generate::{FromLiteral, Generate, Literal, Role, Source};

/// One to twelve lower-case ASCII letters. Short words are common, so that names collide.
/// As a lie, a literal can make it any short piece of printable ASCII.
#[derive(Clone, Generate)]
#[generate(with = word, literal)]
pub(crate) struct Word(ArrayString<20>);

/// Printable ASCII, perhaps empty, with words, spaces and punctuation.
#[derive(Clone, Generate)]
#[generate(with = phrase, literal)]
pub(crate) struct Phrase(String);

/// Text of every width in UTF-8 and UTF-16, without control characters or non-characters.
#[derive(Clone, Generate)]
#[generate(with = unicode, literal)]
pub(crate) struct Unicode(String);

/// The most characters that are drawn for a word, and for other text.
const LONGEST_WORD: usize = 12;
const LONGEST_TEXT: usize = 300;

const LETTERS: RangeInclusive<char> = 'a'..='z';
const ASCII: &[RangeInclusive<char>] =
    &[LETTERS, LETTERS, LETTERS, ' '..=' ', '0'..='9', 'A'..='Z', ' '..='~'];

/// Latin-1, Greek, combining accents, Hebrew, punctuation, Han, private use, and emoji.
const SCRIPTS: &[RangeInclusive<char>] = &[
    '\u{a0}'..='\u{ff}',
    '\u{3b1}'..='\u{3c9}',
    '\u{300}'..='\u{30c}',
    '\u{5d0}'..='\u{5ea}',
    '\u{2010}'..='\u{2027}',
    '\u{4e00}'..='\u{9fa5}',
    '\u{e000}'..='\u{e0ff}',
    '\u{1f600}'..='\u{1f64f}',
];

/// The letters are the digits of one choice.
fn word(source: &mut Source<'_>) -> Word {
    let len = 1 + source.count(2.5, LONGEST_WORD - 1) as u32;
    let (mut word, mut rest) = (ArrayString::new(), source.int(0..=26u64.pow(len) - 1));
    for _ in 0..len {
        word.push(char::from(b'a' + (rest % 26) as u8));
        rest /= 26;
    }
    Word(word)
}

/// Each choice makes four characters.
fn phrase(source: &mut Source<'_>) -> Phrase {
    let len = source.count(10.0, LONGEST_TEXT);
    let mut text = String::with_capacity(len + 3);
    while text.len() < len {
        for &[range, at] in source.int(0..=u64::MAX).to_le_bytes().as_chunks().0 {
            text.push(char_in(ASCII, range, u16::from(at) << 8));
        }
    }
    text.truncate(len);
    Phrase(text)
}

/// Each choice makes one character, and three in ten are beyond ASCII.
fn unicode(source: &mut Source<'_>) -> Unicode {
    let len = source.count(8.0, LONGEST_TEXT);
    let mut text = String::with_capacity(2 * len + 4);
    for _ in 0..len {
        let [script, range, high, low] = source.int(0..=u32::MAX).to_be_bytes();
        let ranges = if script >= 180 { SCRIPTS } else { ASCII };
        text.push(char_in(ranges, range, u16::from_be_bytes([high, low])));
    }
    Unicode(text)
}

/// `range` is in 256ths of `ranges`, and `at` in 65,536ths of that range.
#[inline]
fn char_in(ranges: &[RangeInclusive<char>], range: u8, at: u16) -> char {
    let range = &ranges[(usize::from(range) * ranges.len()) >> 8];
    let (first, last) = (u32::from(*range.start()), u32::from(*range.end()));
    char::from_u32(first + ((u32::from(at) * (last - first + 1)) >> 16)).unwrap_or(*range.start())
}

impl Word {
    fn of(text: &str) -> Option<(Self, Role)> {
        let is_usual = text.len() <= LONGEST_WORD && text.chars().all(|it| LETTERS.contains(&it));
        let word = Self(ArrayString::from(text).ok().filter(|_| !text.is_empty())?);
        Phrase::of(text).map(|_| (word, if is_usual { Role::Plain } else { Role::Lie }))
    }
}

impl Phrase {
    fn of(text: &str) -> Option<(Self, Role)> {
        is_within(text, ASCII.iter()).then(|| (Self(text.to_owned()), Role::Plain))
    }
}

impl Unicode {
    fn of(text: &str) -> Option<(Self, Role)> {
        is_within(text, ASCII.iter().chain(SCRIPTS)).then(|| (Self(text.to_owned()), Role::Plain))
    }
}

/// Whether `text` could have been drawn from `ranges`.
fn is_within<'a>(
    text: &str,
    ranges: impl Iterator<Item = &'a RangeInclusive<char>> + Clone,
) -> bool {
    text.chars().count() <= LONGEST_TEXT
        && text.chars().all(|char| ranges.clone().any(|range| range.contains(&char)))
}

macro_rules! strings {
    ($($name:ident)*) => {$(
        impl FromLiteral for $name {
            fn from_literal(literal: &Literal) -> Option<(Self, Role)> {
                let Literal::Bytes(bytes) = literal else { return None };
                Self::of(str::from_utf8(bytes).ok()?)
            }

            fn to_literal(&self) -> Option<Literal> {
                Some(Literal::Bytes(self.0.as_bytes().to_vec()))
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl AsRef<[u8]> for $name {
            fn as_ref(&self) -> &[u8] {
                self.0.as_bytes()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&self.0, f)
            }
        }
    )*};
}

strings!(Word Phrase Unicode);
