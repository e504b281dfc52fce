//! The arrays of a case: what is claimed of each item.

use std::ops::RangeInclusive;

use super::case::{Case, Claim, Claims};
use super::logic::Constraint;
use super::solver::Solver;
use super::types::Type;

/// The most items that may each have claims of their own.
const LONGEST_PREFIX: usize = 1000;

pub(super) struct Array {
    pub prefix: Vec<Claims>,
    /// For each item after those, if there can be any.
    pub rest: Option<Claims>,
    pub size: RangeInclusive<usize>,
    pub is_unique: bool,
}

impl Array {
    /// `None` if none was found.
    pub fn new(case: &Case, solver: &mut Solver) -> Option<Self> {
        let (mut min, mut max) = case.size(Type::Array).into_inner();
        let named = case.constraints().map(|fact| match fact {
            (Constraint::Items(range, _), true) if range.end == usize::MAX => range.start,
            (Constraint::Items(range, _), _) => range.start + 1,
            _ => 0,
        });
        let needed = case.constraints().map(|fact| match fact {
            (Constraint::Contains(_, range), true) => *range.start().min(&LONGEST_PREFIX),
            _ => 0,
        });
        let len = named.max().unwrap_or(0) + needed.sum::<usize>();
        // The last stands for the rest.
        let mut items: Vec<_> =
            (0..=len.min(LONGEST_PREFIX)).map(|at| plain_claims(case, at)).collect();
        for fact in case.constraints() {
            let last_needed = match fact {
                (Constraint::Items(range, schema), false) => {
                    items.get_mut(range.start)?.insert((*schema, false));
                    Some(range.start)
                }
                (Constraint::Contains(schema, range), true) if !range.is_empty() => {
                    let is_limited = *range.end() < max;
                    place(&mut items, (*schema, true), *range.start(), is_limited, solver)?
                }
                (Constraint::Contains(schema, range), false) if *range.start() > 0 => {
                    place(&mut items, (*schema, true), 0, true, solver)?
                }
                (Constraint::Contains(..), _)
                | (Constraint::Unique | Constraint::Unevaluated { of: Type::Array, .. }, false) => {
                    return None;
                }
                _ => None,
            };
            min = min.max(last_needed.map_or(0, |at| at + 1));
        }
        items.iter_mut().enumerate().for_each(|(at, claims)| add_unevaluated(case, at, claims));
        let possible = items.iter().take_while(|claims| solver.is_possible(claims)).count();
        let rest = items.pop().filter(|_| possible > items.len());
        max = if rest.is_some() { max } else { max.min(possible) };
        items.truncate(max);
        while items.pop_if(|last| Some(&*last) == rest.as_ref()).is_some() {}
        let is_unique = case.constraints().any(|fact| matches!(fact, (Constraint::Unique, true)));
        let rest = rest.filter(|_| max > items.len());
        (min <= max).then_some(Self { prefix: items, rest, size: min..=max, is_unique })
    }
}

fn plain_claims(case: &Case, at: usize) -> Claims {
    let claims = case.constraints().filter_map(|fact| match fact {
        (Constraint::Items(range, schema), true) if range.contains(&at) => Some((*schema, true)),
        _ => None,
    });
    claims.collect()
}

/// Makes a claim of the first `count` items that can bear it, and if it `is_limited`, the opposite
/// of all others. Gives the last of those first.
fn place(
    items: &mut [Claims],
    claim: Claim,
    count: usize,
    is_limited: bool,
    solver: &mut Solver,
) -> Option<Option<usize>> {
    let (mut left, mut last, rest) = (count, None, items.len() - 1);
    for (at, claims) in items.iter_mut().enumerate() {
        if left > 0
            && at < rest
            && solver.is_possible(&claims.iter().copied().chain([claim]).collect())
        {
            claims.insert(claim);
            (left, last) = (left - 1, Some(at));
        } else if is_limited {
            claims.insert((claim.0, !claim.1));
        }
    }
    (left == 0).then_some(last)
}

fn add_unevaluated(case: &Case, at: usize, claims: &mut Claims) {
    for fact in case.constraints() {
        if let (Constraint::Unevaluated { of: Type::Array, schema, siblings }, true) = fact {
            let meets = |id| claims.contains(&(id, true));
            if !case.evaluators(siblings).iter().any(|it| it.evaluates_item(at, meets)) {
                claims.insert((*schema, true));
            }
        }
    }
}
