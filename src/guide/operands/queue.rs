//! The changes that wait for their run, and the memory of those that have had it.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

use super::proposals::Proposal;
use crate::guide::corpus::Entry;

/// When there are more, the least promising are dropped.
const MOST_WAITING: usize = 512;
const MOST_LEADS: usize = 64;

/// What a proposal loses of its promise each time that its like has been tried on another file.
const WEAR: i32 = 3;

/// After this many recordings one try of each is forgotten, since it may have failed for a fault of
/// the file that it was tried on.
const FORGET_EVERY: u64 = 32;

/// While a proposal of this promise waits, no more are sought.
const PROMISING: i32 = 6;

/// A table that has grown to this size starts anew.
const MOST_REMEMBERED: usize = 1 << 17;

/// Of a lead: whether it was accepted, whether it reached new code, and its promise.
type Rank = (bool, bool, i32);

pub(super) struct Candidate {
    pub parent: Arc<Entry>,
    pub proposal: Proposal,
}

#[derive(Default)]
pub(super) struct History {
    /// How often each key has been tried, less what has been forgotten.
    tries: HashMap<u64, u8>,
    recordings: u64,
}

#[derive(Default)]
pub(super) struct Queue {
    /// The most promising last.
    waiting: Vec<Candidate>,
    /// The files that have been made.
    files: HashSet<u64>,
    /// Those of them that have a magic value, with their promise, until they run.
    hopes: HashMap<u64, i32>,
    /// Such files, once they have run. The next obstacle may show in their comparisons: a checksum,
    /// or another test. The most promising last.
    leads: Vec<(Rank, Arc<Entry>)>,
}

pub(super) fn fingerprint(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl History {
    pub(super) fn penalty(&self, key: u64) -> i32 {
        WEAR * self.tries.get(&key).copied().map_or(0, i32::from)
    }

    pub(super) fn note_try(&mut self, key: u64) {
        if self.tries.len() >= MOST_REMEMBERED {
            self.tries.clear();
        }
        let tries = self.tries.entry(key).or_default();
        *tries = tries.saturating_add(1);
    }

    pub(super) fn note_recording(&mut self) {
        self.recordings += 1;
        if self.recordings.is_multiple_of(FORGET_EVERY) {
            self.tries.retain(|_, tries| {
                *tries -= 1;
                *tries > 0
            });
        }
    }
}

impl Queue {
    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub(super) fn has_promise(&self) -> bool {
        self.waiting.last().is_some_and(|best| best.proposal.promise >= PROMISING)
    }

    /// `proposals` have the most promising first.
    pub(super) fn add(&mut self, parent: &Arc<Entry>, proposals: Vec<Proposal>) {
        let candidate = |proposal| Candidate { parent: Arc::clone(parent), proposal };
        self.waiting.extend(proposals.into_iter().rev().map(candidate));
        self.waiting.sort_by_key(|candidate| candidate.proposal.promise);
        self.waiting.drain(..self.waiting.len().saturating_sub(MOST_WAITING));
    }

    pub(super) fn pop(&mut self) -> Option<Candidate> {
        self.waiting.pop()
    }

    /// Tells whether a file is made for the first time. `hope` is its promise, if it could be a lead.
    pub(super) fn admit(&mut self, file: u64, hope: Option<i32>) -> bool {
        if self.files.len() >= MOST_REMEMBERED {
            self.files.clear();
            self.hopes.clear();
        }
        let is_new = self.files.insert(file);
        self.hopes.extend(hope.filter(|_| is_new).map(|promise| (file, promise)));
        is_new
    }

    pub(super) fn take_hope(&mut self, file: u64) -> Option<i32> {
        self.hopes.remove(&file)
    }

    pub(super) fn add_lead(&mut self, rank: Rank, entry: Entry) {
        let at = self.leads.partition_point(|&(other, _)| other < rank);
        self.leads.insert(at, (rank, Arc::new(entry)));
        self.leads.drain(..self.leads.len().saturating_sub(MOST_LEADS));
    }

    pub(super) fn pop_lead(&mut self) -> Option<Arc<Entry>> {
        self.leads.pop().map(|(_, entry)| entry)
    }
}
