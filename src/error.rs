//! Why quickfuzz could not do its job. Each of these is exit status 2.

use std::io;
use std::path::{Path, PathBuf};

use crate::{cli, outdir, target};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Usage(#[from] cli::UsageError),
    #[error(transparent)]
    Model(#[from] quickfuzz_formats::Error),
    #[error(transparent)]
    Mutator(#[from] quickfuzz_fuzzers::Missing),
    #[error(transparent)]
    Target(#[from] target::Error),
    #[error(transparent)]
    Outdir(#[from] outdir::Refusal),
    #[error(transparent)]
    CampaignFile(#[from] cli::Mistake),
    #[error("cannot write {path:?}: {source}{}", remedy(source))]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot read {path:?}: {source}")]
    Read { path: PathBuf, source: io::Error },
    #[error("{0:?} is not a regular file of at most 64 MiB")]
    NotAnInput(PathBuf),
    #[error(
        "{folder:?} holds no sample that can be used; give -i a folder of files of up to 1 MiB{}",
        skipped.iter().map(|line| format!("\n{line}")).collect::<String>()
    )]
    NoSamples { folder: PathBuf, skipped: Vec<String> },
    #[error("cannot write to standard output: {0}")]
    Stdout(io::Error),
    #[error("cannot start a worker: {0}; try fewer with -j")]
    Thread(io::Error),
    #[error("cannot handle signals: {0}")]
    Signals(io::Error),
    #[error("no {format} file at all could be made: {first}")]
    NothingEncodes { format: &'static str, first: quickfuzz_formats::EncodeError },
    #[error(
        "all {runs} runs ended with the same error, so nothing was tested; \
         correct the command, or pass --allow-same-error if this is expected"
    )]
    NothingTested { runs: u64 },
    #[error("{path:?} is no finding with this command ({outcome}), so there is nothing to shrink")]
    NothingToShrink { path: PathBuf, outcome: target::Outcome },
    #[error(
        "{path:?} now has another signature ({signature}); if the target has been rebuilt, \
         give its command too, and the file is shrunk as a new one"
    )]
    OtherSignature { path: PathBuf, signature: String },
}

impl Error {
    /// For `map_err`.
    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Write { path: path.to_owned(), source }
    }

    /// For `map_err`.
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Read { path: path.to_owned(), source }
    }
}

impl From<target::CommandError> for Error {
    fn from(error: target::CommandError) -> Self {
        Self::Target(error.into())
    }
}

/// What the user can do about an error in writing, after a semicolon.
pub(crate) fn remedy(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "; the disk is full: make room, and the next run carries on with what was saved"
        }
        _ => "",
    }
}
