//! The errors that the heap guard reports.

use std::fmt;

use crate::exec::guard::protocol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HeapError {
    /// A read or a write, past a block or before it.
    Overflow,
    UseAfterFree,
    DoubleFree,
    InvalidFree,
    /// An access to the heap that is near no block.
    WildAccess,
}

impl HeapError {
    const ALL: [Self; 5] =
        [Self::Overflow, Self::UseAfterFree, Self::DoubleFree, Self::InvalidFree, Self::WildAccess];

    /// A pattern for the first line of a report, whose group `heap` is for [`HeapError::named`].
    pub(super) fn heading() -> String {
        format!("=={}(?<heap>{}): .*", protocol::HEADING, Self::ALL.map(Self::name).join("|"))
    }

    pub(super) fn named(name: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|error| error.name().as_bytes() == name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Overflow => protocol::OVERFLOW,
            Self::UseAfterFree => protocol::USE_AFTER_FREE,
            Self::DoubleFree => protocol::DOUBLE_FREE,
            Self::InvalidFree => protocol::INVALID_FREE,
            Self::WildAccess => protocol::WILD_ACCESS,
        }
    }
}

/// Signatures hold these words, so they never change.
impl fmt::Display for HeapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Overflow => "heap overflow",
            Self::UseAfterFree => "use after free",
            Self::DoubleFree => "double free",
            Self::InvalidFree => "invalid free",
            Self::WildAccess => "wild heap access",
        })
    }
}
