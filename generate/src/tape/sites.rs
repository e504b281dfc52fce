//! The parts of a recorded tape, and what holds each.

use super::{Choice, Span, Tape};
use crate::grammar::{ConstructionId, Kind, ROOT, RuleId};
use crate::plan::Plan;

/// An entry that fills a field.
pub(super) struct Node {
    pub at: usize,
    pub rule: RuleId,
    /// The construction that it is a field of, and which field.
    pub holder: Option<(ConstructionId, usize)>,
    /// Where the nearest span around it begins that is no array or tuple, unless that is a list.
    pub owner: Option<usize>,
}

/// A construction or a list.
pub(super) struct Site {
    pub at: usize,
    pub span: Span,
    pub holder: Option<(ConstructionId, usize)>,
}

/// All entries but for those inside leaves.
pub(super) fn nodes<'a>(plan: &'a Plan, tape: &'a Tape) -> impl Iterator<Item = Node> + 'a {
    struct Open {
        end: usize,
        construction: ConstructionId,
        /// How many of its fields have been passed; `None` for a list, which has only one.
        fields: Option<usize>,
        owner: Option<usize>,
    }
    let (grammar, mut open) = (&plan.grammar, Vec::<Open>::new());
    tape.0.iter().enumerate().filter_map(move |(at, choice)| {
        while open.pop_if(|outer| outer.end == at).is_some() {}
        let holder = open.last().map(|outer| (outer.construction, outer.fields.unwrap_or(0)));
        let owner = open.last().and_then(|outer| outer.owner);
        if let Some(Open { fields: Some(fields), .. }) = open.last_mut() {
            *fields += 1;
        }
        let rule = match (choice, holder) {
            (Choice::Span(span), _) => {
                let (fields, owner) = match grammar.rules[span.rule as usize].kind {
                    Kind::List(_) => (None, None),
                    Kind::Group => (Some(0), owner),
                    _ => (Some(0), Some(at)),
                };
                let construction = span.construction as usize;
                open.push(Open { end: at + choice.extent(), construction, fields, owner });
                span.rule as usize
            }
            (_, Some((holder, field))) => {
                grammar.constructions.get(holder)?.fields.get(field)?.rule
            }
            (_, None) => ROOT,
        };
        Some(Node { at, rule, holder, owner })
    })
}

pub(super) fn sites(plan: &Plan, tape: &Tape) -> Vec<Site> {
    let site = |Node { at, holder, .. }| match tape.0[at] {
        Choice::Span(span) if span.construction != Span::LEAF => Some(Site { at, span, holder }),
        _ => None,
    };
    nodes(plan, tape).filter_map(site).collect()
}
