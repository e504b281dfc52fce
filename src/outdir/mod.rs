//! The output folder, as `docs/findings.md` describes it.
//!
//! Everything is written under `.partial/`, flushed to the disk and then renamed into place, so a
//! reader never sees half of a file or of a finding, whenever we are killed.

mod amend;
mod checkout;
mod checks;
mod contents;
mod convert;
mod copy;
mod corpus;
mod damage;
mod finding;
mod id;
mod mend;
mod owner;
mod place;
mod refusal;
mod retract;
pub(crate) mod schema;
mod script;

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files;
pub(crate) use checkout::{Checkout, Locator};
pub(crate) use contents::Contents;
pub(crate) use convert::frames;
pub(crate) use copy::Parcel;
pub(crate) use corpus::CorpusFolder;
pub(crate) use damage::Damage;
pub(crate) use finding::{
    Evidence, MINIMIZED_VALUE, Minimized, OUTPUT, OUTPUTS, Saved, TAPE, VALUE, Value,
};
pub(crate) use id::{fnv1a, identify};
pub(crate) use owner::Owner;
pub(crate) use place::culprit;
pub(crate) use refusal::Refusal;
use schema::{Campaign, FORMAT_VERSION, Record, Versioned};
pub(crate) use script::SCRIPT;

pub(crate) const PAGE: &str = "report.html";
pub(crate) const TARGETS: &str = "targets";
const CAMPAIGN: &str = "campaign.json";
const RECORD: &str = "finding.json";
const STAGING: &str = ".partial";

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    File(#[from] files::Error),
}

/// An output folder that this process alone may write to.
pub(crate) struct Outdir {
    root: PathBuf,
    /// The lock is on the folder itself and ends with the process, so none is ever left behind.
    _lock: File,
}

/// One file of a finding.
#[derive(Clone)]
struct Entry {
    name: String,
    content: Vec<u8>,
}

impl Entry {
    fn new(name: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), content: content.into() }
    }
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

    /// Takes over the output folder that holds a finding, or the finding alone if it was moved.
    pub(crate) fn around(finding: &Path) -> Result<Self, Refusal> {
        let root = finding.join("../..");
        Self::open(if Contents::is_in(&root) { &root } else { finding })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Replaces `campaign.json`.
    pub(crate) fn write_campaign(&self, campaign: &Campaign<impl Serialize>) -> Result<(), Error> {
        self.replace_json(&self.root.join(CAMPAIGN), campaign)
    }

    /// Replaces `report.html`.
    pub(crate) fn write_page(&self, html: &str) -> Result<(), Error> {
        self.replace(&self.root.join(PAGE), html.as_bytes())
    }

    /// What it holds, which is nothing if it is new.
    pub(crate) fn contents(&self) -> Result<Contents, Refusal> {
        if Contents::is_in(&self.root) {
            Contents::read(&self.root)
        } else {
            Ok(Contents::default())
        }
    }

    /// Saves a finding, whole or not at all.
    pub(crate) fn add(&self, mut record: Record, evidence: Evidence<'_>) -> Result<Saved, Error> {
        let folder = self.folder_of(&record);
        let entries = evidence.entries(&mut record, &folder);
        self.place(record, entries)
    }

    fn folder_of(&self, record: &Record) -> PathBuf {
        self.root.join(record.kind.plural()).join(&record.id)
    }

    fn place(&self, record: Record, entries: Vec<Entry>) -> Result<Saved, Error> {
        let mut saved = Saved::new(self.folder_of(&record), record);
        saved.record.checksums.clear();
        if saved.folder.exists() {
            return self.restore(&mut saved, entries).map(|()| saved);
        }
        saved.record.seal(&entries);
        let Saved { folder, record, .. } = &saved;
        let staged = self.root.join(STAGING).join(&record.id);
        let place = || {
            fs::create_dir(&staged)?;
            for Entry { name, content } in entries {
                write_durably(&staged.join(name), &content)?;
            }
            write_durably(&staged.join(RECORD), &to_json(record)?)?;
            fs::create_dir_all(self.root.join(record.kind.plural()))?;
            File::open(&staged)?.sync_all()?;
            if folder.is_symlink() {
                // It leads nowhere, and a folder cannot be renamed over it.
                fs::remove_file(folder)?;
            }
            fs::rename(&staged, folder)
        };
        // What is left there would be in the way of the next worker with this finding.
        let clear = |_: &io::Error| drop(fs::remove_dir_all(&staged));
        place().inspect_err(clear).map_err(files::writing(folder))?;
        Ok(saved)
    }

    fn replace_json(&self, path: &Path, content: &impl Serialize) -> Result<(), Error> {
        self.replace(path, &to_json(content).map_err(files::writing(path))?)
    }

    fn replace(&self, path: &Path, content: &[u8]) -> Result<(), Error> {
        let staged = self.root.join(STAGING).join(path.file_name().unwrap_or_default());
        let replaced = write_durably(&staged, content).and_then(|()| fs::rename(&staged, path));
        Ok(replaced.map_err(files::writing(path))?)
    }
}

impl Drop for Outdir {
    fn drop(&mut self) {
        // Failing that, the next campaign clears it.
        let _ = fs::remove_dir_all(self.root.join(STAGING));
    }
}

/// The entries of a folder in the order of their names, or none if there is no such folder.
fn list(folder: &Path) -> Result<Vec<PathBuf>, Refusal> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let paths = fs::read_dir(folder).and_then(|list| list.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = paths.map_err(|error| Refusal::Unreadable(folder.to_owned(), error))?;
    paths.sort();
    Ok(paths)
}

fn check_version(root: &Path) -> Result<(), Refusal> {
    match read_json::<serde::de::IgnoredAny>(&root.join(CAMPAIGN)) {
        Err(Refusal::Unreadable(_, error)) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(Refusal::Unreadable(_, error)) => Err(Refusal::Unusable(root.to_owned(), error)),
        Err(Refusal::Damaged(path, error)) => Err(Refusal::Foreign(path, error)),
        result => result.map(drop),
    }
}

/// The version is read first, as a newer one may have other keys.
fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Refusal> {
    let json = files::read_regular(path);
    let json = json.map_err(|error| Refusal::Unreadable(path.to_owned(), error))?;
    let damaged = |error| Refusal::Damaged(path.to_owned(), error);
    match serde_json::from_slice::<Versioned<()>>(&json).map_err(damaged)?.format_version {
        ..=FORMAT_VERSION => serde_json::from_slice(&json).map_err(damaged),
        newer => Err(Refusal::Newer(path.to_owned(), newer)),
    }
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
