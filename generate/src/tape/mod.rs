//! The record of the choices that made a value.

mod blame;
mod bytes;
mod describe;
mod mutate;
mod naming;
mod places;
mod put;
mod shrink;
mod sites;

use std::ops::Range;

pub use blame::Blame;
pub(crate) use blame::blame;
pub(crate) use describe::{departures, describe};
pub(crate) use mutate::{belongs_to, mutate};
pub use naming::Fault;
pub(crate) use naming::faults;
pub use places::Place;
pub(crate) use places::places;
pub(crate) use put::put;
pub(crate) use shrink::Shrinker;

use crate::Literal;

/// The choices that made a value, in nested spans that are labelled with the type being built.
///
/// Every tape gives a value with every generator: where it runs out or does not fit, the simplest
/// choice is taken. It gives the *same* value only while the types stay as they were, so store a
/// tape as a cache and not as the only copy of a value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tape(pub(crate) Vec<Choice>);

/// One entry of a tape. A span is followed by all that is inside it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Choice {
    /// A construction, a list or a leaf. A list has as many items as its span has children.
    Span(Span),
    /// The rank of a number, a flag or a count.
    Int(u64),
    Bytes(Box<[u8]>),
    /// Stands in place of the span of a type that can be made from it.
    Literal(Box<Literal>),
    /// A place that an edit has left to be filled anew.
    Gap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub rule: u32,
    /// [`Span::LEAF`] for a leaf.
    pub construction: u32,
    /// The number of entries inside it, at any depth.
    pub len: u32,
}

impl Span {
    pub const LEAF: u32 = u32::MAX;
}

impl Choice {
    /// The number of entries that it takes up, with all that is inside it.
    pub fn extent(&self) -> usize {
        match self {
            Self::Span(span) => 1 + span.len as usize,
            _ => 1,
        }
    }
}

/// Splits a run of sibling entries into one slice for each, with all that is inside it.
pub(crate) fn siblings(mut choices: &[Choice]) -> impl Iterator<Item = &[Choice]> + Clone {
    std::iter::from_fn(move || choices.split_off(..choices.first()?.extent()))
}

impl Tape {
    /// Whether something has been [put](crate::Generator::put) into it, which its type may not bear.
    #[doc(hidden)]
    pub fn has_literals(&self) -> bool {
        self.0.iter().any(|choice| matches!(choice, Choice::Literal(_)))
    }

    /// The entries of the choice at `at`, and of all that is inside it.
    pub(crate) fn extent(&self, at: usize) -> Range<usize> {
        at..at + self.0[at].extent()
    }

    /// A copy in which `new` takes the place of `old`, a non-empty run of siblings.
    pub(crate) fn replaced(&self, old: Range<usize>, new: &[Choice]) -> Self {
        let mut choices = [&self.0[..old.start], new, &self.0[old.end..]].concat();
        for (at, choice) in choices[..old.start].iter_mut().enumerate() {
            if let Choice::Span(span) = choice
                && at + span.len as usize >= old.start
            {
                span.len = span.len - old.len() as u32 + new.len() as u32;
            }
        }
        Self(choices)
    }

    /// A copy in which the span at `at` has another construction. The spans inside it are kept
    /// for those of the new fields that have their types.
    pub(crate) fn switched(&self, at: usize, span: Span, construction: u32) -> Self {
        let extent = self.extent(at);
        let inside = siblings(&self.0[at + 1..extent.end]);
        let kept = inside.filter(|child| matches!(child[0], Choice::Span(_))).flatten().cloned();
        let mut new: Vec<_> = [Choice::Gap].into_iter().chain(kept).collect();
        new[0] = Choice::Span(Span { construction, len: new.len() as u32 - 1, ..span });
        self.replaced(extent, &new)
    }
}
