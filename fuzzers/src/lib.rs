//! Byte mutators behind one trait: a built-in havoc, and the programs radamsa, zzuf and honggfuzz.
//!
//! ```
//! use quickfuzz_fuzzers::{Kind, Request};
//!
//! let havoc = Kind::Havoc.mutator(Default::default())?;
//! let original = b"GIF89a";
//! let mutants = havoc.mutate(&[Request::new(original, 7)]);
//! assert_ne!(mutants[0].as_deref().unwrap(), original);
//! # Ok::<(), quickfuzz_fuzzers::Missing>(())
//! ```

mod dictionary;
mod error;
mod group;
mod havoc;
mod honggfuzz;
mod program;
mod radamsa;
mod zzuf;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use dictionary::{BadEntry, Dictionary};
pub use error::{Failure, Missing};
use program::Program;

/// One file to mutate.
#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    original: &'a [u8],
    seed: u64,
    tokens: &'a [Vec<u8>],
    donor: &'a [u8],
}

impl<'a> Request<'a> {
    /// Asks for the mutant of `original` that `seed` selects.
    pub fn new(original: &'a [u8], seed: u64) -> Self {
        Self { original, seed, tokens: &[], donor: &[] }
    }

    /// Lets havoc put in the dictionary's tokens. The other mutators ignore it.
    #[must_use]
    pub fn with_dictionary(self, dictionary: &'a Dictionary) -> Self {
        Self { tokens: &dictionary.tokens, ..self }
    }

    /// Lets havoc put in parts of another file. The other mutators ignore it.
    #[must_use]
    pub fn with_donor(self, donor: &'a [u8]) -> Self {
        Self { donor, ..self }
    }
}

/// Turns files into damaged variants of themselves.
pub trait Mutator: Send + Sync {
    /// Gives one answer for each request, in the same order.
    ///
    /// Except with honggfuzz, which cannot be seeded, an answer depends on its own request alone.
    fn mutate(&self, requests: &[Request<'_>]) -> Vec<Result<Vec<u8>, Failure>>;

    /// How many requests are worth collecting for one call of [`mutate`](Self::mutate).
    fn batch_size(&self) -> usize {
        1
    }
}

/// The mutators that exist.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Stacked edits of bits, numbers, blocks, lines and tokens. Built in.
    Havoc,
    /// The program `radamsa`.
    Radamsa,
    /// The program `zzuf`.
    Zzuf,
    /// The program `honggfuzz`.
    Honggfuzz,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Havoc, Self::Radamsa, Self::Zzuf, Self::Honggfuzz];

    /// The name on the command line, which is also the program's.
    pub fn name(self) -> &'static str {
        match self {
            Self::Havoc => "havoc",
            Self::Radamsa => "radamsa",
            Self::Zzuf => "zzuf",
            Self::Honggfuzz => "honggfuzz",
        }
    }

    /// Where on `PATH` the mutator's program is, or `None` if it is built in.
    pub fn locate(self) -> Result<Option<PathBuf>, Missing> {
        match self {
            Self::Havoc => Ok(None),
            _ => program::locate(self).map(Some),
        }
    }

    /// Makes the mutator. Once `cancel` is set, it stops waiting for its program.
    pub fn mutator(self, cancel: Arc<AtomicBool>) -> Result<Box<dyn Mutator>, Missing> {
        let program = || Program::find(self, cancel);
        Ok(match self {
            Self::Havoc => Box::new(havoc::Havoc),
            Self::Radamsa => Box::new(radamsa::Radamsa(program()?)),
            Self::Zzuf => Box::new(zzuf::Zzuf(program()?)),
            Self::Honggfuzz => Box::new(honggfuzz::Honggfuzz(program()?)),
        })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
