//! Running text.

use std::fmt;

use quickfuzz_generate::{Generate, Source};

use crate::parts::Unicode;
use crate::parts::words;

/// Text with the characters that some syntax gives a meaning to. Now and then it is long enough to
/// outgrow a reader's first buffer.
#[derive(Clone, Generate)]
pub(crate) struct Prose {
    start: Unicode,
    middle: Awkward,
    #[generate(with = repeats)]
    repeats: usize,
}

words! {
    Awkward = "| | a|\n|\r\n|\r|\t|  |\n\nb|]|]]|]]>|-|?|>|<|&|'|\"|%|\\|é|\u{2028}|\u{a0}|\u{fffd}|𐀀" by '|';
    /// White space that is not empty.
    pub(crate) Space = " | | | |\n|\t|\r\n|  |\n  " by '|';
}

fn repeats(source: &mut Source<'_>) -> usize {
    1 + if source.flag(0.03) { source.count(30.0, 400) } else { 0 }
}

impl fmt::Display for Prose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.repeats).try_for_each(|_| write!(f, "{}{}", self.start, self.middle))
    }
}
