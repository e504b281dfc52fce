//! Moves the weights until the predicted counts meet a goal.

mod cost;
mod goal;
mod search;

use self::cost::{Balance, Cost};
use self::goal::Aim;
pub use self::goal::Goal;
use self::search::{Effort, Point, minimise};
use crate::error::check_weight;
use crate::grammar::{ConstructionId, Kind, Length, RowId};
use crate::plan::rates::{LogWeights, Rates};
use crate::predict::Process;
use crate::{Counts, Error};

/// Log weights stay within this distance of zero, so that no rate overflows or vanishes.
const LIMIT: f64 = 20.0;

/// For goals that state their counts, which users compare digit by digit.
const EXACT: Effort = Effort { steps: 500, tolerance: 1e-10 };

/// For the balanced goal, which is met at every start of a program with a large model.
const QUICK: Effort = Effort { steps: 60, tolerance: 1e-4 };

pub(crate) struct Problem<'a> {
    pub process: Process<'a>,
    /// The declared weight of each construction.
    pub weights: &'a [f64],
    pub size: f64,
}

impl Problem<'_> {
    /// Tunes `declared` towards `goal`, then makes each row of `factors` so many times as frequent.
    pub fn solve(
        &self,
        goal: &Goal,
        declared: LogWeights,
        factors: &[(RowId, f64)],
    ) -> Result<LogWeights, Error> {
        let mut tuned = match &goal.aim {
            Aim::Declared => declared,
            Aim::Equal => self.levelled(declared),
            Aim::Balanced => self.search(&Cost::Balanced(self.balance(&declared)), declared, QUICK),
            Aim::Uniform => self.search(&Cost::ChiSquared(self.uniform()), declared, EXACT),
            Aim::Weighted(weights) => {
                self.search(&Cost::ChiSquared(self.listed(weights)?), declared, EXACT)
            }
            Aim::Custom(cost) => {
                let rates = self.rates(&declared);
                let names =
                    Counts::new(self.process.grammar, &rates.usual, &self.counts(&declared));
                self.search(&Cost::Custom(&**cost, names), declared, EXACT)
            }
        };
        if factors.is_empty() {
            return Ok(tuned);
        }
        let (usual, balance) = (self.counts(&tuned), self.balance(&tuned));
        for &(row, factor) in factors {
            self.process
                .grammar
                .constructions_of(row)
                .for_each(|id| tuned[id] += libm::log(factor));
        }
        if !matches!(goal.aim, Aim::Balanced) {
            return Ok(tuned);
        }
        // The other rows give way, so that the value keeps about its size.
        let pulls = factors.iter().map(|&(row, factor)| (row, usual[row] * factor));
        let pulls = pulls.filter(|pull| pull.1 > 0.0).collect();
        Ok(self.search(&Cost::Balanced(Balance { pulls, ..balance }), tuned, QUICK))
    }

    fn search(&self, cost: &Cost<'_>, mut start: LogWeights, effort: Effort) -> LogWeights {
        let grammar = self.process.grammar;
        let free: Vec<_> = (0..start.len()).map(|id| self.is_free(id)).collect();
        for _ in 0..20 {
            if !cost.is_swamped(&self.counts(&start)) {
                break;
            }
            let growing = |id: usize| {
                !self.process.analysis.terminating[id]
                    || matches!(grammar.kind_of(id), Kind::List(_))
            };
            (0..start.len()).filter(|&id| free[id] && growing(id)).for_each(|id| start[id] -= 0.4);
        }
        minimise(start, effort, |mut at| {
            at.iter_mut().for_each(|weight| *weight = weight.clamp(-LIMIT, LIMIT));
            let rates = self.rates(&at);
            let flow = self.process.flow(&rates);
            let (cost, slopes) = cost.at(&self.process.by_row(&flow.counts));
            let slopes: Vec<f64> = grammar
                .constructions
                .iter()
                .map(|it| it.rows().map(|row| slopes[row]).sum())
                .collect();
            let mut gradient = self.process.gradient(&rates, &flow, &slopes);
            gradient.iter_mut().zip(&free).filter(|it| !*it.1).for_each(|it| *it.0 = 0.0);
            // The more often a construction occurs, the more the cost bends with its weight.
            let mean = flow.counts.iter().sum::<f64>() / at.len() as f64;
            let scales =
                flow.counts.iter().map(|count| at.len() as f64 / (count / mean + 1.0)).collect();
            Point { at, cost, gradient, scales }
        })
    }

    fn levelled(&self, mut log_weights: LogWeights) -> LogWeights {
        for (id, weight) in log_weights.iter_mut().enumerate() {
            if self.is_free(id) && !matches!(self.process.grammar.kind_of(id), Kind::List(_)) {
                *weight = 0.0;
            }
        }
        log_weights
    }

    /// Whether tuning can and may move the construction's weight.
    fn is_free(&self, id: ConstructionId) -> bool {
        let (grammar, drawn) = (self.process.grammar, &self.process.analysis.drawn);
        let rule = &grammar.rules[grammar.constructions[id].rule];
        drawn[id]
            && match rule.kind {
                Kind::Type | Kind::Optional { pinned: false } => {
                    rule.constructions.iter().any(|&other| other != id && drawn[other])
                }
                Kind::List(length) => {
                    length.max == Length::UNBOUNDED && length.mean.is_none() && !length.is_text
                }
                _ => false,
            }
    }

    fn balance(&self, log_weights: &[f64]) -> Balance {
        let (grammar, analysis) = (self.process.grammar, self.process.analysis);
        let reached = self.process.flow(&self.rates(log_weights)).counts;
        let mut shares = vec![0.0; grammar.rows.len()];
        let mut simplest = vec![0.0; reached.len()];
        for (id, construction) in grammar.constructions.iter().enumerate() {
            if let Some(row) =
                construction.rows().next().filter(|_| reached[id] != 0.0 && self.is_free(id))
            {
                shares[row] += self.weights[id];
            }
            simplest[id] = match grammar.kind_of(id) {
                Kind::List(length) => length.min.into(),
                _ => u8::from(analysis.simplest[construction.rule] == Some(id)).into(),
            };
        }
        let total = shares.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        shares.iter_mut().for_each(|share| *share /= total);
        let smallest = self.process.flow(&Rates { usual: simplest.clone(), floor: simplest });
        let least = self.process.by_row(&smallest.counts).iter().sum();
        Balance { shares, least, size: self.size.max(1.0), pulls: Vec::new() }
    }

    /// Wants each drawn construction of each type.
    fn uniform(&self) -> Vec<f64> {
        let grammar = self.process.grammar;
        let wanted = |row| {
            let mut own = grammar.constructions_of(row);
            own.any(|id| {
                self.process.analysis.drawn[id] && matches!(grammar.kind_of(id), Kind::Type)
            })
        };
        (0..grammar.rows.len()).map(|row| if wanted(row) { self.size } else { 0.0 }).collect()
    }

    fn listed(&self, weights: &[(String, f64)]) -> Result<Vec<f64>, Error> {
        let mut wanted = vec![0.0; self.process.grammar.rows.len()];
        for (name, weight) in weights {
            check_weight(name, *weight)?;
            self.process
                .grammar
                .lookup(name)?
                .rows
                .iter()
                .for_each(|&row| wanted[row] = weight * self.size);
        }
        Ok(wanted)
    }

    fn rates(&self, log_weights: &[f64]) -> Rates {
        Rates::new(self.process.grammar, self.process.analysis, log_weights)
    }

    /// The expected count of each row.
    fn counts(&self, log_weights: &[f64]) -> Vec<f64> {
        self.process.by_row(&self.process.flow(&self.rates(log_weights)).counts)
    }
}
