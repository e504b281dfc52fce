//! Where inputs come from: generate a value, encode it, mutate the bytes.
//!
//! Without guidance, case *i* of seed *s* depends on *s*, *i* and the [`Recipe`] alone, so it does
//! not matter which worker or machine makes it, or when.

mod action;
mod draft;
pub(crate) mod quiet;
mod samples;
mod settings;
mod share;
mod skips;
mod supply;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use quickfuzz_formats::{Format, Model, Tape};
use quickfuzz_fuzzers::Dictionary;

use crate::error::Error;
use crate::guide::{Entry, Lineage};
use crate::outdir::Corpus;
pub(crate) use action::Action;
pub(crate) use samples::Samples;
pub(crate) use settings::{Profile, Settings};
pub(crate) use share::{Shard, Share};
pub(crate) use skips::Skips;
pub(crate) use supply::Supply;

/// All that decides the cases of a campaign.
pub(crate) struct Recipe {
    pub format: &'static Format,
    pub settings: Settings,
    pub model: Model,
    /// Never empty. One is drawn for each case, so listing one twice doubles its share.
    pub actions: Vec<Action>,
    pub samples: Samples,
    pub dictionary: Dictionary,
    pub seed: u64,
}

/// One input for the target.
pub(crate) struct Case {
    /// `None` for a file that is run as it is, before the seed's cases.
    pub index: Option<u64>,
    pub origin: Origin,
    pub original: Vec<u8>,
    /// The mutator and what it made, unless there was none or it failed.
    pub mutant: Option<(Action, Vec<u8>)>,
    /// `None` unless the guide chose it.
    pub lineage: Option<Lineage>,
    /// How long it took to make.
    pub making: Duration,
}

/// Where a case's original comes from.
pub(crate) enum Origin {
    /// The model made it from this seed.
    Seed(u64),
    /// The model made it from these choices.
    Tape(Tape),
    /// The guide has kept it.
    Kept(Arc<Entry>),
    /// A sample, or a file of the output folder.
    File(PathBuf),
}

impl Case {
    /// The case of a file that is there already. A tape beside it is used while it still fits.
    fn of_file(path: PathBuf, model: &Model) -> Result<Self, Error> {
        let original = read(&path)?;
        let fits = |tape: &Tape| {
            quiet::hushed(true, || model.replay(tape)).is_ok_and(|file| file == original)
        };
        let tape = Corpus::tape_beside(&path).filter(fits);
        let origin = tape.map_or(Origin::File(path), Origin::Tape);
        let making = Duration::ZERO;
        Ok(Self { index: None, origin, original, mutant: None, lineage: None, making })
    }

    /// The choices that made the original, if the model did.
    pub(crate) fn tape(&self, model: &Model) -> Option<Tape> {
        match &self.origin {
            Origin::Seed(seed) => Some(model.record(*seed)),
            Origin::Tape(tape) => Some(tape.clone()),
            Origin::Kept(entry) => entry.tape(),
            Origin::File(_) => None,
        }
    }

    /// Whether the input is a value of the model, as it was encoded.
    pub(crate) fn is_value(&self) -> bool {
        self.mutant.is_none() && matches!(self.origin, Origin::Seed(_) | Origin::Tape(_))
    }

    /// The file that the original was read from, if any.
    pub(crate) fn file(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.origin { Some(path) } else { None }
    }

    pub(crate) fn input(&self) -> &[u8] {
        self.mutant.as_ref().map_or(&self.original, |(_, bytes)| bytes)
    }

    pub(crate) fn action(&self) -> Action {
        self.mutant.as_ref().map_or(Action::None, |&(action, _)| action)
    }
}

/// Reads an input. Shrinking holds several copies of it, hence the limit.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    const LARGEST: u64 = 64 << 20;

    let metadata = fs::metadata(path).map_err(Error::reading(path))?;
    if !metadata.is_file() || metadata.len() > LARGEST {
        return Err(Error::NotAnInput(path.to_owned()));
    }
    fs::read(path).map_err(Error::reading(path))
}
