//! Names the parts of a recorded tape as a reader of its types would: by their fields and values.

use super::describe::{describe_briefly, role};
use super::sites::{Node, nodes};
use super::{Choice, Place, Tape, places};
use crate::grammar::{Kind, Notation};
use crate::plan::Plan;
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

/// A part of a value that is not plain. This is no part of the public API.
#[derive(Clone, Debug)]
pub struct Fault {
    /// Never plain.
    pub role: Role,
    /// Such as `Screen.width`.
    pub field: String,
    /// Such as `65535`, or `Boundary(AllOnes)` if only the encoder knows the number.
    pub value: String,
    /// In that case, where other numbers can be put, to see which gives the same file.
    pub number: Option<Place>,
}

pub(crate) fn faults(plan: &Plan, tape: &Tape) -> Vec<Fault> {
    let (parts, places) = (Parts::of(plan, tape), places(plan, tape));
    let fault = |(index, node): (usize, &Node)| {
        let role = Some(role(plan, node.rule, &tape.0[node.at])).filter(|&it| it != Role::Plain)?;
        // A variant may hold nothing but a number that only the encoder knows.
        let is_its_own = |place: &&Place| {
            let fills_it = || tape.extent(place.at).end == tape.extent(node.at).end;
            place.at == node.at
                || (place.at == node.at + 1 && place.value().is_none() && fills_it())
        };
        let place = places.iter().filter(|place| place.numbers().is_some()).find(is_its_own);
        let value = match place.and_then(Place::value) {
            Some(number @ Literal::Number(_)) => number.to_string(),
            _ => describe_briefly(plan, tape, node, LONGEST_VALUE),
        };
        let field = parts.outwards(index).find_map(|node| parts.field(node));
        let field = field.unwrap_or_else(|| parts.type_name(index).to_owned());
        Some(Fault { role, field, value, number: place.filter(|it| it.value().is_none()).cloned() })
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
}
