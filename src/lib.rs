//! The command line of quickfuzz, a file-format fuzzer, for formats of your own.
//!
//! ```no_run
//! use quickfuzz::generate::Generate;
//! use quickfuzz::{Encode, Format, Output};
//!
//! #[derive(Generate)]
//! #[generate(crate = quickfuzz::generate)]
//! struct Table(Vec<(i32, i32)>);
//!
//! impl Encode for Table {
//!     fn encode(&self, out: &mut Output) {
//!         for (x, y) in &self.0 {
//!             writeln!(out, "{x},{y}");
//!         }
//!     }
//! }
//!
//! const CSV: Format = Format::new::<Table>("csv", "Two columns of numbers");
//!
//! fn main() -> std::process::ExitCode {
//!     quickfuzz::main_with(&[CSV])
//! }
//! ```
//!
//! That program has every subcommand and option of `quickfuzz`, and the built-in formats too.

mod campaign;
mod cases;
mod cli;
mod code;
mod exec;
mod files;
mod guide;
mod input;
mod linux;
mod merge;
mod oracle;
mod outdir;
mod progress;
mod report;
mod stack;
mod terminal;
mod text;
mod triage;
mod workers;

use std::process::ExitCode;

pub use quickfuzz_formats::{Checksum, Claim, Encode, Fill, Format, Output, Part};
pub use quickfuzz_generate as generate;

/// Runs the quickfuzz command line on this process's arguments, with `formats` beside the built-in
/// ones. One that has a built-in format's name takes its place.
///
/// Call it first thing in `main`, and return what it gives: quickfuzz starts its own executable
/// again to supervise the targets, and whatever comes before this call would run there too. It
/// handles SIGINT, SIGTERM and SIGHUP from then on.
pub fn main_with(formats: &'static [Format]) -> ExitCode {
    exec::supervise_if_asked();
    cli::main(formats)
}
