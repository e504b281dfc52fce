//! Which constructions are possible, and which of them bring a value to its end.

use super::graph::{components, postorder};
use super::selection::Selection;
use crate::grammar::{ConstructionId, Grammar, Kind, ROOT, RuleId};
use crate::rules::Least;
use crate::{Error, Role};

const ENDLESS: u64 = u64::MAX;

pub(crate) struct Analysis {
    /// For each construction: it is not excluded, and each of its fields has a value.
    pub possible: Vec<bool>,
    /// For each construction: it is possible, and is drawn by weight.
    pub drawn: Vec<bool>,
    /// For each construction: it may stand where the depth has run out, since each of its fields
    /// is nearer to an end than its own type.
    pub terminating: Vec<bool>,
    /// For each construction: the fewest choices in a value that starts with it.
    pub sizes: Vec<u64>,
    /// For each rule: it is a recursive type, so entering it uses up one level of depth.
    pub recursive: Vec<bool>,
    /// For each rule that is a choice and has a value: the construction to take by default.
    pub simplest: Vec<Option<ConstructionId>>,
    /// The rules, each before those that it contains within one level.
    pub order: Vec<RuleId>,
    /// The rules, each before those that it contains where the depth has run out.
    pub floor_order: Vec<RuleId>,
}

impl Analysis {
    pub fn new(grammar: &Grammar, selection: &Selection) -> Result<Self, Error> {
        let possible = possible(grammar, selection)?;
        let drawn: Vec<_> = possible.iter().zip(&selection.drawn).map(|(a, b)| *a && *b).collect();
        let reach = edges(grammar, |id, _| possible[id]);

        let rule_sizes = least(grammar, &drawn, |id, sizes| size(grammar, id, sizes));
        if let Some(rule) =
            postorder(&reach, [ROOT]).into_iter().find(|&id| rule_sizes[id] == ENDLESS)
        {
            return Err(endless(grammar, &drawn, &rule_sizes, rule));
        }
        let ids = 0..grammar.constructions.len();
        let sizes: Vec<_> = ids.clone().map(|id| size(grammar, id, &rule_sizes)).collect();

        let cycles = components(&reach);
        let height = |id: ConstructionId, heights: &[u64]| {
            let construction = &grammar.constructions[id];
            let within =
                construction.children().filter(|&rule| cycles[rule] == cycles[construction.rule]);
            within.map(|rule| heights[rule].saturating_add(1)).max().unwrap_or(0)
        };
        let heights = least(grammar, &drawn, height);
        let terminating: Vec<_> = ids
            .map(|id| match grammar.kind_of(id) {
                Kind::List(_) => height(id, &heights) == 0,
                _ => height(id, &heights) <= heights[grammar.constructions[id].rule],
            })
            .collect();
        let recursive: Vec<_> = (grammar.rules.iter().enumerate())
            .map(|(id, rule)| {
                matches!(rule.kind, Kind::Type)
                    && reach[id].iter().any(|&to| cycles[to] == cycles[id])
            })
            .collect();
        let simplest = (grammar.rules.iter())
            .map(|rule| {
                let ends =
                    rule.constructions.iter().copied().filter(|&id| drawn[id] && terminating[id]);
                ends.min_by_key(|&id| (grammar.constructions[id].can_fail(), sizes[id]))
            })
            .collect();

        let at_floor =
            |id| terminating[id] || matches!(grammar.kind_of(id), Kind::List(it) if it.min > 0);
        let order = sorted(&edges(grammar, |id, child| drawn[id] && !recursive[child]));
        let floor_order = sorted(&edges(grammar, |id, _| drawn[id] && at_floor(id)));
        Ok(Self { possible, drawn, terminating, sizes, recursive, simplest, order, floor_order })
    }
}

/// For each rule, its smallest plain values, if it has any.
pub(crate) fn least_values(grammar: &Grammar) -> Vec<Option<Least>> {
    let plain: Vec<_> = grammar.constructions.iter().map(|it| it.role == Role::Plain).collect();
    let heights = least(grammar, &plain, |id, heights| {
        let fields = grammar.constructions[id].children().map(|rule| heights[rule]);
        fields.max().unwrap_or(0).saturating_add(1)
    });
    let sizes = least(grammar, &plain, |id, sizes| size(grammar, id, sizes));
    let least = |(size, height)| (height != ENDLESS).then_some(Least { size, height });
    sizes.into_iter().zip(heights).map(least).collect()
}

fn edges(grammar: &Grammar, follow: impl Fn(ConstructionId, RuleId) -> bool) -> Vec<Vec<RuleId>> {
    let mut edges = vec![Vec::new(); grammar.rules.len()];
    for (id, construction) in grammar.constructions.iter().enumerate() {
        edges[construction.rule].extend(construction.children().filter(|&child| follow(id, child)));
    }
    edges
}

fn sorted(edges: &[Vec<RuleId>]) -> Vec<RuleId> {
    postorder(edges, 0..edges.len()).into_iter().rev().collect()
}

/// Whether a value of the rule needs one of its constructions. A list that may be empty does not.
fn needs_construction(kind: Kind) -> bool {
    match kind {
        Kind::Type | Kind::Optional { .. } | Kind::Group => true,
        Kind::List(length) => length.min > 0,
        Kind::Int(_) | Kind::Leaf => false,
    }
}

/// Spreads the exclusions upwards: a construction goes when one of its fields has nothing left.
fn possible(grammar: &Grammar, selection: &Selection) -> Result<Vec<bool>, Error> {
    let mut possible: Vec<_> = selection.weights.iter().map(|&weight| weight > 0.0).collect();
    // For each rule that has nothing left, the rule where that began.
    let mut emptied_by: Vec<Option<RuleId>> = vec![None; grammar.rules.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (id, rule) in grammar.rules.iter().enumerate().rev() {
            let mut cause = id;
            for &own in &rule.constructions {
                let empty =
                    grammar.constructions[own].children().find_map(|child| emptied_by[child]);
                if let (true, Some(empty)) = (possible[own], empty) {
                    (possible[own], cause) = (false, empty);
                }
            }
            let left = rule.constructions.iter().any(|&own| possible[own] && selection.drawn[own]);
            if !left && needs_construction(rule.kind) && emptied_by[id].is_none() {
                (emptied_by[id], changed) = (Some(cause), true);
            }
        }
    }
    match emptied_by[ROOT] {
        Some(cause) => Err(Error::Empty { type_name: grammar.rules[cause].name.clone() }),
        None => Ok(possible),
    }
}

/// For each rule, the least `measure` of its drawn constructions, given that of the other rules.
fn least(
    grammar: &Grammar,
    drawn: &[bool],
    measure: impl Fn(ConstructionId, &[u64]) -> u64,
) -> Vec<u64> {
    let initial = |kind| if needs_construction(kind) { ENDLESS } else { 0 };
    let mut least: Vec<_> = grammar.rules.iter().map(|rule| initial(rule.kind)).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (id, construction) in grammar.constructions.iter().enumerate().rev() {
            let measured = measure(id, &least);
            if drawn[id] && measured < least[construction.rule] {
                (least[construction.rule], changed) = (measured, true);
            }
        }
    }
    least
}

fn size(grammar: &Grammar, id: ConstructionId, rule_sizes: &[u64]) -> u64 {
    let fields = grammar.constructions[id].children().map(|rule| rule_sizes[rule].max(1));
    let repeats = match grammar.kind_of(id) {
        Kind::List(length) => length.min.max(1),
        _ => 1,
    };
    fields.fold(0, u64::saturating_add).saturating_mul(repeats.into()).saturating_add(1)
}

/// Follows endless fields from `start` to a cycle, and blames its type with the most constructions.
fn endless(grammar: &Grammar, drawn: &[bool], sizes: &[u64], start: RuleId) -> Error {
    let endless = edges(grammar, |id, child| drawn[id] && sizes[child] == ENDLESS);
    let mut path = vec![start];
    while let Some(&next) = endless[path[path.len() - 1]].first() {
        if let Some(first) = path.iter().position(|&rule| rule == next) {
            path.drain(..first);
            break;
        }
        path.push(next);
    }
    let rules = path.into_iter().map(|id| &grammar.rules[id]);
    let blamed =
        rules.max_by_key(|rule| (matches!(rule.kind, Kind::Type), rule.constructions.len()));
    Error::Endless { type_name: blamed.map_or_else(String::new, |rule| rule.name.clone()) }
}
