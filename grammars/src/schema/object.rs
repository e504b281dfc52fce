//! The objects of a case: which members they have, and what is claimed of each.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use quickfuzz_generate::Source;
use quickfuzz_generate::rules::Lexeme;
use serde_json::Value;

use super::case::{Case, Claims};
use super::logic::{Constraint, Selector};
use super::scalar;
use super::solver::Solver;
use super::types::Type;
use crate::dice::{Dice, Seeded};

/// For the members that a schema does not name.
const NAMES: [&str; 10] = ["a", "b", "c", "x", "name", "0", "", "A b", "é", "__proto__"];

/// The greatest `minProperties` that is met.
const MOST_NEEDED: usize = 1000;

#[derive(Default)]
pub(super) struct Object {
    pub required: BTreeMap<String, Claims>,
    pub optional: BTreeMap<String, Claims>,
    /// Names for further members, by what is claimed of those.
    pub extras: BTreeMap<Claims, Vec<String>>,
    /// Whether the schema only fails to forbid those.
    pub is_merely_open: bool,
}

/// The names of the further members of which the same is claimed.
pub(super) struct Names {
    pub case: Arc<Case>,
    pub claims: Claims,
    /// Never empty.
    pub usual: Vec<String>,
}

impl Object {
    /// With only the members that must be there. `None` if none was found, as for the next.
    pub fn least(case: &Case, solver: &mut Solver) -> Option<Self> {
        let mut required = BTreeMap::<String, Claims>::new();
        for fact in case.constraints() {
            let (name, denied) = match fact {
                (Constraint::Required(name), true) => (name.clone(), None),
                (Constraint::Members(Selector::One(name), schema), false) => {
                    (name.clone(), Some(*schema))
                }
                (Constraint::Members(selector, schema), false) => (
                    candidates(case, solver).into_iter().find(|it| selector.has(it))?,
                    Some(*schema),
                ),
                (Constraint::Names(schema), false) => {
                    let is_refused = |name: &String| !case.logic.holds(*schema, &name[..].into());
                    (candidates(case, solver).into_iter().find(is_refused)?, None)
                }
                (Constraint::Unevaluated { of: Type::Object, schema, .. }, false) => {
                    ("unevaluated".to_owned(), Some(*schema))
                }
                _ => continue,
            };
            let claims = claims_of(case, &name)?;
            required.entry(name).or_insert(claims).extend(denied.map(|schema| (schema, false)));
        }
        let size = size(case)?;
        if required.len() < *size.start() {
            let numbered = (0..*size.start()).map(|number| format!("a{number}"));
            for name in
                declared(case).into_iter().cloned().chain(candidates(case, solver)).chain(numbered)
            {
                if required.len() < *size.start() && !required.contains_key(&name) {
                    required
                        .extend(possible_claims(case, &name, solver).map(|claims| (name, claims)));
                }
            }
        }
        let is_possible =
            size.contains(&required.len()) && required.values().all(|it| solver.is_possible(it));
        is_possible.then(|| Self { required, ..Self::default() })
    }

    /// `words` are the user's.
    pub fn whole(case: &Case, solver: &mut Solver, words: &[String]) -> Option<Self> {
        let (mut object, declared) = (Self::least(case, solver)?, declared(case));
        let others = candidates(case, solver).into_iter().chain(words.iter().take(200).cloned());
        for name in declared
            .iter()
            .map(|&name| name.clone())
            .chain(others.filter(|it| !declared.contains(it)))
        {
            match possible_claims(case, &name, solver)
                .filter(|_| !object.required.contains_key(&name))
            {
                Some(claims) if declared.contains(&name) => {
                    _ = object.optional.insert(name, claims)
                }
                Some(claims) => object.extras.entry(claims).or_default().push(name),
                None => {}
            }
        }
        object.is_merely_open = !declared.is_empty() && object.extras.keys().all(Claims::is_empty);
        Some(object)
    }
}

impl Lexeme for Names {
    fn draw(&self, source: &mut Source<'_>, out: &mut Vec<u8>) {
        out.extend_from_slice(Dice::pick(source, &self.usual).as_bytes());
    }

    fn has(&self, text: &[u8]) -> bool {
        str::from_utf8(text)
            .is_ok_and(|name| claims_of(&self.case, name).as_ref() == Some(&self.claims))
    }
}

fn size(case: &Case) -> Option<RangeInclusive<usize>> {
    Some(case.size(Type::Object)).filter(|size| *size.start() <= MOST_NEEDED)
}

/// The names that have a schema of their own.
fn declared(case: &Case) -> BTreeSet<&String> {
    let names = case.constraints().filter_map(|(constraint, _)| match constraint {
        Constraint::Members(Selector::One(name), _) => Some(name),
        _ => None,
    });
    names.collect()
}

/// Names of which some are likely to be allowed, and some to match each pattern.
fn candidates(case: &Case, solver: &mut Solver) -> Vec<String> {
    let (mut names, dice) = (Vec::from(NAMES.map(str::to_owned)), &mut Seeded::new());
    for fact in case.constraints() {
        match fact {
            (Constraint::Members(Selector::Matching(pattern), _), _) => {
                names.extend((0..8).map(|_| pattern.draw(2.0, dice)));
            }
            (&Constraint::Names(schema), is_met) => {
                for case in solver.strings(&Claims::from([(schema, is_met)])) {
                    let values: Vec<_> = match case.listed() {
                        Some(values) => values.cloned().collect(),
                        None => scalar::examples(&case, Type::String).take(10).collect(),
                    };
                    names.extend(values.iter().filter_map(Value::as_str).map(str::to_owned));
                }
            }
            _ => {}
        }
    }
    let mut known = BTreeSet::new();
    names.retain(|name| known.insert(name.clone()));
    names
}

/// Those of a member that can have a value.
pub(super) fn possible_claims(case: &Case, name: &str, solver: &mut Solver) -> Option<Claims> {
    claims_of(case, name).filter(|claims| solver.is_possible(claims))
}

/// `None` if there must be no such member.
pub(super) fn claims_of(case: &Case, name: &str) -> Option<Claims> {
    let mut claims = Claims::new();
    for fact in case.constraints() {
        let schema = match fact {
            (Constraint::Required(absent), false) if absent == name => return None,
            (Constraint::Names(schema), true) if !case.logic.holds(*schema, &name.into()) => {
                return None;
            }
            (Constraint::Members(selector, schema), true) if selector.has(name) => schema,
            (Constraint::Unevaluated { of: Type::Object, schema, siblings }, true)
                if !case.evaluators(siblings).iter().any(|it| it.evaluates_member(name)) =>
            {
                schema
            }
            _ => continue,
        };
        claims.insert((*schema, true));
    }
    Some(claims)
}
