//! Turns a grammar's definitions into run-time rules.

use std::collections::HashMap;
use std::sync::Arc;

use quickfuzz_generate::Role;
use quickfuzz_generate::rules::{Alternative, Body, List, RuleId, Rules};

use super::names::Names;
use super::terminal::{define_case, has_cases};
use super::weights::favour_statements;
use super::{Branch, Definition, Expr, Lexis, Meaning, Productions, Spelling, Symbol, TerminalId};
use crate::naming::Taken;
use crate::text::{Words, define_flaws};
use crate::{Error, sizing};

/// The rule of the first definition. The others follow it, and the root comes before it.
pub(super) const START: RuleId = 1;

/// The odds that an optional part of the outermost rule is there. It is a list of at most one item,
/// which is not tuned: tuning would meet the mean size with a few huge files among empty ones.
const OUTERMOST_ODDS: f64 = 3.0;

pub(super) struct Lowering<'a> {
    pub names: Names<'a>,
    pub rules: Rules,
    arms: HashMap<RuleId, Vec<Vec<Symbol>>>,
    /// The rules of the terminals that are fields.
    pub leaves: HashMap<TerminalId, RuleId>,
    sites: u32,
    /// Whether the present rule is that of a whole file, and of nothing inside it.
    is_outermost: bool,
}

pub(super) fn productions(
    definitions: &[Definition<Meaning>],
    lexis: &impl Lexis,
) -> Result<Productions, Error> {
    let terminals = lexis.terminals();
    let (rules, arms, leaves) = Default::default();
    let names = Names { definitions, terminals };
    let mut lowering = Lowering { names, rules, arms, leaves, sites: 0, is_outermost: false };
    let root = lowering.rules.add("file", Body::NOTHING);
    definitions.iter().for_each(|it| _ = lowering.rules.add(&it.name, Body::NOTHING));
    let mut atoms = definitions.iter().flat_map(|it| &it.branches).flat_map(Branch::atoms);
    let is_start_used = atoms.any(|atom| matches!(atom, Meaning::Rule(0)));
    for (id, definition) in (START..).zip(definitions) {
        lowering.is_outermost = id == START && !is_start_used;
        lowering.choice(id, &definition.branches);
        if lowering.rules.all().len() > sizing::MOST_RULES {
            let limit = "a grammar may have 50,000 rules and parts; choose some of it with --start";
            return Err(definition.at.error(limit));
        }
    }
    lowering.check()?;

    let Lowering { mut rules, mut arms, .. } = lowering;
    favour_statements(&mut rules, START);
    let mut fields = vec![START];
    fields.extend(has_cases(terminals).then(|| define_case(&mut rules)));
    fields.extend(lexis.define_layout(&mut rules));
    let fixed = terminals.iter().filter_map(|it| it.spelling.cases().first().cloned());
    fields.extend(define_flaws(&mut rules, Words(fixed.collect())));
    rules[root].body = Body::Group(fields);
    let arms = (0..rules.all().len()).map(|id| arms.remove(&id).unwrap_or_default()).collect();
    Ok(Productions { rules: Arc::new(rules), arms, start: START })
}

impl Lowering<'_> {
    fn choice(&mut self, id: RuleId, branches: &[Branch<Meaning>]) {
        let terminals = self.names.terminals;
        let is_end = |it: &Meaning| matches!(*it, Meaning::Terminal(id) if matches!(terminals[id].spelling, Spelling::End));
        // In `(';' | EOF)`, the second is right only for a file's last statement.
        let is_for_last = |branch: &Branch<_>| branch.lone().is_some_and(is_end);
        let can_go_on = id != START && !branches.iter().all(is_for_last);
        let (names, weights) = (self.names.of_branches(branches), self.names.weights(branches));
        let (mut alternatives, mut arms) = (Vec::new(), Vec::new());
        for ((branch, name), weight) in branches.iter().zip(names).zip(weights) {
            let owner = [&*self.rules[id].name, &name].join("::");
            let symbols = self.sequence(owner.trim_end_matches("::"), &branch.items);
            let role = if can_go_on && is_for_last(branch) { Role::Exotic } else { Role::Plain };
            alternatives.push(Alternative { name, role, weight, fields: self.fields(&symbols) });
            arms.push(symbols);
        }
        self.define(id, Body::Choice(alternatives), arms);
    }

    fn sequence(&mut self, owner: &str, items: &[Expr<Meaning>]) -> Vec<Symbol> {
        let (mut symbols, taken) = (Vec::new(), &mut Taken::default());
        items.iter().for_each(|item| self.append(owner, item, taken, &mut symbols));
        symbols
    }

    fn append(
        &mut self,
        owner: &str,
        item: &Expr<Meaning>,
        taken: &mut Taken,
        to: &mut Vec<Symbol>,
    ) {
        let mut add = |rules: &mut Rules, name| {
            rules.add(format!("{owner}::{}", taken.unique(name)), Body::NOTHING)
        };
        let id = match item {
            &Expr::Atom(Meaning::Rule(at)) => START + at,
            &Expr::Atom(Meaning::Terminal(id)) => {
                self.sites += 1;
                return to.push(Symbol::Terminal { id, site: self.sites });
            }
            Expr::Group(branches) if branches.len() == 1 => {
                return branches[0].items.iter().for_each(|it| self.append(owner, it, taken, to));
            }
            Expr::Group(branches) => {
                let id = add(&mut self.rules, "choice");
                self.choice(id, branches);
                id
            }
            Expr::Repeat { max: Some(0), .. } => return,
            &Expr::Repeat { ref item, min, max, .. } => {
                let id = add(&mut self.rules, self.names.of_part(item));
                self.repeat(id, item, min, max);
                id
            }
        };
        to.push(Symbol::Rule(id));
    }

    fn repeat(&mut self, id: RuleId, item: &Expr<Meaning>, min: u32, max: Option<u32>) {
        let name = self.rules[id].name.clone();
        let mut symbols = self.sequence(&name, std::slice::from_ref(item));
        let fields = self.fields(&symbols);
        let is_optional = (min, max) == (0, Some(1));
        if is_optional && !self.is_outermost {
            return self.define(id, Body::Optional(fields), vec![Vec::new(), symbols]);
        }
        let item = match (&symbols[..], &fields[..]) {
            ([_], &[field]) => field,
            _ => {
                let group = self.rules.add(name, Body::NOTHING);
                let inside = std::mem::replace(&mut symbols, vec![Symbol::Rule(group)]);
                self.define(group, Body::Group(fields), vec![inside]);
                group
            }
        };
        self.define(
            id,
            Body::List(List { item, min, max, mean: is_optional.then_some(OUTERMOST_ODDS) }),
            vec![symbols],
        );
    }

    fn define(&mut self, id: RuleId, body: Body, arms: Vec<Vec<Symbol>>) {
        self.rules[id].body = body;
        self.arms.insert(id, arms);
    }

    /// The rules of the symbols that take choices.
    fn fields(&mut self, symbols: &[Symbol]) -> Vec<RuleId> {
        let field = |symbol: &Symbol| match *symbol {
            Symbol::Rule(id) => Some(id),
            Symbol::Terminal { id, .. } => {
                let terminal = &self.names.terminals[id];
                let body = match &terminal.spelling {
                    Spelling::Fixed(_) | Spelling::End => return None,
                    Spelling::Drawn(lexeme) => Body::Text(Arc::clone(lexeme)),
                    // It loses this value once it is known that each rule could end.
                    Spelling::Missing(_) => Body::Group(Vec::new()),
                };
                Some(*self.leaves.entry(id).or_insert_with(|| self.rules.add(&terminal.name, body)))
            }
        };
        symbols.iter().filter_map(field).collect()
    }
}
