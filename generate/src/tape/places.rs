//! Finds the parts of a tape that can be given a chosen number or string.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::put::{alike, entries_of};
use super::sites::{Node, nodes};
use super::{Choice, Span, Tape};
use crate::bounds::Bounds;
use crate::grammar::{ConstructionId, Kind, RuleId};
use crate::plan::Plan;
use crate::source::Source;
use crate::{Literal, Role};

/// How many constructions may lie between a place and the type that takes its literal.
const LONGEST_ROUTE: usize = 3;

/// What a type that takes numbers is offered: any 64 bits, with or without a sign.
const ANY_NUMBER: RangeInclusive<i128> = i64::MIN as i128..=u64::MAX as i128;

/// A part of one tape that [`Generator::put`](crate::Generator::put) can give a [`Literal`].
#[derive(Clone, Debug)]
pub struct Place {
    pub(super) at: usize,
    pub(super) access: Access,
    label: u64,
    value: Option<Literal>,
    numbers: Option<RangeInclusive<i128>>,
}

/// How a literal gets there.
#[derive(Clone, Debug)]
pub(super) enum Access {
    /// As a rank. `owner` is where the nearest struct or enum around it begins.
    Int { bounds: Bounds, owner: Option<usize> },
    /// As the ranks of a string's characters, or of a collection's bytes.
    Items { bounds: Bounds, lengths: RangeInclusive<usize> },
    /// As it is, inside these constructions, which each have one field.
    Route(Route),
}

/// The way from one rule to another that takes literals, which may be the same.
#[derive(Clone, Debug)]
pub(super) struct Route {
    pub through: Vec<ConstructionId>,
    pub end: RuleId,
}

impl Place {
    /// What it holds now, unless only the code that uses the value can tell.
    pub fn value(&self) -> Option<&Literal> {
        self.value.as_ref()
    }

    /// A range that has all the numbers that it can take; `None` if it takes bytes.
    pub fn numbers(&self) -> Option<RangeInclusive<i128>> {
        self.numbers.clone()
    }

    /// Tells which field it is. It is the same in every value of one generator.
    pub fn label(&self) -> u64 {
        self.label
    }
}

struct Search<'a> {
    plan: &'a Plan,
    tape: &'a Tape,
    routes: HashMap<RuleId, Vec<Route>>,
    found: Vec<Place>,
}

/// The tape must [belong to](super::belongs_to) the plan.
pub(crate) fn places(plan: &Plan, tape: &Tape) -> Vec<Place> {
    let mut search = Search { plan, tape, routes: HashMap::new(), found: Vec::new() };
    let mut covered = 0;
    for node in nodes(plan, tape) {
        if node.at >= covered && search.visit(&node) {
            covered = tape.extent(node.at).end;
        }
    }
    search.found
}

impl Search<'_> {
    /// Tells whether one place covers all that is inside the node.
    fn visit(&mut self, node: &Node) -> bool {
        let (plan, choices) = (self.plan, &self.tape.0[self.tape.extent(node.at)]);
        if let Some(literals) = plan.literals(node.rule) {
            let value = match &choices[0] {
                Choice::Literal(literal) => Some((**literal).clone()),
                _ => Source::read_literal(plan, node.rule, literals, choices),
            };
            self.add_route(node, 0, Route { through: Vec::new(), end: node.rule }, value);
            return true;
        }
        match (plan.grammar.rules[node.rule].kind, &choices[0]) {
            (Kind::Int(bounds), &Choice::Int(rank)) => self.add_int(node, bounds, rank),
            (Kind::List(_) | Kind::Group, _) => return self.add_items(node, choices).is_some(),
            (Kind::Type | Kind::Optional { .. }, &Choice::Span(span)) => {
                self.add_routes(node, span, &choices[1..]);
            }
            _ => {}
        }
        false
    }

    fn add(
        &mut self,
        node: &Node,
        variant: usize,
        access: Access,
        value: Option<Literal>,
        numbers: Option<RangeInclusive<i128>>,
    ) {
        let (holder, field) = node.holder.unwrap_or_default();
        let label = (holder as u64) << 32 | (field as u64) << 16 | variant as u64;
        self.found.push(Place { at: node.at, access, label, value, numbers });
    }

    fn add_int(&mut self, node: &Node, bounds: Bounds, rank: u64) {
        let others = node.owner.into_iter().flat_map(|owner| {
            let alike = alike(self.plan, self.tape, owner).into_iter();
            alike.filter_map(move |(_, entries)| entries.get(node.at - owner - 1)?.bounds())
        });
        let range = others.fold(bounds.range(), |range, other| {
            let other = other.range();
            *range.start().min(other.start())..=*range.end().max(other.end())
        });
        let value = Some(Literal::Number(bounds.value(rank.min(bounds.max_rank()))));
        self.add(node, 0, Access::Int { bounds, owner: node.owner }, value, Some(range));
    }

    /// A string, or a list or an array of bytes.
    fn add_items(&mut self, node: &Node, choices: &[Choice]) -> Option<()> {
        let grammar = &self.plan.grammar;
        let rule = &grammar.rules[node.rule];
        let fields = &grammar.constructions[*rule.constructions.first()?].fields;
        let item = fields.first()?.rule;
        let Kind::Int(bounds) = grammar.rules[item].kind else { return None };
        let lengths = match rule.kind {
            Kind::List(length) => length.min as usize..=length.max as usize,
            // Two bytes are more often a pair of numbers.
            _ if fields.len() > 2 && fields.iter().all(|field| field.rule == item) => {
                fields.len()..=fields.len()
            }
            _ => return None,
        };
        let ranks = choices[1..].iter().filter_map(|choice| match choice {
            &Choice::Int(rank) => Some(rank.min(bounds.max_rank())),
            _ => None,
        });
        let bytes = if bounds.is_char {
            ranks.map(|rank| bounds.char(rank)).collect::<String>().into_bytes()
        } else if bounds.range() == (0..=255) {
            ranks.map(|rank| bounds.value(rank) as u8).collect()
        } else {
            return None;
        };
        self.add(node, 0, Access::Items { bounds, lengths }, Some(Literal::Bytes(bytes)), None);
        Some(())
    }

    /// Adds the other constructions that could hold a literal, if the span has little to lose.
    fn add_routes(&mut self, node: &Node, span: Span, inside: &[Choice]) {
        let plan = self.plan;
        let is_slight = |choice: &Choice| match choice {
            Choice::Span(span) => {
                span.construction == Span::LEAF && plan.literals(span.rule as usize).is_none()
            }
            Choice::Literal(_) => false,
            _ => true,
        };
        if !inside.iter().all(is_slight) {
            return;
        }
        let own = span.construction as usize;
        // The one number of a plain construction is most likely the field's.
        let entries = entries_of(plan, own).filter(|_| plan.analysis.drawn[own]);
        let number = match (entries.as_deref(), inside) {
            (Some([entry]), &[Choice::Int(rank)]) => {
                entry.bounds().map(|it| Literal::Number(it.value(rank.min(it.max_rank()))))
            }
            _ => None,
        };
        let find = || routes(plan, node.rule, LONGEST_ROUTE);
        let routes = self.routes.entry(node.rule).or_insert_with(find).clone();
        for (variant, route) in routes.into_iter().enumerate() {
            let value = number.clone().filter(|_| takes_numbers(plan, route.end));
            self.add_route(node, variant, route, value);
        }
    }

    fn add_route(&mut self, node: &Node, variant: usize, route: Route, value: Option<Literal>) {
        let numbers = takes_numbers(self.plan, route.end).then_some(ANY_NUMBER);
        self.add(node, variant, Access::Route(route), value, numbers);
    }
}

fn takes_numbers(plan: &Plan, rule: RuleId) -> bool {
    plan.literals(rule).and_then(|literals| literals.role(&Literal::Number(1))).is_some()
}

fn routes(plan: &Plan, rule: RuleId, longest: usize) -> Vec<Route> {
    if plan.literals(rule).is_some() {
        return vec![Route { through: Vec::new(), end: rule }];
    }
    let rule = &plan.grammar.rules[rule];
    if longest == 0 || !matches!(rule.kind, Kind::Type | Kind::Optional { .. }) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for &id in rule.constructions.iter().filter(|&&id| plan.allows(id)) {
        let construction = &plan.grammar.constructions[id];
        // An extreme would repeat the literal, or be as large as it says.
        if let ([field], false) = (&construction.fields[..], construction.role == Role::Extreme) {
            for mut route in routes(plan, field.rule, longest - 1) {
                route.through.insert(0, id);
                found.push(route);
            }
        }
    }
    found
}
