//! Reads tokens as ANTLR's lexer does: the longest match, and of equal ones, the first rule.

use std::collections::HashMap;

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::pool::{Pool, PoolGuard};
use regex_automata::{Anchored, Input, MatchKind};
use regex_syntax::hir::Hir;

use super::assembly::Grammar;
use super::modes::{Change, ModeId, Stack};
use super::notation::{Atom, Command, DEFAULT_MODE};
use super::regex::{Translator, is_lazy};
use crate::Error;
use crate::error::{Location, suggest};
use crate::pattern::Pattern;
use crate::syntax::Branch;

/// For the automaton of one mode, and for the states of it that one thread keeps.
const LARGEST_AUTOMATON: usize = 64 << 20;
const LARGEST_CACHE: usize = 16 << 20;

/// The position of a rule in the lexer.
pub(super) type TokenId = usize;

pub(super) struct Token {
    /// Its type, which several rules may share. That of a literal is the literal, after a quote.
    pub kind: String,
    pub fate: Fate,
    pub mode: ModeId,
    pub changes: Vec<Change>,
    /// `None` if it matches nothing.
    pub pattern: Option<Pattern>,
    pub at: Location,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Parsed,
    Hidden,
    /// It becomes the start of the next token.
    More,
}

pub(super) struct Lexer {
    pub tokens: Vec<Token>,
    /// The types that the literals in rules stand for.
    pub literals: HashMap<String, String>,
    /// For each mode, its automata.
    modes: Vec<Vec<Automaton>>,
    caches: Pool<Caches>,
}

/// It matches the rules of these tokens.
struct Automaton(DFA, Vec<TokenId>);

/// For each mode that has been used, those of its automata.
type Caches = Vec<Vec<Cache>>;

/// One thread's use of a lexer.
pub(super) struct Matcher<'a>(&'a Lexer, PoolGuard<'a, Caches, fn() -> Caches>);

impl Lexer {
    pub fn new(grammar: &Grammar) -> Result<Self, Error> {
        let mut modes = HashMap::from([(DEFAULT_MODE, 0)]);
        for rule in &grammar.token_rules {
            let next = modes.len();
            modes.entry(&rule.mode).or_insert(next);
        }
        let (mut translator, mut literals) = (Translator::new(grammar), aliases(grammar));
        let (mut tokens, mut hirs) = (Vec::new(), Vec::new());
        for (text, at) in own_literals(grammar) {
            if !literals.contains_key(text) {
                literals.insert(text.clone(), format!("'{text}"));
                tokens.push(Token::new(
                    &literals[text],
                    0,
                    hirs.push_mut(translator.literal(text)),
                    at,
                ));
            }
        }
        for rule in grammar.token_rules.iter().filter(|rule| !rule.is_fragment) {
            let (own, hir) = (&rule.definition, hirs.push_mut(translator.rule(rule)?));
            let token = tokens.push_mut(Token::new(&own.name, modes[&*rule.mode], hir, &own.at));
            rule.commands.iter().try_for_each(|command| token.obey(command, &modes))?;
        }
        let modes = (0..modes.len()).map(|mode| automata(mode, &tokens, &hirs));
        let modes = modes.collect::<Result<_, _>>()?;
        Ok(Self { tokens, literals, modes, caches: Pool::new(Vec::new) })
    }

    pub fn modes(&self) -> usize {
        self.modes.len()
    }

    pub fn matcher(&self) -> Matcher<'_> {
        Matcher(self, self.caches.get())
    }

    /// The tokens that the parser gets, with their texts. `None` if some text is no token.
    pub fn scan<'a>(&self, mut file: &'a [u8]) -> Option<Vec<(TokenId, &'a [u8])>> {
        let (mut matcher, mut stack, mut tokens) = (self.matcher(), Stack::default(), Vec::new());
        while !file.is_empty() {
            let (id, len) = matcher.first(stack.mode(), file)?;
            let text = file.split_off(..len)?;
            stack.apply(&self.tokens[id].changes);
            tokens.extend((self.tokens[id].fate == Fate::Parsed).then_some((id, text)));
        }
        Some(tokens)
    }
}

impl Matcher<'_> {
    /// The token that `text` begins with, and its length, which is never zero.
    pub fn first(&mut self, mode: ModeId, text: &[u8]) -> Option<(TokenId, usize)> {
        let Self(lexer, caches) = self;
        caches.resize_with(lexer.modes.len(), Vec::new);
        let (automata, caches) = (&lexer.modes[mode], &mut caches[mode]);
        if caches.is_empty() {
            caches.extend(automata.iter().map(|Automaton(dfa, _)| dfa.create_cache()));
        }
        let input = Input::new(text).anchored(Anchored::Yes);
        let matches = automata.iter().zip(caches).filter_map(|(Automaton(dfa, ids), cache)| {
            let end = dfa.try_search_fwd(cache, &input).ok()??;
            (end.offset() > 0).then(|| (ids[end.pattern()], end.offset()))
        });
        matches.min_by_key(|&(id, len)| (std::cmp::Reverse(len), id))
    }

    /// The token that all of `text` is.
    pub fn whole(&mut self, mode: ModeId, text: &[u8]) -> Option<TokenId> {
        self.first(mode, text).filter(|&(_, len)| len == text.len()).map(|(id, _)| id)
    }

    /// Whether `text` begins with exactly `len` bytes of tokens that have no effect.
    pub fn skips(&mut self, mode: ModeId, text: &[u8], len: usize) -> bool {
        let (lexer, mut at) = (self.0, 0);
        while at < len {
            match self.first(mode, &text[at..]) {
                Some((id, len)) if lexer.tokens[id].is_idle() => at += len,
                _ => return false,
            }
        }
        at == len
    }
}

impl Token {
    fn new(kind: &str, mode: ModeId, hir: &Hir, at: &Location) -> Self {
        let (kind, pattern, at) = (kind.to_owned(), Pattern::new(hir), at.clone());
        Self { kind, fate: Fate::Parsed, mode, changes: Vec::new(), pattern, at }
    }

    /// Whether it can stand anywhere between the other tokens of its mode.
    pub fn is_idle(&self) -> bool {
        self.fate == Fate::Hidden && self.changes.is_empty()
    }

    fn obey(&mut self, command: &Command, modes: &HashMap<&str, ModeId>) -> Result<(), Error> {
        let mode = |name: &str| {
            let numbered = name.parse().ok().filter(|&number| number < modes.len());
            modes.get(name).copied().or(numbered).ok_or_else(|| {
                let fix = suggest(name, modes.keys().copied(), "begin it with `mode NAME;`");
                self.at.error(format!("there is no mode `{name}`; {fix}"))
            })
        };
        match command {
            Command::Hide => self.fate = Fate::Hidden,
            Command::More => self.fate = Fate::More,
            Command::Type(name) => self.kind.clone_from(name),
            Command::Mode(name) => self.changes.push(Change::Set(mode(name)?)),
            Command::Push(name) => self.changes.push(Change::Push(mode(name)?)),
            Command::Pop => self.changes.push(Change::Pop),
        }
        Ok(())
    }
}

/// The literals that are the whole rule of a token, with its name.
fn aliases(grammar: &Grammar) -> HashMap<String, String> {
    let rules = grammar.token_rules.iter().filter(|rule| !rule.is_fragment).rev();
    let aliases = rules.filter_map(|rule| match &rule.definition.branches[..] {
        [only] => match only.lone()? {
            Atom::Literal(text, _) => Some((text.clone(), rule.definition.name.clone())),
            _ => None,
        },
        _ => None,
    });
    aliases.collect()
}

/// The literals in the rules of a combined grammar, whose tokens come before all others.
fn own_literals(grammar: &Grammar) -> impl Iterator<Item = (&String, &Location)> {
    let rules = grammar.rules.iter().filter(|_| grammar.is_combined);
    let atoms = rules.flat_map(|rule| &rule.branches).flat_map(Branch::atoms);
    let atoms = atoms.flat_map(|atom| match atom {
        Atom::AnyBut(excluded, _) => excluded,
        _ => std::slice::from_ref(atom),
    });
    atoms
        .filter_map(|atom| if let Atom::Literal(text, at) = atom { Some((text, at)) } else { None })
}

/// One for all greedy rules, and one for each other, which ends at its own first match.
fn automata(mode: ModeId, tokens: &[Token], hirs: &[Hir]) -> Result<Vec<Automaton>, Error> {
    let own = (0..tokens.len()).filter(|&id| tokens[id].mode == mode);
    let (lazy, greedy): (Vec<_>, _) = own.partition(|&id| is_lazy(&hirs[id]));
    let groups = lazy.into_iter().map(|id| (vec![id], MatchKind::LeftmostFirst));
    let groups = groups.chain([(greedy, MatchKind::All)]).filter(|(ids, _)| !ids.is_empty());
    let build = |(ids, kind): (Vec<TokenId>, _)| {
        let config = thompson::Config::new().which_captures(WhichCaptures::None).utf8(false);
        let config = config.nfa_size_limit(Some(LARGEST_AUTOMATON));
        let hirs: Vec<_> = ids.iter().map(|&id| &hirs[id]).collect();
        let nfa = thompson::Compiler::new().configure(config).build_many_from_hir(&hirs).ok();
        let config = DFA::config().match_kind(kind).cache_capacity(LARGEST_CACHE);
        let config = config.skip_cache_capacity_check(true);
        let dfa = nfa.and_then(|nfa| DFA::builder().configure(config).build_from_nfa(nfa).ok());
        let limit = "the tokens of this mode take over 64 MiB to match; make them simpler";
        Ok(Automaton(dfa.ok_or_else(|| tokens[ids[0]].at.error(limit))?, ids))
    };
    groups.map(build).collect()
}
