//! Python's tracebacks.

use libcasr::python::PythonStacktrace;

use super::{Exception, MOST_FRAMES, parse};
use crate::oracle;
use crate::stack::Frame;
use crate::text::pattern;

const HEADING: &str = "Traceback (most recent call last):\n";

/// One exception of a chain or a group.
struct Traceback<'a> {
    exception: Exception,
    /// The function that it came out of last, which is the one that caught it.
    catcher: Option<Frame>,
    /// Whether a `raise` statement made it, as far as the source is shown.
    is_raised: bool,
    /// Its message, and whatever stands before the next traceback.
    rest: &'a str,
}

/// The exception that began the last chain. Of a group, that is its first member.
pub(super) fn exception(output: &str) -> Option<Exception> {
    let output = oracle::without_group_margins(output.as_bytes());
    let output = String::from_utf8_lossy(&output);
    let mut chain: Vec<_> = output.split(HEADING).skip(1).filter_map(Traceback::parse).collect();
    if let Some(second) = chain.iter().position(|it| it.rest.contains("---------------- 2 --")) {
        chain.truncate(second + 1);
    }
    let mut last = chain.pop()?;
    while let Some(cause) = chain.pop().filter(|cause| last.wraps(cause)) {
        last = cause;
    }
    Some(last.exception)
}

/// The exception that is printed last, if its traceback is whole.
pub(super) fn last_exception(output: &str) -> Option<Exception> {
    let (_, traceback) = output.rsplit_once(HEADING)?;
    let lines: Vec<_> = traceback.lines().take_while(|line| line.starts_with(' ')).collect();
    Some(Exception { name: name(traceback.lines().nth(lines.len())?)?, stack: stack(&lines) })
}

impl<'a> Traceback<'a> {
    /// `text` follows a heading. Its middle may have been dropped, with a note in its place.
    fn parse(text: &'a str) -> Option<Self> {
        let end = pattern!(r"(?m)^[^ \n\[]").find(text)?.start();
        let lines: Vec<_> = text[..end].lines().collect();
        let mut stack = stack(&lines);
        let library = pattern!(r"/lib(?:64)?/python3[.0-9]*/|^<frozen ");
        for frame in &mut stack {
            let file = frame.file.as_deref().unwrap_or_default();
            frame.helper = library.is_match(file) && !file.contains("-packages/");
        }
        let source = lines.iter().rev().take_while(|line| !is_call(line)).last();
        Some(Self {
            exception: Exception { name: name(&text[end..])?, stack },
            catcher: lines.iter().find(|line| is_call(line)).and_then(|line| call(line)),
            is_raised: source.is_none_or(|line| pattern!(r"(?:^|:) *raise\b").is_match(line)),
            rest: &text[end..],
        })
    }

    /// Whether this only passes `cause` on. One that a handler meets by accident is a bug of its own.
    fn wraps(&self, cause: &Self) -> bool {
        let is_catcher = |frame: &Frame| {
            cause
                .catcher
                .as_ref()
                .is_some_and(|it| (&it.function, &it.file) == (&frame.function, &frame.file))
        };
        cause.rest.contains("\nThe above exception was the direct cause")
            || (cause.rest.contains("\nDuring handling of the above exception")
                && self.is_raised
                && self.exception.stack.first().is_some_and(is_catcher))
    }
}

fn name(line: &str) -> Option<String> {
    Some(pattern!(r"^[A-Za-z0-9_.]+").find(line)?.as_str().to_owned())
}

fn is_call(line: &str) -> bool {
    line.starts_with("  File \"")
}

fn call(line: &str) -> Option<Frame> {
    parse::<PythonStacktrace>(line.to_owned())
}

fn stack(lines: &[&str]) -> Vec<Frame> {
    let calls = lines.iter().rev().filter(|line| is_call(line)).take(MOST_FRAMES);
    calls.filter_map(|line| call(line)).collect()
}
