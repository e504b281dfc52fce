//! Generators composed from weighted constructions.

use std::fmt;

use crate::error::check_weight;
use crate::grammar::GrammarBuilder;
use crate::shape::{Family, ShapeFn};
use crate::{Error, Generate};

/// A set of ways to build a type.
///
/// Each type that derives [`Generate`] is the set of its own constructions. The attributes
/// [`interface`](crate::interface) and [`patterns`](crate::patterns) declare further sets.
pub trait Constructions: 'static {
    /// The type that they build.
    type Output: Generate;

    #[doc(hidden)]
    fn family() -> Option<Family>;
}

impl<T: Generate> Constructions for T {
    type Output = T;

    fn family() -> Option<Family> {
        None
    }
}

/// The constructions that a generator draws, with their weights. [`spec!`](crate::spec) writes one.
///
/// A type that a spec mentions is built only by the constructions that the spec lists. Any other
/// type keeps its own.
#[derive(Clone, Debug, Default)]
pub struct Spec(Vec<Entry>);

#[derive(Clone)]
struct Entry {
    output: ShapeFn,
    family: Option<Family>,
    /// `None` stands for all the constructions, at their declared weights.
    name: Option<&'static str>,
    weight: f64,
}

impl Spec {
    #[doc(hidden)]
    pub fn entry<C: Constructions>(name: Option<&'static str>) -> Self {
        Self(vec![Entry { output: C::Output::shape, family: C::family(), name, weight: 1.0 }])
    }

    /// Joins specs into one, multiplying the weights in each by the weight that it comes with.
    pub fn group(members: impl IntoIterator<Item = (Spec, f64)>) -> Self {
        let scaled = |(spec, factor): (Spec, f64)| {
            spec.0.into_iter().map(move |entry| Entry { weight: entry.weight * factor, ..entry })
        };
        Self(members.into_iter().flat_map(scaled).collect())
    }

    /// Adds the spec's families to the grammar, and returns the weight of each construction.
    pub(crate) fn weigh(&self, builder: &mut GrammarBuilder) -> Result<Vec<f64>, Error> {
        let mut listed = Vec::new();
        // A family's arguments can bring in the types that other entries are about.
        let mut waiting: Vec<_> = self.0.iter().collect();
        while !waiting.is_empty() {
            let ready = waiting.iter().position(|entry| builder.rule_of(entry.output).is_ok());
            let entry = waiting.remove(ready.unwrap_or(0));
            let rule = builder.rule_of(entry.output)?;
            let rows = match entry.family {
                Some(family) => builder.attach(family)?,
                None => builder.own_rows(rule),
            };
            listed.push((entry, rule, rows));
        }

        let grammar = builder.grammar();
        let mut weights: Vec<_> = grammar.constructions.iter().map(|it| it.weight).collect();
        for &(_, rule, _) in &listed {
            grammar.rules[rule].constructions.iter().for_each(|&id| weights[id] = 0.0);
        }
        let declared = |id: usize| grammar.constructions[id].weight;
        for (entry, _, mut rows) in listed {
            if let Some(name) = entry.name {
                rows.retain(|&row| grammar.rows[row].name.rsplit("::").next() == Some(name));
                if rows.is_empty() {
                    return Err(Error::UnknownName { name: name.to_owned(), suggestion: None });
                }
            }
            for row in rows {
                check_weight(&grammar.rows[row].name, entry.weight)?;
                // A weight that is given by name takes the place of the declared one.
                let total = || grammar.constructions_of(row).map(declared).sum::<f64>();
                let scale = if entry.name.is_some() { total().recip() } else { 1.0 };
                grammar
                    .constructions_of(row)
                    .for_each(|id| weights[id] += entry.weight * declared(id) * scale);
            }
        }
        Ok(weights)
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} => {}", self.name.unwrap_or("*"), self.weight)
    }
}
