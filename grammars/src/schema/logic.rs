//! A schema as constraints that each say one thing, and whether a value meets them.

use std::collections::HashSet;
use std::ops::{Index, Range, RangeInclusive};
use std::sync::Arc;

use serde_json::{Number, Value};

use super::documents::Place;
use super::ecma::Expression;
use super::types::{Type, Types, is_equal};

/// The position of a constraint. The first is the whole schema.
pub(super) type Id = usize;

#[derive(Default)]
pub(super) struct Logic(pub Vec<Node>);

pub(super) struct Node {
    pub constraint: Constraint,
    /// The schema that it is, or that has it under `keyword`.
    pub place: Place,
    pub keyword: &'static str,
}

/// One that is about some types is met by the values of all others.
pub(super) enum Constraint {
    All(Vec<Id>),
    Any(Vec<Id>),
    One(Vec<Id>),
    Not(Id),
    Type(Types),
    Enum(Vec<Value>),
    Bound {
        limit: Number,
        is_upper: bool,
        is_exclusive: bool,
    },
    MultipleOf(f64),
    /// In characters, items or members. One of its ends is open.
    Size(Type, RangeInclusive<usize>),
    Pattern(Arc<Expression>),
    /// Every value meets this and the next. They only tell what to draw.
    Format(Arc<Expression>),
    Examples(Vec<String>),
    Items(Range<usize>, Id),
    /// How many items must meet it.
    Contains(Id, RangeInclusive<usize>),
    Unique,
    Required(String),
    Members(Selector, Id),
    Names(Id),
    /// For the items or members that its `siblings` say nothing about.
    Unevaluated {
        of: Type,
        schema: Id,
        siblings: Vec<Id>,
    },
}

/// Some of an object's names.
pub(super) enum Selector {
    One(String),
    Matching(Arc<Expression>),
    AllBut(HashSet<String>, Vec<Arc<Expression>>),
}

impl Selector {
    pub fn has(&self, name: &str) -> bool {
        match self {
            Self::One(own) => own == name,
            Self::Matching(pattern) => pattern.matches(name),
            Self::AllBut(names, patterns) => {
                !names.contains(name) && !patterns.iter().any(|it| it.matches(name))
            }
        }
    }
}

impl Constraint {
    /// The types that can fail it.
    pub fn subjects(&self) -> Types {
        match *self {
            Self::Bound { .. } | Self::MultipleOf(_) => Types::NUMBERS,
            Self::Size(of, _) | Self::Unevaluated { of, .. } => Types::only(of),
            Self::Pattern(_) | Self::Format(_) | Self::Examples(_) => Types::only(Type::String),
            Self::Items(..) | Self::Contains(..) | Self::Unique => Types::only(Type::Array),
            Self::Required(_) | Self::Members(..) | Self::Names(_) => Types::only(Type::Object),
            _ => Types::ALL,
        }
    }

    pub fn is_annotation(&self) -> bool {
        matches!(self, Self::Format(_) | Self::Examples(_))
    }

    /// Those that it applies to the same value.
    pub fn operands(&self) -> &[Id] {
        match self {
            Self::All(ids) | Self::Any(ids) | Self::One(ids) => ids,
            Self::Not(id) => std::slice::from_ref(id),
            _ => &[],
        }
    }

    /// Whether it says something about the member of this name.
    pub fn evaluates_member(&self, name: &str) -> bool {
        match self {
            Self::Members(selector, _) => selector.has(name),
            _ => matches!(self, Self::Unevaluated { of: Type::Object, .. }),
        }
    }

    /// The same for the item `at`, which `meets` some schemas.
    pub fn evaluates_item(&self, at: usize, meets: impl Fn(Id) -> bool) -> bool {
        match self {
            Self::Items(range, _) => range.contains(&at),
            Self::Contains(schema, _) => meets(*schema),
            _ => matches!(self, Self::Unevaluated { of: Type::Array, .. }),
        }
    }
}

impl Index<Id> for Logic {
    type Output = Constraint;

    fn index(&self, id: Id) -> &Constraint {
        &self.0[id].constraint
    }
}

impl Logic {
    pub fn holds(&self, id: Id, value: &Value) -> bool {
        self.check(id, value).is_ok()
    }

    /// Fails with the constraint that is to blame.
    pub fn check(&self, id: Id, value: &Value) -> Result<(), Id> {
        let count = |ids: &[Id]| ids.iter().filter(|&&id| self.holds(id, value)).take(2).count();
        let is_met = match (&self[id], value) {
            (Constraint::All(ids), _) => {
                return ids.iter().try_for_each(|&id| self.check(id, value));
            }
            (Constraint::Any(ids), _) => ids.iter().any(|&id| self.holds(id, value)),
            (Constraint::One(ids), _) => count(ids) == 1,
            (Constraint::Not(id), _) => !self.holds(*id, value),
            (Constraint::Type(types), _) => types.has(Type::of(value)),
            (Constraint::Enum(values), _) => values.iter().any(|it| is_equal(it, value)),
            (constraint, _) if !constraint.subjects().has(Type::of(value)) => true,
            (constraint, Value::Number(number)) => holds_for_number(constraint, number),
            (Constraint::Size(_, range), Value::String(text)) => {
                range.contains(&text.chars().count())
            }
            (Constraint::Pattern(pattern), Value::String(text)) => pattern.matches(text),
            (_, Value::Array(items)) => return self.check_array(id, items, value),
            (_, Value::Object(members)) => return self.check_object(id, members, value),
            _ => true,
        };
        is_met.then_some(()).ok_or(id)
    }

    fn check_array(&self, id: Id, items: &[Value], whole: &Value) -> Result<(), Id> {
        let each = |schema, is_meant: &dyn Fn(usize) -> bool| {
            (0..items.len())
                .filter(|&at| is_meant(at))
                .try_for_each(|at| self.check(schema, &items[at]))
        };
        let is_met = match &self[id] {
            Constraint::Size(_, range) => range.contains(&items.len()),
            Constraint::Items(range, schema) => return each(*schema, &|at| range.contains(&at)),
            Constraint::Contains(schema, range) => {
                range.contains(&items.iter().filter(|item| self.holds(*schema, item)).count())
            }
            Constraint::Unique => {
                (0..items.len()).all(|at| !items[..at].iter().any(|it| is_equal(it, &items[at])))
            }
            Constraint::Unevaluated { schema, siblings, .. } => {
                let others = self.evaluators(siblings, |arm| self.holds(arm, whole));
                let meets = |at: usize| move |id| self.holds(id, &items[at]);
                return each(*schema, &|at| {
                    !others.iter().any(|it| it.evaluates_item(at, meets(at)))
                });
            }
            _ => true,
        };
        is_met.then_some(()).ok_or(id)
    }

    fn check_object(
        &self,
        id: Id,
        members: &serde_json::Map<String, Value>,
        whole: &Value,
    ) -> Result<(), Id> {
        let each = |schema, is_meant: &dyn Fn(&str) -> bool| {
            members.iter().filter(|it| is_meant(it.0)).try_for_each(|it| self.check(schema, it.1))
        };
        let is_met = match &self[id] {
            Constraint::Size(_, range) => range.contains(&members.len()),
            Constraint::Required(name) => members.contains_key(name),
            Constraint::Members(Selector::One(name), schema) => {
                return members.get(name).map_or(Ok(()), |value| self.check(*schema, value));
            }
            Constraint::Members(selector, schema) => {
                return each(*schema, &|name| selector.has(name));
            }
            Constraint::Names(schema) => {
                members.keys().all(|name| self.holds(*schema, &name[..].into()))
            }
            Constraint::Unevaluated { schema, siblings, .. } => {
                let others = self.evaluators(siblings, |arm| self.holds(arm, whole));
                return each(*schema, &|name| !others.iter().any(|it| it.evaluates_member(name)));
            }
            _ => true,
        };
        is_met.then_some(()).ok_or(id)
    }

    /// What `ids` apply to a value, through those of their alternatives that it `takes`.
    pub fn evaluators(&self, ids: &[Id], takes: impl Fn(Id) -> bool) -> Vec<&Constraint> {
        let (mut pending, mut found) = (ids.to_vec(), Vec::new());
        while let Some(id) = pending.pop() {
            match &self[id] {
                Constraint::All(ids) => pending.extend(ids),
                Constraint::Any(arms) | Constraint::One(arms) => {
                    pending.extend(arms.iter().filter(|&&arm| takes(arm)));
                }
                other => found.push(other),
            }
        }
        found
    }

    /// The schema that `id` only refers to, or else `id`.
    pub fn referent(&self, mut id: Id) -> Id {
        while let Constraint::All(ids) = &self[id]
            && let [only] = ids[..]
            && self.0[only].keyword.is_empty()
        {
            id = only;
        }
        id
    }
}

fn holds_for_number(constraint: &Constraint, number: &Number) -> bool {
    let real = number.as_f64().unwrap_or_default();
    match *constraint {
        Constraint::Bound { ref limit, is_upper, is_exclusive } => {
            let order = match (number.as_i128(), limit.as_i128()) {
                (Some(number), Some(limit)) => Some(number.cmp(&limit)),
                _ => Some(real).partial_cmp(&limit.as_f64()),
            };
            order.is_some_and(|it| if it.is_eq() { !is_exclusive } else { it.is_lt() == is_upper })
        }
        // As most validators compute it.
        Constraint::MultipleOf(step) if step.fract() == 0.0 => real % step == 0.0,
        Constraint::MultipleOf(step) => (real / step).fract() == 0.0,
        _ => true,
    }
}
