//! A text that ends inside a token.

use memchr::memmem;
use quickfuzz_generate::Generate;

use crate::Output;

/// Where a text stops inside a token. A cut at a random byte seldom comes just after a backslash or
/// a quote, which is where a reader looks past the end.
///
/// It belongs inside a construction that is marked as a lie.
#[derive(Clone, Copy, Generate)]
pub(crate) struct Cutoff {
    /// Taken modulo the number of openers, so that a rare one has its turn.
    #[generate(range = 0..840)]
    opener: usize,
    /// Taken modulo the number of times that the text has it.
    #[generate(range = 0..1000)]
    occurrence: usize,
    /// The bytes that are kept after the opener.
    #[generate(chance = 0.4, range = 1..=4)]
    kept: Option<usize>,
}

impl Cutoff {
    /// Cuts `out` after one of `openers`, which are what tokens and escapes start with.
    ///
    /// Few texts have a long opener such as `<![CDATA[`. If this one lacks it, it is written in
    /// place of one of the text's `<`, or else at the end. A single byte is never added.
    pub fn apply(self, out: &mut Output, openers: &[&str]) {
        self.apply_from(0, out, openers);
    }

    fn apply_from(self, from: usize, out: &mut Output, openers: &[&str]) {
        let is_usable = |it: &&[u8]| it.len() > 1 || memmem::find(&out[from..], it).is_some();
        let usable: Vec<_> = openers.iter().map(|it| it.as_bytes()).filter(is_usable).collect();
        let Some(opener) = usable.iter().cycle().nth(self.opener) else { return };
        if let Some(start) = self.find(&out[from..], opener) {
            return out.truncate(from + start + opener.len() + self.kept.unwrap_or(0));
        }
        if let Some(start) = self.find(&out[from..], &opener[..1]) {
            out.truncate(from + start);
        }
        out.put(opener);
    }

    /// Where the chosen occurrence of `needle` starts.
    fn find(self, text: &[u8], needle: &[u8]) -> Option<usize> {
        let starts: Vec<_> = memmem::find_iter(text, needle).take(self.occurrence + 1).collect();
        Some(starts[self.occurrence.checked_rem(starts.len())?])
    }
}

/// A [`Cutoff`] for a model that has no other faults of syntax to put it among.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Interruption {
    None,
    #[generate(lie, weight = 3)]
    After(Cutoff),
}

impl Interruption {
    /// Appends what `encode` writes, up to this point. `openers` have spaces between them.
    pub fn write(self, out: &mut Output, openers: &str, encode: impl FnOnce(&mut Output)) {
        let start = out.len();
        encode(out);
        if let Self::After(cutoff) = self {
            cutoff.apply_from(start, out, &Vec::from_iter(openers.split(' ')));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str, opener: usize, occurrence: usize, kept: Option<usize>) -> Vec<u8> {
        Output::new(100).nested(|out| {
            out.put(text);
            Cutoff { opener, occurrence, kept }.apply(out, &["&", "/*", "\\"]);
        })
    }

    #[test]
    fn a_cutoff_picks_among_the_openers_that_are_there() {
        assert_eq!(cut(r"a\b /* \cd */", 0, 5, None), br"a\b /*");
        assert_eq!(cut(r"a\b /* \cd */", 1, 2, None), br"a\");
        assert_eq!(cut(r"a\b /* \cd */", 3, 1, Some(1)), br"a\b /* \c");
    }

    #[test]
    fn a_long_opener_that_is_not_there_is_written() {
        assert_eq!(cut("a / b / c", 0, 1, Some(2)), b"a / b /*");
        assert_eq!(cut("plain", 1, 1, None), b"plain/*");
    }
}
