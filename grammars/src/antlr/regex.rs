//! Turns the rule of a token into a regular expression.

use std::collections::HashMap;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look, Repetition};

use super::assembly::Grammar;
use super::notation::{Atom, TokenRule};
use super::{EOF, undefined};
use crate::Error;
use crate::error::Location;
use crate::syntax::{Branch, Expr};

/// How often the rules inside one token may lead back to themselves, as in nested comments.
const MOST_RETURNS: usize = 2;

/// For all tokens together, with each fragment written out wherever it is used.
const MOST_PARTS: usize = 2_000_000;
const DEEPEST: usize = 200;

pub(super) struct Translator<'a> {
    rules: HashMap<&'a str, &'a TokenRule>,
    is_caseless: bool,
    /// The rules that are being written out, from the token's own.
    open: Vec<&'a TokenRule>,
    returns: usize,
    depth: usize,
    parts: usize,
}

impl<'a> Translator<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        let rules = grammar.token_rules.iter().map(|rule| (&*rule.definition.name, rule)).collect();
        let is_caseless = grammar.is_caseless;
        Self { rules, is_caseless, open: Vec::new(), returns: 0, depth: 0, parts: 0 }
    }

    pub fn rule(&mut self, rule: &'a TokenRule) -> Result<Hir, Error> {
        let returns = usize::from(self.open.iter().any(|&open| std::ptr::eq(open, rule)));
        if self.returns + returns > MOST_RETURNS {
            return Ok(Hir::fail());
        }
        self.open.push(rule);
        self.returns += returns;
        let hir = self.branches(&rule.definition.branches);
        self.returns -= returns;
        self.open.pop();
        hir
    }

    pub fn literal(&self, text: &str) -> Hir {
        let one = |char| self.class(&ClassUnicode::new([ClassUnicodeRange::new(char, char)]));
        Hir::concat(text.chars().map(one).collect())
    }

    fn branches(&mut self, branches: &[Branch<Atom>]) -> Result<Hir, Error> {
        self.depth += 1;
        let mut all = Vec::new();
        for branch in branches {
            let items = branch.items.iter().map(|item| self.expr(item));
            all.push(Hir::concat(items.collect::<Result<_, _>>()?));
        }
        self.depth -= 1;
        Ok(Hir::alternation(all))
    }

    fn expr(&mut self, expr: &Expr<Atom>) -> Result<Hir, Error> {
        match *expr {
            Expr::Atom(ref atom) => self.atom(atom),
            Expr::Group(ref branches) => self.spend(1).and_then(|()| self.branches(branches)),
            Expr::Repeat { ref item, min, max, is_greedy } => {
                let sub = self.expr(item)?.into();
                Ok(Hir::repetition(Repetition { min, max, greedy: is_greedy, sub }))
            }
        }
    }

    fn atom(&mut self, atom: &Atom) -> Result<Hir, Error> {
        match atom {
            Atom::Literal(text, _) => self.spend(text.len() + 1).map(|()| self.literal(text)),
            Atom::Set(set, _) => self.spend(set.ranges().len() + 1).map(|()| self.class(set)),
            Atom::Name(name, _) if name == EOF => Ok(Hir::look(Look::End)),
            Atom::Name(name, at) => match self.rules.get(&**name) {
                Some(&rule) => self.spend(1).and_then(|()| self.rule(rule)),
                None => Err(undefined(name, at, self.rules.keys().copied())),
            },
            Atom::AnyBut(atoms, at) => {
                let mut class = ClassUnicode::empty();
                for atom in atoms {
                    class.union(&characters(self.atom(atom)?, at)?);
                }
                class.negate();
                self.spend(1).map(|()| Hir::class(Class::Unicode(class)))
            }
        }
    }

    fn class(&self, set: &ClassUnicode) -> Hir {
        let is_caseless =
            self.open.last().and_then(|it| it.is_caseless).unwrap_or(self.is_caseless);
        let others = set.iter().filter(|_| is_caseless).filter_map(other_cases).flatten();
        Hir::class(Class::Unicode(ClassUnicode::new(set.iter().copied().chain(others))))
    }

    fn spend(&mut self, parts: usize) -> Result<(), Error> {
        self.parts += parts;
        match self.open.first() {
            Some(token) if self.parts > MOST_PARTS || self.depth > DEEPEST => {
                Err(token.definition.at.error(
                    "with their fragments written out, the tokens may have 2,000,000 parts and 200 \
                     levels; make this one simpler",
                ))
            }
            _ => Ok(()),
        }
    }
}

/// As ANTLR takes them: by the range's ends. So the Kelvin sign is no `K`.
fn other_cases(range: &ClassUnicodeRange) -> Option<[ClassUnicodeRange; 2]> {
    let ends = [range.start(), range.end()];
    let lower = ends.map(|end| only(end.to_lowercase()).unwrap_or(end));
    let upper = ends.map(|end| only(end.to_uppercase()).unwrap_or(end));
    let len = |[low, high]: [char; 2]| u32::from(high).wrapping_sub(low.into());
    let is_shifted = len(lower) == len(ends) && len(upper) == len(ends);
    is_shifted.then(|| [lower, upper].map(|[low, high]| ClassUnicodeRange::new(low, high)))
}

fn only(mut chars: impl Iterator<Item = char>) -> Option<char> {
    chars.next().filter(|_| chars.next().is_none())
}

/// What follows `~`, which stands `at`.
fn characters(hir: Hir, at: &Location) -> Result<ClassUnicode, Error> {
    let class = match hir.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        HirKind::Class(Class::Bytes(class)) => class.to_unicode_class(),
        HirKind::Literal(text) => only(String::from_utf8_lossy(&text.0).chars())
            .map(|char| ClassUnicode::new([ClassUnicodeRange::new(char, char)])),
        _ => None,
    };
    class.ok_or_else(|| {
        at.error("in a token, `~` takes single characters; write them as in ~[\"\\n]")
    })
}

/// Whether it has a repetition that is to be as short as it can.
pub(super) fn is_lazy(hir: &Hir) -> bool {
    let is_own = matches!(hir.kind(), HirKind::Repetition(Repetition { greedy: false, .. }));
    is_own || hir.kind().subs().iter().any(is_lazy)
}
