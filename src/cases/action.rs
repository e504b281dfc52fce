//! What `-a` can name.

use std::fmt;

use clap::ValueEnum;
use quickfuzz_fuzzers::Kind;

/// What is done to a generated file before the target gets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Action {
    #[value(alias = "exec")]
    None,
    Havoc,
    Radamsa,
    Zzuf,
    Honggfuzz,
}

impl Action {
    /// Whether it is another program.
    pub(super) fn is_outside(self) -> bool {
        !matches!(self, Self::None | Self::Havoc)
    }

    pub(super) fn mutator(self) -> Option<Kind> {
        match self {
            Self::None => None,
            Self::Havoc => Some(Kind::Havoc),
            Self::Radamsa => Some(Kind::Radamsa),
            Self::Zzuf => Some(Kind::Zzuf),
            Self::Honggfuzz => Some(Kind::Honggfuzz),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.mutator().map_or("none", Kind::name))
    }
}
