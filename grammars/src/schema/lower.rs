//! Turns a schema into run-time rules: one for each set of claims that a value can be under.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use quickfuzz_generate::Role;
use quickfuzz_generate::rules::{Body, RuleId, Rules};

use super::case::Claims;
use super::choice::Choice;
use super::form::Form;
use super::logic::{Constraint, Logic};
use super::solver::Solver;
use crate::naming::plain;
use crate::sizing::MOST_RULES;
use crate::text::{Words, define_flaws};

/// The rule of the whole schema, which follows that of the file.
pub(super) const ROOT: RuleId = 1;

const FOREIGN: [&str; 12] =
    ["{", "}", "[", "]", ",", ":", "null", "NaN", "-", "1e999", r#""\ud800""#, "//"];

pub(super) struct Lowering<'a> {
    pub solver: Solver,
    pub vocabulary: &'a [String],
    pub rules: Rules,
    /// For the rule of each value, those of its alternatives.
    pub forms: HashMap<RuleId, Vec<Form>>,
    ids: HashMap<Claims, RuleId>,
    pending: VecDeque<(RuleId, Claims)>,
}

impl<'a> Lowering<'a> {
    /// `None` if the schema is past the limits.
    pub fn run(logic: &Arc<Logic>, vocabulary: &'a [String]) -> Option<Self> {
        let (rules, forms, ids, pending) = Default::default();
        let mut lowering =
            Self { solver: Solver::new(logic), vocabulary, rules, forms, ids, pending };
        let file = lowering.rules.add("file", Body::NOTHING);
        lowering.value(&Claims::from([(0, true)]), "root");
        while let Some((id, claims)) = lowering.pending.pop_front() {
            Choice::define(&mut lowering, id, &claims);
            (lowering.rules.all().len() <= MOST_RULES && !lowering.solver.is_exhausted())
                .then_some(())?;
        }
        lowering.promote_unintended();
        let flaws = define_flaws(&mut lowering.rules, Words::of(&FOREIGN));
        lowering.rules[file].body = Body::Group([ROOT].into_iter().chain(flaws).collect());
        Some(lowering)
    }

    /// The rule for these claims. A new one is called as their definition is, or else by `path`.
    pub fn value(&mut self, claims: &Claims, path: &str) -> RuleId {
        let logic = &self.solver.logic;
        let claims = claims.iter().map(|&(id, is_met)| (logic.referent(id), is_met));
        let says_nothing = |&(id, is_met): &_| {
            is_met && matches!(&logic[id], Constraint::All(all) if all.is_empty())
        };
        let claims: Claims = claims.filter(|claim| !says_nothing(claim)).collect();
        if !self.ids.contains_key(&claims) {
            let definition =
                claims.iter().filter(|it| it.1).find_map(|it| logic.0[it.0].place.definition());
            let name = if claims.is_empty() {
                "any".to_owned()
            } else {
                definition.map_or(path.to_owned(), plain)
            };
            let id = self.rules.add(name, Body::NOTHING);
            self.ids.insert(claims.clone(), id);
            self.pending.push_back((id, claims.clone()));
        }
        self.ids[&claims]
    }

    /// Makes the types that a schema merely allows plain, where a value has no others.
    fn promote_unintended(&mut self) {
        for (id, least) in self.rules.least().into_iter().enumerate() {
            if let (None, Body::Choice(alternatives)) = (least, &mut self.rules[id].body) {
                let exotic = alternatives.iter_mut().filter(|it| it.role == Role::Exotic);
                exotic.for_each(|alternative| alternative.role = Role::Plain);
            }
        }
    }
}
