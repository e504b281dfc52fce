//! The output folder, as `docs/findings.md` describes it.
//!
//! Everything is written under `.partial/`, flushed to the disk and then renamed into place, so a
//! reader never sees half of a file or of a finding, whenever we are killed.

mod finding;
mod script;

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::triage::Kind;
pub(crate) use finding::{Evidence, Record, Versions, identify};
pub(crate) use script::SCRIPT;

/// Raised only when an older quickfuzz would misread the folder. Adding a file or a key does not.
const FORMAT_VERSION: u64 = 1;

const CAMPAIGN: &str = "campaign.json";
const RECORD: &str = "finding.json";
const STAGING: &str = ".partial";

/// Why a folder cannot be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("cannot use {0:?} as the output folder: {1}; name another with -o")]
    Unusable(PathBuf, io::Error),
    #[error("another quickfuzz is using {0:?}; wait for it, or name another folder with -o")]
    Locked(PathBuf),
    #[error(
        "{0:?} has format version {1}, and this quickfuzz knows only up to {FORMAT_VERSION}; \
         upgrade quickfuzz, or name another folder with -o"
    )]
    Newer(PathBuf, u64),
    #[error(
        "{0:?} is damaged or not from quickfuzz ({1}); move it, or name another folder with -o"
    )]
    Foreign(PathBuf, serde_json::Error),
}

/// An output folder that this process alone may write to.
pub(crate) struct Outdir {
    root: PathBuf,
    /// The lock is on the folder itself and ends with the process, so none is ever left behind.
    _lock: File,
}

/// One file of a finding.
struct Entry {
    name: String,
    content: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format_version: u64,
    #[serde(flatten)]
    content: T,
}

impl Outdir {
    /// Makes the folder, or takes over one from an earlier campaign.
    pub(crate) fn open(root: &Path) -> Result<Self, Refusal> {
        let unusable = |error| Refusal::Unusable(root.to_owned(), error);
        fs::create_dir_all(root).map_err(unusable)?;
        let lock = File::open(root).map_err(unusable)?;
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Refusal::Locked(root.to_owned()));
        }
        check_version(root)?;

        let staging = root.join(STAGING);
        if staging.exists() {
            fs::remove_dir_all(&staging).map_err(unusable)?;
        }
        fs::create_dir(&staging).map_err(unusable)?;
        Ok(Self { root: root.to_owned(), _lock: lock })
    }

    /// Replaces `campaign.json`.
    pub(crate) fn write_campaign(&self, campaign: &impl Serialize) -> Result<(), Error> {
        self.replace(&self.root.join(CAMPAIGN), campaign)
    }

    /// The folder of a finding.
    pub(crate) fn folder(&self, record: &Record) -> PathBuf {
        let group = match record.kind {
            Kind::Crash => "crashes",
            Kind::Hang => "hangs",
            Kind::Oom => "ooms",
            Kind::Leak => "leaks",
        };
        self.root.join(group).join(&record.id)
    }

    /// The record that an earlier campaign saved under the same ID.
    pub(crate) fn find(&self, record: &Record) -> Option<Record> {
        let json = fs::read(self.folder(record).join(RECORD)).ok()?;
        let earlier: Record = serde_json::from_slice(&json).ok()?;
        // These two become a path, so they must not be taken on trust.
        (earlier.id == record.id && earlier.kind == record.kind).then_some(earlier)
    }

    /// Saves a finding, whole or not at all.
    pub(crate) fn add(&self, record: &Record, evidence: &Evidence<'_>) -> Result<(), Error> {
        let folder = self.folder(record);
        let staged = self.root.join(STAGING).join(&record.id);
        let place = || {
            fs::create_dir(&staged)?;
            for Entry { name, content } in evidence.entries(record) {
                write_durably(&staged.join(name), &content)?;
            }
            write_durably(&staged.join(RECORD), &to_json(record)?)?;
            if folder.exists() {
                fill_gaps(&staged, &folder)
            } else {
                fs::create_dir_all(folder.parent().unwrap_or(&self.root))?;
                File::open(&staged)?.sync_all()?;
                fs::rename(&staged, &folder)
            }
        };
        place().map_err(Error::writing(&folder))
    }

    /// Replaces a saved finding's `finding.json`, unless the user has deleted the finding.
    pub(crate) fn update(&self, record: &Record) -> Result<(), Error> {
        let folder = self.folder(record);
        if !folder.exists() {
            return Ok(());
        }
        self.replace(&folder.join(RECORD), record)
    }

    fn replace(&self, path: &Path, content: &impl Serialize) -> Result<(), Error> {
        let staged = self.root.join(STAGING).join(path.file_name().unwrap_or_default());
        to_json(content)
            .and_then(|json| write_durably(&staged, &json))
            .and_then(|()| fs::rename(&staged, path))
            .map_err(Error::writing(path))
    }
}

impl Drop for Outdir {
    fn drop(&mut self) {
        // Failing that, the next campaign clears it.
        let _ = fs::remove_dir_all(self.root.join(STAGING));
    }
}

fn check_version(root: &Path) -> Result<(), Refusal> {
    let path = root.join(CAMPAIGN);
    let json = match fs::read(&path) {
        Ok(json) => json,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Err(error) => return Err(Refusal::Unusable(root.to_owned(), error)),
    };
    match serde_json::from_slice::<Versioned<()>>(&json) {
        Ok(found) if found.format_version <= FORMAT_VERSION => Ok(()),
        Ok(found) => Err(Refusal::Newer(root.to_owned(), found.format_version)),
        Err(error) => Err(Refusal::Foreign(path, error)),
    }
}

/// Mends a finding that someone has damaged, without touching what is left of it.
fn fill_gaps(staged: &Path, folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(staged)? {
        let name = entry?.file_name();
        if !folder.join(&name).exists() {
            fs::rename(staged.join(&name), folder.join(&name))?;
        }
    }
    Ok(())
}

fn to_json(content: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut json =
        serde_json::to_vec_pretty(&Versioned { format_version: FORMAT_VERSION, content })?;
    json.push(b'\n');
    Ok(json)
}

fn write_durably(path: &Path, content: &[u8]) -> io::Result<()> {
    let mode = if path.ends_with(SCRIPT) { 0o777 } else { 0o666 };
    let mut options = File::options();
    let mut file = options.write(true).create(true).truncate(true).mode(mode).open(path)?;
    file.write_all(content)?;
    file.sync_all()
}
