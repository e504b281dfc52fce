//! Finds the rules that no file can be made of, and names the one to mend.

use std::collections::HashMap;

use quickfuzz_generate::rules::{Body, RuleId};

use super::lower::{Lowering, START};
use super::{Definition, Meaning, Spelling};
use crate::{Error, sizing};

impl Lowering<'_> {
    /// Each rule must be able to end, and the start rule must do without the missing terminals.
    pub fn check(&mut self) -> Result<(), Error> {
        let least = self.rules.least();
        if let Some(endless) = self.culprit(|id| least[id].is_none()) {
            let (name, fix) = (&endless.name, "add an alternative that does not");
            return Err(endless
                .at
                .error(format!("`{name}` cannot end, as each way leads back to it; {fix}")));
        }
        let missing = self.leaves.iter().filter_map(|(&id, &rule)| {
            match &self.names.terminals[id].spelling {
                Spelling::Missing(why) => Some((rule, why)),
                _ => None,
            }
        });
        let missing: HashMap<_, _> = missing.collect();
        missing.keys().for_each(|&rule| self.rules[rule].body = Body::NOTHING);
        let least = self.rules.least();
        if least[START].is_none() {
            let needed = self.lacking(START, |id| least[id].is_none());
            if let Some(&why) = needed.iter().find_map(|id| missing.get(id)) {
                return Err(why.clone());
            }
        }
        // A part of a rule may be too large although the rule is not.
        let too_large =
            (0..least.len()).rev().find_map(|id| Some((id, sizing::excess(least[id]?)?)));
        let Some((id, excess)) = too_large else { return Ok(()) };
        let name = &self.rules[id].name;
        let owner =
            self.names.definitions.iter().find(|it| name.split("::").next() == Some(&it.name));
        Err(owner.unwrap_or(&self.names.definitions[0]).at.error(format!("`{name}` {excess}")))
    }

    /// A definition that `lacks` a value because of itself, and not only because of another.
    fn culprit(&self, lacks: impl Fn(RuleId) -> bool + Copy) -> Option<&Definition<Meaning>> {
        let definitions = self.names.definitions;
        let is_defined = |id: &RuleId| (START..START + definitions.len()).contains(id);
        let mut id = (START..START + definitions.len()).find(|&id| lacks(id))?;
        let mut is_seen = vec![false; self.rules.all().len()];
        // Each rule that lacks a value has such a field, so this comes round.
        while !(is_defined(&id) && std::mem::replace(&mut is_seen[id], true)) {
            id = self.rules[id].body.children().into_iter().find(|&child| lacks(child))?;
        }
        Some(&definitions[id - START])
    }

    /// `id`, and the rules that it leads to through those that `lack` a value.
    fn lacking(&self, id: RuleId, lacks: impl Fn(RuleId) -> bool) -> Vec<RuleId> {
        let (mut found, mut is_seen) = (vec![id], vec![false; self.rules.all().len()]);
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            let children = self.rules[id].body.children().into_iter().filter(|&it| lacks(it));
            found.extend(children.filter(|&it| !std::mem::replace(&mut is_seen[it], true)));
            next += 1;
        }
        found
    }
}
