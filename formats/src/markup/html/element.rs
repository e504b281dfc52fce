//! An element of the standard, as the interface functions build it.

use std::fmt::Display;

use quickfuzz_generate::Generate;

use super::attribute::{Global, Misapplied, Quoting};
use super::encode::Write;
use super::soup::{AnyTag, FormattingTag, Soup};
use crate::markup::syntax::{Pair, Slip, Space};
use crate::parts::Times;

#[derive(Default)]
pub(super) struct Element {
    /// Without a name, only the children are written.
    pub name: &'static str,
    pub attributes: Vec<(&'static str, String)>,
    pub markup: Option<Markup>,
    pub children: Vec<Box<dyn Write>>,
}

/// What any element can have, and how its tags are written (§13.1.2).
#[derive(Generate)]
pub(super) struct Markup {
    #[generate(mean = 0.5)]
    pub globals: Vec<Global>,
    pub quoting: Quoting,
    #[generate(chance = 0.08)]
    pub capitals: bool,
    /// An optional end tag is left out, and a void element has no slash.
    #[generate(chance = 0.4)]
    pub terse: bool,
    #[generate(chance = 0.2)]
    pub followed_by: Option<Space>,
    #[generate(lie, weight = 8)]
    pub misapplied: Option<Misapplied>,
    pub fault: Fault,
    pub start_slip: Slip,
    pub end_slip: Slip,
}

#[derive(Generate)]
pub(super) enum Fault {
    None,
    #[generate(lie, weight = 3)]
    Unclosed,
    #[generate(lie, weight = 2)]
    Unopened,
    #[generate(lie)]
    SelfClosed,
    /// Its end tag is written as a start tag.
    #[generate(lie)]
    Reopened,
    #[generate(lie)]
    ClosedAs(AnyTag),
    /// It has the name of another element, which its place or its children may not suit.
    #[generate(lie, weight = 6)]
    Renamed(AnyTag),
    #[generate(lie, weight = 4)]
    Wrapped(AnyTag),
    /// A formatting element starts before it and ends inside it, or the other way round.
    #[generate(lie, weight = 3)]
    Overlapped(FormattingTag, #[generate(chance = 0.5)] bool),
    /// Stray tags before one of its children, or after the last.
    #[generate(lie, weight = 16)]
    Interrupted(u8, Soup),
    #[generate(extreme, weight = 2)]
    Nested(Times),
    #[generate(extreme)]
    Repeated(Times),
}

impl Element {
    pub fn new(name: &'static str, markup: Markup) -> Self {
        Self { markup: Some(markup), ..Self::plain(name) }
    }

    /// One with no global attributes and no faults.
    pub fn plain(name: &'static str) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn attr(mut self, name: &'static str, value: impl Display) -> Self {
        self.attributes.push((name, value.to_string()));
        self
    }

    pub fn opt(self, name: &'static str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |element, value| element.attr(name, value))
    }

    pub fn settings(self, settings: impl IntoIterator<Item = impl Into<Pair>>) -> Self {
        let pairs = settings.into_iter().map(Into::into);
        pairs.fold(self, |element, pair: Pair| element.attr(pair.name, pair.value))
    }

    pub fn child(mut self, child: impl Write + 'static) -> Self {
        self.children.push(Box::new(child));
        self
    }

    pub fn with(self, children: impl IntoIterator<Item = impl Write + 'static>) -> Self {
        children.into_iter().fold(self, Self::child)
    }
}
