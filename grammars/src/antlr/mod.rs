//! Grammars of ANTLR 4.

mod assembly;
mod layout;
mod lexeme;
mod lexer;
mod modes;
mod notation;
mod regex;
mod routes;
mod tokens;

use std::collections::HashMap;

use self::assembly::Grammar;
use self::notation::Atom;
use self::tokens::Tokens;
use crate::error::{Location, suggest};
use crate::files::Files;
use crate::syntax::{self, Meaning};
use crate::{Error, Import, Request};

/// The token that stands for the end of the file.
const EOF: &str = "EOF";

pub(crate) fn import(request: Request<'_>, files: &mut Files<'_>) -> Result<Import, Error> {
    let grammar = Grammar::assemble(request.main, files)?;
    let rules: HashMap<_, _> = grammar.rules.iter().map(|it| &*it.name).zip(0..).collect();
    let known = || grammar.rules.iter().map(|it| &*it.name);
    let start = match request.start {
        Some(name) => *rules.get(name).ok_or_else(|| Error::no_start(request, "rule", known()))?,
        None => grammar.usual_start(),
    };
    let mut tokens = Tokens::new(&grammar, request.vocabulary)?;
    let definitions = syntax::reachable(&grammar.rules, start, &mut |atom| match atom {
        Atom::Name(name, at) if !notation::is_token(name) => match rules.get(&**name) {
            Some(&position) => Ok(Meaning::Rule(position)),
            None => Err(undefined(name, at, known())),
        },
        _ => tokens.terminal(atom).map(Meaning::Terminal),
    })?;
    let code = "actions and predicates are passed over, so some files may break what they check";
    let warnings = grammar.first_code.iter().map(|at| at.error(code)).collect();
    syntax::import(&grammar.name, &definitions, tokens.into_layout(), warnings)
}

fn undefined<'a>(name: &str, at: &Location, known: impl Iterator<Item = &'a str>) -> Error {
    let fix = suggest(name, known, "define it, or import the grammar that does");
    at.error(format!("`{name}` is not defined; {fix}"))
}
