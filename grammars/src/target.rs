//! Chooses the part of a file that a flaw strikes.
//!
//! A position would not do, since shrinking would move the flaw with each part that it deletes
//! before it. So a key puts the *sites*, the places in the description, in an order, and the
//! first one that occurs is struck. Each site has the same chance, however often it occurs.

use quickfuzz_generate::rules::{Body, Reader, RuleId, Rules};
use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

pub(crate) struct Target {
    key: u64,
    /// Which of the site's occurrences.
    nth: usize,
}

impl Target {
    /// Adds the rules that a target is drawn from, and gives its fields.
    pub fn define(rules: &mut Rules) -> [RuleId; 2] {
        [rules.add("key", Body::Number(0..=0xffff)), rules.add("nth", Body::Number(0..=0xff))]
    }

    pub fn read(reader: &mut Reader<'_>) -> Self {
        Self { key: reader.number(), nth: reader.index() }
    }

    /// One of `parts`, which each come with their site.
    pub fn among<T>(&self, parts: impl Iterator<Item = (u32, T)> + Clone) -> Option<T> {
        let rank =
            |&site: &u32| SplitMix64::seed_from_u64(self.key << 32 | u64::from(site)).next_u64();
        let site = parts.clone().map(|(site, _)| site).min_by_key(rank)?;
        let mut own = parts.filter(move |part| part.0 == site);
        own.nth(self.nth % own.clone().count()).map(|(_, part)| part)
    }
}

/// The rule of how often an extreme repeats something, as a power of two.
pub(crate) fn define_times(rules: &mut Rules) -> RuleId {
    rules.add("doublings", Body::Number(3..=20))
}

/// Reads how often something of `len` bytes is repeated, if there is `room` for it.
pub(crate) fn times(doublings: u64, len: usize, room: usize) -> usize {
    (1 << doublings).min(room / len.max(1))
}
