//! Strings, in the encoding that each frame chooses (§4).

use std::ops::{Deref, DerefMut};

use quickfuzz_generate::Generate;

use super::Rules;
use crate::Output;
use crate::parts::Boundary;

/// Before version 4, UTF-16 stands in for the two that it added.
#[derive(Clone, Copy, Generate)]
pub(super) enum Encoding {
    #[generate(weight = 2)]
    Latin1,
    Utf16 {
        big_endian: bool,
    },
    Utf16Be,
    Utf8,
    #[generate(lie)]
    Utf16WithoutMark,
    /// Each string ends with half of a surrogate pair, or of a code unit.
    #[generate(lie)]
    BrokenUtf16 {
        odd_length: bool,
    },
    #[generate(lie)]
    Latin1MarkedAsUtf8,
    /// No string has its terminator.
    #[generate(lie)]
    Unterminated {
        wide: bool,
    },
    #[generate(lie)]
    Unknown(Boundary),
}

/// Writes the body of a frame.
pub(super) struct Writer<'a> {
    out: &'a mut Output,
    encoding: Encoding,
    pub rules: Rules,
}

impl<'a> Writer<'a> {
    pub fn new(out: &'a mut Output, encoding: Encoding, rules: Rules) -> Self {
        let encoding = match encoding {
            Encoding::Utf16Be if rules.version < 4 => Encoding::Utf16 { big_endian: true },
            Encoding::Utf8 if rules.version < 4 => Encoding::Utf16 { big_endian: false },
            _ => encoding,
        };
        Self { out, encoding, rules }
    }

    /// The byte that names the encoding.
    pub fn encoding(&mut self) {
        self.out.push(match self.encoding {
            Encoding::Latin1 => 0,
            Encoding::Utf16 { .. } | Encoding::Utf16WithoutMark | Encoding::BrokenUtf16 { .. } => 1,
            Encoding::Utf16Be => 2,
            Encoding::Utf8 | Encoding::Latin1MarkedAsUtf8 => 3,
            Encoding::Unterminated { wide } => wide.into(),
            Encoding::Unknown(byte) => byte.value(8) as u8,
        });
    }

    /// A string without a terminator.
    pub fn text(&mut self, text: &str) {
        let marked = || [0xfeff].into_iter().chain(text.encode_utf16());
        match self.encoding {
            Encoding::Utf8 => self.put(text),
            Encoding::Utf16 { big_endian: true } => {
                self.extend(marked().flat_map(u16::to_be_bytes))
            }
            Encoding::Utf16 { big_endian: false } | Encoding::Unterminated { wide: true } => {
                self.extend(marked().flat_map(u16::to_le_bytes));
            }
            Encoding::Utf16Be | Encoding::Utf16WithoutMark => {
                self.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
            }
            Encoding::BrokenUtf16 { odd_length } => {
                self.extend(marked().flat_map(u16::to_be_bytes));
                self.put(&[0xd8, 0x3d][..2 - usize::from(odd_length)]);
            }
            _ => self.extend(text.chars().map(|it| u8::try_from(it).unwrap_or(0xbf))),
        }
    }

    pub fn terminator(&mut self) {
        let len = match self.encoding {
            Encoding::Unterminated { .. } => 0,
            Encoding::Latin1
            | Encoding::Utf8
            | Encoding::Latin1MarkedAsUtf8
            | Encoding::Unknown(_) => 1,
            _ => 2,
        };
        self.put(&[0, 0][..len]);
    }

    pub fn terminated(&mut self, text: &str) {
        self.text(text);
        self.terminator();
    }

    /// A terminated string in a field that has no choice of encoding.
    pub fn ascii(&mut self, text: &str) {
        self.put(text);
        if !matches!(self.encoding, Encoding::Unterminated { .. }) {
            self.push(0);
        }
    }
}

impl Deref for Writer<'_> {
    type Target = Output;

    fn deref(&self) -> &Output {
        self.out
    }
}

impl DerefMut for Writer<'_> {
    fn deref_mut(&mut self) -> &mut Output {
        self.out
    }
}
