//! References to things that a file defines and names by their numbers.

use quickfuzz_generate::Generate;

/// A definition that expands to more references than this is not used again, so that valid files
/// cannot grow exponentially when they are read.
const MAX_EXPANSIONS: usize = 6;

#[derive(Clone, Copy, Generate)]
pub(crate) enum Reference {
    /// One of the finished definitions that may be used here, if there is one.
    Fitting(u8),
    /// One of any kind, perhaps the one that this reference is part of.
    #[generate(lie, weight = 2)]
    Any(u8),
    /// The latest that was begun, or one after it.
    #[generate(lie, weight = 2)]
    Ahead(#[generate(range = 0..3)] usize),
    #[generate(lie)]
    Undefined,
}

/// The definitions so far, each of a kind `K`.
pub(crate) struct Registry<K> {
    visible: Vec<Definition<K>>,
    next: usize,
    /// The references that have been expanded so far.
    expansions: usize,
    /// How many definitions references can reach, if not all.
    pub horizon: Option<usize>,
}

struct Definition<K> {
    number: usize,
    kind: K,
    expansions: usize,
}

/// A definition that is being written.
#[derive(Clone, Copy)]
pub(crate) struct Begun {
    pub number: usize,
    expansions_before: usize,
}

impl<K> Default for Registry<K> {
    fn default() -> Self {
        Self { visible: Vec::new(), next: 0, expansions: 0, horizon: None }
    }
}

impl<K: Copy> Registry<K> {
    /// Sets so many numbers aside, and returns the first.
    pub fn reserve(&mut self, count: usize) -> usize {
        self.next += count;
        self.next - count
    }

    pub fn begin(&mut self) -> Begun {
        Begun { number: self.reserve(1), expansions_before: self.expansions }
    }

    /// Makes a definition visible.
    pub fn finish(&mut self, begun: Begun, kind: K) {
        let expansions = 1 + self.expansions - begun.expansions_before;
        self.visible.push(Definition { number: begun.number, kind, expansions });
    }

    pub fn count(&self) -> usize {
        self.visible.len()
    }

    /// Hides all but the first `count`.
    pub fn forget(&mut self, count: usize) {
        self.visible.truncate(count);
    }

    /// The number of the definition that is meant, if there is one.
    pub fn resolve(&mut self, reference: Reference, fits: impl Fn(K) -> bool) -> Option<usize> {
        let index = match reference {
            Reference::Fitting(index) => usize::from(index),
            Reference::Any(index) => return Some(usize::from(index) % self.next.max(1)),
            Reference::Ahead(by) => return Some(self.next.saturating_sub(1) + by),
            Reference::Undefined => return Some(u16::MAX.into()),
        };
        let reachable = self.visible.iter().take(self.horizon.unwrap_or(usize::MAX));
        let mut fitting = reachable.filter(|it| fits(it.kind) && it.expansions <= MAX_EXPANSIONS);
        let definition = fitting.nth(index % fitting.clone().count().max(1))?;
        self.expansions += definition.expansions;
        Some(definition.number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_of_doublings_soon_stops_being_used() {
        let mut registry = Registry::default();
        for level in 0..20 {
            let begun = registry.begin();
            let mut previous = || registry.resolve(Reference::Fitting(0), |it| it + 1 == level);
            let used = [previous(), previous()];
            assert_eq!(used[0].is_some(), level % 3 != 0, "level {level}");
            registry.finish(begun, level);
        }
    }
}
