//! Harm to the body of a record, done before its length and checksum are worked out.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Blob, Boundary, Ending};

/// It belongs inside a lie, so its variants have no marks.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Damage {
    /// Only so many bytes are left.
    CutTo(#[generate(range = 0..=16)] u8),
    /// After so many 65,536ths of it.
    CutAt(#[generate(range = 0..=u16::MAX)] u16),
    ShortBy(#[generate(range = 1..=4)] u8),
    Padded(Blob),
    /// The position is taken modulo the length.
    ByteSet {
        #[generate(range = 0..=255)]
        at: u8,
        to: Boundary,
    },
}

impl Damage {
    /// Appends what `encode` writes, with this done to it.
    pub fn write(self, out: &mut Output, encode: impl FnOnce(&mut Output)) {
        let start = out.len();
        let ending = match self {
            Self::CutAt(share) => Ending::CutAt(share),
            Self::ShortBy(missing) => Ending::ShortBy(missing),
            Self::Padded(garbage) => Ending::Trailed(garbage),
            Self::CutTo(_) | Self::ByteSet { .. } => Ending::Whole,
        };
        ending.write(out, encode);
        match (self, out.len() - start) {
            (Self::CutTo(len), _) => out.truncate(start + usize::from(len)),
            (Self::ByteSet { at, to }, len @ 1..) => {
                out[start + usize::from(at) % len] = to.value(8) as u8;
            }
            _ => {}
        }
    }
}
