//! What a node is written to.

use std::ops::{Deref, DerefMut};

use super::{ByteOrder, Part};
use crate::Output;

/// An [`Output`] that counts the lengths, offsets and counts, so that one of them can be wrong.
pub(crate) struct Writer<'a> {
    out: Output,
    claims: usize,
    lie: Option<(usize, &'a dyn Fn(u64) -> u64)>,
}

impl<'a> Writer<'a> {
    pub fn truthful() -> Self {
        Self { out: Output::new(usize::MAX), claims: 0, lie: None }
    }

    /// The claim with this number is what `lie` makes of it.
    pub(super) fn lying(claim: usize, lie: &'a dyn Fn(u64) -> u64) -> Self {
        Self { lie: Some((claim, lie)), ..Self::truthful() }
    }

    pub(super) fn claims(&self) -> usize {
        self.claims
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.out.into_bytes()
    }

    /// What to write for a length, an offset or a count.
    pub fn claim(&mut self, actual: usize) -> u64 {
        let lie = self.lie.filter(|&(claim, _)| claim == self.claims);
        self.claims += 1;
        lie.map_or(actual as u64, |(_, lie)| lie(actual as u64))
    }

    /// Appends such a claim.
    pub fn put_claim(&mut self, actual: usize, width: usize, order: ByteOrder) {
        let claim = self.claim(actual);
        self.number(claim, width, order);
    }

    pub fn number(&mut self, value: u64, width: usize, order: ByteOrder) {
        let start = self.len();
        self.resize(start + width, 0);
        order.write(value, &mut self[start..]);
    }

    /// Appends the bytes of parts, and of the members of groups.
    pub fn parts(&mut self, parts: &[Part]) {
        for part in parts {
            self.put(part.bytes());
            self.parts(part.members());
        }
    }

    /// Appends their length, and then the parts.
    pub fn measured(&mut self, parts: &[Part], width: usize, order: ByteOrder) {
        self.put_claim(parts.iter().map(Part::size).sum(), width, order);
        self.parts(parts);
    }

    /// Appends zeroes up to a multiple of `step`.
    pub fn align(&mut self, step: usize) {
        let len = self.len().next_multiple_of(step);
        self.resize(len, 0);
    }
}

impl Deref for Writer<'_> {
    type Target = Output;

    fn deref(&self) -> &Output {
        &self.out
    }
}

impl DerefMut for Writer<'_> {
    fn deref_mut(&mut self) -> &mut Output {
        &mut self.out
    }
}
