//! Reads inputs, and says why a file could not be read or written.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Shrinking holds several copies of an input.
const LARGEST_INPUT: u64 = 64 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot write {path:?}: {source}{}", remedy(source))]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot read {path:?}: {source}")]
    Read { path: PathBuf, source: io::Error },
    #[error("{0:?} is not a regular file of at most 64 MiB")]
    NotAnInput(PathBuf),
}

/// For `map_err`.
pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
    |source| Error::Write { path: path.to_owned(), source }
}

/// For `map_err`.
pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Error {
    |source| Error::Read { path: path.to_owned(), source }
}

/// Reads a file, unless it is a pipe, a device or too large to be an input.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let metadata = fs::metadata(path).map_err(reading(path))?;
    if !metadata.is_file() || metadata.len() > LARGEST_INPUT {
        return Err(Error::NotAnInput(path.to_owned()));
    }
    fs::read(path).map_err(reading(path))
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
