//! The strings, the bytes and the real numbers of fields.

use quickfuzz_generate::Source;
use quickfuzz_generate::rules::Lexeme;

use super::field::real;
use crate::dice::Dice;
use crate::pattern::free_text;

/// Since many strings come from so few, names meet their uses.
const USUAL: [&str; 4] = ["a", "b", "c", ""];

const REALS: [&str; 12] = [
    "0",
    "1",
    "-1",
    "0.5",
    "-0.0",
    "1e-45",
    "5e-324",
    "3.4028235e38",
    "1.7976931348623157e308",
    "inf",
    "-inf",
    "NaN",
];

pub(super) struct Strings {
    pub is_text: bool,
    pub vocabulary: Vec<String>,
}

pub(super) struct Reals;

impl Lexeme for Strings {
    fn draw(&self, source: &mut Source<'_>, out: &mut Vec<u8>) {
        if !self.vocabulary.is_empty() && source.flag(0.4) {
            return out.extend_from_slice(Dice::pick(source, &self.vocabulary).as_bytes());
        }
        if !source.flag(0.6) {
            return out.extend_from_slice(Dice::pick(source, &USUAL).as_bytes());
        }
        let len = source.count(8.0, 300);
        out.extend(if self.is_text {
            free_text(len, source).into_bytes()
        } else {
            source.bytes(len)
        });
    }

    fn has(&self, text: &[u8]) -> bool {
        !self.is_text || str::from_utf8(text).is_ok()
    }
}

impl Lexeme for Reals {
    fn draw(&self, source: &mut Source<'_>, out: &mut Vec<u8>) {
        match source.flag(0.6) {
            true => {
                out.extend((source.int(-10_000..=10_000_i32) as f64 / 100.0).to_string().bytes())
            }
            false => out.extend_from_slice(Dice::pick(source, &REALS).as_bytes()),
        }
    }

    fn has(&self, text: &[u8]) -> bool {
        real(text).is_some()
    }
}
