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
use crate::sizing::{self, USUAL_DENSITY};
use crate::text::Text;
use crate::{Error, Import};

/// The tokens in a file of the largest class, for each unit of size.
const TOKENS_A_UNIT: f64 = 6.0;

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
    let density = grammar.density().unwrap_or(USUAL_DENSITY);
    Ok(Import { language: Box::new(grammar), extension, density, warnings })
}

impl<L: Lexis> Grammar<L> {
    /// A token takes one construction in some grammars, and dozens in those that have a rule for
    /// each level of precedence. So that files have a like length, this is measured.
    fn density(&self) -> Option<u32> {
        const SEEDS: u64 = 32;
        let rules = &self.productions.rules;
        let generator = rules.builder().depth(sizing::depth(rules)).size(1000).build().ok()?;
        let tokens = (0..SEEDS).map(|seed| {
            let derivation = generator.generate(seed);
            self.productions.words(self.lexis.terminals(), &mut derivation.reader()).0.len()
        });
        let tokens = tokens.sum::<usize>().max(1) as f64 / SEEDS as f64;
        let density = TOKENS_A_UNIT * generator.sample(0..SEEDS).total() / tokens;
        Some((density as u32).clamp(USUAL_DENSITY, 20 * USUAL_DENSITY))
    }
}

impl<L: Lexis> Language for Grammar<L> {
    fn rules(&self) -> &Arc<Rules> {
        &self.productions.rules
    }

    fn write(&self, derivation: &Derivation, out: &mut Output) {
        let reader = &mut derivation.reader();
        let (words, phrases) = self.productions.words(self.lexis.terminals(), reader);
        Text { phrases, ..self.lexis.spell(&words, reader) }.write(reader, out);
    }

    /// It ends with the start rule's value, so the fields that follow are read as zero.
    fn parse(&self, file: &[u8]) -> Option<Derivation> {
        earley::parse(&self.productions, self.lexis.terminals(), &*self.lexis.scan(file)?)
    }
}
