//! The place in the target's code at which a finding fails, whoever called it.

use super::frames;
use super::schema::{self, Record};
use crate::stack::{self, Frame};
use crate::text::file_name;

/// The innermost frame of the target's own code that is no helper, or failing that the nearest to it.
pub(crate) fn culprit(stack: &[schema::Frame]) -> Option<Frame> {
    let frames = frames(stack);
    let mut own = stack::own_frames(&frames);
    own.clone().find(|frame| !frame.helper).or(own.next()).cloned()
}

/// What the findings of one kind at one place have in common, such as `crash in f a.c:5`.
pub(super) fn group(record: &Record) -> Option<String> {
    // Every stack that ends in `abort` has the same frames of the runtime.
    let frame = culprit(&record.stack).filter(|frame| !frame.runtime)?;
    let function = frame.function.iter().map(|name| format!("{name} ")).collect::<String>();
    let is_known = frame.function.is_some() || frame.line.is_some() || frame.module.is_some();
    is_known.then(|| format!("{} in {function}{}", record.kind, file_name(&frame.location())))
}
