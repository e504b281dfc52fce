//! Puts lies, extremes and exotic constructions into a sketch.

use std::hint::select_unpredictable;

use super::{Buffers, NO_STEP, Sketch, Step, push_if};
use crate::bounds::up_to;
use crate::profile::{self, RoleWeights, weighted};
use crate::source::{Rng, unit};

/// How many sites may turn out to be switched already, or too deep for what could go there.
const TRIES: usize = 32;

/// The constructions that hold sites.
#[derive(Default)]
pub(super) struct Census {
    /// How often each of all constructions occurs.
    counts: Vec<u32>,
    /// Those that occur, each with the weight of its own sites and of those before it.
    kinds: Vec<(f64, u32)>,
}

impl Sketch<'_> {
    /// Switches so many plain sites to constructions that have one of `roles`, if it finds them.
    ///
    /// Each field has the same chance however often it occurs, so that the one length in a header
    /// lies as often as the lengths of a thousand records together.
    pub fn switch(&mut self, switches: usize, roles: RoleWeights, rng: &mut Rng) {
        let Census { counts, kinds } = &mut self.buffers.census;
        kinds.clear();
        counts.clear();
        counts.resize(self.plan.outline.parts.len(), 0);
        let mut counted = 0;
        for _ in 0..switches {
            self.count(counted, roles);
            counted = self.buffers.holders.len();
            let Some((at, step)) = (0..TRIES).find_map(|_| self.departure(roles, rng)) else {
                return;
            };
            self.buffers.steps[at as usize] = step;
            self.fill(at, rng);
        }
    }

    /// Adds all but the first `counted` holders to the census.
    fn count(&mut self, counted: usize, roles: RoleWeights) {
        let Buffers { steps, holders, census: Census { counts, kinds } } = &mut self.buffers;
        let mut total = kinds.last().map_or(0.0, |kind| kind.0);
        for &at in &holders[counted..] {
            let Step { construction, times, .. } = steps[at as usize];
            let count = &mut counts[construction as usize];
            let weight = self.plan.outline.parts[construction as usize].switchable.of(roles);
            let is_new = (*count == 0) & (weight > 0.0);
            total += select_unpredictable(is_new, weight, 0.0);
            push_if(is_new, kinds, (total, construction));
            *count += times;
        }
    }

    /// A random site, and what is to take its place.
    fn departure(&self, roles: RoleWeights, rng: &mut Rng) -> Option<(u32, Step)> {
        let (plan, Buffers { steps, holders, census }) = (self.plan, &self.buffers);
        let mark = unit(rng) * census.kinds.last()?.0;
        let (_, kind) = *census.kinds.get(census.kinds.partition_point(|kind| kind.0 <= mark))?;
        let mut before = up_to((census.counts[kind as usize] - 1).into(), rng) as u32;
        let holder = holders.iter().map(|&at| &steps[at as usize]).find(|step| {
            let times = select_unpredictable(step.construction == kind, step.times, 0);
            before.checked_sub(times).map(|fewer| before = fewer).is_none()
        })?;
        let rules = plan.outline.holes(kind);
        let weights = rules.iter().map(|&rule| plan.switchable[rule as usize].of(roles));
        let hole = weighted(weights.zip(0..), rng)?;
        let at = holder.inside + before * rules.len() as u32 + hole;
        let step =
            steps.get(at as usize).filter(|it| plan.analysis.drawn[it.construction as usize])?;
        let other = profile::departure(plan, rules[hole as usize], roles, step.depth > 0, rng)?;
        Some((at, Step { construction: other as u32, inside: NO_STEP, ..*step }))
    }
}
