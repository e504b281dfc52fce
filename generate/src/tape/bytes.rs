//! A tape as a file: a magic number, then each entry as a tag and its LEB128 numbers.

use super::{Choice, Span, Tape};
use crate::Literal;

const MAGIC: &[u8] = b"QFT1";

const SPAN: u64 = 0;
const INT: u64 = 1;
const BYTES: u64 = 2;
const GAP: u64 = 3;
const LITERAL_NUMBER: u64 = 4;
const LITERAL_BYTES: u64 = 5;

impl Tape {
    /// The tape in a compact form that [`Tape::from_bytes`] reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = MAGIC.to_vec();
        for choice in &self.0 {
            match choice {
                Choice::Span(span) => {
                    // A leaf's marker wraps to zero, and so takes one byte.
                    let construction = span.construction.wrapping_add(1);
                    put(&mut out, &[SPAN, span.rule.into(), construction.into(), span.len.into()]);
                }
                Choice::Int(rank) => put(&mut out, &[INT, *rank]),
                Choice::Bytes(bytes) => put_bytes(&mut out, BYTES, bytes),
                Choice::Literal(literal) => match &**literal {
                    &Literal::Number(number) => {
                        put(&mut out, &[LITERAL_NUMBER, (number >> 64) as u64, number as u64]);
                    }
                    Literal::Bytes(bytes) => put_bytes(&mut out, LITERAL_BYTES, bytes),
                },
                Choice::Gap => put(&mut out, &[GAP]),
            }
        }
        out
    }

    /// Reads what [`Tape::to_bytes`] wrote. Anything else is `None`.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let input = &mut bytes.strip_prefix(MAGIC)?;
        let mut choices = Vec::new();
        while !input.is_empty() {
            choices.push(match take(input)? {
                SPAN => Choice::Span(Span {
                    rule: take(input)?,
                    construction: take::<u32>(input)?.wrapping_sub(1),
                    len: take(input)?,
                }),
                INT => Choice::Int(take(input)?),
                BYTES => Choice::Bytes(take_bytes(input)?.into()),
                LITERAL_NUMBER => {
                    let number = take::<i128>(input)? << 64 | take::<i128>(input)?;
                    Choice::Literal(Literal::Number(number).into())
                }
                LITERAL_BYTES => Choice::Literal(Literal::Bytes(take_bytes(input)?.into()).into()),
                GAP => Choice::Gap,
                _ => return None,
            });
        }
        spans_nest(&choices).then_some(Self(choices))
    }
}

fn spans_nest(choices: &[Choice]) -> bool {
    let mut ends = vec![choices.len()];
    choices.iter().enumerate().all(|(at, choice)| {
        while ends.pop_if(|end| *end == at).is_some() {}
        let end = at + choice.extent();
        let fits = ends.last().is_some_and(|&outer| end <= outer);
        ends.push(end);
        fits
    })
}

fn put(out: &mut Vec<u8>, numbers: &[u64]) {
    for mut number in numbers.iter().copied() {
        while number >= 0x80 {
            out.push(number as u8 | 0x80);
            number >>= 7;
        }
        out.push(number as u8);
    }
}

fn put_bytes(out: &mut Vec<u8>, tag: u64, bytes: &[u8]) {
    put(out, &[tag, bytes.len() as u64]);
    out.extend_from_slice(bytes);
}

fn take_bytes<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = take(input)?;
    input.split_off(..len)
}

fn take<T: TryFrom<u64>>(input: &mut &[u8]) -> Option<T> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = *input.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return number.try_into().ok();
        }
    }
    None
}
