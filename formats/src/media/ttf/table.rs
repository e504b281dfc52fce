//! What the tables of a font share.

use crate::Output;
use crate::parts::{Index, Put};

pub(super) type Tag = [u8; 4];

/// Version 1.0, and also 1.0 as a 16.16 number.
pub(super) const ONE: u32 = 0x1_0000;

#[derive(Clone)]
pub(super) struct Table {
    pub tag: Tag,
    pub data: Vec<u8>,
}

/// The tables so far, which share the budget of the file.
pub(super) struct Tables {
    list: Vec<Table>,
    room: usize,
}

impl Tables {
    pub fn within(out: &Output) -> Self {
        Self { list: Vec::new(), room: out.room() }
    }

    /// Adds what `encode` writes, unless that is nothing, and gives what it returns.
    pub fn add<T>(&mut self, tag: &Tag, encode: impl FnOnce(&mut Output) -> T) -> T {
        let mut out = Output::new(self.room);
        let result = encode(&mut out);
        self.room = out.room();
        if !out.is_empty() {
            self.list.push(Table { tag: *tag, data: out.into_bytes() });
        }
        result
    }

    pub fn into_sorted(mut self) -> Vec<Table> {
        self.list.sort_by_key(|table| table.tag);
        self.list
    }
}

/// Runs of big-endian fields.
pub(super) trait Fields {
    fn words(&mut self, values: impl IntoIterator<Item = u16>);
    fn longs(&mut self, values: impl IntoIterator<Item = u32>);
    /// Pads with zeros to a multiple of `unit` bytes.
    fn align(&mut self, unit: usize);
}

impl Fields for Vec<u8> {
    fn words(&mut self, values: impl IntoIterator<Item = u16>) {
        values.into_iter().for_each(|value| self.be16(value));
    }

    fn longs(&mut self, values: impl IntoIterator<Item = u32>) {
        values.into_iter().for_each(|value| self.be32(value));
    }

    fn align(&mut self, unit: usize) {
        self.resize(self.len().next_multiple_of(unit), 0);
    }
}

/// `searchRange`, `entrySelector` and `rangeShift` for `count` entries of `size` bytes.
pub(super) fn search_fields(count: usize, size: usize) -> [u16; 3] {
    let selector = count.max(1).ilog2();
    let range = size << selector;
    [range as u16, selector as u16, (count * size).wrapping_sub(range) as u16]
}

/// An index as the 16-bit field that most of them are.
pub(super) fn id(index: Index, len: usize) -> u16 {
    index.of(len, 16) as u16
}

/// Where each of `parts` starts when they follow each other from `start`, and where the last ends.
pub(super) fn offsets(start: usize, parts: &[Vec<u8>]) -> Vec<usize> {
    let ends = parts.iter().scan(start, |end, part| {
        *end += part.len();
        Some(*end)
    });
    [start].into_iter().chain(ends).collect()
}
