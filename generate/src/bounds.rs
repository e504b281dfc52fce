//! Ranges of integers, numbered from the simplest value outwards.

use std::ops::RangeInclusive;

use rand::RngCore;

use crate::source::Rng;

/// The integers that a field can hold.
///
/// A tape stores a value's *rank*: 0 is the value nearest to the origin, and ranks then alternate
/// between its two sides. So lowering a rank is all that shrinking needs to know of numbers.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    origin: i128,
    below: u64,
    above: u64,
    pub(crate) is_char: bool,
    /// No attribute or pattern has narrowed the type's own range.
    whole: bool,
}

impl Bounds {
    /// Every `char`, from `'a'` outwards.
    pub(crate) const CHAR: Self = Self {
        origin: 'a' as i128,
        below: 'a' as u64,
        above: char::MAX as u64 - 'a' as u64,
        is_char: true,
        whole: true,
    };

    /// Every value of an integer type of at most 64 bits.
    pub(crate) const fn whole(min: i128, max: i128) -> Self {
        Self { origin: 0, below: -min as u64, above: max as u64, is_char: false, whole: true }
    }

    /// Those of the values that lie in `low..=high`, if there are any.
    #[inline]
    pub(crate) fn within(self, low: i128, high: i128) -> Option<Self> {
        let low = low.max(self.origin - i128::from(self.below));
        let high = high.min(self.origin + i128::from(self.above));
        (low <= high).then(|| {
            let origin = self.origin.clamp(low, high);
            let (below, above) = ((origin - low) as u64, (high - origin) as u64);
            Self { origin, below, above, whole: false, ..self }
        })
    }

    #[inline]
    pub(crate) fn max_rank(&self) -> u64 {
        self.below + self.above
    }

    #[inline]
    pub(crate) fn value(&self, rank: u64) -> i128 {
        let paired = self.below.min(self.above);
        let offset = if rank > 2 * paired {
            let distance = i128::from(rank - paired);
            if self.above > self.below { distance } else { -distance }
        } else if rank % 2 == 1 {
            i128::from(rank / 2 + 1)
        } else {
            -i128::from(rank / 2)
        };
        self.origin + offset
    }

    pub(crate) fn range(&self) -> RangeInclusive<i128> {
        self.origin - i128::from(self.below)..=self.origin + i128::from(self.above)
    }

    /// The rank of a value, if it is one of these.
    pub(crate) fn rank(&self, value: i128) -> Option<u64> {
        self.range().contains(&value).then(|| self.nearest_rank(value))
    }

    /// The rank of that one of the values which is nearest to `value`.
    pub(crate) fn nearest_rank(&self, value: i128) -> u64 {
        let (low, high) = self.range().into_inner();
        let offset = value.clamp(low, high) - self.origin;
        let (distance, paired) = (offset.unsigned_abs() as u64, self.below.min(self.above));
        if distance > paired { paired + distance } else { 2 * distance - u64::from(offset > 0) }
    }

    /// The character of a rank. A surrogate, which is none, gives the simplest.
    pub(crate) fn char(&self, rank: u64) -> char {
        let at = |rank| char::from_u32(self.value(rank) as u32);
        at(rank).or_else(|| at(0)).unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    /// Draws a rank: uniformly from a stated range, and with small values common from a whole type.
    #[inline]
    pub(crate) fn draw(&self, rng: &mut Rng) -> u64 {
        let max = self.max_rank();
        if self.whole { self.draw_whole(max, rng) } else { up_to(max, rng) }
    }

    fn draw_whole(&self, max: u64, rng: &mut Rng) -> u64 {
        if self.is_char {
            return self.draw_char(rng);
        }
        // Half of the values are uniform; the others have a uniform number of bits.
        let (bits, width) = (rng.next_u64(), rng.next_u32());
        let shift = (width >> 1) & (max.trailing_ones() - 1);
        (bits & max) >> (shift * (width & 1))
    }

    fn draw_char(&self, rng: &mut Rng) -> u64 {
        let (low, high) = match rng.next_u32() % 16 {
            0 => ('\0', char::MAX),
            1 => ('\0', '\u{7ff}'),
            2 => ('\0', '\x7f'),
            _ => (' ', '~'),
        };
        let code = u64::from(low) + up_to(u64::from(high) - u64::from(low), rng);
        match code.checked_sub(self.below) {
            None | Some(0) => 2 * (self.below - code),
            Some(distance) if distance <= self.below => 2 * distance - 1,
            Some(_) => code,
        }
    }
}

/// A uniform value in `0..=max`, but for a bias of at most `max` in 2⁶⁴.
#[inline]
pub(crate) fn up_to(max: u64, rng: &mut impl RngCore) -> u64 {
    ((u128::from(rng.next_u64()) * (u128::from(max) + 1)) >> 64) as u64
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn ranks_number_the_range_from_zero_outwards(low in -128i128..=127, length in 0i128..300) {
            let bounds = Bounds::whole(-128, 127).within(low, low + length).unwrap();
            let mut values: Vec<_> = (0..=bounds.max_rank()).map(|rank| bounds.value(rank)).collect();
            prop_assert!(values.is_sorted_by_key(|value| value.abs()));
            let ranks = values.iter().map(|&value| bounds.rank(value));
            prop_assert!(ranks.eq((0..=bounds.max_rank()).map(Some)));
            values.sort();
            prop_assert_eq!(values, (low..=127.min(low + length)).collect::<Vec<_>>());
        }
    }

    #[test]
    fn the_widest_types_reach_both_ends() {
        let signed = Bounds::whole(i64::MIN.into(), i64::MAX.into());
        assert_eq!(signed.value(u64::MAX), i64::MIN.into());
        assert_eq!(signed.value(u64::MAX - 2), i64::MAX.into());
        assert_eq!(Bounds::whole(0, u64::MAX.into()).value(u64::MAX), u64::MAX.into());
    }
}
