//! Finds the derivation of a sample that meets the schema.

use std::collections::HashMap;

use quickfuzz_generate::rules::{Derivation, RuleId};
use serde_json::Value;

use super::form::{Container, Form};
use super::types::is_equal;

pub(super) struct Sample<'a> {
    pub forms: &'a HashMap<RuleId, Vec<Form>>,
    pub derivation: Derivation,
}

impl Sample<'_> {
    /// The lies come last among the alternatives, so a value that breaks one keyword is read too.
    pub fn value(&mut self, rule: RuleId, value: &Value) -> Option<()> {
        let is_scalar = !value.is_array() && !value.is_object();
        let raw = if is_scalar { value.to_string() } else { String::new() };
        let inside = value.as_str().map(str::as_bytes);
        let (arm, form) = self.forms[&rule].iter().enumerate().find(|(_, form)| match form {
            Form::Fixed(own) => is_equal(own, value),
            Form::Raw(lexeme) => lexeme.has(raw.as_bytes()),
            Form::Quoted(lexeme) => inside.is_some_and(|text| lexeme.has(text)),
            Form::Container(container) => container.case.admits(value),
        })?;
        self.derivation.push(arm as u64);
        match form {
            Form::Fixed(_) => {}
            Form::Raw(_) => self.derivation.push_text(raw.as_bytes()),
            Form::Quoted(_) => self.derivation.push_text(inside?),
            Form::Container(container) => self.container(container, value)?,
        }
        Some(())
    }

    fn container(&mut self, container: &Container, whole: &Value) -> Option<()> {
        if !container.breaches.is_empty() {
            self.derivation.push(0);
        }
        for (at, slot) in container.slots.iter().enumerate() {
            let value = slot.name.as_ref().map_or(whole.get(at), |name| whole.get(name));
            if !slot.is_required {
                self.derivation.push(value.is_some().into());
            }
            if slot.is_required || value.is_some() {
                self.value(slot.value, value?)?;
            }
        }
        let items = whole.as_array().into_iter().flatten().skip(container.slots.len());
        let has_slot =
            |name: &String| container.slots.iter().any(|slot| slot.name.as_ref() == Some(name));
        let members = whole.as_object().into_iter().flatten().filter(|(name, _)| !has_slot(name));
        let mut rest: Vec<_> = items
            .map(|it| (&[][..], it))
            .chain(members.map(|(name, it)| (name.as_bytes(), it)))
            .collect();
        for list in &container.lists {
            let own: Vec<_> = rest
                .extract_if(.., |(name, _)| list.names.as_ref().is_none_or(|it| it.has(name)))
                .collect();
            self.derivation.push(own.len() as u64);
            for (name, value) in own {
                list.names.iter().for_each(|_| self.derivation.push_text(name));
                self.value(list.value, value)?;
            }
        }
        rest.is_empty().then_some(())
    }
}
