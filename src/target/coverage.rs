//! The seam between a source of coverage and its reader.
//!
//! The runner owns the map. Whichever engine can tell what a run reached attaches it in the
//! supervisor, leaves one hit count for each edge at its start, and reports how many edges there
//! are.

use std::io;

use super::linux::SharedMemory;

/// The most edges that a target may have. AFL++ reserves as many.
pub(super) const MOST_EDGES: usize = 8 << 20;

pub(super) struct Map {
    memory: SharedMemory,
    /// `None` if the latest run left no counts.
    edges: Option<usize>,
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
        self.memory.bytes_mut()[..self.edges].fill(0);
    }
}

impl Map {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self { memory: SharedMemory::create(MOST_EDGES)?, edges: None })
    }

    /// What a supervisor attaches it by.
    pub(super) fn id(&self) -> i32 {
        self.memory.id()
    }

    pub(super) fn set_edges(&mut self, edges: Option<usize>) {
        self.edges = edges;
    }

    pub(super) fn hits(&self) -> Option<&[u8]> {
        self.memory.bytes().get(..self.edges?)
    }
}
