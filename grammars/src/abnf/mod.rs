//! Grammars in ABNF: RFC 5234, with the strings of RFC 7405 and the lists of RFC 9110.

mod excerpt;
mod notation;
mod values;

use std::collections::HashMap;
use std::path::Path;

use self::notation::Atom;
use self::values::Values;
use crate::error::suggest;
use crate::files::Files;
use crate::syntax::{self, Branch, Definition, Meaning};
use crate::{Error, Import, Request};

pub(crate) fn import(request: Request<'_>, files: &mut Files<'_>) -> Result<Import, Error> {
    let mut grammar = Grammar::default();
    for (definition, is_addition) in notation::parse(request.main, &files.get(request.main)?)? {
        grammar.add(definition, is_addition)?;
    }
    if grammar.rules.is_empty() {
        return Err(Error::in_file(
            request.main,
            "there is no rule; write one, as in `number = 1*DIGIT`",
        ));
    }
    for (definition, _) in notation::parse(request.main, include_str!("core.abnf"))? {
        if grammar.find(&definition.name).is_none() {
            grammar.add(definition, false)?;
        }
    }
    let known = || grammar.rules.iter().map(|it| &*it.name);
    let start = request.start.map_or(Some(0), |name| grammar.find(name));
    let start = start.ok_or_else(|| Error::no_start(request, "rule", known()))?;
    let atoms = grammar.rules.iter().flat_map(|it| &it.branches).flat_map(Branch::atoms);
    let mut values = Values::for_atoms(atoms);
    let definitions = syntax::reachable(&grammar.rules, start, &mut |atom| match atom {
        Atom::Rule(name, at) => grammar.find(name).map(Meaning::Rule).ok_or_else(|| {
            let fix = suggest(name, known(), "copy its rule too, which may be in another RFC");
            at.error(format!("`{name}` is not defined; {fix}"))
        }),
        Atom::Value(value, at) => Ok(Meaning::Terminal(values.terminal(value, at))),
    })?;
    let name = Path::new(request.main).file_stem().unwrap_or_default().to_string_lossy();
    syntax::import(&name, &definitions, values, Vec::new())
}

#[derive(Default)]
struct Grammar {
    rules: Vec<Definition<Atom>>,
    /// By the names in lower case.
    positions: HashMap<String, usize>,
}

impl Grammar {
    fn find(&self, name: &str) -> Option<usize> {
        self.positions.get(&name.to_ascii_lowercase()).copied()
    }

    /// An addition may be all that an excerpt has of its rule.
    fn add(&mut self, definition: Definition<Atom>, is_addition: bool) -> Result<(), Error> {
        match self.find(&definition.name) {
            Some(at) if is_addition => self.rules[at].branches.extend(definition.branches),
            Some(_) => {
                let (name, fix) = (definition.name, "delete one, or add to it with `=/`");
                return Err(definition.at.error(format!("`{name}` is defined twice; {fix}")));
            }
            None => {
                self.positions.insert(definition.name.to_ascii_lowercase(), self.rules.len());
                self.rules.push(definition);
            }
        }
        Ok(())
    }
}
