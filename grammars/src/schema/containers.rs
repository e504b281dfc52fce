//! The rules for the parts of arrays and objects.

use std::sync::Arc;

use quickfuzz_generate::Role;
use quickfuzz_generate::rules::{self, Alternative, Body, Lexeme, RuleId};

use super::array::Array;
use super::case::{Case, Claims};
use super::form::{Breach, Container, List, Slot, UNKNOWN};
use super::lower::Lowering;
use super::object::{Names, Object, possible_claims};
use super::types::Type;
use crate::naming::plain;

/// The mean number of the members that an object has only because nothing forbids them.
const UNINTENDED: f64 = 0.05;

/// The greatest `maxItems` or `maxProperties` that a lie goes past.
const MOST_EXCEEDED: usize = 10_000;

impl Lowering<'_> {
    /// Gives its fields too, as the next does.
    pub(super) fn array(&mut self, case: Case, owner: &str) -> Option<(Container, Vec<RuleId>)> {
        let Array { prefix, rest, size, is_unique } = Array::new(&case, &mut self.solver)?;
        let mut array = Container::new(case, Type::Array);
        (array.size, array.is_unique) = (size, is_unique);
        array.breaches.extend(is_unique.then_some(Breach::Duplicate));
        let mut fields = self.breach(&mut array, owner);
        let (min, max) = array.size.clone().into_inner();
        for (at, claims) in prefix.iter().enumerate() {
            let (slot, field) = self.slot(owner, &at.to_string(), claims, at < min);
            array.slots.push(slot);
            fields.push(field);
        }
        if let Some(claims) = rest {
            let value = self.value(&claims, &format!("{owner}.item"));
            // Duplicates are dropped, so there must be some to spare.
            let least = min.saturating_sub(prefix.len());
            let least = if is_unique && min > 1 { least.saturating_mul(4) } else { least };
            let most = (max <= MOST_EXCEEDED).then(|| (max - prefix.len()).max(least) as u32);
            let list =
                rules::List { item: value, min: least.try_into().ok()?, max: most, mean: None };
            fields.push(self.rules.add(format!("{owner}::items"), Body::List(list)));
            array.lists.push(List { names: None, value });
        }
        Some((array, fields))
    }

    pub(super) fn object(&mut self, case: Case, owner: &str) -> Option<(Container, Vec<RuleId>)> {
        let members = Object::whole(&case, &mut self.solver, self.vocabulary)?;
        let is_closed = possible_claims(&case, UNKNOWN, &mut self.solver).is_none();
        let mut object = Container::new(case, Type::Object);
        object.breaches.push(Breach::Duplicate);
        object.breaches.extend((!members.required.is_empty()).then_some(Breach::MissingProperty));
        object.breaches.extend(is_closed.then_some(Breach::UnknownProperty));
        let mut fields = self.breach(&mut object, owner);
        for (table, is_required) in [(members.required, true), (members.optional, false)] {
            for (name, claims) in table {
                let (slot, field) = self.slot(owner, &plain(&name), &claims, is_required);
                object.slots.push(Slot { name: Some(name), ..slot });
                fields.push(field);
            }
        }
        for (claims, usual) in members.extras {
            let value = self.value(&claims, &format!("{owner}.other"));
            let names: Arc<dyn Lexeme> =
                Arc::new(Names { case: Arc::clone(&object.case), claims, usual });
            let name = self.rules.add("name", Body::Text(Arc::clone(&names)));
            let item = self.rules.add(format!("{owner}::others"), Body::Group(vec![name, value]));
            let list = rules::List {
                item,
                min: 0,
                max: None,
                mean: members.is_merely_open.then_some(UNINTENDED),
            };
            fields.push(self.rules.add(format!("{owner}::others"), Body::List(list)));
            object.lists.push(List { names: Some(names), value });
        }
        Some((object, fields))
    }

    fn slot(
        &mut self,
        owner: &str,
        name: &str,
        claims: &Claims,
        is_required: bool,
    ) -> (Slot, RuleId) {
        let value = self.value(claims, &format!("{owner}.{name}"));
        let field = match is_required {
            true => value,
            false => self.rules.add(format!("{owner}::{name}"), Body::Optional(vec![value])),
        };
        (Slot { name: None, value, is_required }, field)
    }

    /// Adds the breaches of a container's size to its others, and gives the field for them all.
    fn breach(&mut self, container: &mut Container, owner: &str) -> Vec<RuleId> {
        container.breaches.extend((*container.size.start() > 0).then_some(Breach::TooFew));
        container
            .breaches
            .extend((*container.size.end() <= MOST_EXCEEDED).then_some(Breach::TooMany));
        if container.breaches.is_empty() {
            return Vec::new();
        }
        let lies = container.breaches.iter().map(|&breach| {
            let which = (breach == Breach::MissingProperty)
                .then(|| self.rules.add("nth", Body::Number(0..=0xff)));
            Alternative {
                role: Role::Lie,
                ..Alternative::new(format!("{breach:?}"), which.into_iter().collect())
            }
        });
        let all = [Alternative::new("None", Vec::new())].into_iter().chain(lies).collect();
        vec![self.rules.add(format!("{owner}.Breach"), Body::Choice(all))]
    }
}

impl Container {
    fn new(case: Case, of: Type) -> Self {
        let (size, is_object) = (case.size(of), of == Type::Object);
        let (breaches, slots, lists) = Default::default();
        Self { case: Arc::new(case), is_object, breaches, slots, lists, size, is_unique: is_object }
    }
}
