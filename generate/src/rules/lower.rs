//! Turns run-time rules into a grammar, in which they keep their ids.

use std::sync::Arc;

use super::{Body, Lexeme, List, Rules};
use crate::bounds::Bounds;
use crate::grammar::{
    self, Construction, Grammar, Kind, Length, Notation, RuleId, Slot, TakesLiterals,
};
use crate::plan::analysis;
use crate::source::Hole;
use crate::{Literal, Role, Source};

/// A bounded list is not tuned, so it is kept short.
const MOST_MEAN_EXTRA: f64 = 1.5;

/// With no weight for the constructions that need a rule with no value.
pub(super) fn pruned(rules: &Rules) -> Grammar {
    let mut grammar = unpruned(rules);
    let least = analysis::least_values(&grammar);
    for construction in &mut grammar.constructions {
        if construction.children().any(|child| least[child].is_none()) {
            construction.weight = 0.0;
        }
    }
    grammar
}

pub(super) fn unpruned(rules: &Rules) -> Grammar {
    let mut grammar = Grammar::default();
    for rule in rules.all() {
        let id = grammar.add_rule(&rule.name, kind(&rule.body));
        add_constructions(&mut grammar, id, &rule.name, &rule.body);
    }
    grammar
}

fn kind(body: &Body) -> Kind {
    let any = Bounds::whole(0, u64::MAX.into());
    match body {
        Body::Choice(_) => Kind::Type,
        Body::Group(_) => Kind::Group,
        Body::Optional(_) => Kind::Optional { pinned: false },
        &Body::List(List { min, max, mean, .. }) => {
            let short = |max| f64::from(min) + MOST_MEAN_EXTRA.min(f64::from(max - min) / 2.0);
            let (mean, max) = (mean.or(max.map(short)), max.unwrap_or(Length::UNBOUNDED));
            Kind::List(Length { min, max, mean, is_text: false })
        }
        Body::Number(range) => {
            Kind::Int(any.within((*range.start()).into(), (*range.end()).into()).unwrap_or(any))
        }
        &Body::Integer { bits, is_signed } => {
            let min = if is_signed { -1 << (bits - 1) } else { 0 };
            Kind::Int(Bounds::whole(min, min + (1 << bits) - 1))
        }
        Body::Text(_) => Kind::Leaf,
    }
}

fn add_constructions(grammar: &mut Grammar, id: RuleId, name: &str, body: &Body) {
    let mut add = |arm, row: Option<String>, role, weight, notation, fields: &[RuleId]| {
        let row = row.map(|name| grammar.add_row(id, name, role));
        let fields = fields.iter().map(|&rule| Slot { name: "", rule }).collect();
        let (body, plain) = (grammar::Body::Arm(arm), Construction::unnamed(id, notation, fields));
        grammar.add_construction(Construction { row, role, weight, body, ..plain });
    };
    match body {
        Body::Choice(alternatives) => {
            for (arm, it) in (0..).zip(alternatives) {
                let row = match &*it.name {
                    "" => name.to_owned(),
                    own => format!("{name}::{own}"),
                };
                add(arm, Some(row), it.role, it.weight, Notation::Row, &it.fields);
            }
        }
        Body::Group(fields) => add(0, None, Role::Plain, 1.0, Notation::Tuple, fields),
        Body::Optional(fields) => {
            add(0, Some(format!("{name}::None")), Role::Plain, 1.0, Notation::Variant("None"), &[]);
            add(1, Some(name.to_owned()), Role::Plain, 1.0, Notation::Variant("Some"), fields);
        }
        Body::List(list) => {
            add(0, Some(name.to_owned()), Role::Plain, 1.0, Notation::List, &[list.item]);
        }
        Body::Number(_) | Body::Integer { .. } => {}
        Body::Text(lexeme) => {
            let (rule, text) = (&mut grammar.rules[id], Arc::new(Text(Arc::clone(lexeme))));
            rule.literals = Some(text.clone());
            rule.print = Some(Arc::new(move |source| text.draw(source).to_string()));
        }
    }
}

struct Text(Arc<dyn Lexeme>);

impl Text {
    fn draw(&self, source: &mut Source<'_>) -> Literal {
        let mut text = Vec::new();
        self.0.draw(source, &mut text);
        Literal::Bytes(text)
    }
}

impl TakesLiterals for Text {
    fn role(&self, literal: &Literal) -> Option<Role> {
        matches!(literal, Literal::Bytes(text) if self.0.has(text)).then_some(Role::Plain)
    }

    fn read(&self, source: &mut Source<'_>, hole: Hole) -> Option<Literal> {
        Some(hole.leaf_with(source, |source| self.draw(source)))
    }
}
