//! Words and text. These are leaves, since a choice for each letter would swamp the tuning.

use std::fmt;
use std::ops::{Deref, RangeInclusive};

use quickfuzz_generate::{Generate, Source};

/// One to twelve lower-case ASCII letters. Short words are common, so that names collide.
#[derive(Clone, Generate)]
#[generate(with = word)]
pub(crate) struct Word(String);

/// Printable ASCII, perhaps empty, with words, spaces and punctuation.
#[derive(Clone, Generate)]
#[generate(with = phrase)]
pub(crate) struct Phrase(String);

/// Text of every width in UTF-8 and UTF-16, without control characters or non-characters.
#[derive(Clone, Generate)]
#[generate(with = unicode)]
pub(crate) struct Unicode(String);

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

fn word(source: &mut Source<'_>) -> Word {
    Word((0..=source.count(2.5, 11)).map(|_| char_of(source, &[LETTERS])).collect())
}

fn phrase(source: &mut Source<'_>) -> Phrase {
    Phrase((0..source.count(10.0, 300)).map(|_| char_of(source, ASCII)).collect())
}

fn unicode(source: &mut Source<'_>) -> Unicode {
    let len = source.count(8.0, 300);
    let char = |_| {
        let ranges = if source.flag(0.3) { SCRIPTS } else { ASCII };
        char_of(source, ranges)
    };
    Unicode((0..len).map(char).collect())
}

/// One choice picks both the range and the character in it.
fn char_of(source: &mut Source<'_>, ranges: &[RangeInclusive<char>]) -> char {
    let choice = source.int(0..=ranges.len() as u32 * 0x1_0000 - 1);
    let range = &ranges[(choice >> 16) as usize];
    let (first, last) = (u32::from(*range.start()), u32::from(*range.end()));
    char::from_u32(first + (choice & 0xffff) % (last - first + 1)).unwrap_or(*range.start())
}

macro_rules! strings {
    ($($name:ident)*) => {$(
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
