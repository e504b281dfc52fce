//! Which constructions the user has left in.

use crate::grammar::{Grammar, Kind, RowId, RuleId};
use crate::{Error, Profile, Role};

/// A restriction that the user has asked for by name.
#[derive(Clone, Debug)]
pub(crate) enum Filter {
    Only(String),
    Without(String),
    /// Nothing of any type that no filter of this kind names.
    OnlyType(String),
}

/// For each construction, how it may appear.
pub(crate) struct Selection {
    /// Its weight; zero if it is excluded.
    pub weights: Vec<f64>,
    /// Whether it is drawn by weight. The others can only be switched in by a profile.
    pub drawn: Vec<bool>,
}

impl Selection {
    pub fn new(
        grammar: &Grammar,
        weights: Vec<f64>,
        filters: &[Filter],
        profile: Profile,
    ) -> Result<Self, Error> {
        let drawn = grammar.constructions.iter().map(|it| it.role == Role::Plain).collect();
        let mut selection = Self { weights, drawn };
        let (mut kept, mut kept_types) = (Vec::new(), Vec::new());
        for filter in filters {
            match filter {
                Filter::Without(name) => selection.exclude(grammar, &grammar.lookup(name)?.rows),
                Filter::OnlyType(name) => kept_types.extend(grammar.lookup(name)?.types),
                Filter::Only(name) => {
                    let named = grammar.lookup(name)?;
                    if named.types.is_empty() {
                        selection.promote(grammar, &named.rows, profile)?;
                    }
                    kept.extend(named.rows);
                    kept.extend(rows_holding(grammar, named.types));
                }
            }
        }
        selection.keep_only(grammar, &kept);
        if filters.iter().any(|filter| matches!(filter, Filter::OnlyType(_))) {
            let others = (0..grammar.rows.len()).filter(|&row| {
                let rule = grammar.rows[row].rule;
                matches!(grammar.rules[rule].kind, Kind::Type) && !kept_types.contains(&rule)
            });
            selection.exclude(grammar, &others.collect::<Vec<_>>());
        }
        Ok(selection)
    }

    /// Excludes `rows`, and with them the patterns that contain them.
    fn exclude(&mut self, grammar: &Grammar, rows: &[RowId]) {
        for (construction, weight) in grammar.constructions.iter().zip(&mut self.weights) {
            if construction.rows().any(|row| rows.contains(&row)) {
                *weight = 0.0;
            }
        }
    }

    /// Excludes the siblings of `rows`.
    fn keep_only(&mut self, grammar: &Grammar, rows: &[RowId]) {
        for &row in rows {
            for &id in &grammar.rules[grammar.rows[row].rule].constructions {
                if grammar.constructions[id].row.is_some_and(|row| !rows.contains(&row)) {
                    self.weights[id] = 0.0;
                }
            }
        }
    }

    /// A lie that is asked for by name is drawn like any other construction.
    fn promote(
        &mut self,
        grammar: &Grammar,
        rows: &[RowId],
        profile: Profile,
    ) -> Result<(), Error> {
        for &row in rows {
            let role = grammar.rows[row].role;
            if !profile.allows(role) {
                return Err(Error::NotInProfile { name: grammar.rows[row].name.clone(), role });
            }
            grammar.constructions_of(row).for_each(|id| self.drawn[id] = true);
        }
        Ok(())
    }
}

/// The nearest variants that hold one of `types`, through any structs, options and lists.
fn rows_holding(grammar: &Grammar, mut types: Vec<RuleId>) -> Vec<RowId> {
    let mut rows = Vec::new();
    let mut next = 0;
    while let Some(&held) = types.get(next) {
        next += 1;
        for holder in grammar.constructions.iter().filter(|it| it.children().any(|id| id == held)) {
            let rule = &grammar.rules[holder.rule];
            if matches!(rule.kind, Kind::Type) && rule.constructions.len() > 1 {
                rows.extend(holder.row);
            } else if !types.contains(&holder.rule) {
                types.push(holder.rule);
            }
        }
    }
    rows
}
