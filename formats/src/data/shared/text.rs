//! Bytes that are no text, and keys that must differ.

use std::collections::HashSet;
use std::fmt;

use quickfuzz_generate::Generate;

use crate::Output;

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
