//! Counts and sizes from which a reader allocates.

use quickfuzz_generate::Generate;

use crate::parts::Wrong;

/// A number that is far too large, and yet passes the tests for zero, a sign or all ones.
#[derive(Clone, Copy, Generate)]
pub(super) enum VastAmount {
    /// From a million to a trillion, or as near as the field has room for.
    Plausible {
        #[generate(range = 20..=40)]
        exponent: u32,
        #[generate(range = 0..4)]
        quarters: u64,
    },
    /// The least count of such items whose bytes overflow 32 bits, or 64 if the field is as wide.
    Overflowing {
        #[generate(with = |s| *s.pick(&[2, 4, 8, 12, 16, 24, 32, 40, 46, 48, 56, 64, 80, 512]))]
        item_size: u64,
        is_wide: bool,
    },
}

impl VastAmount {
    /// Its value in a field of 16 to 64 bits.
    pub fn value(self, bits: u32) -> u64 {
        match self {
            Self::Plausible { exponent, quarters } => {
                (4 + quarters) << (exponent.min(bits - 2) - 2)
            }
            Self::Overflowing { item_size, is_wide } => {
                let width = if is_wide { bits } else { bits.min(32) };
                (u64::MAX >> (64 - width)) / item_size + 1
            }
        }
    }
}

/// A [`Claim`](crate::parts::Claim) that is often vast when it lies.
#[derive(Clone, Copy, Generate)]
pub(super) enum Amount {
    True,
    #[generate(lie, weight = 1.5)]
    Wrong(Wrong),
    #[generate(lie)]
    Vast(VastAmount),
}

impl Amount {
    /// What to write for `actual` in a field of 16 to 64 bits.
    pub fn of(self, actual: usize, bits: u32) -> u64 {
        match self {
            Self::True => actual as u64,
            Self::Wrong(wrong) => wrong.claim().of(actual as u64, bits),
            Self::Vast(vast) => vast.value(bits),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overflowing_count_wraps_to_less_than_one_item() {
        let count = |is_wide| VastAmount::Overflowing { item_size: 24, is_wide }.value(64);
        assert_eq!((count(false) as u32).wrapping_mul(24), 8);
        assert_eq!(count(true).wrapping_mul(24), 8);
    }
}
