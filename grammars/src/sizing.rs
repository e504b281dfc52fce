//! How large and how deep a language's values are.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use quickfuzz_generate::rules::{Body, Derivation, Least, Rules};

/// Past these, the tuning of the weights or the smallest value would take too long.
pub(crate) const MOST_RULES: usize = 50_000;
const LARGEST_LEAST: Least = Least { size: 100_000, height: 500 };

/// The constructions in a file for each unit of size: from that of a built-in format.
const DENSITIES: RangeInclusive<u32> = 8..=160;

/// The tokens in a file of the largest class, for each unit of size.
const TOKENS_A_UNIT: f64 = 6.0;

/// A token takes one construction in some languages, and dozens in those that have a rule for each
/// level of precedence, or hundreds of optional fields. So that files have a like length, this is
/// measured. `tokens` counts those of one value.
pub(crate) fn density(rules: &Arc<Rules>, tokens: impl Fn(&Derivation) -> usize) -> u32 {
    const SEEDS: u64 = 32;
    let Ok(generator) = rules.builder().depth(depth(rules)).size(1000).build() else {
        return *DENSITIES.start();
    };
    let tokens: usize = (0..SEEDS).map(|seed| tokens(&generator.generate(seed))).sum();
    let per_token = generator.sample(0..SEEDS).total() * SEEDS as f64 / tokens.max(1) as f64;
    ((TOKENS_A_UNIT * per_token) as u32).clamp(*DENSITIES.start(), *DENSITIES.end())
}

/// Enough levels to reach each rule, and to go round the longest way once more.
pub(crate) fn depth(rules: &Rules) -> u32 {
    let mut levels = vec![None; rules.all().len()];
    let mut queue = VecDeque::from([(0, 0_u32)]);
    while let Some((id, level)) = queue.pop_front() {
        if levels[id].is_none() {
            let level = level + u32::from(matches!(rules[id].body, Body::Choice(_)));
            levels[id] = Some(level);
            queue.extend(rules[id].body.children().into_iter().map(|child| (child, level)));
        }
    }
    (2 * levels.into_iter().flatten().max().unwrap_or(0) + 4).clamp(12, 120)
}

/// What is wrong with a rule whose smallest values are too large, to follow its name.
pub(crate) fn excess(least: Least) -> Option<&'static str> {
    (least.size > LARGEST_LEAST.size || least.height > LARGEST_LEAST.height).then_some(
        "has no value of at most 100,000 parts and 500 levels; give it a shorter way to end",
    )
}
