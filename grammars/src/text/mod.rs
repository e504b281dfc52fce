//! A file of tokens, with the structure that it was written from, so that it can be given flaws.

mod flaws;
mod growth;

use std::ops::Range;

use quickfuzz_generate::Source;
use quickfuzz_generate::rules::{Lexeme, RuleId};

pub(crate) use self::flaws::define_flaws;
use crate::dice::Dice;

#[derive(Default)]
pub(crate) struct Text {
    pub bytes: Vec<u8>,
    pub tokens: Vec<Token>,
    /// Each before those that it holds.
    pub phrases: Vec<Phrase>,
    /// What keeps two tokens apart, if anything does.
    pub gap: &'static [u8],
    /// Whether some token is read as another, whatever stands after it.
    pub is_misread: bool,
}

pub(crate) struct Token {
    /// The place in the description that it comes from.
    pub site: u32,
    pub bytes: Range<usize>,
}

/// The tokens of one value of a rule.
pub(crate) struct Phrase {
    pub rule: RuleId,
    pub tokens: Range<usize>,
    /// Whether it is an item of a list, and could stand there again.
    pub is_item: bool,
}

/// One of a few texts, of which there must be some.
pub(crate) struct Words(pub Vec<Vec<u8>>);

impl Words {
    pub fn of(words: &[&str]) -> Self {
        Self(words.iter().map(|word| word.as_bytes().to_vec()).collect())
    }
}

impl Lexeme for Words {
    fn draw(&self, source: &mut Source<'_>, out: &mut Vec<u8>) {
        out.extend(Dice::pick(source, &self.0));
    }

    fn has(&self, text: &[u8]) -> bool {
        self.0.iter().any(|word| word == text)
    }
}

/// Gives some bytes of a text others.
struct Splice {
    old: Range<usize>,
    new: Vec<u8>,
}

impl Splice {
    fn insert(at: usize, new: Vec<u8>) -> Self {
        Self { old: at..at, new }
    }
}

impl Text {
    /// The bytes of some tokens, of which there must be one.
    fn extent(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].bytes.start..self.tokens[tokens.end - 1].bytes.end
    }
}
