//! Faults that any format can have: parts that are missing, repeated, out of order or cut short.

use quickfuzz_generate::{Generate, Source};

use super::Blob;
use crate::Output;

/// An enormous number of repeats or levels. The encoder loops over it, and never recurses.
#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = times)]
pub(crate) struct Times(usize);

/// Half of the numbers are just past the limits that readers like to set, and half are the most.
/// One choice makes them all, so that shrinking can lower any of them.
fn times(source: &mut Source<'_>) -> Times {
    Times(Times::MOST.0.min((1 << source.int(8..=25)) + 1))
}

impl Times {
    pub const MOST: Self = Self(100_000);

    /// The number, lowered until that many pieces of `bytes_each` fit in what is left of the
    /// budget, with some room for the rest of the file.
    pub fn fitting(self, out: &Output, bytes_each: usize) -> usize {
        self.0.min(out.room() / 8 * 7 / bytes_each.max(1))
    }

    /// For nesting: the most becomes so many that the budget is the limit.
    pub fn unlimited(self) -> Self {
        if self.0 == Self::MOST.0 { Self(1 << 25) } else { self }
    }

    /// Appends `core` inside so many levels of `open` and `close`, [`unlimited`](Self::unlimited).
    pub fn nest(self, out: &mut Output, [open, core, close]: [&[u8]; 3]) {
        let levels = self.unlimited().fitting(out, open.len() + close.len());
        out.put(open.repeat(levels));
        out.put(core);
        out.put(close.repeat(levels));
    }

    /// Four times as many, for readers whose stack frames are small.
    pub fn fourfold(self) -> Self {
        Self(4 * self.0)
    }
}

/// How often a part that belongs in a file once is there.
#[derive(Clone, Copy, Debug, Generate)]
pub(crate) enum Part {
    Once,
    #[generate(lie, weight = 0.5)]
    Missing,
    #[generate(lie, weight = 0.5)]
    Twice,
    #[generate(lie, weight = 0.05)]
    Many(Times),
}

impl Part {
    /// Appends what `encode` writes, as often as this says.
    pub fn write(self, out: &mut Output, encode: impl FnOnce(&mut Output)) {
        let start = out.len();
        encode(out);
        let part = start..out.len();
        match self {
            Self::Once => {}
            Self::Missing => out.truncate(start),
            Self::Twice => out.extend_from_within(part),
            Self::Many(times) => {
                let end = start + part.len() * times.fitting(out, part.len());
                out.reserve(end.saturating_sub(part.end));
                while out.len() < end {
                    let len = (out.len() - start).min(end - out.len());
                    out.extend_from_within(start..start + len);
                }
            }
        }
    }
}

/// What becomes of a sequence of parts. Positions are taken modulo its length.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Order {
    Proper,
    #[generate(lie)]
    Moved {
        from: u8,
        to: u8,
    },
    #[generate(lie)]
    Dropped(u8),
    #[generate(lie)]
    Repeated {
        from: u8,
        to: u8,
    },
    #[generate(lie, weight = 0.2)]
    Reversed,
}

impl Order {
    /// Rearranges the end of `out`, whose parts begin at `starts`.
    pub fn rearrange(self, out: &mut Output, starts: &[usize]) {
        let (Some(&first), false) = (starts.first(), matches!(self, Self::Proper)) else { return };
        let ends = starts[1..].iter().copied().chain([out.len()]);
        let mut parts: Vec<_> =
            starts.iter().zip(ends).map(|(at, end)| at - first..end - first).collect();
        self.apply(&mut parts);
        let bytes = out.split_off(first);
        parts.into_iter().for_each(|part| out.put(&bytes[part]));
    }

    pub fn apply<T: Clone>(self, parts: &mut Vec<T>) {
        let len = parts.len();
        let at = |position: u8| usize::from(position) % len;
        match self {
            _ if len == 0 => {}
            Self::Proper => {}
            Self::Moved { from, to } => {
                let part = parts.remove(at(from));
                parts.insert(at(to), part);
            }
            Self::Dropped(position) => drop(parts.remove(at(position))),
            Self::Repeated { from, to } => parts.insert(at(to), parts[at(from)].clone()),
            Self::Reversed => parts.reverse(),
        }
    }
}

/// Where a file or a stream inside it stops.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Ending {
    Whole,
    /// After so many 65,536ths of it.
    #[generate(lie)]
    CutAt(#[generate(range = 0..=u16::MAX)] u16),
    #[generate(lie, weight = 0.5)]
    ShortBy(#[generate(range = 1..=16)] u8),
    #[generate(lie, weight = 0.5)]
    Trailed(Blob),
}

impl Ending {
    /// Appends what `encode` writes, ended as this says.
    pub fn write(self, out: &mut Output, encode: impl FnOnce(&mut Output)) {
        let start = out.len();
        encode(out);
        let len = out.len() - start;
        match self {
            Self::Whole => {}
            Self::CutAt(share) => {
                out.truncate(start + ((len as u64 * u64::from(share)) >> 16) as usize)
            }
            Self::ShortBy(missing) => out.truncate(start + len.saturating_sub(missing.into())),
            Self::Trailed(garbage) => out.put(garbage.bytes()),
        }
    }
}
