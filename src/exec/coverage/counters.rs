//! The map in which a program that counts its own edges leaves them.
//!
//! The runner owns the map. The engine attaches it in the supervisor, leaves one hit count for each
//! edge at its start, and reports how many edges there are.

use std::io;
use std::sync::atomic::Ordering::Relaxed;

use super::Feedback;
use crate::linux::SharedMemory;

/// The most edges that a target may have. AFL++ reserves as many.
pub(in crate::exec) const MOST_EDGES: usize = 8 << 20;

pub(in crate::exec) struct Map {
    memory: SharedMemory,
    /// How many hits the latest run had, which is a good guess at the next one's.
    hits: usize,
}

/// The supervisor's hold on the part of the map that a target uses.
pub(in crate::exec) struct Counters {
    memory: SharedMemory,
    edges: usize,
}

impl Counters {
    pub(in crate::exec) fn attach(map_id: i32, edges: usize) -> io::Result<Self> {
        if edges > MOST_EDGES {
            return Err(io::Error::other(format!("it has more than {MOST_EDGES} edges")));
        }
        Ok(Self { memory: SharedMemory::attach(map_id)?, edges })
    }

    pub(in crate::exec) fn edges(&self) -> usize {
        self.edges
    }

    /// An edge beyond the map is passed over.
    pub(in crate::exec) fn set(&mut self, edge: usize, count: u8) {
        if edge < self.edges {
            self.memory.write(edge, &[count]);
        }
    }

    pub(in crate::exec) fn clear(&mut self) {
        self.memory.clear(self.edges.next_multiple_of(size_of::<u64>()));
    }
}

impl Map {
    pub(in crate::exec) fn new() -> io::Result<Self> {
        Ok(Self { memory: SharedMemory::create(MOST_EDGES)?, hits: 0 })
    }

    /// What a supervisor attaches it by.
    pub(in crate::exec) fn id(&self) -> i32 {
        self.memory.id()
    }

    /// What a run has left in the first `edges` counts.
    pub(in crate::exec) fn read(&mut self, edges: usize) -> Feedback {
        let words = self.memory.words().iter().take(edges.div_ceil(size_of::<u64>()));
        let hits = Vec::with_capacity(2 * self.hits);
        let feedback = Feedback::scan(words.map(|word| word.load(Relaxed).to_ne_bytes()), hits);
        self.hits = feedback.hits.len();
        feedback
    }
}
