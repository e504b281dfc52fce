//! Prints a value from its tape. The tape knows more than the value: the calls that made it, and
//! which of its parts are lies.

use std::fmt::Write;

use super::sites::{Node, nodes};
use super::{Choice, Tape, siblings};
use crate::grammar::{Construction, Kind, Notation, REST, RuleId, Slot};
use crate::plan::Plan;
use crate::source::Source;
use crate::{Literal, Role};

const WIDTH: usize = 100;

/// Deeper levels are indented no further, so that the text grows linearly with the value.
const MAX_INDENT: usize = 60;

/// The value of a tape that `plan` has recorded, in about the notation of Rust. The parts that
/// begin at `needed` are marked.
pub(crate) fn describe(plan: &Plan, tape: &Tape, needed: &[usize]) -> String {
    let (printer, mut out) = (Printer { plan, tape, needed, has_marks: true }, String::new());
    printer.text(crate::grammar::ROOT, &tape.0).write(&mut out, 0);
    out
}

/// One part of it, in at most about `room` letters.
pub(super) fn describe_briefly(plan: &Plan, tape: &Tape, node: &Node, room: usize) -> String {
    let printer = Printer { plan, tape, needed: &[], has_marks: false };
    let mut text = printer.text(node.rule, &tape.0[tape.extent(node.at)]);
    if text.fit(room).is_none() && !text.items.is_empty() {
        text.items = vec![Text { open: "..".to_owned(), ..Text::default() }];
    }
    let mut out = String::new();
    text.write(&mut out, 0);
    out.chars().take(WIDTH).collect()
}

/// That of the entry that fills a hole of this `rule`.
pub(super) fn role(plan: &Plan, rule: RuleId, choice: &Choice) -> Role {
    match choice {
        Choice::Literal(literal) => literal_role(plan, rule, literal),
        Choice::Span(span) => {
            let construction = plan.grammar.constructions.get(span.construction as usize);
            construction.map_or(Role::Plain, |it| it.role)
        }
        _ => Role::Plain,
    }
}

/// The constructions of a recorded tape that are not plain, each with the field that holds it.
pub(crate) fn departures(plan: &Plan, tape: &Tape) -> Vec<(Role, String)> {
    let grammar = &plan.grammar;
    let departures = nodes(plan, tape).filter_map(|Node { at, rule, holder, .. }| {
        let (role, name) = match &tape.0[at] {
            Choice::Span(span) => {
                let row = grammar.constructions.get(span.construction as usize)?.row?;
                (grammar.rows[row].role, &grammar.rows[row].name)
            }
            Choice::Literal(literal) => {
                (literal_role(plan, rule, literal), &grammar.rules[rule].name)
            }
            _ => return None,
        };
        let holder = holder.filter(|_| matches!(grammar.rules[rule].kind, Kind::Type));
        let place = holder.and_then(|(holder, position)| {
            let holder = &grammar.constructions[holder];
            let name = &grammar.rows[holder.rows().next()?].name;
            Some(match grammar.rules[holder.rule].kind {
                Kind::Type if holder.notation != Notation::Row => {
                    format!(" in {name}::{}", holder.fields[position].name)
                }
                _ => format!(" in {name}"),
            })
        });
        (role != Role::Plain).then(|| (role, name.clone() + &place.unwrap_or_default()))
    });
    departures.collect()
}

fn literal_role(plan: &Plan, rule: RuleId, literal: &Literal) -> Role {
    plan.literals(rule).and_then(|literals| literals.role(literal)).unwrap_or(Role::Plain)
}

/// Text that is written on one line if it fits, and otherwise with a line for each item.
#[derive(Default)]
struct Text {
    open: String,
    items: Vec<Text>,
    close: &'static str,
}

struct Printer<'a> {
    plan: &'a Plan,
    tape: &'a Tape,
    /// Where the parts begin that are marked as needed.
    needed: &'a [usize],
    has_marks: bool,
}

impl Printer<'_> {
    fn text(&self, rule: RuleId, choices: &[Choice]) -> Text {
        let (plan, atom) = (self.plan, |open| Text { open, ..Text::default() });
        let mut text = match (plan.grammar.rules[rule].kind, &choices[0]) {
            (_, Choice::Literal(literal)) => atom(literal.to_string()),
            (Kind::Leaf, _) => atom(Source::print_leaf(plan, rule, &choices[1..])),
            (Kind::Int(bounds), &Choice::Int(rank)) if bounds.is_char => {
                atom(format!("{:?}", bounds.char(rank)))
            }
            (Kind::Int(bounds), &Choice::Int(rank)) => atom(bounds.value(rank).to_string()),
            (_, Choice::Span(span)) => self
                .composite(&plan.grammar.constructions[span.construction as usize], &choices[1..]),
            _ => unreachable!("a recorded tape follows its grammar"),
        };
        let role = role(plan, rule, &choices[0]);
        if self.has_marks && role != Role::Plain {
            text.open.insert_str(0, &format!("/* {role} */ "));
        }
        if self.tape.0.element_offset(&choices[0]).is_some_and(|at| self.needed.contains(&at)) {
            text.open.insert_str(0, "/* needed */ ");
        }
        text
    }

    fn composite(&self, construction: &Construction, inside: &[Choice]) -> Text {
        let plan = self.plan;
        // A list's one field stands for each of its items.
        let fields = construction.fields.iter().cycle().zip(siblings(inside));
        let is_named = |slot: &Slot| slot.name.starts_with(|first: char| !first.is_ascii_digit());
        let labelled = construction.fields.first().is_some_and(is_named);
        let row = || construction.row.map_or("", |row| &plan.grammar.rows[row].name);
        let (open, close, labelled) = match construction.notation {
            Notation::Row if inside.is_empty() => (row().to_owned(), "", false),
            Notation::Row => (format!("{}(", row()), ")", false),
            Notation::Text => {
                return Text { open: format!("{:?}", string(plan, fields)), ..Text::default() };
            }
            Notation::Variant(name) if inside.is_empty() => (name.to_owned(), "", false),
            Notation::Variant(name) if labelled => (format!("{name} {{ "), " }", true),
            Notation::Variant(name) | Notation::Call(name) => (format!("{name}("), ")", false),
            Notation::Tuple => ("(".to_owned(), ")", false),
            Notation::List => ("[".to_owned(), "]", false),
        };
        let mut items = Vec::new();
        for (slot, choices) in fields {
            let mut item = self.text(slot.rule, choices);
            if slot.name == REST {
                items.append(&mut item.items);
                continue;
            }
            if labelled {
                item.open.insert_str(0, &format!("{}: ", slot.name));
            }
            items.push(item);
        }
        Text { open, items, close }
    }
}

fn string<'a>(plan: &Plan, chars: impl Iterator<Item = (&'a Slot, &'a [Choice])>) -> String {
    let char =
        |(slot, choices): (&Slot, &[Choice])| match (plan.grammar.rules[slot.rule].kind, choices) {
            (Kind::Int(bounds), &[Choice::Int(rank)]) => Some(bounds.char(rank)),
            _ => None,
        };
    chars.filter_map(char).collect()
}

impl Text {
    /// What is left of `room` once this is on the line.
    fn fit(&self, room: usize) -> Option<usize> {
        let commas = 2 * self.items.len().saturating_sub(1);
        let room = room.checked_sub(self.open.len() + self.close.len() + commas)?;
        self.items.iter().try_fold(room, |room, item| item.fit(room))
    }

    fn write(&self, out: &mut String, indent: usize) {
        let column = out.len() - out.rfind('\n').map_or(0, |newline| newline + 1);
        let fits = self.fit(WIDTH.saturating_sub(column + 1)).is_some();
        // `Some(Palette {` opens no level of its own.
        let wraps = self.items.len() == 1 && self.close == ")" && !self.items[0].items.is_empty();
        if fits || wraps || self.items.is_empty() {
            out.push_str(&self.open);
            for (position, item) in self.items.iter().enumerate() {
                out.push_str(if position == 0 { "" } else { ", " });
                item.write(out, indent);
            }
            return out.push_str(self.close);
        }
        let inner = MAX_INDENT.min(indent + 2);
        out.push_str(self.open.trim_end());
        for item in &self.items {
            let _ = write!(out, "\n{:inner$}", "");
            item.write(out, inner);
            out.push(',');
        }
        let _ = write!(out, "\n{:indent$}{}", "", self.close.trim_start());
    }
}
