//! The user's own files, from `-i`.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Error;
use crate::{files, text};

/// The same as for a generated file.
const LARGEST: u64 = 1 << 20;

/// They are all held in memory, so that a case cannot change with the disk.
const MOST_IN_ALL: u64 = 64 << 20;

/// Further skipped files are only counted.
const MOST_NAMED: usize = 10;

#[derive(Default)]
pub(crate) struct Samples {
    /// In the order of their paths, on which a seed's cases depend.
    pub files: Vec<Sample>,
    /// About those that were skipped.
    pub warnings: Vec<String>,
}

pub(crate) struct Sample {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Samples {
    /// Reads the files in `folder` and below it, but for hidden ones.
    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        fs::read_dir(folder).map_err(files::reading(folder))?;
        let is_shown = |name: &std::ffi::OsStr| !name.as_encoded_bytes().starts_with(b".");
        let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        let (mut files, mut warnings, mut room) = (Vec::new(), Vec::new(), MOST_IN_ALL);
        for entry in walk.filter_entry(|entry| is_shown(entry.file_name())) {
            let (path, bytes) = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => (entry.path().to_owned(), read(entry.path(), &mut room)),
                Err(error) => (error.path().unwrap_or(folder).to_owned(), Err(error.to_string())),
            };
            match bytes {
                Ok(bytes) => files.push(Sample { path, bytes }),
                Err(why) => warnings.push(format!("skipped {}: {why}", text::path(&path))),
            }
        }
        if warnings.len() > MOST_NAMED {
            let others = warnings.split_off(MOST_NAMED).len() as u64;
            warnings.push(format!("skipped {}", text::counted(others, "more sample")));
        }
        if files.is_empty() {
            return Err(Error::NoSamples { folder: folder.to_owned(), skipped: warnings });
        }
        Ok(Self { files, warnings })
    }
}

fn read(path: &Path, room: &mut u64) -> Result<Vec<u8>, String> {
    let unreadable = |error| format!("it cannot be read: {error}");
    let metadata = fs::metadata(path).map_err(unreadable)?;
    let fault = match metadata.len() {
        _ if !metadata.is_file() => "it is not a regular file",
        0 => "it is empty",
        length if length > LARGEST => "it is larger than 1 MiB",
        length if length > *room => "the samples before it take up the 64 MiB for them all",
        length => return fs::read(path).map_err(unreadable).inspect(|_| *room -= length),
    };
    Err(fault.to_owned())
}
