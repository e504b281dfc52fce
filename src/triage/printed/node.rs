//! Node's uncaught exceptions.

use libcasr::js::JsStacktrace;

use super::{Exception, calls};
use crate::stack::Frame;
use crate::text::pattern;

/// The innermost cause, which is printed last.
pub(super) fn exception(output: &str) -> Option<Exception> {
    let cause = pattern!(r"(?m)^ +(?:\[cause\]|cause): ([A-Za-z0-9_]+)(?: \[[A-Za-z_]+\])?(?::|$)");
    let cause = cause.captures_iter(output).last().and_then(|heading| after(&heading, output));
    cause.or_else(|| first_exception(output))
}

pub(super) fn first_exception(output: &str) -> Option<Exception> {
    let heading = pattern!(r"(?m)^([A-Za-z0-9_]*(?:Error|Exception))(?: \[[A-Z_]+\])?(?::|$)");
    after(&heading.captures(output)?, output)
}

fn after(heading: &regex::Captures<'_>, output: &str) -> Option<Exception> {
    let stack = stack(&output[heading.get_match().end()..]);
    (!stack.is_empty()).then(|| Exception { name: heading[1].to_owned(), stack })
}

pub(super) fn stack(text: &str) -> Vec<Frame> {
    calls::<JsStacktrace>(text)
}
