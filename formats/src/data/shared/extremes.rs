//! Enormous length, as a count that the encoder loops over.

use crate::Output;
use crate::parts::Times;

/// Repeats the end of `out`, from `start` on, and returns how often that is then there.
pub(crate) fn repeat(out: &mut Output, start: usize, times: Times) -> usize {
    let more = times.fitting(out, out.len() - start).saturating_sub(1);
    let copies = out[start..].repeat(more);
    out.put(copies);
    more + 1
}
