//! Finds out what the places of a tape hold, and where they lie in its file.
//!
//! Only the encoder knows a length or an offset that it works out. So such a place is given a
//! marker, and what the file had where the marker turns up is its value.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use memchr::memmem;
use quickfuzz_formats::{Literal, Model, Place, Tape};

use super::integer::{Integer, Order};
use crate::cases::quiet;

/// The most markers for one file, and the most bytes that are encoded for them.
const MOST_PROBES: usize = 128;
const MOST_PROBED_BYTES: usize = 1 << 20;

/// Its bytes differ from each other, and its lower half is positive as a signed number.
const NUMBER_MARKER: u64 = 0x1d2c_3b5a_4bc3_d2e1;
const TEXT_MARKER: &[u8] = b"qzjx";

/// A place whose value is known.
pub(super) struct Field {
    pub place: Place,
    pub content: Content,
}

#[derive(Debug, PartialEq)]
pub(super) enum Content {
    /// A number that is written as text, in a compressed part, or in a way that is not known.
    Number(i128),
    Text(Vec<u8>),
    /// A number that is these bytes of the file.
    Binary(Range<usize>, Order),
    /// These bytes of the file, which a literal fills by being repeated.
    Data(Range<usize>),
}

/// A file, and the tape that makes it.
pub(super) struct Survey<'a> {
    pub model: &'a Model,
    pub tape: &'a Tape,
    pub file: &'a [u8],
}

impl Survey<'_> {
    pub(super) fn fields(&self) -> Vec<Field> {
        let (mut labels, mut places) = (HashSet::new(), self.model.places(self.tape));
        // The one header of a file gets its markers before the second of a thousand records.
        places.sort_by_cached_key(|place| !labels.insert(place.label()));
        let mut probes_left = MOST_PROBES.min(MOST_PROBED_BYTES / self.file.len().max(1));
        let field = |place: Place| {
            let known = match place.value() {
                Some(&Literal::Number(number)) => Some(Content::Number(number)),
                Some(Literal::Bytes(text)) => Some(Content::Text(text.clone())),
                _ => None,
            };
            let is_wide = |numbers: RangeInclusive<i128>| *numbers.end() >= i32::MAX.into();
            let wants_probe = place.numbers().map_or(known.is_none(), is_wide) && probes_left > 0;
            probes_left -= usize::from(wants_probe);
            let found = wants_probe.then(|| self.locate(&place)).flatten();
            Some(Field { content: found.or(known)?, place })
        };
        places.into_iter().filter_map(field).collect()
    }

    fn locate(&self, place: &Place) -> Option<Content> {
        if place.numbers().is_none() {
            return self.text(&self.marked(place, Literal::Bytes(TEXT_MARKER.into()))?);
        }
        let marked = self.marked(place, Literal::Number((NUMBER_MARKER as u32).into()))?;
        let wider = || self.binary(&self.marked(place, Literal::Number(NUMBER_MARKER.into()))?, 8);
        (self.binary(&marked, 4).map(|narrow| wider().unwrap_or(narrow)))
            .or_else(|| self.digits(&marked))
            .or_else(|| (1..4).rev().find_map(|bytes| self.binary(&marked, bytes)))
    }

    fn marked(&self, place: &Place, marker: Literal) -> Option<Vec<u8>> {
        let marked = quiet::hushed(true, || self.model.put(self.tape, &[(place, marker)]));
        Some(marked.ok()??.0)
    }

    fn binary(&self, marked: &[u8], bytes: usize) -> Option<Content> {
        /// A checksum may come before the field.
        const MOST_CHANGES: usize = 16;

        if marked.len() != self.file.len() {
            return None;
        }
        let changes = (0..marked.len()).filter(|&at| marked[at] != self.file[at]);
        let mut starts =
            changes.take(MOST_CHANGES).flat_map(|at| at.saturating_sub(bytes - 1)..=at);
        let marker = Order::BOTH.map(|it| (it, Integer::new(NUMBER_MARKER, bytes).to_bytes(it)));
        starts.find_map(|start| {
            let (order, _) = marker.iter().find(|(_, it)| marked[start..].starts_with(it))?;
            Some(Content::Binary(start..start + bytes, *order))
        })
    }

    fn digits(&self, marked: &[u8]) -> Option<Content> {
        let marker = NUMBER_MARKER as u32;
        let spellings = [
            (10, marker.to_string()),
            (8, format!("{marker:o}")),
            (16, format!("{marker:x}")),
            (16, format!("{marker:X}")),
        ];
        spellings.into_iter().find_map(|(radix, digits)| {
            let start = memmem::find(marked, digits.as_bytes())?;
            let digits = str::from_utf8(self.replaced(marked, start, digits.len())?).ok()?;
            i128::from_str_radix(digits.trim(), radix).ok().map(Content::Number)
        })
    }

    fn text(&self, marked: &[u8]) -> Option<Content> {
        let start = memmem::find(marked, TEXT_MARKER)?;
        let repeated = marked[start..].iter().zip(TEXT_MARKER.iter().cycle());
        let length = repeated.take_while(|(byte, marker)| byte == marker).count();
        if length > TEXT_MARKER.len() && marked.len() == self.file.len() {
            return Some(Content::Data(start..start + length));
        }
        Some(Content::Text(self.replaced(marked, start, TEXT_MARKER.len())?.to_vec()))
    }

    /// What the file has in place of `length` bytes of `marked`, if nothing else changed in length.
    fn replaced(&self, marked: &[u8], start: usize, length: usize) -> Option<&[u8]> {
        let after = marked.len() - (start + length);
        self.file.get(start..self.file.len().checked_sub(after)?)
    }
}
