//! What a fault of syntax does to a text. Each family says for itself what a token is.

use std::ops::Range;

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
