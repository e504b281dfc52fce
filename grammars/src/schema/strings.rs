//! Draws strings that a case is likely to admit.

use serde_json::Value;

use super::case::Case;
use super::logic::Constraint;
use super::types::Type;
use crate::dice::Dice;
use crate::pattern::free_text;

/// The greatest `minLength` that is met, and the greatest `maxLength` that is tried.
const LONGEST: usize = 1 << 16;

const MEAN_LENGTH: f64 = 5.0;

/// What a string is damaged with, if it is not to match.
const STRAYS: [char; 8] = ['9', ' ', '-', 'Z', '\n', '%', '\0', 'é'];

/// The schema's own, and the plainest.
pub(super) fn given(case: &Case) -> Vec<Value> {
    let own = case.constraints().flat_map(|(constraint, _)| match constraint {
        Constraint::Examples(texts) => &texts[..],
        _ => &[],
    });
    // `admits` says nothing about a format.
    let has_format = |is_wanted| {
        case.constraints().any(|it| matches!(it.0, Constraint::Format(_)) && it.1 == is_wanted)
    };
    let plain = ["a", "b", ""].into_iter().filter(|_| !has_format(true));
    own.filter(|_| !has_format(false)).map(|text| &**text).chain(plain).map(Value::from).collect()
}

pub(super) fn draw(case: &Case, dice: &mut impl Dice) -> Option<String> {
    let (min, max) = Some(case.size(Type::String))
        .filter(|it| !it.is_empty() && *it.start() <= LONGEST)?
        .into_inner();
    let patterns = case.constraints().filter_map(|(constraint, is_met)| match constraint {
        Constraint::Pattern(pattern) | Constraint::Format(pattern) => Some((pattern, is_met)),
        _ => None,
    });
    let patterns: Vec<_> = patterns.collect();
    let wanted = match max <= LONGEST && dice.flag(0.1) {
        true => max,
        false => min + dice.count(MEAN_LENGTH, max - min),
    };
    let mut text: Vec<char> = match &patterns[..] {
        [] => free_text(wanted, dice).chars().collect(),
        // Patterns without anchors are all met by their texts in a row.
        [_, _, ..] if dice.flag(0.3) => patterns
            .iter()
            .filter(|it| it.1)
            .flat_map(|it| it.0.draw(1.0, dice).chars().collect::<Vec<_>>())
            .collect(),
        _ => dice.pick(&patterns).0.draw(wanted.max(1) as f64 / 2.0, dice).chars().collect(),
    };
    if patterns.iter().any(|&(_, is_met)| !is_met) {
        let at = dice.up_to(text.len() as u64) as usize;
        let end = (at + dice.count(1.0, 4)).min(text.len());
        text.splice(at..end, std::iter::repeat_n(*dice.pick(&STRAYS), 1 + dice.count(1.0, 4)));
    }
    let filler = text.last().copied().unwrap_or('a');
    text.resize(text.len().clamp(min, max), filler);
    Some(text.into_iter().collect())
}
