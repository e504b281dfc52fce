//! A run's feedback, and the two ways in which it comes: by the target's counters, or by breakpoints.

mod blocks;
mod counters;

pub(crate) use blocks::{BlockMap, Reach};
pub(super) use blocks::{Module, Reached};
pub(super) use counters::{Counters, MOST_EDGES, Map};

/// What a run reached. The edges' numbers change only when the target is rebuilt.
///
/// A stock program's blocks count as edges, which the first run to reach them has passed once, the
/// second twice, and so on. Most of its runs show only the blocks that [few](BlockMap) clean runs
/// have reached before, and so none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Feedback {
    /// In the order of the edges.
    pub hits: Vec<Hit>,
}

/// An edge that a run passed, and how often.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hit {
    pub edge: u32,
    pub count: u8,
}

impl Feedback {
    /// That of two programs' runs on one input. The first has the even numbers.
    pub(crate) fn of_both(both: [Option<Self>; 2]) -> Option<Self> {
        both.iter().flatten().next()?;
        let renumbered = (0..).zip(both).flat_map(|(side, feedback)| {
            let hits = feedback.unwrap_or_default().hits.into_iter();
            hits.map(move |hit| Hit { edge: 2 * hit.edge + side, ..hit })
        });
        let mut hits: Vec<_> = renumbered.collect();
        hits.sort_by_key(|hit| hit.edge);
        Some(Self { hits })
    }

    /// Most of a map is zero, so it is read by words, and only their other bytes are visited.
    fn scan(words: impl Iterator<Item = [u8; 8]>, mut hits: Vec<Hit>) -> Self {
        for (index, counts) in (0..).zip(words) {
            let mut word = u64::from_le_bytes(counts);
            while word != 0 {
                let byte = word.trailing_zeros() / 8;
                hits.push(Hit { edge: index * 8 + byte, count: counts[byte as usize] });
                word &= !(0xff << (byte * 8));
            }
        }
        Self { hits }
    }

    /// That of a map with these counts.
    #[cfg(test)]
    pub(crate) fn of(counts: &[u8]) -> Self {
        let word = |counts: &[u8]| std::array::from_fn(|at| counts.get(at).copied().unwrap_or(0));
        Self::scan(counts.chunks(8).map(word), Vec::new())
    }
}
