//! Names the parts of a recorded tape as a reader of its types would: by their fields and values.

use super::describe::{describe_briefly, role};
use super::sites::{Node, nodes};
use super::{Choice, Tape};
use crate::grammar::{Kind, Notation};
use crate::plan::Plan;
use crate::source::Source;
use crate::{Literal, Role};

const LONGEST_VALUE: usize = 60;

/// The parts of a tape, and what is around each.
pub(super) struct Parts<'a> {
    plan: &'a Plan,
    tape: &'a Tape,
    pub nodes: Vec<Node>,
    /// By the index of a node.
    parents: Vec<Option<usize>>,
}

/// Each part that is not plain, such as `Screen.width = 65535`.
pub(crate) fn faults(plan: &Plan, tape: &Tape) -> Vec<(Role, String)> {
    let parts = Parts::of(plan, tape);
    let fault = |(index, node): (usize, &Node)| {
        let role = role(plan, node.rule, &tape.0[node.at]);
        (role != Role::Plain).then(|| (role, parts.assignment(index)))
    };
    parts.nodes.iter().enumerate().filter_map(fault).collect()
}

impl<'a> Parts<'a> {
    pub(super) fn of(plan: &'a Plan, tape: &'a Tape) -> Self {
        let nodes: Vec<_> = nodes(plan, tape).collect();
        let (mut open, mut parents) = (Vec::<usize>::new(), Vec::new());
        for (index, node) in nodes.iter().enumerate() {
            while open.pop_if(|outer| tape.extent(nodes[*outer].at).end <= node.at).is_some() {}
            parents.push(open.last().copied());
            open.push(index);
        }
        Self { plan, tape, nodes, parents }
    }

    /// The variant or the field that a part stands for, whatever its value is.
    pub(super) fn construction(&self, index: usize) -> String {
        // A number's own variants say less than its field.
        let number = self.outwards(index).filter(|it| self.plan.literals(it.rule).is_some()).last();
        let from = number.map_or(usize::MAX, |it| it.at);
        let mut around = self.outwards(index).skip_while(|it| it.at > from);
        let name = |node: &Node| {
            self.variant(node).filter(|_| node.at != from).or_else(|| self.field(node))
        };
        around.find_map(name).unwrap_or_else(|| self.type_name(index).to_owned())
    }

    fn assignment(&self, index: usize) -> String {
        let node = &self.nodes[index];
        let value = match self.literal(node) {
            Some(number @ Literal::Number(_)) => number.to_string(),
            _ => describe_briefly(self.plan, self.tape, node, LONGEST_VALUE),
        };
        let field = self.outwards(index).find_map(|node| self.field(node));
        format!("{} = {value}", field.as_deref().unwrap_or(self.type_name(index)))
    }

    fn outwards(&self, index: usize) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(index), |&it| self.parents[it]).map(|it| &self.nodes[it])
    }

    fn type_name(&self, index: usize) -> &str {
        &self.plan.grammar.rules[self.nodes[index].rule].name
    }

    /// Its name, if its type has others.
    fn variant(&self, node: &Node) -> Option<String> {
        let (grammar, Choice::Span(span)) = (&self.plan.grammar, &self.tape.0[node.at]) else {
            return None;
        };
        let rule = &grammar.rules[node.rule];
        let row = grammar.constructions.get(span.construction as usize)?.row?;
        (matches!(rule.kind, Kind::Type) && rule.constructions.len() > 1)
            .then(|| grammar.rows[row].name.clone())
    }

    /// Such as `Screen.width`, if it fills a field with a name.
    fn field(&self, node: &Node) -> Option<String> {
        let (grammar, (holder, position)) = (&self.plan.grammar, node.holder?);
        let holder = grammar.constructions.get(holder)?;
        let name = holder.fields.get(position)?.name;
        let is_named = matches!(grammar.rules[holder.rule].kind, Kind::Type)
            && holder.notation != Notation::Row
            && name.starts_with(char::is_alphabetic);
        let row = holder.rows().next().filter(|_| is_named)?;
        Some(format!("{}.{name}", grammar.rows[row].name))
    }

    fn literal(&self, node: &Node) -> Option<Literal> {
        match &self.tape.0[self.tape.extent(node.at)] {
            [Choice::Literal(literal)] => Some((**literal).clone()),
            choices => {
                Source::read_literal(self.plan, node.rule, self.plan.literals(node.rule)?, choices)
            }
        }
    }
}
