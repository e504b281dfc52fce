//! A run's feedback, and the map that it comes through.
//!
//! The runner owns the map. Whichever engine can tell what a run reached attaches it in the
//! supervisor, leaves one hit count for each edge at its start, and reports how many edges there
//! are.

use std::io;
use std::sync::atomic::Ordering::Relaxed;

use crate::linux::SharedMemory;

/// The most edges that a target may have. AFL++ reserves as many.
pub(super) const MOST_EDGES: usize = 8 << 20;

/// What a run reached. The edges' numbers change only when the target is rebuilt.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Feedback {
    /// In the order of the edges.
    pub hits: Vec<Hit>,
}

/// An edge that a run passed, and how often.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hit {
    pub edge: u32,
    pub count: u8,
}

pub(super) struct Map {
    memory: SharedMemory,
    /// How many hits the latest run had, which is a good guess at the next one's.
    hits: usize,
}

/// The supervisor's hold on the part of the map that a target uses.
pub(super) struct Counters {
    memory: SharedMemory,
    edges: usize,
}

impl Counters {
    pub(super) fn attach(map_id: i32, edges: usize) -> io::Result<Self> {
        if edges > MOST_EDGES {
            return Err(io::Error::other(format!("it has more than {MOST_EDGES} edges")));
        }
        Ok(Self { memory: SharedMemory::attach(map_id)?, edges })
    }

    pub(super) fn edges(&self) -> usize {
        self.edges
    }

    pub(super) fn clear(&mut self) {
        self.memory.clear(self.edges.next_multiple_of(size_of::<u64>()));
    }
}

impl Map {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self { memory: SharedMemory::create(MOST_EDGES)?, hits: 0 })
    }

    /// What a supervisor attaches it by.
    pub(super) fn id(&self) -> i32 {
        self.memory.id()
    }

    /// What a run has left in the first `edges` counts.
    pub(super) fn read(&mut self, edges: usize) -> Feedback {
        let words = self.memory.words().iter().take(edges.div_ceil(size_of::<u64>()));
        let hits = Vec::with_capacity(2 * self.hits);
        let feedback = Feedback::scan(words.map(|word| word.load(Relaxed).to_ne_bytes()), hits);
        self.hits = feedback.hits.len();
        feedback
    }
}

impl Feedback {
    /// Most of a map is zero, so it is read by words, and only their other bytes are visited.
    fn scan(words: impl Iterator<Item = [u8; 8]>, mut hits: Vec<Hit>) -> Self {
        for (index, counts) in (0..).zip(words) {
            let mut word = u64::from_le_bytes(counts);
            while word != 0 {
                let byte = word.trailing_zeros() / 8;
                hits.push(Hit { edge: index * 8 + byte, count: counts[byte as usize] });
                word &= !(0xff << (byte * 8));
            }
        }
        Self { hits }
    }

    /// That of a map with these counts.
    #[cfg(test)]
    pub(crate) fn of(counts: &[u8]) -> Self {
        let word = |counts: &[u8]| std::array::from_fn(|at| counts.get(at).copied().unwrap_or(0));
        Self::scan(counts.chunks(8).map(word), Vec::new())
    }
}
