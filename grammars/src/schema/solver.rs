//! Finds the ways to meet some claims.
//!
//! There may be exponentially many, as with twenty `if`s side by side. So it looks only for enough
//! of them that each alternative of the schema is in one.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use super::array::Array;
use super::case::{Case, Claim, Claims};
use super::logic::{Constraint, Id, Logic};
use super::object::Object;
use super::scalar::Scalars;
use super::tags::Tags;
use super::tour::{Arm, Tour};
use super::types::{Type, Types};

/// For one value: how many ways are looked for, and how many choices are tried for each.
const MOST_CASES: usize = 300;
const MOST_STEPS: usize = 2000;

/// How many are looked for if the first search finds none.
const FIRST_ATTEMPTS: usize = 30;

/// For a whole schema, in claims that are looked at. It takes a few seconds.
const MOST_WORK: usize = 30_000_000;

/// How many levels of required members are looked into. A deeper one is taken to have a value.
const DEEPEST: usize = 12;

pub(super) struct Solver {
    pub logic: Arc<Logic>,
    possible: HashMap<Claims, bool>,
    /// Those that are looked for.
    types: Types,
    depth: usize,
    work: usize,
}

/// A choice that is being made.
struct Fork {
    case: Case,
    claim: Claim,
    /// The alternative that is being tried, and those that are left, the next one last.
    taken: usize,
    left: Vec<usize>,
}

impl Fork {
    /// `None` if the choice is how to fail a `oneOf`, which has other alternatives than to meet it.
    fn arm(&self) -> Option<Arm> {
        let (id, is_met) = self.claim;
        (is_met || matches!(self.case.logic[id], Constraint::All(_))).then_some((id, self.taken))
    }
}

impl Solver {
    pub fn new(logic: &Arc<Logic>) -> Self {
        Self {
            logic: Arc::clone(logic),
            possible: HashMap::new(),
            types: Types::ALL,
            depth: 0,
            work: 0,
        }
    }

    /// From then on it finds nothing.
    pub fn is_exhausted(&self) -> bool {
        self.work > MOST_WORK
    }

    pub fn cases(&mut self, claims: &Claims) -> Vec<Case> {
        let mut tour = Tour::default();
        let mut cases = Vec::from_iter(self.descend(claims, &mut tour));
        for _ in 1..if cases.is_empty() { FIRST_ATTEMPTS } else { MOST_CASES } {
            if tour.advance() {
                cases.extend(self.descend(claims, &mut tour));
            }
        }
        cases
    }

    /// Those of the cases that are strings, which have no parts that could lead back here.
    pub fn strings(&mut self, claims: &Claims) -> Vec<Case> {
        let before = std::mem::replace(&mut self.types, Types::only(Type::String));
        let cases = self.cases(claims);
        self.types = before;
        cases
    }

    pub fn is_possible(&mut self, claims: &Claims) -> bool {
        if self.depth < DEEPEST && !self.possible.contains_key(claims) {
            // What leads back here may yet have a value. If not, its rule is left out later.
            self.possible.insert(claims.clone(), true);
            self.depth += 1;
            let is_possible = self.descend(claims, &mut Tour::default()).is_some();
            self.depth -= 1;
            self.possible.insert(claims.clone(), is_possible);
        }
        self.possible.get(claims).is_none_or(|&it| it)
    }

    fn descend(&mut self, claims: &Claims, tour: &mut Tour) -> Option<Case> {
        let (mut next, mut forks) = (Case::new(&self.logic, self.types, claims), Vec::new());
        for _ in 0..MOST_STEPS {
            if let Some(mut case) = next.take().filter(|case| self.has_value(case)) {
                if case.open.iter().any(|&(_, is_met)| !is_met) {
                    let tags = Tags::of(&case);
                    case.open.retain(|&claim| !tags.imply(&self.logic, claim));
                }
                if case.open.is_empty() {
                    forks.iter().filter_map(Fork::arm).for_each(|arm| tour.finish(arm));
                    return Some(case);
                }
                let within = forks.last();
                for &(id, _) in case.open.iter().filter(|&&claim| self.is_toured(claim, within)) {
                    tour.meet(id, self.logic[id].operands().len(), within.and_then(Fork::arm));
                }
                // What is ruled out is easiest to choose once all else is known.
                case.open.sort_by_key(|&(id, is_met)| (!tour.leads_to_goal(id), !is_met));
                let claim = case.open.remove(0);
                forks.push(Fork { left: self.arms(&case, claim, tour), taken: 0, case, claim });
            }
            while forks.pop_if(|fork| fork.left.is_empty()).is_some() {}
            let fork = forks.last_mut()?;
            fork.taken = fork.left.pop()?;
            next = self.take(fork, fork.taken);
        }
        None
    }

    /// One way to fail a schema will do, but for the condition of an `if`: there, a property that
    /// is absent and one that has another value are both worth having.
    fn is_toured(&self, claim @ (id, is_met): Claim, within: Option<&Fork>) -> bool {
        let is_condition = |fork: &Fork| {
            self.logic.0[fork.claim.0].keyword == "if" && !fork.case.open.contains(&claim)
        };
        is_met || (matches!(self.logic[id], Constraint::All(_)) && within.is_some_and(is_condition))
    }

    fn arms(&self, case: &Case, (id, is_met): Claim, tour: &Tour) -> Vec<usize> {
        let operands = self.logic[id].operands();
        let mut arms: Vec<_> = (0..operands.len()).collect();
        match (&self.logic[id], is_met) {
            (_, true) => arms.sort_by_key(|&arm| tour.rank((id, arm))),
            (Constraint::All(_), _) => {
                arms.sort_by_key(|&arm| (tour.rank((id, arm)), self.harm(case, operands[arm])))
            }
            _ => arms.insert(0, operands.len()),
        }
        arms.reverse();
        arms
    }

    /// How much it is likely to rule out, if this constraint is the one that a value fails. Another
    /// value of a member that must be there anyway is how the arms of `oneOf` mostly differ.
    fn harm(&self, case: &Case, id: Id) -> u8 {
        match &self.logic[id] {
            Constraint::Type(_) => 0,
            Constraint::Members(selector, _) => {
                let is_needed = |fact: (&Constraint, bool)| matches!(fact, (Constraint::Required(name), true) if selector.has(name));
                if case.constraints().any(is_needed) { 1 } else { 4 }
            }
            Constraint::Required(_) => 2,
            _ => 3,
        }
    }

    fn take(&self, Fork { case, claim: (id, is_met), .. }: &Fork, arm: usize) -> Option<Case> {
        let (operands, mut case) = (self.logic[*id].operands(), case.clone());
        let chosen = operands.get(arm).map(|&id| self.logic.referent(id));
        let is_named = |&id: &Id| {
            *is_met
                && self.logic.0[id].place.definition().is_some()
                && self.logic.0[id].keyword.is_empty()
        };
        case.label = chosen.filter(is_named).or(case.label);
        match (&self.logic[*id], is_met) {
            // To fail `oneOf`, a value meets none of its schemas, or else two.
            (Constraint::One(_), false) if arm < operands.len() => {
                let other = operands[(arm + 1) % operands.len()];
                case.and([(operands[arm], true), (other, other != operands[arm])])
            }
            (Constraint::One(_), _) => {
                case.and((0..).zip(operands).map(|(at, &id)| (id, at == arm)))
            }
            _ => case.and([(operands[arm], *is_met)]),
        }
    }

    /// As far as the choices that have been made tell.
    fn has_value(&mut self, case: &Case) -> bool {
        self.work += 10 + case.all.len();
        if self.is_exhausted() {
            return false;
        }
        if let Some(mut values) = case.listed() {
            return values.next().is_some();
        }
        case.types.iter().any(|one| match one {
            Type::Null | Type::Boolean => constants(one).iter().any(|value| case.admits(value)),
            Type::Integer | Type::Fraction | Type::String => Scalars::exist(case, one),
            Type::Array => Array::new(case, self).is_some(),
            Type::Object => Object::least(case, self).is_some(),
        })
    }
}

/// All values of a type that has few.
pub(super) fn constants(of: Type) -> &'static [Value] {
    static ALL: [Value; 3] = [Value::Null, Value::Bool(false), Value::Bool(true)];
    match of {
        Type::Null => &ALL[..1],
        Type::Boolean => &ALL[1..],
        _ => &[],
    }
}
