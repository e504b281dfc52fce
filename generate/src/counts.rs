//! How often each construction occurs in a value.

use crate::Role;
use crate::grammar::{Grammar, Kind};
use crate::tape::{Choice, Span, Tape, siblings};

/// The mean number of each construction in a value, predicted or observed.
#[derive(Clone, Debug, PartialEq)]
pub struct Counts(pub(crate) Vec<Count>);

/// The mean number of one construction in a value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Count {
    /// `Tree::Leaf` for a variant, `Frame` for a struct, and `Frame::palette` for the `Some`, the
    /// `true` or the items of a field.
    pub name: String,
    /// Whether it is plain.
    pub role: Role,
    /// Its chance among the constructions of its type while depth remains; for the items of a
    /// list, the chance of one more. Zero for a construction that only a profile switches in.
    pub probability: f64,
    /// The mean number in a value.
    pub mean: f64,
}

impl Counts {
    /// Names the `means` of rows. `rates` are those of constructions.
    pub(crate) fn new(grammar: &Grammar, rates: &[f64], means: &[f64]) -> Self {
        let counts = (grammar.rows.iter().zip(means).enumerate()).map(|(id, (row, &mean))| {
            let rate: f64 = grammar.constructions_of(id).map(|id| rates[id]).sum();
            let probability = match grammar.rules[row.rule].kind {
                Kind::List(length) => 1.0 - 1.0 / (1.0 + (rate - f64::from(length.min)).max(0.0)),
                _ => rate,
            };
            Count { name: row.name.clone(), role: row.role, probability, mean }
        });
        Self(counts.collect())
    }

    /// The weighted mean of the counts of several generators of one type, such as one a size.
    pub fn mean(parts: impl IntoIterator<Item = (Counts, f64)>) -> Self {
        let (mut mean, mut total) = (Vec::new(), 0.0);
        for (Self(part), weight) in parts.into_iter().filter(|part| part.1 > 0.0) {
            total += weight;
            if mean.is_empty() {
                mean = part;
                continue;
            }
            for (mean, part) in mean.iter_mut().zip(part) {
                mean.probability += (part.probability - mean.probability) * weight / total;
                mean.mean += (part.mean - mean.mean) * weight / total;
            }
        }
        Self(mean)
    }

    /// The mean number of the construction with exactly this [name](Count::name).
    pub fn get(&self, name: &str) -> Option<f64> {
        self.iter().find(|count| count.name == name).map(|count| count.mean)
    }

    /// The mean number of all constructions together.
    pub fn total(&self) -> f64 {
        self.iter().map(|count| count.mean).sum()
    }

    /// Every construction, in an order that depends on the types alone.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Count> {
        self.0.iter()
    }
}

/// Adds the constructions of a recorded tape to `totals`.
pub(crate) fn tally(grammar: &Grammar, tape: &Tape, totals: &mut [f64]) {
    for (at, choice) in tape.0.iter().enumerate() {
        if let &Choice::Span(Span { rule, construction, len }) = choice {
            match grammar.rules[rule as usize].kind {
                Kind::Leaf => {}
                Kind::List(_) => {
                    let items = siblings(&tape.0[at + 1..][..len as usize]).count();
                    totals[construction as usize] += items as f64;
                }
                _ => totals[construction as usize] += 1.0,
            }
        }
    }
}
