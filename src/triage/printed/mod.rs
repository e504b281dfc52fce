//! What a target's own output says of a failure: its type, its place and its stack.
//!
//! The lines are picked out here and parsed by `libcasr`, whose own picking takes the first stack
//! in the text, whichever error that belongs to.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use libcasr::stacktrace::{ParseStacktrace, StacktraceEntry};

use crate::stack::Frame;
use crate::workers::lock;

const MOST_FRAMES: usize = 256;
const MOST_REMEMBERED_LINES: usize = 10_000;

pub(super) mod go;
pub(super) mod guard;
mod java;
pub(super) mod native;
mod node;
mod python;
pub(super) mod rust;

/// An exception that nothing caught.
pub(super) struct Exception {
    pub(super) name: String,
    pub(super) stack: Vec<Frame>,
}

/// The exception that ended a Python, Java or Node program. Of a chain, that is the one that began it.
pub(super) fn exception(output: &str) -> Option<Exception> {
    python::exception(output)
        .or_else(|| java::exception(output))
        .or_else(|| node::exception(output))
}

/// The same in a driver's `report`, whose heading has given the `name`. JavaScript can throw anything.
pub(super) fn raised(report: &str, name: &str) -> Exception {
    let rest = report.split_once('\n').map_or("", |(_, rest)| rest);
    exception(rest).unwrap_or_else(|| Exception { name: name.to_owned(), stack: node::stack(rest) })
}

/// The one that the first release would have taken.
pub(super) fn former_exception(output: &str) -> Option<Exception> {
    python::last_exception(output)
        .or_else(|| java::last_exception(output))
        .or_else(|| node::first_exception(output))
}

/// The first run of lines of the form `at ...`.
fn calls<P: ParseStacktrace>(text: &str) -> Vec<Frame> {
    let lines = first_block(text, |line| {
        Some(line.trim_start()).filter(|call| call.starts_with("at ") && call.len() < line.len())
    });
    let frames = lines.into_iter().filter_map(|line| {
        let frame = parse::<P>(line.trim_end_matches(" {").to_owned())?;
        Some(Frame { runtime: frame.runtime || line.contains("node:"), ..frame })
    });
    frames.collect()
}

/// What `read` makes of the first consecutive lines that it accepts.
fn first_block<'a, T>(text: &'a str, read: impl Fn(&'a str) -> Option<T>) -> Vec<T> {
    let lines = text.lines().map(read).skip_while(Option::is_none);
    lines.map_while(|line| line).take(MOST_FRAMES).collect()
}

/// `libcasr` compiles its patterns anew for every line, and a campaign meets the same few all night.
fn parse<P: ParseStacktrace>(line: String) -> Option<Frame> {
    static KNOWN: LazyLock<Mutex<HashMap<String, Option<Frame>>>> = LazyLock::new(Mutex::default);
    let mut known = lock(&KNOWN);
    if known.len() >= MOST_REMEMBERED_LINES {
        known.clear();
    }
    let entry = known.entry(line);
    entry.or_insert_with_key(|line| P::parse_stacktrace_entry(line).ok().map(frame)).clone()
}

fn frame(entry: StacktraceEntry) -> Frame {
    let text = |text: String| Some(text).filter(|text| !text.is_empty());
    let module = text(entry.module);
    let frame = Frame {
        function: text(entry.function),
        file: text(entry.debug.file),
        line: Some(entry.debug.line).filter(|&line| line > 0),
        offset: module.as_ref().map(|_| entry.offset),
        module,
        ..Frame::default()
    };
    frame.classified()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PIECES: &[&str] = &[
        "\n",
        " ",
        "é",
        "(",
        ")",
        ":",
        "1",
        "99999999999999999999",
        "in ",
        " for ",
        ") const",
        "+0x1",
        "\n    #0 0x1 ",
        "\n    #1 ",
        "\n  at ",
        "eval",
        "\nError: ",
        "\nCaused by: E",
        "Traceback (most recent call last):\n",
        "  File \"a\", line ",
        "\n 0: 0x1 - ",
        "\n==1==    at 0x1: ",
        "panicked at ",
        "\ngoroutine 1 [running]:\n",
        "\n\t/a.go:",
        "\n\t... 7 more",
        "\n  [cause]: ",
        "\n\nThe above exception was the direct cause\n\n",
    ];

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn garbled_reports_give_no_more_frames_than_lines(
            pieces in prop::collection::vec(prop::sample::select(PIECES), 0..20),
        ) {
            let text = pieces.concat();
            let thrown = exception(&text).map(|exception| exception.stack).unwrap_or_default();
            for stack in [native::sanitizer_stack(&text), rust::stack(&text), go::stack(&text), thrown] {
                prop_assert!(stack.len() <= text.lines().count());
            }
        }
    }

    #[test]
    fn assertions_of_each_library_give_their_place() {
        for output in [
            "tool: src/a.c:12: int f(int): Assertion `n < 3' failed.",
            "Assertion failed: n < 3 (src/a.c: f: 12)",
            "ERROR:../src/a.c:12:f: assertion failed: (n < 3)",
        ] {
            assert_eq!(native::assertion(output).as_deref(), Some("a.c:12"), "{output}");
        }
    }
}
