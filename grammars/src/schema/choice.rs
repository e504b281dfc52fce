//! The alternatives of one value's rule: its constants, each type of each case, and its lies.

use std::collections::HashSet;
use std::sync::Arc;

use quickfuzz_generate::Role;
use quickfuzz_generate::rules::{Alternative, Body, Lexeme, RuleId};
use serde_json::Value;

use super::case::{Case, Claims};
use super::form::Form;
use super::logic::Constraint;
use super::lower::Lowering;
use super::scalar::Scalars;
use super::solver::constants;
use super::types::{Type, Types};
use crate::naming::{Taken, plain};
use crate::text::Words;

/// A longer `enum` is one alternative.
const MOST_CONSTANTS: usize = 64;

const OF_EACH_TYPE: [&str; 7] = ["null", "true", "1", "0.5", "\"a\"", "[]", "{}"];

pub(super) struct Choice<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    name: String,
    alternatives: Vec<Alternative>,
    forms: Vec<Form>,
    taken: Taken,
}

impl<'l, 'a> Choice<'l, 'a> {
    pub fn define(lowering: &'l mut Lowering<'a>, id: RuleId, claims: &Claims) {
        let (name, cases) = (lowering.rules[id].name.clone(), lowering.solver.cases(claims));
        let (alternatives, forms, taken) = Default::default();
        let mut choice = Self { lowering, name, alternatives, forms, taken };
        choice.add_constants(&cases);
        choice.add_types(&cases);
        if !choice.forms.is_empty() {
            choice.add_violations(&cases);
            choice.add_wrong_types(&cases, claims);
        }
        if let [only] = &mut choice.alternatives[..] {
            only.name.clear();
        }
        choice.lowering.rules[id].body = Body::Choice(choice.alternatives);
        choice.lowering.forms.insert(id, choice.forms);
    }

    fn add_constants(&mut self, cases: &[Case]) {
        let (mut values, mut known) = (Vec::new(), HashSet::new());
        for case in cases {
            let few = case.types.iter().flat_map(constants).filter(|value| case.admits(value));
            let own: Vec<_> = match case.listed() {
                Some(listed) => listed.map(|value| (value, Role::Plain)).collect(),
                None => few.map(|value| (value, role(case, Type::of(value)))).collect(),
            };
            values.extend(own.into_iter().filter(|(value, _)| known.insert(*value)));
        }
        if values.len() > MOST_CONSTANTS {
            let texts = values.iter().map(|(value, _)| value.to_string().into_bytes());
            return self.add_leaf("enum", Role::Plain, Arc::new(Words(texts.collect())), Form::Raw);
        }
        // Otherwise long lists would take up most of each file.
        let weight = (values.len() as f64).sqrt().recip();
        for (value, role) in values {
            let name = match value {
                Value::String(text) => plain(text),
                Value::Array(_) | Value::Object(_) => Type::of(value).name().to_owned(),
                _ => plain(&value.to_string()),
            };
            let name = self.taken.unique(&name);
            self.add(
                Alternative { name, role, weight, fields: Vec::new() },
                Form::Fixed(value.clone()),
            );
        }
    }

    fn add_types(&mut self, cases: &[Case]) {
        let mut known = HashSet::new();
        for of in Type::ALL.into_iter().filter(|&of| constants(of).is_empty()) {
            for case in cases.iter().filter(|it| it.types.has(of) && it.listed().is_none()) {
                let label = case.label.and_then(|id| case.logic.0[id].place.definition());
                let (name, role, case) =
                    (label.map_or(of.name().to_owned(), plain), role(case, of), case.narrowed(of));
                match of {
                    _ if !known.insert((of, Claims::from_iter(case.facts.iter().copied()))) => {}
                    Type::Array | Type::Object => self.add_container(&name, role, case, of),
                    _ => self.add_scalar(&name, role, case, of),
                }
            }
        }
    }

    /// For each keyword, a scalar that fails it alone.
    fn add_violations(&mut self, cases: &[Case]) {
        let mut broken = HashSet::new();
        for case in cases {
            let scalars = used_types(case).and(Types::NUMBERS.or(Types::only(Type::String)));
            for (of, case) in scalars.iter().map(|of| (of, case.narrowed(of))) {
                let is_rule = |id| !matches!(case.logic[id], Constraint::Examples(_));
                for &fact in case.facts.iter().filter(|fact| is_rule(fact.0)) {
                    let (keyword, violating) = (case.logic.0[fact.0].keyword, case.violating(fact));
                    if !broken.contains(keyword) && Scalars::exist(&violating, of) {
                        broken.insert(keyword);
                        self.add_scalar(&format!("breaks_{keyword}"), Role::Lie, violating, of);
                    }
                }
            }
        }
    }

    fn add_wrong_types(&mut self, cases: &[Case], claims: &Claims) {
        let is_refused = |text: &&str| {
            let value = serde_json::from_str(text).unwrap_or_default();
            claims
                .iter()
                .any(|&(id, is_met)| self.lowering.solver.logic.holds(id, &value) != is_met)
        };
        let unused = cases.iter().map(used_types).fold(Types::NONE, Types::or).others();
        let wrong: Vec<_> =
            unused.iter().map(|of| OF_EACH_TYPE[of as usize]).filter(is_refused).collect();
        if !wrong.is_empty() {
            self.add_leaf("breaks_type", Role::Lie, Arc::new(Words::of(&wrong)), Form::Raw);
        }
    }

    fn add_container(&mut self, name: &str, role: Role, case: Case, of: Type) {
        // The cases of one value share the names of their parts, so that a user's name means all.
        let owner = if case.label.is_some() { name } else { &self.name }.to_owned();
        let name = self.taken.unique(name);
        let built = match of {
            Type::Array => self.lowering.array(case, &owner),
            _ => self.lowering.object(case, &owner),
        };
        if let Some((container, fields)) = built {
            self.add(
                Alternative { role, ..Alternative::new(name, fields) },
                Form::Container(container),
            );
        }
    }

    fn add_scalar(&mut self, name: &str, role: Role, case: Case, of: Type) {
        if let Some(scalars) = Scalars::new(case, of, self.lowering.vocabulary) {
            self.add_leaf(
                name,
                role,
                Arc::new(scalars),
                if of == Type::String { Form::Quoted } else { Form::Raw },
            );
        }
    }

    fn add_leaf(
        &mut self,
        name: &str,
        role: Role,
        lexeme: Arc<dyn Lexeme>,
        form: fn(Arc<dyn Lexeme>) -> Form,
    ) {
        let fields = vec![self.lowering.rules.add(name, Body::Text(Arc::clone(&lexeme)))];
        let name = self.taken.unique(name);
        self.add(Alternative { role, ..Alternative::new(name, fields) }, form(lexeme));
    }

    fn add(&mut self, alternative: Alternative, form: Form) {
        self.alternatives.push(alternative);
        self.forms.push(form);
    }
}

fn used_types(case: &Case) -> Types {
    let of_values =
        |values| Iterator::fold(values, Types::NONE, |all, it| all.or(Types::only(Type::of(it))));
    case.listed().map_or(case.types, of_values)
}

/// A schema that has `properties` and no `type` is meant for objects, though it takes all else too.
fn role(case: &Case, of: Type) -> Role {
    let subjects = case.constraints().map(|it| it.0.subjects()).filter(|&it| it != Types::ALL);
    let meant = subjects.fold(Types::NONE, Types::or);
    let is_unintended = case.types == Types::ALL && meant != Types::NONE && !meant.has(of);
    if is_unintended { Role::Exotic } else { Role::Plain }
}
