//! Takes over files from another output folder. Links are left out: that may be someone else's.

use std::fs;
use std::path::Path;

use super::corpus::CORPUS;
use super::finding::MINIMIZED_TAPE;
use super::schema::Record;
use super::{Entry, Error, MINIMIZED_VALUE, Outdir, RECORD, STAGING, Saved};
use crate::files;

impl Outdir {
    /// Saves the files of a finding with this record, whole or not at all.
    pub(crate) fn adopt(&self, other: &Saved, record: Record) -> Result<Saved, Error> {
        self.place(record, entries(&other.folder, |name| name != RECORD)?)
    }

    /// Replaces the minimized file of `saved` by that of another finding with its signature.
    pub(crate) fn adopt_minimized(&self, saved: &mut Saved, other: &Saved) -> Result<(), Error> {
        let names = [&*saved.record.file_name("minimized"), MINIMIZED_VALUE, MINIMIZED_TAPE];
        let entries = entries(&other.folder, |name| names.contains(&name))?;
        super::forget_minimized_value(saved);
        saved.record.shrinking.clone_from(&other.record.shrinking);
        self.amend(saved, entries)
    }

    /// Adds the files of another folder's corpus that this one lacks.
    pub(crate) fn adopt_corpus(&self, other_root: &Path) -> Result<(), Error> {
        let corpus = self.root.join(CORPUS);
        for file in super::list(&other_root.join(CORPUS))?.iter().filter(|it| is_regular(it)) {
            let name = file.file_name().unwrap_or_default();
            let (staged, path) = (self.root.join(STAGING).join(name), corpus.join(name));
            let copy = || {
                fs::create_dir_all(&corpus)?;
                fs::copy(file, &staged)?;
                fs::rename(&staged, &path)
            };
            if !path.exists() {
                copy().map_err(files::writing(&path))?;
            }
        }
        Ok(())
    }
}

fn entries(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Entry>, Error> {
    let mut entries = Vec::new();
    for path in super::list(folder)?.iter().filter(|path| is_regular(path)) {
        if let Some(name) = path.file_name().and_then(|it| it.to_str()).filter(|it| is_wanted(it)) {
            entries.push(Entry::new(name, files::read(path)?));
        }
    }
    Ok(entries)
}

fn is_regular(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
}
