//! Which of a seed's cases one process takes.

use std::fmt;
use std::str::FromStr;

/// Every `count`th case, from the one numbered `number - 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub number: u32,
    pub count: u32,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("write I/N, with I from 1 to N, such as 2/8")]
pub(crate) struct BadShard;

/// A shard's cases below some number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    first: u64,
    step: u64,
    end: u64,
}

impl Share {
    /// `tries` counts over all shards.
    pub(crate) fn new(shard: Option<Shard>, tries: Option<u64>) -> Self {
        let Shard { number, count } = shard.unwrap_or(Shard { number: 1, count: 1 });
        Self { first: u64::from(number) - 1, step: count.into(), end: tries.unwrap_or(u64::MAX) }
    }

    /// The index of its `n`th case.
    pub(crate) fn nth(self, n: u64) -> Option<u64> {
        let index = n.checked_mul(self.step)?.checked_add(self.first)?;
        (index < self.end).then_some(index)
    }

    /// How many cases it has, if it ends.
    pub(crate) fn count(self) -> Option<u64> {
        (self.end < u64::MAX).then(|| self.end.saturating_sub(self.first).div_ceil(self.step))
    }
}

impl FromStr for Shard {
    type Err = BadShard;

    fn from_str(text: &str) -> Result<Self, BadShard> {
        let (number, count) = text.split_once('/').ok_or(BadShard)?;
        let [number, count] = [number, count].map(|part| part.parse().unwrap_or(0));
        (1..=count).contains(&number).then_some(Self { number, count }).ok_or(BadShard)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shards_have_each_case_once() {
        for (count, tries) in (1..6).flat_map(|count| (0..12).map(move |tries| (count, tries))) {
            let mut all = Vec::new();
            for number in 1..=count {
                let share = Share::new(Some(Shard { number, count }), Some(tries));
                let cases: Vec<_> = (0..).map_while(|n| share.nth(n)).collect();
                assert_eq!(share.count(), Some(cases.len() as u64));
                all.extend(cases);
            }
            all.sort_unstable();
            assert!(all.into_iter().eq(0..tries));
        }
    }

    #[test]
    fn shards_count_from_one() {
        assert_eq!("3/3".parse(), Ok(Shard { number: 3, count: 3 }));
        for text in ["0/3", "4/3", "1/0", "0/0", "1", "1/x", "-1/3", "1/2/3", ""] {
            assert_eq!(text.parse::<Shard>(), Err(BadShard), "{text}");
        }
    }
}
