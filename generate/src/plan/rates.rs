//! From weights to the number of times that a construction occurs in one hole of its rule.

use super::Analysis;
use crate::grammar::{ConstructionId, Grammar, Kind, Length};

/// For each construction of a choice, the logarithm of its weight. For a list's, the logarithm of
/// the mean number of items past the least. These are what tuning moves.
pub(crate) type LogWeights = Vec<f64>;

/// The mean length of a list that contains itself, unless it is stated or tuned.
const RECURSIVE_MEAN: f64 = 1.0;

/// The weights as they are declared.
pub(crate) fn declared(
    grammar: &Grammar,
    analysis: &Analysis,
    weights: &[f64],
    leaf_size: f64,
) -> LogWeights {
    let weight = |id: ConstructionId| match grammar.kind_of(id) {
        Kind::List(Length { mean: Some(mean), min, .. }) => mean - f64::from(min),
        Kind::List(_) if analysis.terminating[id] => leaf_size,
        Kind::List(_) => RECURSIVE_MEAN,
        _ => weights[id],
    };
    // `libm` gives the same bits on every machine, so a seed gives the same values.
    (0..weights.len()).map(|id| libm::log(weight(id).max(1e-12))).collect()
}

/// For each construction, a probability, or for a list's the mean length.
pub(crate) struct Rates {
    pub usual: Vec<f64>,
    /// Where the depth has run out.
    pub floor: Vec<f64>,
}

impl Rates {
    pub fn new(grammar: &Grammar, analysis: &Analysis, log_weights: &[f64]) -> Self {
        let zeros = vec![0.0; log_weights.len()];
        let mut rates = Self { usual: zeros.clone(), floor: zeros };
        for rule in &grammar.rules {
            let drawn = rule.constructions.iter().copied().filter(|&id| analysis.drawn[id]);
            if let Kind::List(length) = rule.kind {
                for id in drawn {
                    rates.usual[id] = mean_length(length, log_weights[id]);
                    rates.floor[id] =
                        if analysis.terminating[id] { rates.usual[id] } else { length.min.into() };
                }
                continue;
            }
            let (mut all, mut ends) = (0.0, 0.0);
            for id in drawn.clone() {
                let weight = libm::exp(log_weights[id]);
                rates.usual[id] = weight;
                rates.floor[id] = if analysis.terminating[id] { weight } else { 0.0 };
                all += rates.usual[id];
                ends += rates.floor[id];
            }
            for id in drawn {
                rates.usual[id] /= all;
                rates.floor[id] /= ends.max(f64::MIN_POSITIVE);
            }
        }
        rates
    }

    pub fn at(&self, depth: usize) -> &[f64] {
        if depth == 0 { &self.floor } else { &self.usual }
    }
}

/// The chance that a list with a geometric length goes on for one more item.
pub(crate) fn chance_of_more(log_weight: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_weight))
}

fn mean_length(length: Length, log_weight: f64) -> f64 {
    let room = f64::from(length.max - length.min);
    let extra = if length.is_uniform() {
        room / 2.0
    } else if length.max == Length::UNBOUNDED {
        libm::exp(log_weight)
    } else {
        libm::exp(log_weight) * (1.0 - libm::pow(chance_of_more(log_weight), room))
    };
    f64::from(length.min) + extra
}
