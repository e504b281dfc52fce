//! How quickfuzz runs and judges a target: `docs/targets.md`, `docs/engines.md` and
//! `docs/sandbox.md`, through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod afl;
mod command;
mod endings;
mod limits;
mod preload;
mod processes;
mod recovery;
mod reports;
mod sandbox;
mod scratch;
mod streams;
mod support;
mod warnings;
