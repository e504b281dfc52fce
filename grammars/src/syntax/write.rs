//! Turns a derivation into its tokens.

use quickfuzz_generate::rules::{Body, Reader, RuleId};

use super::terminal::has_cases;
use super::{Productions, Spelling, Symbol, Terminal, Word};
use crate::text::Phrase;

struct Walk<'a, 'r> {
    productions: &'a Productions,
    terminals: &'a [Terminal],
    reader: &'r mut Reader<'a>,
    words: Vec<Word<'a>>,
    phrases: Vec<Phrase>,
}

impl Productions {
    /// Reads the start rule's value, and the case of its keywords.
    pub(super) fn words<'a>(
        &'a self,
        terminals: &'a [Terminal],
        reader: &mut Reader<'a>,
    ) -> (Vec<Word<'a>>, Vec<Phrase>) {
        let (words, phrases) = (Vec::with_capacity(128), Vec::with_capacity(256));
        let mut walk = Walk { productions: self, terminals, reader, words, phrases };
        walk.rule(self.start);
        let Walk { mut words, phrases, .. } = walk;
        let case = if has_cases(terminals) { reader.index() } else { 0 };
        for word in words.iter_mut().filter(|_| case > 0) {
            if let Some(text) = terminals[word.terminal].spelling.cases().get(case) {
                word.text = text;
            }
        }
        (words, phrases)
    }
}

impl Walk<'_, '_> {
    fn rule(&mut self, id: RuleId) {
        let Productions { rules, arms, .. } = self.productions;
        match &rules[id].body {
            Body::Choice(_) => {
                let arm = self.reader.index();
                self.phrase(id, &arms[id][arm], false);
            }
            Body::Optional(_) => {
                let arm = self.reader.index();
                self.symbols(&arms[id][arm]);
            }
            Body::List(list) => {
                (0..self.reader.index())
                    .for_each(|_| self.phrase(id, &arms[id][0], list.max.is_none()));
            }
            _ => self.symbols(&arms[id][0]),
        }
    }

    fn phrase(&mut self, rule: RuleId, symbols: &[Symbol], is_item: bool) {
        let (at, start) = (self.phrases.len(), self.words.len());
        self.phrases.push(Phrase { rule, tokens: start..start, is_item });
        self.symbols(symbols);
        self.phrases[at].tokens.end = self.words.len();
    }

    fn symbols(&mut self, symbols: &[Symbol]) {
        for &symbol in symbols {
            match symbol {
                Symbol::Rule(id) => self.rule(id),
                Symbol::Terminal { id, site } => {
                    let text = match &self.terminals[id].spelling {
                        Spelling::Fixed(cases) => &cases[0],
                        Spelling::Drawn(_) => self.reader.text(),
                        Spelling::End | Spelling::Missing(_) => continue,
                    };
                    self.words.push(Word { terminal: id, site, text });
                }
            }
        }
    }
}
