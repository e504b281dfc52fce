//! One way to meet a schema: its constraints, with each choice among them made.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::Value;

use super::logic::{Constraint, Id, Logic};
use super::types::{Type, Types};

/// That a constraint is met, or that it is not.
pub(super) type Claim = (Id, bool);

/// All that is claimed of one value.
pub(super) type Claims = BTreeSet<Claim>;

#[derive(Clone)]
pub(super) struct Case {
    pub logic: Arc<Logic>,
    pub types: Types,
    /// The claims that are made of no others.
    pub facts: Vec<Claim>,
    /// Those for which a choice is still to be made.
    pub open: Vec<Claim>,
    pub all: Claims,
    /// The last definition that was chosen.
    pub label: Option<Id>,
}

impl Case {
    /// `None` if the claims plainly contradict each other, like the next.
    pub fn new(logic: &Arc<Logic>, types: Types, claims: &Claims) -> Option<Self> {
        let (facts, open, all, label) = Default::default();
        Self { logic: Arc::clone(logic), types, facts, open, all, label }
            .and(claims.iter().copied())
    }

    pub fn and(mut self, claims: impl IntoIterator<Item = Claim>) -> Option<Self> {
        let logic = Arc::clone(&self.logic);
        claims.into_iter().all(|claim| self.add(&logic, claim)).then_some(self)
    }

    fn add(&mut self, logic: &Logic, claim @ (id, is_met): Claim) -> bool {
        if self.all.contains(&(id, !is_met)) || !self.all.insert(claim) {
            return self.all.contains(&claim);
        }
        match (&logic[id], is_met) {
            (Constraint::All(ids), true) | (Constraint::Any(ids), false) => {
                return ids.iter().all(|&id| self.add(logic, (id, is_met)));
            }
            (Constraint::Not(id), _) => return self.add(logic, (*id, !is_met)),
            (Constraint::All(ids) | Constraint::Any(ids), _) if ids.is_empty() => return false,
            (Constraint::All(_) | Constraint::Any(_) | Constraint::One(_), _) => {
                self.open.push(claim)
            }
            (Constraint::Type(types), true) => self.types = self.types.and(*types),
            (Constraint::Type(types), false) => self.types = self.types.and(types.others()),
            (constraint, false) if constraint.is_annotation() => return false,
            (constraint, _) => {
                self.types =
                    if is_met { self.types } else { self.types.and(constraint.subjects()) };
                self.facts.push(claim);
            }
        }
        self.types != Types::NONE
    }

    /// With only the facts that matter to the values of one type.
    pub fn narrowed(&self, to: Type) -> Self {
        let facts = self.facts.iter().copied().filter(|it| self.logic[it.0].subjects().has(to));
        Self { types: Types::only(to), facts: facts.collect(), ..self.clone() }
    }

    /// With the opposite of one fact.
    pub fn violating(&self, fact: Claim) -> Self {
        let facts = self.facts.iter().map(|&(id, is_met)| (id, is_met != ((id, is_met) == fact)));
        Self { facts: facts.collect(), ..self.clone() }
    }

    /// Its facts, each with whether it is met.
    pub fn constraints(&self) -> impl Iterator<Item = (&Constraint, bool)> + Clone {
        self.facts.iter().map(|&(id, is_met)| (&self.logic[id], is_met))
    }

    pub fn admits(&self, value: &Value) -> bool {
        self.admits_besides(None, value)
    }

    /// Without a look at the fact that it is `known` to meet.
    fn admits_besides(&self, known: Option<Id>, value: &Value) -> bool {
        let is_true = |&(id, is_met): &Claim| {
            Some(id) == known
                || self.logic[id].is_annotation()
                || self.logic.holds(id, value) == is_met
        };
        self.types.has(Type::of(value)) && self.facts.iter().all(is_true)
    }

    /// Its values, if it lists them.
    pub fn listed(&self) -> Option<impl Iterator<Item = &Value>> {
        let lists = self.facts.iter().filter_map(|&(id, is_met)| match &self.logic[id] {
            Constraint::Enum(values) if is_met => Some((id, values)),
            _ => None,
        });
        let (id, values) = lists.min_by_key(|(_, values)| values.len())?;
        Some(values.iter().filter(move |value| self.admits_besides(Some(id), value)))
    }

    /// How many characters, items or members a value of this type may have.
    pub fn size(&self, of: Type) -> RangeInclusive<usize> {
        let (mut min, mut max) = (0, usize::MAX);
        for fact in self.constraints() {
            let (low, high) = match fact {
                (Constraint::Size(own, _), _) if *own != of => continue,
                (Constraint::Size(_, range), true) => (*range.start(), *range.end()),
                (Constraint::Size(_, range), false) => match range.start().checked_sub(1) {
                    Some(below) => (0, below),
                    None => (range.end().saturating_add(1), usize::MAX),
                },
                // Of the arrays and objects that are ruled out, only an empty one is likely.
                (Constraint::Enum(values), false) if values.iter().any(|it| is_empty(it, of)) => {
                    (1, usize::MAX)
                }
                _ => continue,
            };
            (min, max) = (min.max(low), max.min(high));
        }
        min..=max
    }

    /// What the `siblings` of an `unevaluated` keyword surely apply.
    pub fn evaluators(&self, siblings: &[Id]) -> Vec<&Constraint> {
        self.logic.evaluators(siblings, |arm| self.all.contains(&(arm, true)))
    }
}

fn is_empty(value: &Value, of: Type) -> bool {
    let len = value.as_array().map(Vec::len).or(value.as_object().map(serde_json::Map::len));
    Type::of(value) == of && len == Some(0)
}
