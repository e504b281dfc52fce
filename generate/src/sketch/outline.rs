//! What a sketch needs to know of each construction.

use super::{NO_STEP, Step};
use crate::grammar::{Grammar, ROOT, RuleId};
use crate::plan::tables::Field;
use crate::profile::RoleWeights;

pub(crate) struct Outline {
    /// One for each construction, and a last one for what holds the root.
    pub(super) parts: Vec<Part>,
    /// The step that holds the root.
    pub(super) top: Step,
}

pub(super) struct Part {
    /// The rules of those of its fields that have steps.
    pub holes: Box<[u32]>,
    /// What can be switched into them, together.
    pub switchable: RoleWeights,
}

impl Outline {
    pub fn new(grammar: &Grammar, switchable: &[RoleWeights], depth: u32) -> Self {
        let part = |fields: Vec<RuleId>| {
            let fields = fields.into_iter().map(|rule| Field::new(grammar, rule));
            let holes: Box<[u32]> = fields.filter(|it| it.has_step).map(|it| it.rule).collect();
            Part { switchable: holes.iter().map(|&rule| switchable[rule as usize]).sum(), holes }
        };
        let fields = grammar.constructions.iter().map(|it| it.children().collect());
        let parts: Vec<_> = fields.chain([vec![ROOT]]).map(part).collect();
        let construction = parts.len() as u32 - 1;
        Self { parts, top: Step { construction, depth: depth + 1, times: 1, inside: NO_STEP } }
    }

    #[inline]
    pub(super) fn holes(&self, construction: u32) -> &[u32] {
        &self.parts[construction as usize].holes
    }
}
