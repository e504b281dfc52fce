//! Word-processor documents. DOCX, ODT and RTF say much the same things, so they share one model of
//! the content, to which each adds its container and what only it can say.

mod content;
pub(super) mod docx;
mod formatting;
pub(super) mod odt;
mod package;
pub(super) mod rtf;

use crate::Output;
use crate::parts::Times;

/// The author and the time of every comment and tracked change.
const AUTHOR: &str = "quickfuzz";
const DATE: &str = "2001-02-03T04:05:06Z";

/// Writes as many levels of `open` and `close` as `times` says and the budget holds.
fn nest(out: &mut Output, times: Times, open: &str, close: &str) {
    let levels = times.fitting(out, open.len() + close.len());
    out.put(open.repeat(levels));
    out.put(close.repeat(levels));
}
