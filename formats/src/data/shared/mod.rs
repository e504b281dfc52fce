//! What the data formats share: numbers, dates, keys, long runs, and trees of items.

mod calendar;
mod extremes;
mod numbers;
mod text;
pub(super) mod tree;

pub(super) use calendar::{Date, DateTime, Time};
pub(super) use extremes::repeat;
pub(super) use numbers::{Float, Magnitude, Real, Sign};
pub(super) use text::{IllFormed, Keys};
