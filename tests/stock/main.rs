//! What quickfuzz sees inside programs as they are shipped.

#[path = "../common/mod.rs"]
mod common;

mod blocks;
mod guard;
mod operands;
mod samples;
mod trees;
mod vary;
mod verdicts;
