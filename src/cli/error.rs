//! Why quickfuzz could not do its job. Each of these is exit status 2.

use std::path::PathBuf;

use super::campaign_file::Mistake;
use super::options::UsageError;
use crate::{campaign, cases, exec, files, oracle, outdir, terminal, triage, workers};

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error(transparent)]
    Usage(#[from] UsageError),
    #[error(transparent)]
    CampaignFile(#[from] Mistake),
    #[error(transparent)]
    Model(#[from] quickfuzz_formats::Error),
    #[error(transparent)]
    Description(#[from] quickfuzz_grammars::Error),
    #[error(transparent)]
    Campaign(#[from] campaign::Error),
    #[error(transparent)]
    Cases(#[from] cases::Error),
    #[error(transparent)]
    Pattern(#[from] oracle::BadPattern),
    #[error(transparent)]
    Outdir(#[from] outdir::Error),
    #[error(transparent)]
    Damage(#[from] outdir::Damage),
    #[error(transparent)]
    Triage(#[from] triage::Error),
    #[error(transparent)]
    Exec(#[from] exec::Error),
    #[error(transparent)]
    File(#[from] files::Error),
    #[error(transparent)]
    Stdout(#[from] terminal::Error),
    #[error(transparent)]
    Workers(#[from] workers::Error),
    #[error(
        "the target gives the same error for every file, valid ones too, so nothing was tested; \
         mend its build or the command, or pass --allow-same-error if this is expected. {0}"
    )]
    Untested(String),
    #[error("{path:?} is no finding with this command ({outcome}), so there is nothing to shrink")]
    NothingToShrink { path: PathBuf, outcome: oracle::Outcome },
    #[error(
        "{path:?} now has another signature ({signature}); if the target has been rebuilt, \
         give its command too, and the file is shrunk as a new one"
    )]
    OtherSignature { path: PathBuf, signature: String },
    #[error(
        "the command needs {0:?}, which this checkout lacks, so passing proves nothing; \
         build or restore it, or give a command"
    )]
    NotInCheckout(PathBuf),
}

impl From<exec::CommandError> for Error {
    fn from(error: exec::CommandError) -> Self {
        Self::Exec(error.into())
    }
}

impl From<outdir::Refusal> for Error {
    fn from(refusal: outdir::Refusal) -> Self {
        Self::Outdir(refusal.into())
    }
}
