//! The numbers or the strings that a case admits. They are drawn by its constraints, and checked.

use quickfuzz_generate::Source;
use quickfuzz_generate::rules::Lexeme;
use serde_json::Value;

use super::case::Case;
use super::types::Type;
use super::{numbers, strings};
use crate::dice::{Dice, Seeded};

/// How many values are drawn to find examples.
const SEARCH: usize = 120;
const EXAMPLES: usize = 4;

/// How many are drawn for a file, before an example takes their place.
const ATTEMPTS: usize = 4;

/// The shares of the examples, through which values repeat, and of the user's words.
const REUSE: f64 = 0.25;
const VOCABULARY: f64 = 0.4;

/// A string's text has no quotes or escapes.
pub(super) struct Scalars {
    /// Of that type alone.
    case: Case,
    of: Type,
    /// Never empty.
    examples: Vec<Value>,
    vocabulary: Vec<Value>,
}

impl Scalars {
    pub fn exist(case: &Case, of: Type) -> bool {
        examples(case, of).next().is_some()
    }

    pub fn new(case: Case, of: Type, words: &[String]) -> Option<Self> {
        let mut found = Vec::new();
        for example in examples(&case, of).take(2 * EXAMPLES) {
            if found.len() < EXAMPLES && !found.contains(&example) {
                found.push(example);
            }
        }
        let vocabulary = words.iter().filter_map(|word| value(of, word.as_bytes()));
        let vocabulary = vocabulary.filter(|word| case.admits(word)).collect();
        (!found.is_empty()).then_some(Self { case, of, examples: found, vocabulary })
    }
}

impl Lexeme for Scalars {
    fn draw(&self, source: &mut Source<'_>, out: &mut Vec<u8>) {
        let is_word = !self.vocabulary.is_empty() && source.flag(VOCABULARY);
        let attempts = if is_word || !source.flag(1.0 - REUSE) { 0 } else { ATTEMPTS };
        let new = (0..attempts).find_map(|_| draw(&self.case, self.of, source));
        let known = if is_word { &self.vocabulary } else { &self.examples };
        match new.as_ref().unwrap_or_else(|| Dice::pick(source, known)) {
            Value::String(text) => out.extend_from_slice(text.as_bytes()),
            number => out.extend_from_slice(number.to_string().as_bytes()),
        }
    }

    fn has(&self, text: &[u8]) -> bool {
        value(self.of, text).is_some_and(|value| self.case.admits(&value))
    }
}

/// The same ones each time, and the plainest first.
pub(super) fn examples(case: &Case, of: Type) -> impl Iterator<Item = Value> {
    let given = if of == Type::String { strings::given(case) } else { numbers::given(case) };
    let given = given.into_iter().filter(move |value| Type::of(value) == of && case.admits(value));
    let mut dice = Seeded::new();
    given.chain((0..SEARCH).filter_map(move |_| draw(case, of, &mut dice)))
}

/// `None` if the value that was drawn is not admitted.
fn draw(case: &Case, of: Type, dice: &mut impl Dice) -> Option<Value> {
    let value = match of {
        Type::String => strings::draw(case, dice)?.into(),
        _ => numbers::draw(case, of == Type::Integer, dice)?,
    };
    (Type::of(&value) == of && case.admits(&value)).then_some(value)
}

fn value(of: Type, text: &[u8]) -> Option<Value> {
    match of {
        Type::String => str::from_utf8(text).ok().map(Value::from),
        _ => serde_json::from_slice(text).ok(),
    }
}
