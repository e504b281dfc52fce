//! Cuts any text into tokens. All that stands in a pair of brackets or of quotation marks is one.

use std::iter;
use std::ops::Range;

const BRACKETS: [[u8; 2]; 3] = [*b"()", *b"[]", *b"{}"];

/// Tokens of one class can often take each other's place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Class {
    Word,
    Number,
    Space,
    /// With its first byte.
    Enclosed(u8),
    Mark(u8),
}

pub(crate) fn tokens(text: &[u8]) -> impl Iterator<Item = (Class, Range<usize>)> {
    let (mut enclosed, mut at) = (enclosed(text).into_iter().peekable(), 0);
    iter::from_fn(move || {
        let (start, first) = (at, *text.get(at)?);
        let run = |is_member: fn(u8) -> bool| {
            start + text[start..].iter().take_while(|&&byte| is_member(byte)).count()
        };
        let (class, end) = match enclosed.next_if(|range| range.start == start) {
            Some(range) => (Class::Enclosed(first), range.end),
            None if first.is_ascii_digit() => (Class::Number, run(is_in_word)),
            None if is_in_word(first) => (Class::Word, run(is_in_word)),
            None if is_space(first) => (Class::Space, run(is_space)),
            None => (Class::Mark(first), start + 1),
        };
        at = end;
        Some((class, start..end))
    })
}

/// The stretches of `text` between the tokens that are `separator`.
pub(crate) fn split(text: &[u8], separator: u8) -> impl Iterator<Item = Range<usize>> {
    let marks = tokens(text).filter(move |(class, _)| *class == Class::Mark(separator));
    let ends = marks.map(|(_, range)| range.start).chain([text.len()]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end))
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// The outermost pairs. A bracket or a quotation mark that has no partner is a mark like any other.
fn enclosed(text: &[u8]) -> Vec<Range<usize>> {
    let (mut pairs, mut open) = (Vec::<Range<usize>>::new(), Vec::<usize>::new());
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        let start = at;
        at += 1;
        let is_apostrophe = || byte == b'\'' && start > 0 && is_in_word(text[start - 1]);
        match byte {
            b'\\' => at += 1,
            b'"' | b'\'' if !is_apostrophe() => {
                if let Some(len) = quoted_len(&text[start..]) {
                    at = start + len;
                    pairs.push(start..at);
                }
            }
            b'(' | b'[' | b'{' => open.push(start),
            b')' | b']' | b'}' => {
                if let Some(start) = open.pop_if(|it| BRACKETS.contains(&[text[*it], byte])) {
                    pairs.truncate(pairs.partition_point(|inner| inner.start < start));
                    pairs.push(start..at);
                }
            }
            _ => {}
        }
    }
    pairs
}

/// The length of the string that `text` begins with, if it ends on its line.
fn quoted_len(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr3(text[0], b'\\', b'\n', text.get(at..)?)?;
        match text[at] {
            b'\\' => at += 2,
            b'\n' => return None,
            _ => return Some(at + 1),
        }
    }
}
