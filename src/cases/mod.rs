//! Where inputs come from: generate a value, encode it, mutate the bytes.
//!
//! Without guidance, case *i* of seed *s* depends on *s*, *i* and the [`Recipe`] alone, so it does
//! not matter which worker or machine makes it, or when.

mod action;
mod case;
mod controls;
mod draft;
pub(crate) mod modelless;
mod mutators;
pub(crate) mod parsed;
pub(crate) mod quiet;
mod samples;
mod settings;
mod share;
mod skips;
mod steering;
mod structure;
mod supply;
mod variation;

use std::path::PathBuf;

use quickfuzz_formats::{EncodeError, Format, Model};
use quickfuzz_fuzzers::Dictionary;
use quickfuzz_grammars::Description;

use crate::{files, workers};
pub(crate) use action::Action;
pub(crate) use case::{Case, InputFile, Lineage, Purpose, Strategy};
pub(crate) use controls::Controls;
pub(crate) use draft::{Draft, Draw};
pub(crate) use samples::Samples;
pub(crate) use settings::{Profile, Settings};
pub(crate) use share::{Shard, Share};
pub(crate) use skips::Skips;
pub(crate) use steering::Steering;
pub(crate) use supply::Supply;
pub(crate) use variation::{Alternative, Variation};

/// Makes the numbered cases. The [`Recipe`] itself is the blind one.
pub(crate) trait Source: Sync {
    /// The case of these random decisions, up to its mutation.
    fn draft(&self, draw: &Draw) -> Result<Draft, EncodeError>;

    /// Whether `case`, which may also be a file, is first run with the heap guard.
    fn is_guarded(&self, _case: &Case) -> bool {
        false
    }

    /// A case that has been run, and is now to be run under other conditions.
    fn second_run(&self) -> Option<Case> {
        None
    }

    /// A second run that has had no time so far. These follow the last of the tries.
    fn postponed_run(&self) -> Option<Case> {
        None
    }
}

/// All that decides the cases of a campaign.
pub(crate) struct Recipe {
    pub format: &'static Format,
    /// The grammar or the schema that the format was made from, if any.
    pub description: Option<Description>,
    /// About that and the samples.
    pub warnings: Vec<String>,
    /// That of the files, without the dot.
    pub extension: String,
    /// Whether readers run or unpack the files.
    pub needs_sandbox: bool,
    pub settings: Settings,
    pub model: Model,
    /// Never empty. One is drawn for each case, so listing one twice doubles its share.
    pub actions: Vec<Action>,
    /// The mutators for the files of a corpus, which include all those among the actions.
    pub corpus_actions: Vec<Action>,
    pub samples: Samples,
    pub controls: Controls,
    pub dictionary: Dictionary,
    pub variation: Variation,
    pub seed: u64,
    /// Whether the cases that are valid are to be [marked](crate::input::Conditions::is_valid).
    pub marks_valid: bool,
    pub steering: Steering,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Mutator(#[from] quickfuzz_fuzzers::Missing),
    #[error(transparent)]
    File(#[from] files::Error),
    #[error(transparent)]
    Workers(#[from] workers::Error),
    #[error(
        "{folder:?} holds no sample that can be used; give -i a folder of files of up to 32 MiB{}",
        skipped.iter().map(|line| format!("\n{line}")).collect::<String>()
    )]
    NoSamples { folder: PathBuf, skipped: Vec<String> },
    #[error("no {format} file at all could be made: {first}")]
    NothingEncodes { format: &'static str, first: EncodeError },
}
