//! What references and prefixes resolve against.

use super::content::{Qualifier, Reference};
use super::dtd::Use;

/// An entity that expands to more references than this is not used again, so that valid files
/// cannot grow exponentially when they are read.
const MAX_EXPANSIONS: usize = 6;

/// Where an entity may be referred to, from the most places to the fewest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Reach {
    Anywhere,
    Content,
    Nowhere,
}

struct Declared {
    number: usize,
    reach: Reach,
    expansions: usize,
}

/// The general or the parameter entities. They are named by their numbers.
#[derive(Default)]
pub(super) struct Entities {
    visible: Vec<Declared>,
    next: usize,
    /// How many of them references can reach, if not all.
    pub horizon: Option<usize>,
    /// The references that have been expanded so far.
    pub expansions: usize,
}

#[derive(Default)]
pub(super) struct Scope {
    pub general: Entities,
    pub parameters: Entities,
    pub prefixes: Vec<&'static str>,
    /// The last entities of chains, which the root element is to use.
    pub chains: Vec<(usize, Use)>,
    pub ids: usize,
}

impl Entities {
    /// Sets so many numbers aside, and returns the first.
    pub fn reserve(&mut self, count: usize) -> usize {
        self.next += count;
        self.next - count
    }

    /// Makes an entity visible. `before` is what [`Self::expansions`] was before its value.
    pub fn declare(&mut self, number: usize, reach: Reach, before: usize) {
        self.visible.push(Declared { number, reach, expansions: 1 + self.expansions - before });
    }

    pub fn count(&self) -> usize {
        self.visible.len()
    }

    /// Hides all but the first `count`.
    pub fn forget(&mut self, count: usize) {
        self.visible.truncate(count);
    }

    /// The number of the entity that is meant, if there is one.
    pub fn resolve(&mut self, reference: &Reference, place: Reach) -> Option<usize> {
        let (index, place) = match *reference {
            Reference::Fitting(index) => (index, place),
            Reference::Any(index) => (index, Reach::Nowhere),
            Reference::Ahead(by) => return Some(self.next.saturating_sub(1) + by),
            Reference::Undeclared => return Some(usize::from(u16::MAX)),
        };
        let fits = |it: &&Declared| it.reach <= place && it.expansions <= MAX_EXPANSIONS;
        let fitting: Vec<_> =
            self.visible.iter().take(self.horizon.unwrap_or(usize::MAX)).filter(fits).collect();
        let entity = fitting.get(usize::from(index) % fitting.len().max(1))?;
        self.expansions += entity.expansions;
        Some(entity.number)
    }
}

impl Scope {
    pub fn prefix(&self, qualifier: &Qualifier) -> Option<&'static str> {
        match qualifier {
            Qualifier::None => None,
            Qualifier::Bound(index) => {
                self.prefixes.get(usize::from(*index) % self.prefixes.len().max(1)).copied()
            }
            Qualifier::Unbound(prefix) => Some(prefix.0),
            Qualifier::Reserved(prefix) => Some(prefix.0),
        }
    }
}
