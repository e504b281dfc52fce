//! The calls that a thread is in, with where they lie in its memory.

use super::unwind::Call;
use super::{Address, Position, Unwound};

/// How far below the stack pointer a function may touch its stack.
const STACK_REACH: u64 = 64 << 10;

#[derive(Clone)]
pub(crate) struct Walk {
    /// Innermost first, through any signal handlers.
    pub(super) calls: Vec<Activation>,
    /// Whether tables gave every call, so that none is missing or guessed.
    pub(super) is_certain: bool,
}

/// One call that has not returned.
#[derive(Clone)]
pub(super) struct Activation {
    /// `None` in the vDSO, and outside all code.
    pub(super) address: Option<Address>,
    position: Position,
    is_interrupted: bool,
    /// Whether tables led to it.
    is_certain: bool,
    /// Where its function starts in memory.
    pub(super) function: Option<u64>,
    /// The caller's stack pointer, which stays the same all through the call.
    pub(super) base: u64,
    /// Where its return address is kept.
    pub(super) return_slot: Option<u64>,
}

impl Activation {
    pub(super) fn at(call: &Call<'_>, is_certain: bool) -> Self {
        Self {
            address: None,
            position: [call.stack_pointer(), call.counter()],
            is_interrupted: call.is_interrupted,
            is_certain,
            function: None,
            base: 0,
            return_slot: None,
        }
    }
}

impl Walk {
    /// Whether it shows every signal handler that the thread is in.
    pub(crate) fn is_certain(&self) -> bool {
        self.is_certain
    }

    /// Where the thread is, and then where each signal arrived whose handler it is in.
    pub(crate) fn interruptions(&self) -> impl DoubleEndedIterator<Item = Position> {
        let calls = self.calls.iter().filter(|call| call.is_interrupted && call.is_certain);
        calls.map(|call| call.position)
    }

    /// Whether it has a call of the function that starts at `function`.
    pub(crate) fn is_in(&self, function: u64) -> bool {
        self.calls.iter().any(|call| call.function == Some(function))
    }

    /// Where the innermost call keeps its return address, and the position that it returns to.
    pub(crate) fn way_out(&self) -> Option<(u64, Position)> {
        let [call, caller, ..] = &self.calls[..] else { return None };
        Some((call.return_slot.filter(|_| call.is_certain)?, caller.position))
    }

    /// Drops the calls that an `earlier` walk of the same thread was not in. If they have none in
    /// common, as when both are too deep to be seen whole, all stay.
    pub(crate) fn keep_shared(&mut self, earlier: &Self) {
        let same = |ours: &Activation, theirs: &Activation| {
            (ours.function, ours.base) == (theirs.function, theirs.base)
        };
        let outermost = self.calls.iter().enumerate().rev().find_map(|(index, ours)| {
            Some((index, earlier.calls.iter().rposition(|theirs| same(ours, theirs))?))
        });
        let Some((mut ours, mut theirs)) = outermost else { return };
        while ours > 0
            && theirs > 0
            && self.calls[ours].position == earlier.calls[theirs].position
            && same(&self.calls[ours - 1], &earlier.calls[theirs - 1])
        {
            (ours, theirs) = (ours - 1, theirs - 1);
        }
        self.calls.drain(..ours);
    }

    /// The stack up to the first signal's frame, as a handler has nothing to do with what it
    /// happens to interrupt. `fault` is the address that the thread last failed to access.
    pub(crate) fn unwound(&self, fault: Option<u64>) -> Unwound {
        let handler = self.calls.iter().skip(1).position(|call| call.is_interrupted);
        let calls = &self.calls[..handler.map_or(self.calls.len(), |last| last + 1)];
        let stack_pointer = |call: Option<&Activation>| call.map_or(0, |call| call.position[0]);
        let stack =
            stack_pointer(calls.first()).saturating_sub(STACK_REACH)..stack_pointer(calls.last());
        Unwound {
            addresses: calls.iter().filter_map(|call| call.address.clone()).collect(),
            faulted_on_stack: fault.is_some_and(|fault| stack.contains(&fault)),
        }
    }
}
