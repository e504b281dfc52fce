//! Follows the target's coverage.

use std::sync::Mutex;

use serde::Serialize;

use crate::workers::lock;

/// What a campaign has reached.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Reach {
    pub edges: u64,
}

#[derive(Default)]
pub(crate) struct Guide {
    seen: Mutex<Vec<bool>>,
}

impl Guide {
    pub(crate) fn learn(&self, hits: &[u8]) {
        let mut seen = lock(&self.seen);
        seen.resize(hits.len(), false);
        seen.iter_mut().zip(hits).for_each(|(seen, &count)| *seen |= count > 0);
    }

    pub(crate) fn reach(&self) -> Reach {
        Reach { edges: lock(&self.seen).iter().filter(|&&seen| seen).count() as u64 }
    }
}
