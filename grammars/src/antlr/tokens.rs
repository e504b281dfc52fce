//! Gives each token that the rules use its terminal.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::EOF;
use super::assembly::Grammar;
use super::layout::Layout;
use super::lexeme::{self, Texts};
use super::lexer::{Fate, Lexer, TokenId};
use super::notation::Atom;
use crate::Error;
use crate::error::{Location, suggest};
use crate::syntax::{Spelling, Terminal, TerminalId};
use crate::text::Words;

pub(super) struct Tokens<'a> {
    lexer: Arc<Lexer>,
    vocabulary: &'a [String],
    /// For each rule of the lexer.
    examples: Vec<Vec<Vec<u8>>>,
    /// The rules of each type.
    kinds: HashMap<String, Vec<TokenId>>,
    ids: HashMap<Wanted, TerminalId>,
    terminals: Vec<Terminal>,
    /// For each terminal, the rules that give it, in their order.
    sources: Vec<Vec<TokenId>>,
}

/// By the types of tokens.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Wanted {
    One(String),
    AnyBut(BTreeSet<String>),
}

impl<'a> Tokens<'a> {
    pub fn new(grammar: &Grammar, vocabulary: &'a [String]) -> Result<Self, Error> {
        let lexer = Arc::new(Lexer::new(grammar)?);
        let examples = lexeme::examples(&lexer, grammar.first_code.is_none());
        let mut kinds = HashMap::<_, Vec<_>>::new();
        for (id, token) in lexer.tokens.iter().enumerate() {
            kinds.entry(token.kind.clone()).or_default().push(id);
        }
        let (ids, terminals, sources) = Default::default();
        Ok(Self { lexer, vocabulary, examples, kinds, ids, terminals, sources })
    }

    pub fn terminal(&mut self, atom: &Atom) -> Result<TerminalId, Error> {
        let (wanted, at) = match atom {
            Atom::AnyBut(atoms, at) => {
                let kinds = atoms.iter().map(|atom| self.kind(atom)).collect::<Result<_, _>>()?;
                (Wanted::AnyBut(kinds), at)
            }
            Atom::Name(_, at) | Atom::Literal(_, at) | Atom::Set(_, at) => {
                (Wanted::One(self.kind(atom)?), at)
            }
        };
        if let Some(&id) = self.ids.get(&wanted) {
            return Ok(id);
        }
        let (terminal, sources) = match &wanted {
            Wanted::One(kind) => self.one(kind, at),
            Wanted::AnyBut(kinds) => self.any_but(kinds, at),
        };
        self.ids.insert(wanted, self.terminals.len());
        self.terminals.push(terminal);
        self.sources.push(sources);
        Ok(self.terminals.len() - 1)
    }

    pub fn into_layout(self) -> Layout {
        Layout::new(self.lexer, self.examples, self.terminals, self.sources)
    }

    fn kind(&self, atom: &Atom) -> Result<String, Error> {
        match atom {
            Atom::Name(name, _) => Ok(name.clone()),
            Atom::Literal(text, at) => self.lexer.literals.get(text).cloned().ok_or_else(|| {
                at.error(format!("no token is {text:?}; give the lexer a rule that is just that"))
            }),
            Atom::Set(_, at) | Atom::AnyBut(_, at) => {
                Err(at
                    .error("only a token's rule can hold this; give it one, named with a capital"))
            }
        }
    }

    fn is_usable(&self, id: TokenId) -> bool {
        self.lexer.tokens[id].fate == Fate::Parsed && !self.examples[id].is_empty()
    }

    fn one(&self, kind: &str, at: &Location) -> (Terminal, Vec<TokenId>) {
        let all = self.kinds.get(kind).into_iter().flatten().copied();
        let sources: Vec<_> = all.filter(|&id| self.is_usable(id)).collect();
        let only_text = |&id: &TokenId| self.lexer.tokens[id].pattern.as_ref()?.only_text();
        let texts: Vec<_> = sources.iter().map(only_text).collect();
        let spelling = match &texts[..] {
            _ if kind == EOF => Spelling::End,
            [] => Spelling::Missing(self.why_missing(kind, at)),
            [first @ Some((text, is_caseless)), others @ ..]
                if others.iter().all(|it| it == first) =>
            {
                Spelling::fixed(as_written(text, *is_caseless, kind), *is_caseless)
            }
            _ => {
                let texts =
                    Texts::new(&self.lexer, sources.clone(), &self.examples, self.vocabulary);
                Spelling::Drawn(Arc::new(texts))
            }
        };
        (Terminal { name: kind.strip_prefix('\'').unwrap_or(kind).to_owned(), spelling }, sources)
    }

    fn any_but(&self, kinds: &BTreeSet<String>, at: &Location) -> (Terminal, Vec<TokenId>) {
        let tokens = &self.lexer.tokens;
        let is_allowed = |&id: &TokenId| self.is_usable(id) && !kinds.contains(&tokens[id].kind);
        let sources: Vec<_> = (0..tokens.len()).filter(is_allowed).collect();
        // A change of mode would leave the tokens that follow unread.
        let harmless = sources.iter().filter(|&&id| tokens[id].changes.is_empty());
        let words: Vec<_> = harmless.flat_map(|&id| self.examples[id].iter().cloned()).collect();
        let spelling = match words.is_empty() {
            true => Spelling::Missing(at.error("this leaves no token; exclude fewer")),
            false => Spelling::Drawn(Arc::new(Words(words))),
        };
        (Terminal { name: "any".to_owned(), spelling }, sources)
    }

    fn why_missing(&self, kind: &str, used_at: &Location) -> Error {
        let name = kind.strip_prefix('\'').unwrap_or(kind);
        let Some(token) = self.kinds.get(kind).map(|ids| &self.lexer.tokens[ids[0]]) else {
            let fix = suggest(
                kind,
                self.kinds.keys().map(|it| &**it),
                "define it, and not as a fragment",
            );
            return used_at.error(format!("no rule makes the token `{name}`; {fix}"));
        };
        token.at.error(match token.fate {
            _ if token.pattern.is_none() => {
                format!("`{name}` cannot end, or matches no text; add an alternative that does")
            }
            Fate::Parsed => {
                format!("each text of `{name}` is read as an earlier token; move it up")
            }
            _ => format!("a rule uses `{name}`, which the parser never gets; take away its `->`"),
        })
    }
}

/// A keyword of any case is written in that of its token's name, such as `SELECT`.
fn as_written(text: &[u8], is_caseless: bool, kind: &str) -> Vec<u8> {
    match is_caseless && !kind.bytes().any(|it| it.is_ascii_lowercase()) {
        true => text.to_ascii_uppercase(),
        false => text.to_vec(),
    }
}
