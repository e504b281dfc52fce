//! Text in the wide encodings, bytes that are no text, and keys that must differ.

use std::collections::HashSet;
use std::fmt;

use quickfuzz_generate::Generate;

use crate::Output;

/// UTF-16 or UTF-32.
#[derive(Clone, Copy)]
pub(crate) struct Wide {
    /// The bytes in a code unit.
    pub width: usize,
    pub big_endian: bool,
}

impl Wide {
    /// Appends the UTF-8 that `encode` writes, in this encoding. Bytes that are no character stay
    /// so: they become lone surrogates, a leading one for what would start a character.
    pub fn write(self, out: &mut Output, encode: impl FnOnce(&mut Output)) {
        let mut text = Output::new(out.room() / self.width);
        encode(&mut text);
        for chunk in text.utf8_chunks() {
            if self.width == 2 {
                chunk.valid().encode_utf16().for_each(|unit| self.put_unit(out, unit.into()));
            } else {
                chunk.valid().chars().for_each(|char| self.put_unit(out, char.into()));
            }
            for &byte in chunk.invalid() {
                self.put_unit(out, u32::from(byte) | if byte >= 0xc0 { 0xd800 } else { 0xdc00 });
            }
        }
    }

    fn put_unit(self, out: &mut Output, unit: u32) {
        match (self.width, self.big_endian) {
            (2, true) => out.put((unit as u16).to_be_bytes()),
            (2, false) => out.put((unit as u16).to_le_bytes()),
            (_, true) => out.put(unit.to_be_bytes()),
            (_, false) => out.put(unit.to_le_bytes()),
        }
    }
}

/// Bytes that are no UTF-8: cut short, overlong, a surrogate, or past the last code point.
#[derive(Clone, Copy, Generate)]
#[generate(with = |source| IllFormed(source.pick::<&[u8]>(ILL_FORMED)))]
pub(crate) struct IllFormed(pub &'static [u8]);

const ILL_FORMED: &[&[u8]] = &[
    b"\x80",
    b"\xff",
    b"\xc3",
    b"\xe2\x82",
    b"\xf0\x9f\x98",
    b"\xc0\x80",
    b"\xe0\x80\x80",
    b"\xf0\x80\x80\x80",
    b"\xed\xa0\x80",
    b"\xf4\x90\x80\x80",
];

impl fmt::Debug for IllFormed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0.escape_ascii())
    }
}

/// The keys of one map, as they were written.
#[derive(Default)]
pub(crate) struct Keys(HashSet<Vec<u8>>);

impl Keys {
    /// Whether the end of `out`, from `start` on, is a new key. If not, it is taken back.
    pub fn admit(&mut self, out: &mut Output, start: usize) -> bool {
        let is_new = self.0.insert(out[start..].to_vec());
        if !is_new {
            out.truncate(start);
        }
        is_new
    }
}
