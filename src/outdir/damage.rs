//! Tells whether a finding's files are still as they were saved.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::finding::MINIMIZED_TAPE;
use super::id::fnv1a;
use super::schema::{Checksum, Record};
use super::{Entry, Saved, TAPE};
use crate::{files, text};

/// A file of a finding that is not as it was saved, and so tells nothing about the bug.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "{path:?} is damaged: {cause}; restore it, or let a campaign meet the bug again and mend it"
)]
pub(crate) struct Damage {
    pub path: PathBuf,
    cause: String,
}

impl Saved {
    /// The files that the target failed on with their bytes, the first input first.
    pub(crate) fn read_inputs(&self) -> Vec<Result<(PathBuf, Vec<u8>), Damage>> {
        let paths = self.record.input_names().map(|name| self.folder.join(name));
        let present = paths.into_iter().filter(|path| self.has(path));
        present.map(|path| self.read(&path).map(|bytes| (path, bytes))).collect()
    }

    /// Reads one of its files.
    pub(crate) fn read(&self, path: &Path) -> Result<Vec<u8>, Damage> {
        // A campaign may have replaced the file, and the record with it, since that was read.
        let by_newer_record = |damage| match super::read_json(&self.folder.join(super::RECORD)) {
            Ok(record) => read(&record, path),
            Err(_) => Err(damage),
        };
        read(&self.record, path).or_else(by_newer_record)
    }

    pub(super) fn find_damage(&self) -> Vec<Damage> {
        let paths = self.record.guarded_names().map(|name| self.folder.join(name));
        paths.filter(|path| self.has(path)).filter_map(|path| self.read(&path).err()).collect()
    }

    /// Whether the file is there, or should be.
    fn has(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok() || self.record.length_of(&name_of(path)).is_some()
    }
}

impl Record {
    /// Notes the checksums of those of `entries` that verdicts or shrinking depend on.
    pub(super) fn seal(&mut self, entries: &[Entry]) {
        self.unseal(|name| entries.iter().any(|entry| entry.name == name));
        let guarded: Vec<_> = self.guarded_names().collect();
        let entries = entries.iter().filter(|entry| guarded.contains(&entry.name));
        self.checksums.extend(entries.map(|Entry { name, content }| Checksum {
            file: name.clone(),
            bytes: content.len() as u64,
            fnv1a: hash(content),
        }));
    }

    pub(super) fn unseal(&mut self, is_meant: impl Fn(&str) -> bool) {
        self.checksums.retain(|checksum| !is_meant(&checksum.file));
    }

    pub(super) fn guarded_names(&self) -> impl Iterator<Item = String> + use<> {
        self.input_names().into_iter().chain([TAPE, MINIMIZED_TAPE].map(String::from))
    }

    fn input_names(&self) -> [String; 3] {
        ["input", "minimized", "latest"].map(|stem| self.file_name(stem))
    }

    fn checksum(&self, name: &str) -> Option<&Checksum> {
        self.checksums.iter().find(|checksum| checksum.file == name)
    }

    /// Records from before checksums have the lengths of two files.
    fn length_of(&self, name: &str) -> Option<u64> {
        let minimized = self.shrinking.as_ref().filter(|_| name == self.file_name("minimized"));
        (self.checksum(name).map(|checksum| checksum.bytes))
            .or((name == self.input).then_some(self.input_bytes))
            .or(minimized.map(|shrinking| shrinking.bytes))
    }

    /// For a file of unknown length: no tape is empty, and an input only if the bug needs no byte.
    fn may_be_empty(&self, name: &str) -> bool {
        let needs_no_byte = self.input_names().iter().any(|it| self.length_of(it) == Some(0));
        !self.guarded_names().any(|it| it == name) || (needs_no_byte && !name.ends_with(TAPE))
    }
}

fn read(record: &Record, path: &Path) -> Result<Vec<u8>, Damage> {
    let damage = |cause: &str| Damage { path: path.to_owned(), cause: cause.to_owned() };
    let name = &name_of(path);
    let length = match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => metadata.len(),
        Ok(_) => return Err(damage("it is not a regular file")),
        Err(_) if path.is_symlink() => return Err(damage("it is a link that leads nowhere")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Err(damage("it is missing"));
        }
        Err(error) => return Err(damage(&error.to_string())),
    };
    match record.length_of(name) {
        Some(saved) if saved != length => {
            let (now, saved) = (text::counted(length, "byte"), text::number(saved));
            return Err(damage(&format!("it has {now}, and was saved with {saved}")));
        }
        None if length == 0 && !record.may_be_empty(name) => return Err(damage("it is empty")),
        _ => {}
    }
    let bytes = files::read_regular(path).map_err(|error| damage(&error.to_string()))?;
    match record.checksum(name) {
        Some(checksum) if checksum.fnv1a != hash(&bytes) => Err(damage("its bytes have changed")),
        _ => Ok(bytes),
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn hash(content: &[u8]) -> String {
    format!("{:016x}", fnv1a(content))
}
