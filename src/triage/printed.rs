//! What a target's own output says of a failure: its type, its place and its stack.
//!
//! The lines are picked out here and parsed by `libcasr`, whose own picking takes the first stack
//! in the text, whichever error that belongs to.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use libcasr::asan::AsanStacktrace;
use libcasr::java::JavaStacktrace;
use libcasr::js::JsStacktrace;
use libcasr::python::PythonStacktrace;
use libcasr::rust::RustStacktrace;
use libcasr::stacktrace::{ParseStacktrace, StacktraceEntry};
use regex::Regex;

use crate::stack::{self, Address, Frame};
use crate::text;
use crate::workers::lock;

const MOST_FRAMES: usize = 256;
const MOST_REMEMBERED_LINES: usize = 10_000;

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($text:literal) => {{
        static PATTERN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}

/// An exception that nothing caught.
pub(super) struct Exception {
    pub(super) name: String,
    pub(super) stack: Vec<Frame>,
}

/// The first stack in a sanitizer's, libFuzzer's or Valgrind's report.
pub(super) fn sanitizer_stack(report: &str) -> Vec<Frame> {
    let line = pattern!(r"^ +#[0-9]+ (0x[0-9a-f]+ +)?(.*?)(?: \(BuildId: [0-9a-f]+\))?$");
    let lines = first_block(report, |text| line.captures(text));
    if lines.is_empty() {
        return valgrind_stack(report);
    }
    let entries = lines.iter().map_while(|line| {
        // ThreadSanitizer prints no address and no `in`.
        let link = if line.get(1).is_none() { "in " } else { "" };
        parse::<AsanStacktrace>(format!("#0 0x0 {link}{}", line[2].replace("<null> <null>", "")))
    });
    let resolve = |frame: Frame| match (&frame.module, frame.offset) {
        (Some(module), Some(offset)) if module.starts_with('/') => {
            stack::resolve(&Address { module: module.clone(), offset })
        }
        _ => vec![frame],
    };
    let is_known = |frame: &Frame| frame.module.is_some() || frame.function.is_some();
    entries.filter(is_known).flat_map(resolve).collect()
}

fn valgrind_stack(report: &str) -> Vec<Frame> {
    let line = pattern!(
        r"^==[0-9]+== +(?:at|by) 0x([0-9A-F]+): (.+?)(?: \((?:in (/.*)|([^ ].*):([0-9]+))\))?$"
    );
    let frames = first_block(report, |text| line.captures(text)).into_iter().map(|line| {
        let text = |group| line.get(group).map(|found| found.as_str().to_owned());
        let module = text(3);
        Frame {
            function: text(2).filter(|name| name != "???"),
            file: text(4),
            line: text(5).and_then(|number| number.parse().ok()),
            // Valgrind loads a program at the same address every time.
            offset: module.as_ref().and_then(|_| u64::from_str_radix(&line[1], 16).ok()),
            module,
            ..Frame::default()
        }
    });
    frames.filter(|frame| *frame != Frame::default()).map(Frame::classified).collect()
}

/// The backtrace that `RUST_BACKTRACE=full` adds to the panic with which `report` begins.
pub(super) fn panic_stack(report: &str) -> Vec<Frame> {
    let hash = pattern!(r"::h[0-9a-f]{16}\b|\[[0-9a-f]{12,16}\]");
    let lines = RustStacktrace::extract_stacktrace(report).unwrap_or_default();
    let lines = lines.iter().take(MOST_FRAMES).map(|line| hash.replace_all(line, "").into_owned());
    let frames = lines.filter_map(parse::<RustStacktrace>);
    frames.filter(|frame| frame.function.as_deref() != Some("<unknown>")).collect()
}

/// The `file:line:column` of the panic or the undefined behaviour with which `report` begins.
pub(super) fn place(report: &str) -> Option<&str> {
    let found = pattern!(r"panicked at (?:'.*', )?(.+?):?$|^(.+?): runtime error: ");
    let found = found.captures(report.lines().next()?)?;
    Some(found.get(1).or(found.get(2))?.as_str())
}

/// The `file:line` of a failed assertion of glibc, musl or GLib.
pub(super) fn assertion(output: &str) -> Option<String> {
    let glibc = pattern!(r"([^ :]+):([0-9]+):.*(?:Assertion .* failed|assertion failed)");
    let musl = pattern!(r"Assertion failed: .* \(([^ :]+): .*: ([0-9]+)\)");
    let found = glibc.captures_iter(output).last().or_else(|| musl.captures(output))?;
    Some(format!("{}:{}", text::file_name(&found[1]), &found[2]))
}

/// The exception that ended a Python, Java or Node program.
pub(super) fn exception(output: &str) -> Option<Exception> {
    python_exception(output).or_else(|| java_exception(output)).or_else(|| node_exception(output))
}

fn python_exception(output: &str) -> Option<Exception> {
    let (_, traceback) = output.rsplit_once("Traceback (most recent call last):\n")?;
    let lines: Vec<_> = traceback.lines().take_while(|line| line.starts_with(' ')).collect();
    let name = pattern!(r"^[A-Za-z0-9_.]+").find(traceback.lines().nth(lines.len())?)?;
    let calls = lines.iter().rev().filter(|line| line.starts_with("  File \"")).take(MOST_FRAMES);
    let stack = calls.filter_map(|line| parse::<PythonStacktrace>((*line).to_owned())).collect();
    Some(Exception { name: name.as_str().to_owned(), stack })
}

/// The root cause, which is printed last.
fn java_exception(output: &str) -> Option<Exception> {
    let heading = pattern!(r#"(?m)^(?:Exception in thread ".*?"|Caused by:) ([A-Za-z0-9_.$]+)"#);
    let heading = heading.captures_iter(output).last()?;
    let stack = calls::<JavaStacktrace>(&output[heading.get_match().end()..]);
    Some(Exception { name: heading[1].to_owned(), stack })
}

fn node_exception(output: &str) -> Option<Exception> {
    let heading = pattern!(r"(?m)^([A-Za-z0-9_]*(?:Error|Exception))(?: \[[A-Z_]+\])?(?::|$)");
    let heading = heading.captures(output)?;
    let stack = calls::<JsStacktrace>(&output[heading.get_match().end()..]);
    (!stack.is_empty()).then(|| Exception { name: heading[1].to_owned(), stack })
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
            for stack in [sanitizer_stack(&text), panic_stack(&text), thrown] {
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
            assert_eq!(assertion(output).as_deref(), Some("a.c:12"), "{output}");
        }
    }
}
