//! What users call a grammar's alternatives and their parts. Scripts depend on these names.

use std::collections::{HashMap, HashSet};

use super::{Branch, Definition, Expr, Meaning, Terminal};
use crate::naming::Taken;

pub(super) struct Names<'a> {
    pub definitions: &'a [Definition<Meaning>],
    pub terminals: &'a [Terminal],
}

impl<'a> Names<'a> {
    /// Each by its label, or else by its first word that no sibling has, or else by its number.
    /// A single one has the empty name.
    pub fn of_branches(&self, branches: &[Branch<Meaning>]) -> Vec<String> {
        if branches.len() == 1 {
            return vec![String::new()];
        }
        let words: Vec<Vec<_>> =
            branches.iter().map(|it| self.words(it.atoms()).collect()).collect();
        let mut users = HashMap::<&str, usize>::new();
        for word in words.iter().flat_map(|words| words.iter().collect::<HashSet<_>>()) {
            *users.entry(word).or_default() += 1;
        }
        let mut taken = Taken::default();
        let name = |(number, (branch, words)): (usize, (&Branch<_>, &Vec<&str>))| {
            let own =
                branch.label.as_deref().or(words.iter().copied().find(|word| users[word] == 1));
            own.map_or_else(|| number.to_string(), |name| taken.unique(name))
        };
        (1..).zip(branches.iter().zip(&words)).map(name).collect()
    }

    /// An optional or repeated part by its first word.
    pub fn of_part(&self, part: &Expr<Meaning>) -> &'a str {
        self.words(part.atoms()).next().unwrap_or("part")
    }

    /// The names of those symbols that have one: rules, tokens and keywords.
    fn words(&self, atoms: Vec<&Meaning>) -> impl Iterator<Item = &'a str> {
        let (definitions, terminals) = (self.definitions, self.terminals);
        let names = atoms.into_iter().map(move |&atom| match atom {
            Meaning::Rule(at) => &*definitions[at].name,
            Meaning::Terminal(id) => &*terminals[id].name,
        });
        names.filter(|name| {
            name.starts_with(char::is_alphabetic)
                && name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it))
        })
    }
}
