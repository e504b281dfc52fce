//! The texts of a token that is no keyword, such as a name, a number or a string.

use std::sync::Arc;

use quickfuzz_generate::Source;
use quickfuzz_generate::rules::Lexeme;

use super::lexer::{Lexer, Matcher, Token, TokenId};
use crate::dice::{Dice, Seeded};

/// The mean number of repetitions inside a text.
const LENGTH: f64 = 3.0;

/// How often a text is drawn that is read as another token, before an example takes its place.
const ATTEMPTS: usize = 4;

/// The first of these rows that a token takes is what it is usually spelt as, and most often as its
/// first word. Since names come from so few, their uses meet their declarations.
const USUAL: [([&str; 4], f64); 7] = [
    (["a", "b", "c", "d"], 0.9),
    (["A", "B", "C", "D"], 0.9),
    (["aa", "ab", "ac", "ad"], 0.9),
    (["\"a\"", "\"b\"", "\"1\"", "\"\""], 0.5),
    (["'a'", "'b'", "'1'", "''"], 0.5),
    (["0", "1", "2", "3"], 0.6),
    (["1", "2", "3", "4"], 0.6),
];

/// The share of the examples among the texts of a token that takes none of those.
const EXAMPLES: f64 = 0.3;

/// The share of the user's words, if a token takes any.
const VOCABULARY: f64 = 0.4;

/// The texts that are read as one of some rules.
pub(super) struct Texts {
    lexer: Arc<Lexer>,
    /// Never empty, like the next.
    rules: Vec<TokenId>,
    usual: Vec<Vec<u8>>,
    usual_share: f64,
    vocabulary: Vec<Vec<u8>>,
}

/// For each rule, a few short texts that are read as it. It has none if other rules take them all.
pub(super) fn examples(lexer: &Lexer, is_exact: bool) -> Vec<Vec<Vec<u8>>> {
    let (matcher, dice) = (&mut lexer.matcher(), &mut Seeded::new());
    let of_token = |(id, token): (TokenId, &Token)| {
        let Some(pattern) = &token.pattern else { return Vec::new() };
        let draw = |round: u8| {
            let mut text = Vec::new();
            pattern.draw(0.5 + f64::from(round) / 16.0, dice, &mut text);
            text
        };
        let mut texts: Vec<_> = match pattern.only_text() {
            Some((text, _)) => vec![text],
            None => (0..64).map(draw).filter(|text| !text.is_empty()).collect(),
        };
        let is_unread = |text: &mut Vec<u8>| matcher.whole(token.mode, text) != Some(id);
        let unread: Vec<_> = texts.extract_if(.., is_unread).collect();
        // A predicate may keep the other rule from matching.
        let mut texts = if texts.is_empty() && !is_exact { unread } else { texts };
        texts.sort_by_cached_key(|it| (!it.iter().all(u8::is_ascii_graphic), it.len(), it.clone()));
        texts.dedup();
        texts.truncate(4);
        texts
    };
    lexer.tokens.iter().enumerate().map(of_token).collect()
}

impl Texts {
    /// There must be `rules`, and each must have `examples`.
    pub fn new(
        lexer: &Arc<Lexer>,
        rules: Vec<TokenId>,
        examples: &[Vec<Vec<u8>>],
        words: &[String],
    ) -> Self {
        let usual = rules.iter().flat_map(|&id| examples[id].iter().cloned()).collect();
        let (lexer, vocabulary) = (Arc::clone(lexer), Vec::new());
        let mut texts = Self { lexer, rules, usual, usual_share: EXAMPLES, vocabulary };
        let takes = |row: &[&str]| row.iter().filter(|it| texts.has(it.as_bytes())).count() >= 3;
        if let Some((row, share)) = USUAL.iter().find(|(row, _)| takes(row)) {
            let row = row.iter().map(|text| text.as_bytes().to_vec());
            (texts.usual, texts.usual_share) = (row.filter(|it| texts.has(it)).collect(), *share);
        }
        let spellings = words.iter().filter_map(|word| {
            let quoted = ["", "\"", "'"].into_iter().map(|quote| [quote, word, quote].concat());
            quoted.map(String::into_bytes).find(|text| texts.has(text))
        });
        texts.vocabulary = spellings.collect();
        texts
    }

    fn is_read(&self, matcher: &mut Matcher<'_>, rule: TokenId, text: &[u8]) -> bool {
        matcher.whole(self.lexer.tokens[rule].mode, text).is_some_and(|id| self.rules.contains(&id))
    }
}

impl Lexeme for Texts {
    fn draw(&self, source: &mut Source<'_>, out: &mut Vec<u8>) {
        if !self.vocabulary.is_empty() && source.flag(VOCABULARY) {
            return out.extend(Dice::pick(source, &self.vocabulary));
        }
        let start = out.len();
        for _ in 0..if source.flag(1.0 - self.usual_share) { ATTEMPTS } else { 0 } {
            let rule = *Dice::pick(source, &self.rules);
            self.lexer.tokens[rule].pattern.iter().for_each(|it| it.draw(LENGTH, source, out));
            if self.is_read(&mut self.lexer.matcher(), rule, &out[start..]) {
                return;
            }
            out.truncate(start);
        }
        out.extend(&self.usual[source.count(1.0, self.usual.len() - 1)]);
    }

    fn has(&self, text: &[u8]) -> bool {
        let matcher = &mut self.lexer.matcher();
        self.rules.iter().any(|&rule| self.is_read(matcher, rule, text))
    }
}
