//! Enormous depth and length, as counts that the encoder loops over.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Part, Times};

/// The levels of brackets around a part.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Nesting {
    Flat,
    #[generate(extreme, weight = 1.5)]
    Deep(Times),
    /// At the most, as deep as the budget allows.
    #[generate(extreme, weight = 0.5)]
    Deeper(Times),
    /// As deep, but an opener alone takes fewer bytes.
    #[generate(lie, weight = 0.3)]
    Unclosed(Times),
}

impl Nesting {
    /// Appends what `encode` writes, between as many of `open` and `close` as this says.
    pub fn write(
        self,
        out: &mut Output,
        [open, close]: [&str; 2],
        encode: impl FnOnce(&mut Output),
    ) {
        let start = out.len();
        encode(out);
        let (levels, close) = match self {
            Self::Flat => return,
            Self::Deep(times) => (times.fitting(out, open.len() + close.len()), close),
            Self::Deeper(times) => {
                (times.unlimited().fourfold().fitting(out, open.len() + close.len()), close)
            }
            Self::Unclosed(times) => (times.unlimited().fitting(out, open.len()), ""),
        };
        let inner = out.split_off(start);
        out.reserve(inner.len() + levels * (open.len() + close.len()));
        out.put(open.repeat(levels));
        out.put(inner);
        out.put(close.repeat(levels));
    }
}

/// How often a part that may be repeated is there.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Run {
    Once,
    #[generate(extreme, weight = 0.5)]
    Endless(Times),
}

impl Run {
    /// Appends what `encode` writes, as often as this says.
    pub fn write(self, out: &mut Output, encode: impl FnOnce(&mut Output)) {
        match self {
            Self::Once => encode(out),
            Self::Endless(times) => Part::Many(times).write(out, encode),
        }
    }
}
