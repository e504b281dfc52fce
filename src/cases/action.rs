//! What `-a` can name.

use std::fmt;

use clap::ValueEnum;
use quickfuzz_fuzzers::Kind;

/// What is done to a file before the target gets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Action {
    #[value(alias = "exec")]
    None,
    Havoc,
    Structure,
    Radamsa,
    Zzuf,
    Honggfuzz,
    /// The guide has put an operand of a comparison into the bytes.
    #[value(skip)]
    Operands,
}

impl Action {
    /// Whether it is another program.
    pub(super) fn is_outside(self) -> bool {
        self.mutator().is_some_and(|kind| kind != Kind::Havoc)
    }

    /// The mutator of bytes that it is.
    pub(super) fn mutator(self) -> Option<Kind> {
        match self {
            Self::None | Self::Structure | Self::Operands => None,
            Self::Havoc => Some(Kind::Havoc),
            Self::Radamsa => Some(Kind::Radamsa),
            Self::Zzuf => Some(Kind::Zzuf),
            Self::Honggfuzz => Some(Kind::Honggfuzz),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let own = match self {
            Self::Structure => "structure",
            Self::Operands => "operands",
            _ => "none",
        };
        formatter.pad(self.mutator().map_or(own, Kind::name))
    }
}
