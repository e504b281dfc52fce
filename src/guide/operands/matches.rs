//! Finds where a file has one operand of a comparison, and how it could have the other.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::iter;

use memchr::memmem;
use quickfuzz_formats::Literal;

use super::edits::{Edit, Layout, Patch, number_for};
use super::fields::Content;
use super::integer::{Integer, Order};

/// Of one spelling of an operand, no more occurrences are looked for.
const MOST_OCCURRENCES: usize = 64;

/// A shorter part of a string says nothing of where the string came from.
const SHORTEST_PREFIX: usize = 4;

/// An edit, and how likely it is that the comparison has looked at what it changes.
#[derive(Clone, Debug)]
pub(super) struct Match {
    pub edit: Edit,
    pub evidence: i32,
}

/// How well the tape explains an operand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// It is the value of one field.
    Whole,
    /// It is a part of one, or of several.
    Part,
    /// It is in the file, where the tape has no say.
    Bytes,
}

struct Search<'a> {
    layout: &'a Layout<'a>,
    found: Vec<(Fit, Match)>,
}

/// The edits that may turn the number `have` into `want`, the likeliest first.
pub(super) fn of_numbers(layout: &Layout<'_>, have: Integer, want: Integer) -> Vec<Match> {
    let mut search = Search { layout, found: Vec::new() };
    let widths = [8, 4, 2, 1].into_iter().filter(|&bytes| bytes <= have.bytes);
    let narrowed = widths.filter_map(|bytes| have.narrowed(bytes).zip(want.narrowed(bytes)));
    for (have, want) in narrowed {
        search.numbers(have, want);
        let orders = if have.bytes == 1 { &Order::BOTH[..1] } else { &Order::BOTH };
        if have.bytes > 1 {
            search.numbers(have.swapped(), want.swapped());
        }
        for [have, want] in orders.iter().map(|&it| [have.to_bytes(it), want.to_bytes(it)]) {
            search.patches(&have, &want);
            // Compilers compare a few letters as one number.
            search.texts(&have, &want);
        }
    }
    search.digits(&have.signed().to_string(), &want.signed().to_string());
    search.finish()
}

/// The same for two strings.
pub(super) fn of_strings(layout: &Layout<'_>, have: &[u8], want: &[u8]) -> Vec<Match> {
    let mut search = Search { layout, found: Vec::new() };
    search.texts(have, want);
    // What was compared may go on past the file's part of it.
    let half = |&length: &usize| Some(length / 2).filter(|&half| half >= SHORTEST_PREFIX);
    let mut prefixes = iter::successors(Some(have.len()), half).map(|length| &have[..length]);
    if let Some(have) = prefixes.find(|prefix| memmem::find(layout.file, prefix).is_some()) {
        search.patches(have, want);
    }
    search.finish()
}

impl Search<'_> {
    fn numbers(&mut self, have: Integer, want: Integer) {
        let fields = self.layout.fields.iter().enumerate();
        self.add(fields.filter_map(|(index, field)| match field.content {
            Content::Number(number) if have.readings().contains(&number) => {
                Some((Fit::Whole, Edit::Put(index, number_for(&field.place, want)?)))
            }
            _ => None,
        }));
    }

    fn texts(&mut self, have: &[u8], want: &[u8]) {
        let fields = self.layout.fields.iter().enumerate();
        self.add(fields.filter_map(|(index, field)| {
            let Content::Text(text) = &field.content else { return None };
            let (fit, new) = if text == have {
                (Fit::Whole, want.to_vec())
            } else if !text.is_empty() && have.starts_with(text) {
                // The rest is the text's terminator, and whatever follows that.
                (Fit::Part, want.split(|&byte| byte == 0).next()?.to_vec())
            } else {
                let at = memmem::find(text, have).filter(|_| !have.is_empty())?;
                (Fit::Part, [&text[..at], want, &text[at + have.len()..]].concat())
            };
            Some((fit, Edit::Put(index, Literal::Bytes(new))))
        }));
    }

    fn patches(&mut self, have: &[u8], want: &[u8]) {
        let layout = self.layout;
        let is_whole = |content: &Content| match content {
            Content::Binary(range, _) => {
                (layout.file[range.clone()] == *have).then_some(range.start)
            }
            _ => None,
        };
        let wholes: Vec<_> = layout.fields.iter().filter_map(|it| is_whole(&it.content)).collect();
        let others = occurrences(layout.file, have).filter(|at| !wholes.contains(at));
        self.add(wholes.iter().copied().chain(others).map(|at| {
            let edit = Edit::Patch(Patch { range: at..at + have.len(), new: want.to_vec() });
            let fit = match layout.field_of(&edit) {
                Some(_) if wholes.contains(&at) => Fit::Whole,
                Some(_) => Fit::Part,
                None => Fit::Bytes,
            };
            (fit, edit)
        }));
    }

    fn digits(&mut self, have: &str, want: &str) {
        let file = self.layout.file;
        let is_digit = |at: usize| file.get(at).is_some_and(u8::is_ascii_digit);
        let numbers = occurrences(file, have.as_bytes())
            .filter(|&at| !is_digit(at.wrapping_sub(1)) && !is_digit(at + have.len()));
        let patch = |at| Patch { range: at..at + have.len(), new: want.into() };
        let first = self.found.len();
        self.add(numbers.map(|at| (Fit::Bytes, Edit::Patch(patch(at)))));
        // A long numeral is hardly there by chance.
        let length = have.len().clamp(2, 6) as i32;
        self.found[first..].iter_mut().for_each(|(_, it)| it.evidence += 2 * (length - 2));
    }

    /// Adds the edits for one spelling. The more there are, the less each is worth.
    fn add(&mut self, edits: impl Iterator<Item = (Fit, Edit)>) {
        let edits: Vec<_> = edits.take(2 * MOST_OCCURRENCES).collect();
        let rivals = |fit| edits.iter().filter(|(other, _)| *other <= fit).count().max(1);
        let evidence = [(Fit::Whole, 4), (Fit::Part, 2), (Fit::Bytes, 0)]
            .map(|(fit, worth)| worth - (rivals(fit) as f64).log2().mul_add(1.5, 0.5) as i32);
        let rated = |(fit, edit)| (fit, Match { edit, evidence: evidence[fit as usize] });
        self.found.extend(edits.into_iter().map(rated));
    }

    fn finish(mut self) -> Vec<Match> {
        if self.found.iter().any(|(fit, _)| *fit == Fit::Whole) {
            let unexplained = self.found.iter_mut().filter(|(fit, _)| *fit == Fit::Bytes);
            unexplained.for_each(|(_, it)| it.evidence -= 3);
        }
        self.found.sort_by_key(|(_, it)| Reverse(it.evidence));
        let (file, mut seen) = (self.layout.file, HashSet::new());
        let matches = self.found.into_iter().map(|(_, it)| it);
        matches.filter(|it| seen.insert(effect(&it.edit, file))).take(MOST_OCCURRENCES).collect()
    }
}

/// Where `part` begins in `file`, overlaps included.
fn occurrences<'a>(file: &'a [u8], part: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
    let finder = memmem::Finder::new(part);
    let first = finder.find(file).filter(|_| !part.is_empty());
    let next = move |&at: &usize| Some(at + 1 + finder.find(&file[at + 1..])?);
    iter::successors(first, next).take(MOST_OCCURRENCES)
}

/// The edit without the bytes that it leaves as they are, so that spellings of several widths agree.
fn effect(edit: &Edit, file: &[u8]) -> Edit {
    let Edit::Patch(Patch { range, new }) = edit else { return edit.clone() };
    let (mut range, mut new) = (range.clone(), &new[..]);
    while !range.is_empty() && new.first() == Some(&file[range.start]) {
        (range.start, new) = (range.start + 1, &new[1..]);
    }
    while !range.is_empty() && new.last() == Some(&file[range.end - 1]) {
        (range.end, new) = (range.end - 1, &new[..new.len() - 1]);
    }
    Edit::Patch(Patch { range, new: new.to_vec() })
}
