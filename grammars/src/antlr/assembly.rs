//! Gathers a grammar from its files: its other half, and what each imports.

use std::collections::HashSet;

use super::EOF;
use super::notation::{self, Atom, File, Kind, TokenRule};
use crate::Error;
use crate::error::Location;
use crate::files::{Files, beside};
use crate::syntax::Definition;

#[derive(Default)]
pub(super) struct Grammar {
    /// Without `Parser` at its end.
    pub name: String,
    /// Never empty.
    pub rules: Vec<Definition<Atom>>,
    /// In the order of their precedence.
    pub token_rules: Vec<TokenRule>,
    /// Whether a literal in a rule makes a token, if no token's rule is that literal.
    pub is_combined: bool,
    pub is_caseless: bool,
    pub first_code: Option<Location>,
}

impl Grammar {
    pub fn assemble(main: &str, files: &mut Files<'_>) -> Result<Self, Error> {
        let first = notation::parse(main, &files.get(main)?)?;
        let (at, kind) = (first.at.clone(), first.kind);
        let name = first.name.trim_end_matches("Parser").trim_end_matches("Lexer").to_owned();
        let mut other = |ending| load(&format!("{name}{ending}"), &at, files);
        let halves = match (kind, first.lexer.clone()) {
            (Kind::Lexer, _) => vec![other("Parser")?, first],
            (Kind::Parser, None) => vec![first, other("Lexer")?],
            (Kind::Combined, None) => vec![first],
            (_, Some((lexer, at))) => vec![first, load(&lexer, &at, files)?],
        };
        let is_combined = halves.iter().any(|half| half.kind == Kind::Combined);
        let is_caseless = halves.iter().rev().find_map(|half| half.is_caseless).unwrap_or(false);
        let mut grammar = Self { name, is_combined, is_caseless, ..Self::default() };
        grammar.gather(halves, files)?;
        if grammar.rules.is_empty() {
            return Err(
                at.error("the grammar has only tokens; add a rule, as in `file: TOKEN* EOF;`")
            );
        }
        Ok(grammar)
    }

    /// A file's own rules come first, and take the place of those that it imports.
    fn gather(&mut self, mut pending: Vec<File>, files: &mut Files<'_>) -> Result<(), Error> {
        let mut loaded: HashSet<_> = pending.iter().map(|file| file.name.clone()).collect();
        let mut defined = HashSet::new();
        pending.reverse();
        while let Some(file) = pending.pop() {
            check_unique(&file)?;
            let mut is_new = |rule: &Definition<Atom>| defined.insert(rule.name.clone());
            self.rules.extend(file.rules.into_iter().filter(&mut is_new));
            self.token_rules
                .extend(file.token_rules.into_iter().filter(|it| is_new(&it.definition)));
            self.first_code = self.first_code.take().or(file.first_code);
            for (name, at) in file.imports.iter().rev().filter(|it| loaded.insert(it.0.clone())) {
                pending.push(load(name, at, files)?);
            }
        }
        Ok(())
    }

    /// The first rule that ends in `EOF`, or else the first.
    pub fn usual_start(&self) -> usize {
        let is_end = |atom: &Atom| matches!(atom, Atom::Name(name, _) if name == EOF);
        let ends_file = |rule: &Definition<_>| rule.branches.iter().any(|it| it.ends_in(&is_end));
        self.rules.iter().position(ends_file).unwrap_or(0)
    }
}

fn load(grammar: &str, wanted_at: &Location, files: &mut Files<'_>) -> Result<File, Error> {
    let path = beside(&wanted_at.file, &format!("{grammar}.g4"));
    let missing = || wanted_at.error(format!("this needs {path:?}; put that file beside this one"));
    notation::parse(&path, &files.find(&path)?.ok_or_else(missing)?)
}

fn check_unique(file: &File) -> Result<(), Error> {
    let mut names = HashSet::new();
    let mut all = file.rules.iter().chain(file.token_rules.iter().map(|it| &it.definition));
    all.find(|rule| !names.insert(&rule.name)).map_or(Ok(()), |Definition { name, at, .. }| {
        Err(at.error(format!("`{name}` is defined twice; join the two with `|`, or rename one")))
    })
}
