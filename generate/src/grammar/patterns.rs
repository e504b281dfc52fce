//! Turns `match` patterns into constructions.
//!
//! A pattern needs no code of its own. It is a copy of the variant that it matches, whose fields
//! have narrower rules; the type's derived generator builds it like the original.

use super::{
    Body, Construction, GrammarBuilder, Kind, Length, Notation, REST, RowId, RuleId, Slot,
};
use crate::shape::{Pattern, Variant};
use crate::{Error, Role};

impl GrammarBuilder {
    pub(super) fn add_pattern(
        &mut self,
        row: RowId,
        variant: &Variant,
        pattern: Pattern,
    ) -> Result<(), Error> {
        let (name, rule) = (self.grammar.rows[row].name.clone(), self.grammar.rows[row].rule);
        let matched = self.matched(&name, rule, pattern)?;
        self.grammar.add_construction(Construction {
            row: Some(row),
            role: variant.role,
            weight: variant.weight,
            ..matched
        });
        Ok(())
    }

    /// The rule for those values of `rule` that match `pattern`.
    fn narrow(&mut self, name: &str, rule: RuleId, pattern: Pattern) -> Result<RuleId, Error> {
        let construction = match (pattern, self.grammar.rules[rule].kind) {
            (Pattern::Any, _) => return Ok(rule),
            (Pattern::Range(low, high), Kind::Int(bounds)) => {
                let type_name = self.grammar.rules[rule].name.clone();
                return self.narrowed(name, &type_name, bounds, low, high);
            }
            (Pattern::Slice(before, after), Kind::List(length)) => {
                self.sequence(name, rule, length, before, after)?
            }
            (Pattern::Text(text), Kind::List(length)) => {
                let exactly = |char| Pattern::Range(char as i128, char as i128);
                let chars: Vec<_> = text.chars().map(exactly).collect();
                self.sequence(name, rule, length, &chars, None)?
            }
            _ => self.matched(name, rule, pattern)?,
        };
        let rule = self.grammar.add_rule(name, Kind::Group);
        self.grammar.add_construction(Construction { rule, ..construction });
        Ok(rule)
    }

    /// A copy of the variant, tuple or array that `pattern` matches, with its fields narrowed.
    fn matched(
        &mut self,
        name: &str,
        rule: RuleId,
        pattern: Pattern,
    ) -> Result<Construction, Error> {
        let head = match pattern {
            Pattern::Struct(head, _) | Pattern::Tuple(head, ..) => head,
            Pattern::Slice(..) => "",
            _ => return Err(self.unbuildable(name, rule, "a literal or a range")),
        };
        let Some(original) = self.variant_named(rule, head) else {
            return Err(self.unbuildable(name, rule, &format!("`{head}`")));
        };
        let mut copy = Construction {
            row: None,
            counts_as: original.row,
            role: Role::Plain,
            weight: 1.0,
            ..original.clone()
        };
        let count = copy.fields.len();
        for (position, slot) in copy.fields.iter_mut().enumerate() {
            slot.rule = self.narrow(name, slot.rule, inner(pattern, slot.name, position, count))?;
        }
        Ok(copy)
    }

    fn variant_named(&self, rule: RuleId, head: &str) -> Option<&Construction> {
        let all = self.grammar.rules[rule].constructions.iter();
        all.map(|&id| &self.grammar.constructions[id])
            .filter(|variant| matches!(variant.body, Body::Arm(_)) && variant.counts_as.is_none())
            .find(|variant| match variant.notation {
                Notation::Variant(name) => name == head,
                _ => head.is_empty(),
            })
    }

    /// The items of a slice pattern as fields, with a shorter list for its `..`.
    fn sequence(
        &mut self,
        name: &str,
        list: RuleId,
        length: Length,
        before: &[Pattern],
        after: Option<&[Pattern]>,
    ) -> Result<Construction, Error> {
        let item = self.grammar.constructions[self.grammar.rules[list].constructions[0]].clone();
        let fixed = (before.len() + after.map_or(0, <[_]>::len)) as u32;
        if fixed > length.max || (after.is_none() && fixed < length.min) {
            return Err(self.unbuildable(name, list, &format!("a length of {fixed}")));
        }
        let mut fields = Vec::new();
        for &pattern in before.iter().chain(after.unwrap_or_default()) {
            fields.push(Slot { name: "", rule: self.narrow(name, item.fields[0].rule, pattern)? });
        }
        let notation = item.notation;
        if after.is_some() {
            let max = if length.max == Length::UNBOUNDED { length.max } else { length.max - fixed };
            let shorter = Length { min: length.min.saturating_sub(fixed), max, ..length };
            let rule = self.grammar.add_rule(name, Kind::List(shorter));
            self.grammar.add_construction(Construction {
                rule,
                row: None,
                counts_as: item.row,
                ..item
            });
            fields.insert(before.len(), Slot { name: REST, rule });
        }
        Ok(Construction::unnamed(list, notation, fields))
    }

    fn unbuildable(&self, name: &str, rule: RuleId, wanted: &str) -> Error {
        Error::Unbuildable {
            name: name.to_owned(),
            wanted: wanted.to_owned(),
            type_name: self.grammar.rules[rule].name.clone(),
        }
    }
}

/// What `pattern` asks of the field that is called `name` and stands at `position` of `count`.
fn inner(pattern: Pattern, name: &str, position: usize, count: usize) -> Pattern {
    let positional = |before: &[Pattern], after: &[Pattern]| {
        let from_end = (position + after.len()).checked_sub(count);
        before.get(position).or_else(|| after.get(from_end?)).copied()
    };
    let found = match pattern {
        Pattern::Struct(_, fields) => {
            fields.iter().find(|field| field.0 == name).map(|field| field.1)
        }
        Pattern::Tuple(_, before, after) => positional(before, after),
        Pattern::Slice(before, after) => positional(before, after.unwrap_or_default()),
        Pattern::Any | Pattern::Range(..) | Pattern::Text(_) => None,
    };
    found.unwrap_or(Pattern::Any)
}
