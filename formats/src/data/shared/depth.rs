//! Enormous depth and length, as counts that the encoder loops over.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::Times;

/// How many levels there are around a part.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Depth {
    #[generate(weight = 3)]
    Great(Times),
    /// Sixteen times as many: at one byte a level, enough to fill the default budget.
    Utmost(Times),
}

impl Depth {
    /// The number of levels, lowered until they fit in the budget.
    pub fn levels(self, out: &Output, bytes_each: usize) -> usize {
        match self {
            Self::Great(times) => times.fitting(out, bytes_each),
            Self::Utmost(times) => times.fourfold().fourfold().fitting(out, bytes_each),
        }
    }

    /// Appends `core` between that many of `open` and of `close`.
    pub fn write(self, out: &mut Output, [open, core, close]: [&[u8]; 3]) {
        let levels = self.levels(out, open.len() + close.len());
        out.put(open.repeat(levels));
        out.put(core);
        out.put(close.repeat(levels));
    }
}

/// Repeats the end of `out`, from `start` on, and returns how often that is then there.
pub(crate) fn repeat(out: &mut Output, start: usize, times: Times) -> usize {
    let more = times.fitting(out, out.len() - start).saturating_sub(1);
    let copies = out[start..].repeat(more);
    out.put(copies);
    more + 1
}
