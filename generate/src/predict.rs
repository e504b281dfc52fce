//! The expected number of each construction in a value.
//!
//! Generation is a branching process: each hole takes a construction, whose fields are new holes.
//! The expected holes are carried from the root through each level of depth in turn. That sums
//! the powers of the mean matrix without inverting it, which would fail where it is singular.

use crate::grammar::{Grammar, Kind, ROOT, RuleId};
use crate::plan::rates::Rates;
use crate::plan::{Analysis, Plan};

#[derive(Clone, Copy)]
pub(crate) struct Process<'a> {
    pub grammar: &'a Grammar,
    pub analysis: &'a Analysis,
    /// The depth of the root's hole.
    top: usize,
}

/// The outcome of a [`Process`].
pub(crate) struct Flow {
    /// For each depth and rule, the expected number of holes.
    holes: Vec<Vec<f64>>,
    /// For each construction, the expected number of times that it occurs.
    pub counts: Vec<f64>,
}

impl<'a> Process<'a> {
    pub fn new(grammar: &'a Grammar, analysis: &'a Analysis, depth: u32) -> Self {
        Self { grammar, analysis, top: depth as usize + 1 }
    }

    pub fn flow(&self, rates: &Rates) -> Flow {
        self.flow_from(rates, [(ROOT, 1.0)])
    }

    fn flow_from(&self, rates: &Rates, roots: impl IntoIterator<Item = (RuleId, f64)>) -> Flow {
        let mut holes = vec![vec![0.0; self.grammar.rules.len()]; self.top + 1];
        let mut counts = vec![0.0; self.grammar.constructions.len()];
        for (rule, count) in roots {
            holes[self.inside(self.top, rule)][rule] += count;
        }
        for depth in (0..=self.top).rev() {
            let rates = rates.at(depth);
            for &rule in self.order(depth) {
                let here = holes[depth][rule];
                if here == 0.0 {
                    continue;
                }
                for &id in
                    self.grammar.rules[rule].constructions.iter().filter(|&&id| rates[id] > 0.0)
                {
                    let count = here * rates[id];
                    counts[id] += count;
                    for child in self.grammar.constructions[id].children() {
                        holes[self.inside(depth, child)][child] += count;
                    }
                }
            }
        }
        Flow { holes, counts }
    }

    /// The gradient of a cost by the log weights, given its gradient `slopes` by the counts.
    ///
    /// This is [`Self::flow`] run backwards: a hole is worth what its constructions are worth on
    /// average, and a construction its own slope and the worth of its fields.
    pub fn gradient(&self, rates: &Rates, flow: &Flow, slopes: &[f64]) -> Vec<f64> {
        let mut hole_worth = vec![vec![0.0; self.grammar.rules.len()]; self.top + 1];
        let (mut worth, mut gradient) = (vec![0.0; slopes.len()], vec![0.0; slopes.len()]);
        for depth in 0..=self.top {
            let rates = rates.at(depth);
            for &id in self.order(depth).iter().rev().filter(|&&id| flow.holes[depth][id] > 0.0) {
                let (rule, holes) = (&self.grammar.rules[id], flow.holes[depth][id]);
                let mut mean = 0.0;
                for &own in &rule.constructions {
                    let fields = self.grammar.constructions[own].children();
                    let fields: f64 =
                        fields.map(|child| hole_worth[self.inside(depth, child)][child]).sum();
                    worth[own] = slopes[own] + fields;
                    mean += rates[own] * worth[own];
                }
                hole_worth[depth][id] = mean;
                for &own in &rule.constructions {
                    gradient[own] += holes
                        * match rule.kind {
                            Kind::List(length) => (rates[own] - f64::from(length.min)) * worth[own],
                            _ => rates[own] * (worth[own] - mean),
                        };
                }
            }
        }
        gradient
    }

    /// Sums the counts of constructions into those of rows.
    pub fn by_row(&self, counts: &[f64]) -> Vec<f64> {
        let mut rows = vec![0.0; self.grammar.rows.len()];
        for (construction, count) in self.grammar.constructions.iter().zip(counts) {
            construction.rows().for_each(|row| rows[row] += count);
        }
        rows
    }

    /// The depth at which `rule` is built when a construction at `depth` holds it.
    fn inside(&self, depth: usize, rule: RuleId) -> usize {
        depth.saturating_sub(self.analysis.recursive[rule].into())
    }

    fn order(&self, depth: usize) -> &[RuleId] {
        if depth == 0 { &self.analysis.floor_order } else { &self.analysis.order }
    }
}

/// The expected count of each construction: exact for the valid value, and an estimate for what
/// the profile switches into it.
pub(crate) fn expected(plan: &Plan) -> Vec<f64> {
    let (process, grammar) = (plan.process(), &plan.grammar);
    let mut counts = process.flow(&plan.rates).counts;

    // A field can be switched if it occurs at all, which its count estimates.
    let mut fields = vec![0.0; grammar.rules.len()];
    fields[ROOT] = 1.0;
    for (construction, count) in grammar.constructions.iter().zip(&counts) {
        construction.children().for_each(|rule| fields[rule] += count.min(1.0));
    }
    let mut switched = vec![0.0; counts.len()];
    for (switches, roles) in plan.settings.profile.mean_switches() {
        let shares: Vec<_> = (grammar.constructions.iter().zip(&plan.switch_weights))
            .map(
                |(it, weight)| {
                    if roles.contains(&it.role) { weight * fields[it.rule] } else { 0.0 }
                },
            )
            .collect();
        let total = shares.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        switched
            .iter_mut()
            .zip(shares)
            .for_each(|(count, share)| *count += switches * (share / total));
    }
    let inside = (grammar.constructions.iter().zip(&switched))
        .flat_map(|(construction, &count)| construction.children().map(move |rule| (rule, count)));
    // Fields that the valid value has too are mostly kept by a switch, not added by it.
    let added =
        process.flow_from(&plan.rates, inside.filter(|&(rule, _)| fields[rule] == 0.0)).counts;
    for (id, count) in counts.iter_mut().enumerate() {
        *count += switched[id] + added[id];
    }
    counts
}
