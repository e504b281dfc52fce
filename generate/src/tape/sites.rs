//! The constructions and lists of a recorded tape, and what holds each.

use super::{Choice, Span, Tape};
use crate::grammar::{ConstructionId, Kind};
use crate::plan::Plan;

pub(super) struct Site {
    pub at: usize,
    pub span: Span,
    /// The construction that it is a field of, and which field.
    pub holder: Option<(ConstructionId, usize)>,
}

pub(super) fn sites(plan: &Plan, tape: &Tape) -> Vec<Site> {
    struct Open {
        end: usize,
        construction: ConstructionId,
        /// How many of its fields have been passed; `None` for a list, which has only one.
        fields: Option<usize>,
    }
    let (mut sites, mut open) = (Vec::new(), Vec::<Open>::new());
    for (at, choice) in tape.0.iter().enumerate() {
        while open.pop_if(|outer| outer.end == at).is_some() {}
        let holder = open.last().map(|outer| (outer.construction, outer.fields.unwrap_or(0)));
        if let Some(Open { fields: Some(fields), .. }) = open.last_mut() {
            *fields += 1;
        }
        let &Choice::Span(span) = choice else {
            continue;
        };
        let rule = span.rule as usize;
        let fields = (!matches!(plan.grammar.rules[rule].kind, Kind::List(_))).then_some(0);
        let construction = span.construction as usize;
        open.push(Open { end: at + choice.extent(), construction, fields });
        if span.construction != Span::LEAF {
            sites.push(Site { at, span, holder });
        }
    }
    sites
}
