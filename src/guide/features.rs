//! What tells one run's coverage from another's: which edges it passed, and about how often.

use crate::exec::Hit;

/// An edge that was passed 1, 2, 3, 4 to 7, 8 to 15, 16 to 31, 32 to 127 or more times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Feature {
    pub edge: u32,
    range: u8,
}

/// How good an input is to breed from; the lower, the better. One with a tape beats any without,
/// and then one that is shorter by a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u8);

/// Why an input is the best so far for a feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum News {
    Edge,
    Count,
    BetterRank,
}

/// The features of many runs, each with the best rank that had it.
#[derive(Default)]
pub(super) struct Seen {
    ranks: Vec<[Rank; 8]>,
    edges: u64,
}

impl Rank {
    const UNSEEN: Self = Self(u8::MAX);

    /// Below this, a shorter file is no quicker.
    const SHORT: usize = 64;

    pub(super) fn new(length: usize, has_tape: bool) -> Self {
        Self(length.max(Self::SHORT).ilog2() as u8 + if has_tape { 0 } else { 64 })
    }
}

impl Seen {
    /// Adds a run's features, and tells `on_news` of each that it is the best for.
    pub(super) fn absorb(
        &mut self,
        hits: &[Hit],
        rank: Rank,
        mut on_news: impl FnMut(Feature, News),
    ) {
        self.ranks.resize(self.ranks.len().max(span(hits)), [Rank::UNSEEN; 8]);
        for &Hit { edge, count } in hits {
            let (ranks, range) = (&mut self.ranks[edge as usize], range(count));
            let best = ranks[usize::from(range)];
            if rank < best {
                let news = match best {
                    _ if *ranks == [Rank::UNSEEN; 8] => News::Edge,
                    Rank::UNSEEN => News::Count,
                    _ => News::BetterRank,
                };
                ranks[usize::from(range)] = rank;
                self.edges += u64::from(news == News::Edge);
                on_news(Feature { edge, range }, news);
            }
        }
    }

    pub(super) fn edges(&self) -> u64 {
        self.edges
    }
}

/// The length of a table that has a place for each of these edges.
pub(super) fn span(hits: &[Hit]) -> usize {
    hits.last().map_or(0, |hit| hit.edge as usize + 1)
}

fn range(count: u8) -> u8 {
    const RANGES: [u8; 256] = {
        let (mut ranges, mut count) = ([0; 256], 1);
        while count < 256 {
            ranges[count] = match count {
                1..=3 => count as u8 - 1,
                4..=31 => count.ilog2() as u8 + 1,
                32..=127 => 6,
                _ => 7,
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
    use crate::exec::Feedback;

    fn news(seen: &mut Seen, hits: &[u8], rank: Rank) -> Vec<(u32, News)> {
        let mut all = Vec::new();
        seen.absorb(&Feedback::of(hits).hits, rank, |feature, news| all.push((feature.edge, news)));
        all
    }

    #[test]
    fn only_a_new_range_of_counts_is_news() {
        let mut seen = Seen::default();
        let is_news = |&count: &u8| !news(&mut seen, &[0, count], Rank(1)).is_empty();
        assert_eq!((0..=255).filter(is_news).collect::<Vec<_>>(), [1, 2, 3, 4, 8, 16, 32, 128]);
        assert_eq!(seen.edges(), 1);
    }

    #[test]
    fn a_tape_or_half_the_length_takes_a_feature_over() {
        let mut seen = Seen::default();
        let inputs = [(100, false), (9000, true), (1, false), (8500, true), (4500, true)];
        let taken = inputs
            .map(|(length, has_tape)| news(&mut seen, &[1], Rank::new(length, has_tape)).len());
        assert_eq!(taken, [1, 1, 0, 0, 1]);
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
            let mut seen = Seen::default();
            let passed = (0..).zip(&hits).filter(|(_, count)| **count > 0);
            let passed: Vec<_> = passed.map(|(edge, _)| (edge, News::Edge)).collect();
            prop_assert_eq!(news(&mut seen, &hits, Rank(1)), passed);
            prop_assert_eq!(news(&mut seen, &hits, Rank(1)), []);
        }
    }
}
