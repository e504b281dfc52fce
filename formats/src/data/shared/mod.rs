//! What the data formats share: numbers, dates, encodings, deep nesting, and trees of items.

mod calendar;
mod depth;
mod numbers;
mod text;
pub(super) mod tree;

pub(super) use calendar::{Date, DateTime, Time};
pub(super) use depth::{Depth, repeat};
pub(super) use numbers::{Float, Magnitude, Real, Sign};
pub(super) use text::{IllFormed, Keys, Wide};
