//! Why a folder cannot be used.

use std::io;
use std::path::PathBuf;

use super::schema::FORMAT_VERSION;
use super::{CAMPAIGN, Owner};
use crate::files;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("cannot use {0:?} as the output folder: {1}{advice}", advice = remedy(.1))]
    Unusable(PathBuf, io::Error),
    #[error("another quickfuzz is using {0:?}; wait for it to end, or use another folder")]
    Locked(PathBuf),
    #[error(
        "{0:?} has format version {1}, and this quickfuzz knows only up to {FORMAT_VERSION}; \
         upgrade quickfuzz, or use another folder"
    )]
    Newer(PathBuf, u64),
    #[error(
        "{0:?} is damaged or not from quickfuzz ({1}); move it, or name another folder with -o"
    )]
    Foreign(PathBuf, serde_json::Error),
    #[error(
        "{root:?} is the output folder of another target, {owner}, and not of {claimant}; {}",
        claimant.remedy(owner)
    )]
    OtherTarget { root: PathBuf, owner: Owner, claimant: Owner },
    #[error("{0:?} is not an output folder: it has no {CAMPAIGN}")]
    NotAnOutdir(PathBuf),
    #[error("cannot read {0:?}: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("{0:?} is damaged or not from quickfuzz: {1}")]
    Damaged(PathBuf, serde_json::Error),
}

fn remedy(cause: &io::Error) -> &'static str {
    Some(files::remedy(cause)).filter(|it| !it.is_empty()).unwrap_or("; name another with -o")
}
