//! Reads inputs, and says why a file could not be read or written.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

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
    read_regular(path).map_err(|error| match error.kind() {
        io::ErrorKind::InvalidData => Error::NotAnInput(path.to_owned()),
        _ => reading(path)(error),
    })
}

/// As [`read`], with an error that leaves the path to the caller.
pub(crate) fn read_regular(path: &Path) -> io::Result<Vec<u8>> {
    let unfit =
        || io::Error::new(io::ErrorKind::InvalidData, "it is not a regular file of at most 64 MiB");
    // Opening a device can do something by itself.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() || metadata.len() > LARGEST_INPUT {
        return Err(unfit());
    }
    // Files in /proc pass for regular and empty, and some of them block or never end.
    let file = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.take(LARGEST_INPUT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST_INPUT { Err(unfit()) } else { Ok(bytes) }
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
