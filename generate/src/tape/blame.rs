//! Finds out, by experiment, which parts of a shrunk value its failure needs.
//!
//! Shrinking keeps whatever makes a file shorter, and a lie often does. So first each lie is taken
//! back where the failure bears that, and then each part that is left is changed in turn.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::describe::{describe, role};
use super::naming::Parts;
use super::shrink::simpler_constructions;
use super::sites::{Node, nodes};
use super::{Choice, Span, Tape};
use crate::Role;
use crate::plan::Plan;

/// A part that is as simple as can be is needed only if so many other values all pass.
const OTHER_VALUES: usize = 2;

/// What a failure needs of its value. This is no part of the public API.
#[derive(Clone, Debug)]
pub struct Blame {
    /// With as few lies as the failure allows.
    pub tape: Tape,
    /// Its value, with the innermost of the needed parts marked.
    pub text: String,
    /// The names of the innermost constructions that cannot be simpler, in order. `None` if the
    /// test gave up before all were tried.
    pub constructions: Option<Vec<String>>,
}

/// Replays an edited tape, and tests its value if `is_worth_it` says so of the recorded one.
pub(crate) type Trial<'a> =
    dyn FnMut(&Tape, &dyn Fn(&Tape) -> bool) -> ControlFlow<(), Option<(bool, Tape)>> + 'a;

#[derive(Clone, Copy, PartialEq)]
enum Need {
    None,
    /// The simplest value in its place passes.
    Shape,
    /// It is the simplest, and others pass.
    Simplicity,
}

pub(crate) fn blame(plan: &Plan, mut tape: Tape, trial: &mut Trial<'_>) -> Blame {
    let needs = take_lies_back(plan, &mut tape, trial).continue_value();
    let needs = needs.and_then(|()| find_needs(plan, &tape, trial).continue_value());
    let parts = Parts::of(plan, &tape);
    let innermost = |is_wanted: fn(Need) -> bool| {
        let all = needs.iter().flatten().enumerate().filter(|&(_, &need)| is_wanted(need));
        let all: Vec<_> = all.map(|(index, _)| index).collect();
        let holds = |outer: usize, inner: &usize| {
            tape.extent(parts.nodes[outer].at).contains(&parts.nodes[*inner].at)
        };
        let is_innermost = |at: &usize| !all.get(at + 1).is_some_and(|next| holds(all[*at], next));
        (0..all.len()).filter(is_innermost).map(|at| all[at]).collect::<Vec<_>>()
    };
    let marked = innermost(|need| need != Need::None).into_iter().map(|it| parts.nodes[it].at);
    let text = describe(plan, &tape, &marked.collect::<Vec<_>>());
    let names = innermost(|need| need == Need::Shape).into_iter().map(|it| parts.construction(it));
    let constructions = needs.is_some().then(|| Vec::from_iter(names.collect::<BTreeSet<_>>()));
    Blame { tape, text, constructions }
}

fn take_lies_back(plan: &Plan, tape: &mut Tape, trial: &mut Trial<'_>) -> ControlFlow<()> {
    let lies = |tape: &Tape| -> Vec<_> {
        let is_lie = |node: &Node| role(plan, node.rule, &tape.0[node.at]) != Role::Plain;
        nodes(plan, tape).filter(is_lie).map(|node| node.at).collect()
    };
    let mut kept = 0;
    while let all = lies(tape)
        && let Some(&at) = all.get(kept)
    {
        let mut edits = vec![reset(tape, at)];
        if let Choice::Span(span) = tape.0[at] {
            edits.extend(simpler_constructions(plan, span).map(|id| tape.switched(at, span, id)));
        }
        kept += 1;
        for edit in &edits {
            if let Some((true, truer)) = trial(edit, &|it| lies(it).len() < all.len())? {
                // One lie may have been needed only beside the other.
                (*tape, kept) = (truer, 0);
                break;
            }
        }
    }
    ControlFlow::Continue(())
}

/// One for each node.
fn find_needs(plan: &Plan, tape: &Tape, trial: &mut Trial<'_>) -> ControlFlow<(), Vec<Need>> {
    let (mut needs, mut idle_until) = (Vec::new(), 0);
    let mut fails =
        |edit: &Tape| trial(edit, &|it| it != tape).map_continue(|it| it.map(|it| it.0));
    for node in nodes(plan, tape) {
        if node.at < idle_until {
            needs.push(Need::None);
            continue;
        }
        needs.push(match fails(&reset(tape, node.at))? {
            Some(false) => Need::Shape,
            Some(true) => {
                idle_until = tape.extent(node.at).end;
                Need::None
            }
            None => {
                let mut need = Need::None;
                for other in other_values(plan, tape, &node) {
                    match fails(&other)? {
                        Some(false) => need = Need::Simplicity,
                        Some(true) => {
                            need = Need::None;
                            break;
                        }
                        None => {}
                    }
                }
                need
            }
        });
    }
    ControlFlow::Continue(needs)
}

fn reset(tape: &Tape, at: usize) -> Tape {
    tape.replaced(tape.extent(at), &[Choice::Gap])
}

fn other_values(plan: &Plan, tape: &Tape, node: &Node) -> Vec<Tape> {
    let ranks =
        |at| (1..=OTHER_VALUES as u64).map(move |it| tape.replaced(at..at + 1, &[Choice::Int(it)]));
    match tape.0[tape.extent(node.at)] {
        [Choice::Int(_)] => ranks(node.at).collect(),
        [Choice::Span(Span { construction: Span::LEAF, .. }), Choice::Int(_), ..] => {
            ranks(node.at + 1).collect()
        }
        [Choice::Span(span), ..] => {
            let siblings = plan.grammar.rules[node.rule].constructions.iter();
            let others =
                siblings.filter(|&&id| plan.analysis.drawn[id] && id as u32 != span.construction);
            others.take(OTHER_VALUES).map(|&id| tape.switched(node.at, span, id as u32)).collect()
        }
        _ => Vec::new(),
    }
}
