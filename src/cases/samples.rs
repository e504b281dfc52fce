//! The user's own files, from `-i`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use rustix::fs::Access;
use walkdir::WalkDir;

use super::Error;
use crate::{files, text};

pub(super) const LARGEST: u64 = 32 << 20;

/// Once so many bytes are held in memory, other samples are read each time that they are drawn.
const MOST_HELD: u64 = 256 << 20;

/// Further skipped files are only counted.
const MOST_NAMED: usize = 10;

/// None is read before it is needed, so that a large folder does not hold up the start.
#[derive(Default)]
pub(crate) struct Samples {
    /// In the order of their paths, on which a seed's cases depend.
    pub files: Vec<Sample>,
    /// About those that were skipped.
    pub warnings: Vec<String>,
    held: AtomicU64,
}

pub(crate) struct Sample {
    pub path: PathBuf,
    len: u64,
    bytes: OnceLock<Arc<[u8]>>,
    /// Packed, if the model can read it.
    pub(super) tape: OnceLock<Option<Vec<u8>>>,
}

impl Samples {
    /// Lists the files in `folder` and below it, but for hidden ones.
    pub(crate) fn find(folder: &Path) -> Result<Self, Error> {
        fs::read_dir(folder).map_err(files::reading(folder))?;
        let is_shown = |name: &std::ffi::OsStr| !name.as_encoded_bytes().starts_with(b".");
        let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        let (mut files, mut warnings) = (Vec::new(), Vec::new());
        for entry in walk.filter_entry(|entry| is_shown(entry.file_name())) {
            let (path, len) = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => (entry.path().to_owned(), measure(entry.path())),
                Err(error) => (error.path().unwrap_or(folder).to_owned(), Err(error.to_string())),
            };
            match len {
                Ok(len) => {
                    files.push(Sample { path, len, bytes: OnceLock::new(), tape: OnceLock::new() })
                }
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
        Ok(Self { files, warnings, held: AtomicU64::new(0) })
    }

    /// `None` if it can no longer be read. Its own run, at the start, gives the warning for that.
    pub(crate) fn bytes(&self, sample: &Sample) -> Option<Arc<[u8]>> {
        if let Some(bytes) = sample.bytes.get() {
            return Some(Arc::clone(bytes));
        }
        let bytes: Arc<[u8]> = files::read(&sample.path).ok()?.into();
        if self.held.fetch_add(sample.len, Relaxed) < MOST_HELD {
            sample.bytes.get_or_init(|| Arc::clone(&bytes));
        }
        Some(bytes)
    }

    /// The one that a random `number` selects, with its bytes.
    pub(super) fn draw(&self, number: u64) -> Option<(&Sample, Arc<[u8]>)> {
        let sample = &self.files[number.checked_rem(self.files.len() as u64)? as usize];
        Some((sample, self.bytes(sample)?))
    }

    pub(crate) fn smallest_first(&self) -> Vec<&Sample> {
        let mut all: Vec<_> = self.files.iter().collect();
        all.sort_by_key(|sample| sample.len);
        all
    }

    /// Their extensions, the commonest first. One that is more than letters and digits is none.
    pub(crate) fn extensions(&self) -> Vec<&str> {
        let is_plain =
            |it: &&str| (1..=16).contains(&it.len()) && it.chars().all(char::is_alphanumeric);
        let mut counts = BTreeMap::<&str, usize>::new();
        for extension in
            self.files.iter().filter_map(|it| it.path.extension()?.to_str()).filter(is_plain)
        {
            *counts.entry(extension).or_default() += 1;
        }
        let mut all: Vec<_> = counts.keys().copied().collect();
        all.sort_by_key(|extension| std::cmp::Reverse(counts[extension]));
        all
    }
}

fn measure(path: &Path) -> Result<u64, String> {
    let unreadable = |error| format!("it cannot be read: {error}");
    let metadata = fs::metadata(path).map_err(unreadable)?;
    let fault = match metadata.len() {
        _ if !metadata.is_file() => "it is not a regular file",
        0 => "it is empty",
        len if len > LARGEST => "it is larger than 32 MiB",
        len => {
            let access = rustix::fs::access(path, Access::READ_OK);
            return access.map(|()| len).map_err(|error| unreadable(error.into()));
        }
    };
    Err(fault.to_owned())
}
