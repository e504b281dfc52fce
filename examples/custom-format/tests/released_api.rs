//! The released API of the crate `quickfuzz`. This file compiles only while each item is there with
//! its signature, so add to it and never change a line.

#![allow(dead_code, reason = "the test is that it compiles")]

use std::process::ExitCode;

const MAIN_WITH: fn(&'static [quickfuzz::Format]) -> ExitCode = quickfuzz::main_with;

/// They are the items of the crates below, whose own `released_api.rs` pins them.
fn reexports(
    format: quickfuzz::Format,
    output: quickfuzz::Output,
    value: &dyn quickfuzz::Encode,
    tape: quickfuzz::generate::Tape,
) {
    let _: (quickfuzz_formats::Format, quickfuzz_formats::Output) = (format, output);
    let _: (&dyn quickfuzz_formats::Encode, quickfuzz_formats::Tape) = (value, tape);
}
