//! Excesses that every kind of document can have: an end inside a token, depth and dimensions.

use std::ops::Range;

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Keyword, Times};

/// A text stops inside a token. Each word of `T` is `ANCHOR|STUB`: the text is cut after one of the
/// anchor's occurrences, and the stub follows. So it can end in a token that it did not have.
#[derive(Clone, Copy, Generate)]
pub(crate) struct Unfinished<T> {
    token: T,
    /// Counted from the last, modulo their number.
    #[generate(range = 0..=255)]
    occurrence: usize,
}

impl<T: Keyword> Unfinished<T> {
    /// Cuts the text that begins at `start` and reaches to the end of `out`.
    pub fn cut(self, out: &mut Vec<u8>, start: usize) {
        cut(out, start, self.token.word(), self.occurrence);
    }
}

fn cut(out: &mut Vec<u8>, start: usize, token: &str, occurrence: usize) {
    let (anchor, stub) = token.split_once('|').unwrap_or((token, ""));
    let found: Vec<_> = memchr::memmem::rfind_iter(&out[start..], anchor).take(256).collect();
    if let Some(position) = occurrence.checked_rem(found.len()) {
        out.truncate(start + found[position]);
    }
    out.extend([anchor, stub].concat().bytes());
}

/// Levels of nesting, up to as many as the budget holds.
#[derive(Clone, Copy, Generate)]
pub(crate) struct Depth(Times);

impl Depth {
    pub fn times(self) -> Times {
        self.0.unlimited()
    }

    /// Writes as many levels of `open` and `close` as this says and the budget holds.
    pub fn nest(self, out: &mut Output, open: &str, close: &str) {
        self.0.nest(out, [open, "", close].map(str::as_bytes));
    }
}

/// Writes as many levels of `open` and `close` as `times` says and the budget holds.
pub(super) fn nest(out: &mut Output, times: Times, open: &str, close: &str) {
    let levels = times.fitting(out, open.len() + close.len());
    out.put(open.repeat(levels));
    out.put(close.repeat(levels));
}

/// Writes `pieces` for each of `numbers`, with the number between each two. For an enormous
/// number of elements, `write!` is too slow.
pub(super) fn enumerate(out: &mut Output, numbers: Range<u64>, pieces: &[&str]) {
    let Some((last, others)) = pieces.split_last() else { return };
    let mut buffer = itoa::Buffer::new();
    for number in numbers {
        let digits = buffer.format(number);
        for piece in others {
            out.put(piece);
            out.put(digits);
        }
        out.put(last);
    }
}

/// A count or a side that a reader cannot allocate for, or whose square overflows.
#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| Vastness(*source.pick(VAST)))]
pub(crate) struct Vastness(pub u32);

const VAST: &[u32] =
    &[16_385, 32_767, 32_768, 46_341, 65_535, 65_536, 65_537, 1 << 24, 1 << 30, (1 << 31) - 1];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_number_stands_between_the_pieces() {
        let text = Output::new(100).nested(|out| enumerate(out, 9..11, &["<", ",", ">"]));
        assert_eq!(text, b"<9,9><10,10>");
    }

    #[test]
    fn a_text_ends_in_the_stub_whether_or_not_it_has_the_anchor() {
        for (token, occurrence, expected) in
            [("(|\\", 0, "(kept)(a)(\\"), ("(|\\", 3, "(kept)(\\"), ("<|4", 9, "(kept)(a)(b)<4")]
        {
            let mut text = b"(kept)(a)(b)".to_vec();
            cut(&mut text, "(kept)".len(), token, occurrence);
            assert_eq!(text, expected.as_bytes());
        }
    }
}
