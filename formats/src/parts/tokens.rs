//! What a fault of syntax does to a text. Each family says for itself what a token is.

use std::ops::Range;

use memchr::memmem;
use quickfuzz_generate::Generate;

use crate::Output;

/// What becomes of one token.
#[derive(Clone, Copy)]
pub(crate) enum Edit<'a> {
    Dropped,
    Doubled,
    /// With the token at this position.
    Swapped(usize),
    /// It is lost with all that follow it.
    Cut,
    /// These bytes come before it.
    Inserted(&'a [u8]),
    Replaced(&'a [u8]),
}

/// Where the tokens of a text are in an [`Output`].
pub(crate) struct Tokens {
    pub ranges: Vec<Range<usize>>,
    /// Where the text ends. Any position past the last token is an empty token here.
    pub end: usize,
    /// What keeps a doubled or inserted token apart from the next.
    pub gap: &'static [u8],
}

impl Tokens {
    pub fn get(&self, position: usize) -> Range<usize> {
        self.ranges.get(position).cloned().unwrap_or(self.end..self.end)
    }

    /// Does `edit` to the token at `position`.
    pub fn edit(self, out: &mut Output, position: usize, edit: Edit<'_>) {
        let token = self.get(position);
        let before = token.start..token.start;
        let (old, new) = match edit {
            Edit::Dropped => (token, Vec::new()),
            Edit::Doubled => (before, [&out[token], self.gap].concat()),
            Edit::Swapped(other) if other == position => return,
            Edit::Swapped(other) => {
                let (first, last) = (self.get(position.min(other)), self.get(position.max(other)));
                let (old, between) = (first.start..last.end, first.end..last.start);
                (old, [last, between, first].map(|part| &out[part]).concat())
            }
            Edit::Cut => (token.start..self.end, Vec::new()),
            Edit::Inserted(stray) => (before, [stray, self.gap].concat()),
            Edit::Replaced(stray) => (token, stray.to_vec()),
        };
        out.splice(old, new);
    }
}

/// Where a text stops inside a token. A cut at a random byte seldom comes just after a backslash or
/// a quote, which is where a reader looks past the end.
///
/// It belongs inside a construction that is marked as a lie.
#[derive(Clone, Copy, Generate)]
pub(crate) struct Cutoff {
    /// Taken modulo the number of openers that the text has, so that a rare one has its turn.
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
    pub fn apply(self, out: &mut Output, openers: &[&str]) {
        let ends = |opener: &&str| -> Vec<_> {
            let starts = memmem::find_iter(out, opener).take(self.occurrence + 1);
            starts.map(|start| start + opener.len()).collect()
        };
        let present: Vec<_> = openers.iter().map(ends).filter(|ends| !ends.is_empty()).collect();
        if let Some(ends) = present.iter().cycle().nth(self.opener) {
            out.truncate(ends[self.occurrence % ends.len()] + self.kept.unwrap_or(0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cutoff_picks_among_the_openers_that_are_there() {
        let cut = |text: &str, opener, occurrence, kept| {
            Output::new(100).nested(|out| {
                out.put(text);
                Cutoff { opener, occurrence, kept }.apply(out, &["&", "/*", "\\"]);
            })
        };
        assert_eq!(cut(r"a\b /* \cd */", 0, 5, None), br"a\b /*");
        assert_eq!(cut(r"a\b /* \cd */", 1, 2, None), br"a\");
        assert_eq!(cut(r"a\b /* \cd */", 3, 1, Some(1)), br"a\b /* \c");
        assert_eq!(cut("plain", 1, 1, None), b"plain");
    }
}
