//! Java's uncaught exceptions.

use libcasr::java::JavaStacktrace;

use super::{Exception, MOST_FRAMES, calls};
use crate::stack::Frame;
use crate::text::pattern;

fn heading() -> &'static regex::Regex {
    pattern!(r#"(?m)^(?:Exception in thread ".*?"|Caused by:) ([A-Za-z0-9_.$]+)"#)
}

/// The root cause, which is printed last, with the calls that it shares with those around it.
pub(super) fn exception(output: &str) -> Option<Exception> {
    let sections = heading().captures_iter(output).zip(heading().split(output).skip(1));
    let mut root = None::<Exception>;
    for (heading, text) in sections {
        let mut stack = calls::<JavaStacktrace>(text);
        let shared = pattern!(r"(?m)^\t\.\.\. ([0-9]+) more").captures(text);
        if let Some((outer, count)) = root.zip(shared.and_then(|it| it[1].parse::<usize>().ok())) {
            stack.extend_from_slice(&outer.stack[outer.stack.len().saturating_sub(count)..]);
            stack.truncate(MOST_FRAMES);
        }
        root = Some(Exception {
            name: heading[1].to_owned(),
            stack: stack.into_iter().map(marked).collect(),
        });
    }
    root
}

/// The root cause, with only the calls that are printed below it.
pub(super) fn last_exception(output: &str) -> Option<Exception> {
    let heading = heading().captures_iter(output).last()?;
    let stack = calls::<JavaStacktrace>(&output[heading.get_match().end()..]);
    Some(Exception { name: heading[1].to_owned(), stack })
}

/// The platform's modules beyond `java.base` hold parsers, which may be what is under test.
fn marked(frame: Frame) -> Frame {
    let platform = pattern!(r"^(?:javax?|jdk|sun|com\.sun)\.");
    Frame { helper: frame.function.as_deref().is_some_and(|it| platform.is_match(it)), ..frame }
}
