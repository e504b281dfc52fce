//! The standard's elements, as interface functions. There is a set for each kind of content, and
//! all are named `Tags`, so that one name counts or excludes them. Elements that differ only in
//! their names share a function.
//!
//! The weights are large beside those of other models, because each choice of CSS, which a page
//! can hold too, has its own share of the page.

pub(super) mod body;
pub(super) mod flow;
pub(super) mod metadata;
pub(super) mod phrasing;

mod control;
mod math;
mod table;
