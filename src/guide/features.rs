//! What tells one run's coverage from another's: which edges it passed, and about how often.

/// An edge that was passed 1, 2, 3, 4 to 7, 8 to 15, 16 to 31, 32 to 127 or more times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Feature {
    pub edge: u32,
    /// One bit for each of those ranges.
    range: u8,
    /// Whether the edge had never been passed at all.
    pub is_new_edge: bool,
}

/// The features of many runs.
#[derive(Default)]
pub(super) struct Seen {
    ranges: Vec<u8>,
    edges: u64,
}

impl Feature {
    pub(super) fn is_in(self, hits: &[u8]) -> bool {
        hits.get(self.edge as usize).is_some_and(|&count| range(count) == self.range)
    }
}

impl Seen {
    /// Adds a run's features. Tells `on_new` of each new one, and says whether there was any.
    pub(super) fn absorb(&mut self, hits: &[u8], mut on_new: impl FnMut(Feature)) -> bool {
        if self.ranges.len() < hits.len() {
            self.ranges.resize(hits.len(), 0);
        }
        let mut has_new = false;
        for_each_hit(hits, |edge, count| {
            let (known, range) = (&mut self.ranges[edge], range(count));
            if *known & range == 0 {
                on_new(Feature { edge: edge as u32, range, is_new_edge: *known == 0 });
                self.edges += u64::from(*known == 0);
                *known |= range;
                has_new = true;
            }
        });
        has_new
    }

    pub(super) fn edges(&self) -> u64 {
        self.edges
    }
}

/// Most of a map is zero, so it is read by words, and only their other bytes are visited.
pub(super) fn for_each_hit(hits: &[u8], mut visit: impl FnMut(usize, u8)) {
    let (words, rest) = hits.as_chunks::<8>();
    let mut last = [0; 8];
    last[..rest.len()].copy_from_slice(rest);
    for (index, bytes) in words.iter().chain([&last]).enumerate() {
        let mut word = u64::from_le_bytes(*bytes);
        while word != 0 {
            let byte = word.trailing_zeros() as usize / 8;
            visit(index * 8 + byte, bytes[byte]);
            word &= !(0xff << (byte * 8));
        }
    }
}

fn range(count: u8) -> u8 {
    const RANGES: [u8; 256] = {
        let (mut ranges, mut count) = ([0; 256], 1);
        while count < 256 {
            ranges[count] = match count {
                1..=3 => 1 << (count - 1),
                4..=31 => 2 << count.ilog2(),
                32..=127 => 64,
                _ => 128,
            };
            count += 1;
        }
        ranges
    };
    RANGES[usize::from(count)]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn only_a_new_range_of_counts_is_new() {
        let mut seen = Seen::default();
        let new: Vec<_> = (0..=255).filter(|&count| seen.absorb(&[0, count], drop)).collect();
        assert_eq!(new, [1, 2, 3, 4, 8, 16, 32, 128]);
        assert_eq!(seen.edges(), 1);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn each_edge_that_was_passed_is_new_once(
            hits in prop::collection::vec(prop_oneof![Just(0), any::<u8>()], 0..40),
        ) {
            let (mut seen, mut features) = (Seen::default(), Vec::new());
            seen.absorb(&hits, |feature| features.push(feature));
            let passed = (0..).zip(&hits).filter(|(_, count)| **count > 0).map(|(edge, _)| edge);
            prop_assert!(features.iter().map(|feature| feature.edge).eq(passed));
            prop_assert!(features.iter().all(|it| it.is_new_edge && it.is_in(&hits)));
            prop_assert!(!seen.absorb(&hits, drop));
        }
    }
}
