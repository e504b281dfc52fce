//! What has been learnt about a target while running it.

use std::sync::Mutex;

use super::Verdict;
use crate::exec::Shortcut;
use crate::stack::{Address, Unwound};
use crate::workers::lock;

/// Enough to tell a probe from a bug that ends in the same library function.
const PROBE_FRAMES: usize = 8;
const MOST_PROBES: usize = 64;

/// Something that keeps a result from being checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Oddity {
    /// Two runs of one program on one input have had different outputs.
    Unsteady,
    /// The second program or the second pass has not ended.
    Hang,
    /// No accepted input has had any output.
    Silence,
}

/// All testers of one campaign share this.
#[derive(Default)]
pub(crate) struct Lessons {
    /// The shortcuts that the target does not bear, in the order in which that came out.
    given_up: Mutex<Vec<Shortcut>>,
    /// Where children have died in runs that succeeded.
    probes: Mutex<Vec<Vec<Address>>>,
    oddities: Mutex<Vec<Oddity>>,
}

impl Lessons {
    pub(crate) fn give_up(&self, shortcut: Shortcut) {
        let mut given_up = lock(&self.given_up);
        if !given_up.contains(&shortcut) {
            given_up.push(shortcut);
        }
    }

    /// Whether `shortcut` was given up only after the run of `verdict` had begun.
    pub(crate) fn has_given_up_since(&self, shortcut: Shortcut, verdict: &Verdict) -> bool {
        lock(&self.given_up).iter().skip(verdict.shortcuts_given_up).any(|&it| it == shortcut)
    }

    pub(crate) fn has_given_up(&self, shortcut: Shortcut) -> bool {
        lock(&self.given_up).contains(&shortcut)
    }

    /// The shortcut that was given up after `count` others.
    pub(super) fn given_up(&self, count: usize) -> Option<Shortcut> {
        lock(&self.given_up).get(count).copied()
    }

    pub(super) fn note(&self, oddity: Oddity) {
        if !self.has_noted(oddity) {
            lock(&self.oddities).push(oddity);
        }
    }

    pub(crate) fn has_noted(&self, oddity: Oddity) -> bool {
        lock(&self.oddities).contains(&oddity)
    }

    pub(super) fn add_probe(&self, stack: &Unwound) {
        let (mut probes, place) = (lock(&self.probes), place(stack));
        if probes.len() < MOST_PROBES && !probes.iter().any(|known| known == place) {
            probes.push(place.to_vec());
        }
    }

    pub(super) fn is_probe(&self, stack: &Unwound) -> bool {
        lock(&self.probes).iter().any(|known| known == place(stack))
    }

    /// Whether a child has died in a run that succeeded.
    pub(crate) fn has_probes(&self) -> bool {
        !lock(&self.probes).is_empty()
    }
}

fn place(stack: &Unwound) -> &[Address] {
    &stack.addresses[..stack.addresses.len().min(PROBE_FRAMES)]
}
