//! Which of a seed's cases one process takes.

/// Every `step`th case from `first`, below `end`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    first: u64,
    step: u64,
    end: u64,
}

impl Share {
    /// The first `count` cases, or all.
    pub(crate) fn whole(count: Option<u64>) -> Self {
        Self { first: 0, step: 1, end: count.unwrap_or(u64::MAX) }
    }

    /// The index of its `n`th case.
    pub(crate) fn nth(self, n: u64) -> Option<u64> {
        let index = n.checked_mul(self.step)?.checked_add(self.first)?;
        (index < self.end).then_some(index)
    }
}
