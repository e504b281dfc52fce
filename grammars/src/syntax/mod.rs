//! Context-free grammars, in whatever notation they came.

mod check;
mod earley;
mod expr;
mod lower;
mod names;
mod terminal;
mod weights;
mod write;

use std::sync::Arc;

use quickfuzz_formats::{Language, Output};
use quickfuzz_generate::rules::{Derivation, Reader, RuleId, Rules};

pub(crate) use self::earley::Input;
pub(crate) use self::expr::{Branch, Definition, Expr, Meaning, reachable};
pub(crate) use self::terminal::{Spelling, Terminal, TerminalId};
use crate::text::Text;
use crate::{Error, Import, sizing};

/// What a notation knows of the level below its rules.
pub(crate) trait Lexis: Send + Sync + 'static {
    fn terminals(&self) -> &[Terminal];

    /// Adds the rules of what stands between tokens, and gives the fields that hold a file's.
    /// Their first alternatives and empty lists must be plain.
    fn define_layout(&self, _rules: &mut Rules) -> Vec<RuleId> {
        Vec::new()
    }

    /// Writes the words so that they are read back as they are. `layout` is at those fields.
    fn spell(&self, words: &[Word<'_>], layout: &mut Reader<'_>) -> Text;

    /// `None` if the file is not made of tokens.
    fn scan<'a>(&'a self, file: &'a [u8]) -> Option<Box<dyn Input<'a> + 'a>>;
}

/// A token that is yet to be written.
pub(crate) struct Word<'a> {
    pub terminal: TerminalId,
    pub site: u32,
    pub text: &'a [u8],
}

#[derive(Clone, Copy)]
enum Symbol {
    Terminal { id: TerminalId, site: u32 },
    Rule(RuleId),
}

struct Productions {
    rules: Arc<Rules>,
    /// For each rule and each of its alternatives, its fields with the fixed tokens between them.
    arms: Vec<Vec<Vec<Symbol>>>,
    start: RuleId,
}

struct Grammar<L> {
    productions: Productions,
    lexis: L,
}

/// The first of `definitions` is that of a whole file. `name` is the grammar's.
pub(crate) fn import(
    name: &str,
    definitions: &[Definition<Meaning>],
    lexis: impl Lexis,
    mut warnings: Vec<Error>,
) -> Result<Import, Error> {
    warnings.extend(terminal::warning(lexis.terminals()));
    let grammar = Grammar { productions: lower::productions(definitions, &lexis)?, lexis };
    let is_plain = (1..=16).contains(&name.len()) && name.chars().all(char::is_alphanumeric);
    let extension = if is_plain { name.to_lowercase() } else { "txt".to_owned() };
    let density = sizing::density(grammar.rules(), |value| {
        grammar.productions.words(grammar.lexis.terminals(), &mut value.reader()).0.len()
    });
    Ok(Import { language: Box::new(grammar), extension, density, warnings })
}

impl<L: Lexis> Language for Grammar<L> {
    fn rules(&self) -> &Arc<Rules> {
        &self.productions.rules
    }

    fn write(&self, derivation: &Derivation, out: &mut Output) {
        let reader = &mut derivation.reader();
        let (words, phrases) = self.productions.words(self.lexis.terminals(), reader);
        // A small mean size gives many empty files, and one of those is enough.
        if words.is_empty() {
            out.ask_for_another();
        }
        Text { phrases, ..self.lexis.spell(&words, reader) }.write(reader, out);
    }

    /// It ends with the start rule's value, so the fields that follow are read as zero.
    fn parse(&self, file: &[u8]) -> Option<Derivation> {
        earley::parse(&self.productions, self.lexis.terminals(), &*self.lexis.scan(file)?)
    }
}
