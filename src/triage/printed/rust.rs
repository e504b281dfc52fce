//! Rust's panics.

use libcasr::rust::RustStacktrace;
use libcasr::stacktrace::ParseStacktrace;

use super::{MOST_FRAMES, parse};
use crate::stack::Frame;
use crate::text::pattern;

/// The backtrace that `RUST_BACKTRACE=full` adds to the panic with which `report` begins.
pub(in crate::triage) fn stack(report: &str) -> Vec<Frame> {
    let hash = pattern!(r"::h[0-9a-f]{16}\b|\[[0-9a-f]{12,16}\]");
    let lines = RustStacktrace::extract_stacktrace(report).unwrap_or_default();
    let lines = lines.iter().take(MOST_FRAMES).map(|line| hash.replace_all(line, "").into_owned());
    let frames = lines.filter_map(parse::<RustStacktrace>);
    frames.filter(|frame| frame.function.as_deref() != Some("<unknown>")).collect()
}

/// The `file:line:column` of the panic with which `report` begins.
///
/// Before Rust 1.73 it follows the quoted message, which may have many lines.
pub(in crate::triage) fn place(report: &str) -> Option<&str> {
    let (_, rest) = report.split_once("panicked at ")?;
    if !rest.starts_with('\'') {
        return Some(rest.lines().next()?.trim_end_matches(':'));
    }
    let end = pattern!(r"(?m)^(?:note: run with|stack backtrace:|thread '.*' panicked at)");
    let message = end.split(rest).next()?;
    let place = pattern!(r"(?m)', ([^'\n]+:[0-9]+(?::[0-9]+)?)$");
    Some(place.captures_iter(message).last()?.get(1)?.as_str())
}

/// What the first release took for that place.
pub(in crate::triage) fn former_place(report: &str) -> Option<&str> {
    let place = pattern!(r"panicked at (?:'.*', )?(.+?):?$");
    Some(place.captures(report.lines().next()?)?.get(1)?.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_place_is_found_as_any_version_prints_it() {
        for rest in [
            "src/a.rs:2:5:\nit said 'no', b.rs:1:1\n",
            "'it said 'no', b.rs:1:1', src/a.rs:2:5\n",
            "'assertion failed: `(left == right)`\n  left: `1`,\n right: `2`', src/a.rs:2:5\n",
            "'one', src/a.rs:2:5\nthread 'main' panicked at 'two', src/b.rs:1:1\n",
        ] {
            assert_eq!(place(&format!("thread 'main' panicked at {rest}")), Some("src/a.rs:2:5"));
        }
    }
}
