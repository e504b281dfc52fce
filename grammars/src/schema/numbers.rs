//! Draws numbers that a case is likely to admit.

use serde_json::Value;

use super::case::Case;
use super::logic::Constraint;
use crate::dice::Dice;

/// Beyond this, a reader that keeps numbers as floats changes them.
const EXACT: f64 = (1_u64 << 53) as f64;

/// The plainest numbers, and the bounds as the schema writes them.
pub(super) fn given(case: &Case) -> Vec<Value> {
    let limits = case.constraints().filter_map(|(constraint, _)| match constraint {
        Constraint::Bound { limit, .. } => Some(limit.clone().into()),
        _ => None,
    });
    [0.into(), 1.into(), 0.5.into()].into_iter().chain(limits).collect()
}

pub(super) fn draw(case: &Case, is_integer: bool, dice: &mut impl Dice) -> Option<Value> {
    let (mut low, mut high, mut step) = (f64::MIN, f64::MAX, None);
    for fact in case.constraints() {
        match fact {
            (Constraint::Bound { limit, is_upper, .. }, is_met) if *is_upper == is_met => {
                high = high.min(limit.as_f64()?);
            }
            (Constraint::Bound { limit, .. }, _) => low = low.max(limit.as_f64()?),
            (&Constraint::MultipleOf(own), true) => {
                step = Some(step.map_or(own, |step| common(step, own)))
            }
            _ => {}
        }
    }
    let unit = match step {
        Some(step) if is_integer => common(step, 1.0),
        Some(step) => step,
        None if is_integer => 1.0,
        None => dice.pick(&[0.5_f64, 0.1, 0.001, 1e-9]).min((high - low) / 8.0),
    };
    // In units from here on.
    let (low, high) = ((low / unit).ceil(), (high / unit).floor());
    let origin = 0_f64.max(low).min(high);
    let reach = if is_integer { EXACT / unit } else { 1e9 }.floor();
    let centre = if origin.abs() < reach { 0.0 } else { origin };
    let (low, high) = (low.max(centre - reach), high.min(centre + reach));
    let units = match dice.up_to(7) {
        0..=2 => origin + dice.count(5.0, 1000) as f64,
        3 => origin - dice.count(5.0, 1000) as f64,
        4 => low + dice.count(0.7, 1000) as f64,
        5 => high - dice.count(0.7, 1000) as f64,
        _ => {
            let bits = dice.up_to(40);
            origin + dice.up_to((1_u64 << bits).min((high - origin) as u64)) as f64
        }
    };
    let number = units * unit;
    Some(match is_integer {
        true if number.abs() <= EXACT => (number as i64).into(),
        true => number.into(),
        false => rounded(number).into(),
    })
}

/// A small multiple of both.
fn common(one: f64, other: f64) -> f64 {
    let factors = (1..=100).map(f64::from).chain((3..=12).map(|power| 10_f64.powi(power)));
    let mut multiples = factors.map(|factor| rounded(one * factor));
    multiples.find(|multiple| rounded(multiple / other).fract() == 0.0).unwrap_or(one * other)
}

/// Without the error that a product of decimals gathers: 0.3, and not 0.30000000000000004.
fn rounded(number: f64) -> f64 {
    format!("{number:.13e}").parse().unwrap_or(number)
}
