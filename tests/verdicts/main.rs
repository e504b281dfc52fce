//! Targets on which a fuzzer easily misses a crash, invents one, or groups them wrongly.

#[path = "../common/mod.rs"]
mod common;

mod folders;
mod grouping;
mod hidden;
mod invented;
mod languages;
mod missed;
mod shortcuts;
mod stacks;
mod support;
mod untested;
