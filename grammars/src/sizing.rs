//! How large and how deep a language's values are.

use std::collections::VecDeque;

use quickfuzz_generate::rules::{Body, Least, Rules};

/// Past these, the tuning of the weights or the smallest value would take too long.
pub(crate) const MOST_RULES: usize = 50_000;
const LARGEST_LEAST: Least = Least { size: 100_000, height: 500 };

/// The constructions in a file for each unit of size, as for a built-in format.
pub(crate) const USUAL_DENSITY: u32 = 8;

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
