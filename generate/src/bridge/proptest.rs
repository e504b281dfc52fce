//! A generator as a `proptest` strategy, which shrinks on the tape.

use std::fmt::Debug;

use proptest::prelude::Rng;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::tape::Shrinker;
use crate::{Generator, Tape};

/// A value, and the search for a simpler one.
pub struct Search<T> {
    generator: Generator<T>,
    shrinker: Shrinker,
    /// The value under test, unless that is the best so far.
    candidate: Option<Tape>,
}

impl<T: Debug> Strategy for Generator<T> {
    type Tree = Search<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let shrinker = Shrinker::new(self.record(runner.rng().next_u64()).1);
        Ok(Search { generator: self.clone(), shrinker, candidate: None })
    }
}

impl<T> Search<T> {
    fn advance(&mut self) -> bool {
        let proposal =
            self.shrinker.propose(&self.generator.plan, |tape| self.generator.rerecord(tape));
        self.candidate = proposal.map(|(_, tape)| tape);
        self.candidate.is_some()
    }
}

impl<T: Debug> ValueTree for Search<T> {
    type Value = T;

    fn current(&self) -> T {
        self.generator.replay(self.candidate.as_ref().unwrap_or(self.shrinker.best()))
    }

    /// The current value fails.
    fn simplify(&mut self) -> bool {
        if let Some(tape) = self.candidate.take() {
            self.shrinker.accept(tape);
        }
        self.advance()
    }

    /// The current value passes. With no candidate left, it goes back to the best, which is a change too.
    fn complicate(&mut self) -> bool {
        let was_candidate = self.candidate.is_some();
        if was_candidate {
            self.advance();
        }
        was_candidate
    }
}
