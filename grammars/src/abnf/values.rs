//! The terminals of ABNF, which are single values and strings with nothing between them.

use std::collections::HashMap;
use std::sync::Arc;

use quickfuzz_generate::Source;
use quickfuzz_generate::rules::{Lexeme, Reader};

use super::notation::{Atom, Value};
use crate::error::Location;
use crate::pattern::Class;
use crate::syntax::{Input, Lexis, Spelling, Terminal, TerminalId, Word};
use crate::text::{Text, Token};

#[derive(Default)]
pub(super) struct Values {
    /// Whether values are code points, which are written in UTF-8. Otherwise they are bytes.
    is_unicode: bool,
    ids: HashMap<Value, TerminalId>,
    terminals: Vec<Terminal>,
}

struct Range {
    codes: std::ops::RangeInclusive<u32>,
    class: Class,
    is_unicode: bool,
}

impl Values {
    /// ABNF leaves the encoding open. A grammar that has a value past 255 means Unicode.
    pub fn for_atoms<'a>(mut atoms: impl Iterator<Item = &'a Atom>) -> Self {
        let is_unicode = atoms.any(|atom| match atom {
            Atom::Value(Value::Numbers(codes), _) => codes.iter().any(|&code| code > 0xff),
            Atom::Value(Value::Range(_, high), _) => *high > 0xff,
            _ => false,
        });
        Self { is_unicode, ..Self::default() }
    }

    pub fn terminal(&mut self, value: &Value, at: &Location) -> TerminalId {
        if !self.ids.contains_key(value) {
            self.ids.insert(value.clone(), self.terminals.len());
            let name = if let Value::Text { text, .. } = value { text } else { "%" };
            self.terminals
                .push(Terminal { name: name.to_owned(), spelling: self.spelling(value, at) });
        }
        self.ids[value]
    }

    fn spelling(&self, value: &Value, at: &Location) -> Spelling {
        let is_unicode = self.is_unicode;
        let spelling = match *value {
            Value::Text { ref text, is_caseless } => {
                Some(Spelling::fixed(text.clone().into(), is_caseless))
            }
            Value::Numbers(ref codes) if is_unicode => {
                let text: Option<String> = codes.iter().copied().map(char::from_u32).collect();
                text.map(|text| Spelling::fixed(text.into(), false))
            }
            Value::Numbers(ref codes) => {
                Some(Spelling::fixed(codes.iter().map(|&it| it as u8).collect(), false))
            }
            Value::Range(low, high) => Class::of_range(low, high, is_unicode).map(|class| {
                Spelling::Drawn(Arc::new(Range { codes: low..=high, class, is_unicode }))
            }),
            Value::Prose(ref words) => {
                let words: String = words.chars().take(40).collect();
                return Spelling::Missing(
                    at.error(format!("{words:?} is prose; write it as ABNF")),
                );
            }
        };
        spelling.unwrap_or_else(|| {
            Spelling::Missing(at.error("UTF-8 has no surrogates; leave this value out"))
        })
    }
}

impl Lexis for Values {
    fn terminals(&self) -> &[Terminal] {
        &self.terminals
    }

    fn spell(&self, words: &[Word<'_>], _: &mut Reader<'_>) -> Text {
        let mut text = Text::default();
        for word in words {
            let start = text.bytes.len();
            text.bytes.extend_from_slice(word.text);
            text.tokens.push(Token { site: word.site, bytes: start..text.bytes.len() });
        }
        text
    }

    fn scan<'a>(&'a self, file: &'a [u8]) -> Option<Box<dyn Input<'a> + 'a>> {
        Some(Box::new(Bytes(file, &self.terminals)))
    }
}

impl Lexeme for Range {
    fn draw(&self, source: &mut Source<'_>, out: &mut Vec<u8>) {
        self.class.draw(source, out);
    }

    fn has(&self, text: &[u8]) -> bool {
        let code = match text {
            _ if self.is_unicode => {
                str::from_utf8(text).ok().and_then(|it| it.parse::<char>().ok())
            }
            &[byte] => Some(byte.into()),
            _ => None,
        };
        code.is_some_and(|code| self.codes.contains(&code.into()))
    }
}

/// A file, with a position at each byte.
struct Bytes<'a>(&'a [u8], &'a [Terminal]);

impl<'a> Input<'a> for Bytes<'a> {
    fn end(&self) -> usize {
        self.0.len()
    }

    fn take(&self, terminal: TerminalId, at: usize) -> Option<(usize, &'a [u8])> {
        let rest = &self.0[at..];
        let text = match &self.1[terminal].spelling {
            Spelling::Fixed(cases) => rest.get(..cases[0].len()).filter(|text| match &cases[..] {
                [only] => text == only,
                _ => text.eq_ignore_ascii_case(&cases[0]),
            }),
            Spelling::Drawn(range) => {
                (1..=4).filter_map(|len| rest.get(..len)).find(|it| range.has(it))
            }
            Spelling::End | Spelling::Missing(_) => None,
        };
        text.map(|text| (at + text.len(), text))
    }
}
