//! The smallest failing file so far, and the memory of all that were tried.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::time::Instant;

/// Whether a file still fails, or `Break` if there is no more to be learnt.
pub(super) type Answer = ControlFlow<(), bool>;

pub(super) struct Search<'a> {
    best: Vec<u8>,
    /// By a hash of the bytes, since many edits give the same file.
    answers: HashMap<u64, bool>,
    hasher: RandomState,
    deadline: Option<Instant>,
    is_over: bool,
    passes: &'a mut dyn FnMut(&[u8]) -> Answer,
}

impl<'a> Search<'a> {
    /// `input` is known to fail.
    pub(super) fn new(
        input: &[u8],
        deadline: Option<Instant>,
        passes: &'a mut dyn FnMut(&[u8]) -> Answer,
    ) -> Self {
        let hasher = RandomState::new();
        let answers = HashMap::from([(hasher.hash_one(input), true)]);
        Self { best: input.to_vec(), answers, hasher, deadline, is_over: false, passes }
    }

    pub(super) fn best(&self) -> &[u8] {
        &self.best
    }

    pub(super) fn is_over(&self) -> bool {
        self.is_over
    }

    /// Makes `file` the best if it still fails. One that is larger is passed over untried.
    pub(super) fn offer(&mut self, file: &[u8]) -> Answer {
        if file.len() > self.best.len() {
            return self.check_clock().map_continue(|()| false);
        }
        self.restart_from(file)
    }

    /// Makes `file` the best if it fails, whatever its size.
    pub(super) fn restart_from(&mut self, file: &[u8]) -> Answer {
        let fails = self.test(file)?;
        if fails {
            self.best = file.to_vec();
        }
        ControlFlow::Continue(fails)
    }

    /// Whether `file` fails. The best stays as it is.
    pub(super) fn test(&mut self, file: &[u8]) -> Answer {
        let hash = self.hasher.hash_one(file);
        let known = self.answers.get(&hash).copied();
        let fails = match known {
            Some(true) => true,
            Some(false) => self.check_clock().map_continue(|()| false)?,
            None => {
                self.check_clock()?;
                let answer = (self.passes)(file);
                self.is_over = answer.is_break();
                answer?
            }
        };
        self.answers.insert(hash, fails);
        ControlFlow::Continue(fails)
    }

    pub(super) fn check_clock(&mut self) -> ControlFlow<()> {
        self.is_over |= self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if self.is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
