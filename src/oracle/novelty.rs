//! Tells a slow run that is like earlier, harmless ones from one that may be a new bug.

use std::collections::HashSet;

use crate::exec::Run;
use crate::stack::{self, Frame};

/// The code that is known to lead to nothing new.
#[derive(Default)]
pub(super) struct Familiar {
    edges: Vec<bool>,
    /// The functions in which runs were stuck.
    loops: HashSet<String>,
}

impl Familiar {
    pub(super) fn add(&mut self, run: &Run) {
        for hit in run.feedback.iter().flat_map(|feedback| &feedback.hits) {
            let edge = hit.edge as usize;
            if edge >= self.edges.len() {
                self.edges.resize(edge + 1, false);
            }
            self.edges[edge] = true;
        }
        self.loops.extend(stuck_in(run));
    }

    /// Whether a run that was killed had passed a new edge, or was stuck in a new place.
    pub(super) fn is_novel(&self, run: &Run) -> bool {
        let mut hits = run.feedback.iter().flat_map(|feedback| &feedback.hits);
        hits.any(|hit| self.edges.get(hit.edge as usize) != Some(&true))
            || stuck_in(run).is_some_and(|function| !self.loops.contains(&function))
    }
}

fn stuck_in(run: &Run) -> Option<String> {
    let frames = stack::resolve_all(&run.trace.as_ref()?.stack.addresses);
    stack::own_frames(stack::without_passing(&frames)).next().map(Frame::routine)
}
