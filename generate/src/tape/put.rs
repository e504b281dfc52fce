//! Gives places of a tape chosen numbers and strings.

use std::cmp::Reverse;
use std::iter;
use std::ops::RangeInclusive;

use super::places::{Access, Place, Route};
use super::{Choice, Span, Tape};
use crate::Literal;
use crate::bounds::Bounds;
use crate::grammar::{ConstructionId, Kind};
use crate::plan::Plan;

/// What a tape has for a construction that is made of numbers alone.
#[derive(Clone, Copy)]
pub(super) enum Entry {
    /// The start of an array or a tuple.
    Head(Span),
    Int(Bounds),
}

/// `None` if a place cannot hold its literal.
pub(crate) fn put(plan: &Plan, tape: &Tape, literals: &[(&Place, Literal)]) -> Option<Tape> {
    let mut literals: Vec<_> = literals.iter().collect();
    // An edit moves only what comes after it.
    literals.sort_by_key(|(place, _)| Reverse(place.at));
    let mut edited = None;
    for (Place { at, access, .. }, literal) in literals {
        let tape = edited.as_ref().unwrap_or(tape);
        let old = tape.0.get(*at)?;
        let replaced = |new: Vec<Choice>| tape.replaced(tape.extent(*at), &new);
        edited = Some(match (access, literal, old) {
            (&Access::Int { bounds, owner }, &Literal::Number(number), _) => {
                match owner.map(|owner| (owner, alike(plan, tape, owner))) {
                    Some((owner, alike)) if !alike.is_empty() => {
                        let new = with_number(plan, tape, owner..=*at, &alike, number)?;
                        tape.replaced(tape.extent(owner), &new)
                    }
                    _ => replaced(vec![Choice::Int(bounds.rank(number)?)]),
                }
            }
            (Access::Items { bounds, lengths }, Literal::Bytes(bytes), &Choice::Span(span)) => {
                let items = items(*bounds, bytes).filter(|it| lengths.contains(&it.len()))?;
                let head = Choice::Span(Span { len: items.len() as u32, ..span });
                replaced(iter::once(head).chain(items).collect())
            }
            (Access::Route(route), ..) => replaced(along(plan, route, literal)?),
            _ => return None,
        });
    }
    edited
}

/// The construction at `at`, and then the others of its type that differ only in the ranges of
/// their numbers, the plain ones first. Empty unless it is made of numbers alone.
pub(super) fn alike(plan: &Plan, tape: &Tape, at: usize) -> Vec<(ConstructionId, Vec<Entry>)> {
    let Choice::Span(span) = tape.0[at] else { return Vec::new() };
    let own = span.construction as usize;
    let Some(entries) = entries_of(plan, own).filter(|it| it.len() == span.len as usize) else {
        return Vec::new();
    };
    let is_int = |entry: &Entry| entry.bounds().is_some();
    let siblings = &plan.grammar.rules[plan.grammar.constructions[own].rule].constructions;
    let mut alike: Vec<_> = (siblings.iter().filter(|&&id| id == own || plan.allows(id)))
        .filter_map(|&id| Some((id, entries_of(plan, id)?)))
        .filter(|(_, other)| other.iter().map(is_int).eq(entries.iter().map(is_int)))
        .collect();
    alike.sort_by_key(|&(id, _)| (id != own, !plan.analysis.drawn[id]));
    alike
}

/// The entries inside a construction, if it is made of numbers alone.
pub(super) fn entries_of(plan: &Plan, construction: ConstructionId) -> Option<Vec<Entry>> {
    let mut entries = Vec::new();
    for id in plan.grammar.constructions.get(construction)?.children() {
        let rule = &plan.grammar.rules[id];
        match (rule.kind, &rule.constructions[..]) {
            (Kind::Int(bounds), _) => entries.push(Entry::Int(bounds)),
            (Kind::Group, &[only]) => {
                let inside = entries_of(plan, only)?;
                let (construction, len) = (only as u32, inside.len() as u32);
                entries.push(Entry::Head(Span { rule: id as u32, construction, len }));
                entries.extend(inside);
            }
            _ => return None,
        }
    }
    Some(entries)
}

/// The span at the start of `path`, as the first of `alike` that can have `number` at the end of
/// `path`. Its other numbers stay as near to what they were as it allows.
fn with_number(
    plan: &Plan,
    tape: &Tape,
    path: RangeInclusive<usize>,
    alike: &[(ConstructionId, Vec<Entry>)],
    number: i128,
) -> Option<Vec<Choice>> {
    let (owner, position) = (*path.start(), path.end() - path.start() - 1);
    let holds = |entries: &[Entry]| entries.get(position)?.bounds()?.rank(number);
    let (id, entries, rank) =
        alike.iter().find_map(|(id, entries)| Some((*id, entries, holds(entries)?)))?;
    let olds = alike[0].1.iter().zip(&tape.0[owner + 1..]);
    let inside = entries.iter().zip(olds).map(|(new, old)| match (new, old) {
        (Entry::Head(span), _) => Choice::Span(*span),
        (Entry::Int(new), (Entry::Int(old), &Choice::Int(rank))) => {
            Choice::Int(new.nearest_rank(old.value(rank.min(old.max_rank()))))
        }
        _ => Choice::Gap,
    });
    let mut new: Vec<_> = iter::once(head(plan, id, entries.len())).chain(inside).collect();
    new[1 + position] = Choice::Int(rank);
    Some(new)
}

fn items(bounds: Bounds, bytes: &[u8]) -> Option<Vec<Choice>> {
    let item = |value: u32| bounds.rank(value.into()).map(Choice::Int);
    if bounds.is_char {
        str::from_utf8(bytes).ok()?.chars().map(|char| item(char.into())).collect()
    } else {
        bytes.iter().map(|&byte| item(byte.into())).collect()
    }
}

fn along(plan: &Plan, route: &Route, literal: &Literal) -> Option<Vec<Choice>> {
    let role = plan.literals(route.end)?.role(literal)?;
    let heads = (1..=route.through.len()).rev().zip(&route.through);
    let heads = heads.map(|(len, &id)| head(plan, id, len));
    let choices = heads.chain([Choice::Literal(literal.clone().into())]);
    plan.settings.profile.allows(role).then(|| choices.collect())
}

fn head(plan: &Plan, construction: ConstructionId, len: usize) -> Choice {
    let rule = plan.grammar.constructions[construction].rule as u32;
    Choice::Span(Span { rule, construction: construction as u32, len: len as u32 })
}

impl Entry {
    pub fn bounds(&self) -> Option<Bounds> {
        if let Self::Int(bounds) = self { Some(*bounds) } else { None }
    }
}
