//! The values of run-time rules.

use super::{Body, Rules};
use crate::grammar::{Grammar, Kind, ROOT, RuleId};
use crate::source::Hole;
use crate::tape::{Choice, Span};
use crate::{Literal, Source, Tape};

/// The numbers and texts that each [`Body`] adds, a rule's before those of its fields.
///
/// It is flat, as a tree would take an allocation for each of the dozens of levels above a token.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Derivation {
    /// A text stands here as its length.
    numbers: Vec<u64>,
    texts: Vec<u8>,
}

/// Gives a derivation's entries in their order. Past the end, they are zero and empty.
#[derive(Clone)]
pub struct Reader<'a> {
    numbers: &'a [u64],
    texts: &'a [u8],
}

impl Derivation {
    /// Adds a position, a length or a number.
    pub fn push(&mut self, number: u64) {
        self.numbers.push(number);
    }

    /// Adds a text.
    pub fn push_text(&mut self, text: &[u8]) {
        self.push(text.len() as u64);
        self.texts.extend_from_slice(text);
    }

    /// Starts at the first entry.
    pub fn reader(&self) -> Reader<'_> {
        Reader { numbers: &self.numbers, texts: &self.texts }
    }
}

impl<'a> Reader<'a> {
    /// The next entry, as a number.
    #[inline]
    pub fn number(&mut self) -> u64 {
        self.numbers.split_off_first().copied().unwrap_or(0)
    }

    /// The next entry, as a position or a length.
    #[inline]
    pub fn index(&mut self) -> usize {
        self.number() as usize
    }

    /// The next entry, as a text.
    #[inline]
    pub fn text(&mut self) -> &'a [u8] {
        let len = self.index();
        self.texts.split_off(..len).unwrap_or_default()
    }
}

pub(super) fn draw(rules: &Rules, source: &mut Source<'_>, hole: Hole, out: &mut Derivation) {
    match &rules[hole.rule_id()].body {
        body @ (Body::Choice(_) | Body::Optional(_) | Body::Group(_)) => {
            let mut chosen = hole.open(source);
            if !matches!(body, Body::Group(_)) {
                out.push(chosen.arm().into());
            }
            for _ in 0..chosen.construction(source).fields.len() {
                let field = chosen.hole(source);
                draw(rules, source, field, out);
            }
            chosen.close(source);
        }
        Body::List(_) => {
            let length = out.numbers.len();
            out.push(0);
            hole.repeat(source, &mut |source, item, _| {
                out.numbers[length] += 1;
                draw(rules, source, item, out);
            });
        }
        Body::Number(_) | Body::Integer { .. } => out.push(hole.integer(source) as u64),
        Body::Text(lexeme) => {
            let start = out.texts.len();
            match hole.any_literal(source) {
                Some(Literal::Bytes(text)) => out.texts.extend_from_slice(text),
                _ => hole.leaf_with(source, |source| lexeme.draw(source, &mut out.texts)),
            }
            out.push((out.texts.len() - start) as u64);
        }
    }
}

/// The choices that make a derivation, with each text as a literal.
pub(crate) fn tape_of(grammar: &Grammar, derivation: &Derivation) -> Option<Tape> {
    let mut tape = Vec::new();
    record(grammar, ROOT, &mut derivation.reader(), &mut tape, super::DEEPEST)?;
    Some(Tape(tape))
}

fn record(
    grammar: &Grammar,
    id: RuleId,
    reader: &mut Reader<'_>,
    tape: &mut Vec<Choice>,
    levels: usize,
) -> Option<()> {
    let rule = &grammar.rules[id];
    let (arm, times) = match rule.kind {
        Kind::Type | Kind::Optional { .. } => (reader.index(), 1),
        Kind::Group => (0, 1),
        Kind::List(_) => (0, reader.index()),
        Kind::Int(bounds) => {
            let bits = reader.number();
            let rank = bounds.rank(bits.into()).or(bounds.rank(bits.cast_signed().into()))?;
            tape.push(Choice::Int(rank));
            return Some(());
        }
        Kind::Leaf => {
            tape.push(Choice::Literal(Literal::Bytes(reader.text().to_vec()).into()));
            return Some(());
        }
    };
    let (construction, start) = (*rule.constructions.get(arm)?, tape.len());
    tape.push(Choice::Gap);
    for _ in 0..times {
        for field in grammar.constructions[construction].children() {
            record(grammar, field, reader, tape, levels.checked_sub(1)?)?;
        }
    }
    let len = (tape.len() - start - 1) as u32;
    tape[start] = Choice::Span(Span { rule: id as u32, construction: construction as u32, len });
    Some(())
}
