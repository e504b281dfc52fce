//! How far the expected counts of the rows are from a goal.

use super::goal::CostFn;
use crate::Counts;
use crate::grammar::RowId;

/// How hard a balanced cost pulls a row towards a count that the user has asked for. The shares
/// of all rows add up to one, so this outweighs the rows that must give way.
const PULL: f64 = 0.5;

pub(super) enum Cost<'a> {
    /// χ² from the count that each row wants. A row that wants none is free.
    ChiSquared(Vec<f64>),
    Balanced(Balance),
    /// The user's function, and the names to show it the counts under.
    Custom(&'a CostFn, Counts),
}

/// One total, shared among many rows.
///
/// χ² would do this badly. It charges a bounded price for a row that never occurs, so it starves
/// a small construction to feed a sibling with more rows inside it. The logarithm does not.
pub(super) struct Balance {
    /// Each row's share of the total; they add up to one.
    pub shares: Vec<f64>,
    /// The total of the smallest value.
    pub least: f64,
    /// The total that is wanted beyond `least`.
    pub size: f64,
    /// Rows that the user wants at a count of their own.
    pub pulls: Vec<(RowId, f64)>,
}

impl Cost<'_> {
    /// The cost of `counts`, and its slope by each of them.
    pub fn at(&self, counts: &[f64]) -> (f64, Vec<f64>) {
        match self {
            Self::ChiSquared(wanted) => chi_squared(wanted, counts),
            Self::Balanced(balance) => balance.at(counts),
            Self::Custom(cost, names) => by_differences(*cost, names.clone(), counts),
        }
    }

    /// Whether the counts are so far above the goal that a search should not start from them.
    pub fn is_swamped(&self, counts: &[f64]) -> bool {
        let limit = match self {
            Self::ChiSquared(wanted) => 100.0 * wanted.iter().sum::<f64>(),
            Self::Balanced(balance) => balance.least + 2.0 * balance.size,
            Self::Custom(..) => 1e6,
        };
        let total: f64 = counts.iter().sum();
        total > limit || total.is_nan()
    }
}

fn chi_squared(wanted: &[f64], counts: &[f64]) -> (f64, Vec<f64>) {
    let mut cost = 0.0;
    let slopes = wanted.iter().zip(counts).map(|(&wanted, count)| {
        let error = if wanted > 0.0 { (count - wanted) / wanted } else { 0.0 };
        cost += error * error * wanted;
        2.0 * error
    });
    let slopes = slopes.collect();
    (cost, slopes)
}

impl Balance {
    fn at(&self, counts: &[f64]) -> (f64, Vec<f64>) {
        let fullness = (counts.iter().sum::<f64>() - self.least).max(0.0) / self.size;
        let mut cost = fullness * fullness / 2.0;
        let mut slopes = vec![fullness / self.size; counts.len()];
        for (row, &share) in self.shares.iter().enumerate().filter(|it| *it.1 > 0.0) {
            cost -= share * libm::log(counts[row]);
            slopes[row] -= share / counts[row];
        }
        let pull = PULL / self.pulls.len().max(1) as f64;
        for &(row, wanted) in &self.pulls {
            let error = libm::log(counts[row] / wanted);
            cost += pull * error * error;
            slopes[row] += 2.0 * pull * error / counts[row];
        }
        (cost, slopes)
    }
}

fn by_differences(cost: &CostFn, mut named: Counts, counts: &[f64]) -> (f64, Vec<f64>) {
    named.0.iter_mut().zip(counts).for_each(|(named, &count)| named.mean = count);
    let here = cost(&named);
    let slopes = counts.iter().enumerate().map(|(row, &count)| {
        let step = 1e-7 * count.max(1e-3);
        named.0[row].mean = count + step;
        let there = cost(&named);
        named.0[row].mean = count;
        (there - here) / step
    });
    (here, slopes.collect())
}
