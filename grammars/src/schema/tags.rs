//! Tells the arms of a `oneOf` apart by a member such as `kind`, which spares most of the search.

use serde_json::Value;

use super::case::{Case, Claim};
use super::logic::{Constraint, Id, Logic, Selector};
use super::object::claims_of;
use super::types::{Type, Types};

/// The members that each value of a case has, with all the values that they can have.
pub(super) struct Tags(Vec<(String, Vec<Value>)>);

impl Tags {
    pub fn of(case: &Case) -> Self {
        let tags = case.constraints().filter_map(|fact| match fact {
            (Constraint::Required(name), true) if case.types == Types::only(Type::Object) => {
                let member = Case::new(&case.logic, Types::ALL, &claims_of(case, name)?)?;
                Some((name.clone(), member.listed()?.cloned().collect()))
            }
            _ => None,
        });
        Self(tags.collect())
    }

    /// Whether the claim is sure to hold, since it denies a schema that wants another tag.
    pub fn imply(&self, logic: &Logic, (id, is_met): Claim) -> bool {
        !is_met && !self.0.is_empty() && self.fail(logic, id)
    }

    fn fail(&self, logic: &Logic, id: Id) -> bool {
        match &logic[id] {
            Constraint::All(parts) => parts.iter().any(|&part| self.fail(logic, part)),
            Constraint::Members(Selector::One(name), schema) => {
                let mut own = self.0.iter().filter(|tag| tag.0 == *name);
                own.any(|(_, values)| values.iter().all(|value| !logic.holds(*schema, value)))
            }
            _ => false,
        }
    }
}
