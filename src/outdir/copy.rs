//! Takes over files from another output folder. Links are left out: that may be someone else's.

use std::fs;
use std::path::Path;

use super::corpus::CORPUS;
use super::finding::MINIMIZED_TAPE;
use super::mend::SET_ASIDE;
use super::schema::{Anchor, Record};
use super::{
    Entry, Error, Locator, MINIMIZED_VALUE, OUTPUTS, Outdir, RECORD, SCRIPT, STAGING, Saved, script,
};
use crate::files;
use crate::input::Conditions;

/// A whole finding of another folder, read and checked.
#[derive(Clone)]
pub(crate) struct Parcel {
    /// With the paths of the checkout that it was in.
    pub record: Record,
    entries: Vec<Entry>,
}

impl Parcel {
    /// Fails with a message for each file that is damaged, or cannot be taken over.
    pub(crate) fn read(saved: &Saved, locator: &mut Locator) -> Result<Self, Vec<String>> {
        let mut faults: Vec<_> = saved.damage.iter().map(ToString::to_string).collect();
        if faults.is_empty() {
            let paths = saved.record.guarded_names().map(|name| saved.folder.join(name));
            let links = paths.filter(|path| path.is_symlink());
            faults
                .extend(links.map(|path| format!("{path:?} is a link; put its file in its place")));
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        let entries = entries(&saved.folder).map_err(|error| vec![error.to_string()])?;
        Ok(Self { record: locator.follow(saved).0, entries })
    }

    /// The last of the files that the target failed on, and its conditions.
    pub(crate) fn last_input(&self) -> Option<(&[u8], Conditions)> {
        let names = ["latest", "minimized", "input"].map(|stem| self.record.file_name(stem));
        let entry = names.iter().find_map(|name| self.entries.iter().find(|it| it.name == *name));
        entry.map(|entry| (&*entry.content, self.record.conditions_of(&entry.name).into()))
    }

    /// Its record and files for a finding at `folder`, which may lie in another checkout.
    fn unpack(mut self, folder: &Path) -> (Record, Vec<Entry>) {
        // It has no place in a checkout yet, by which to tell one.
        self.record.anchor.iter_mut().for_each(|anchor| anchor.saved_in.clear());
        let mut record = Locator::default().follow(&Saved::new(folder.into(), self.record)).0;
        let mut anchor = Anchor::new(&record, folder);
        // A machine that only merges may have built nothing.
        if let Some(Anchor { paths, folders, .. }) = record.anchor.take() {
            anchor = Anchor { paths, folders, ..anchor };
        }
        record.anchor = Some(anchor);
        let old = self.entries.extract_if(.., |entry| entry.name == SCRIPT).next();
        let is_dangerous =
            old.map_or(record.target.sandbox, |it| script::warns_of_danger(&it.content));
        self.entries.push(Entry::new(SCRIPT, script::write(&record, is_dangerous)));
        (record, self.entries)
    }
}

impl Outdir {
    /// Saves a finding, whole or not at all.
    pub(crate) fn adopt(&self, other: Parcel) -> Result<Saved, Error> {
        let folder = self.folder_of(&other.record);
        let (record, entries) = other.unpack(&folder);
        self.place(record, entries)
    }

    /// Mends `saved` with another finding that has its signature.
    pub(crate) fn mend_from(&self, saved: &mut Saved, other: Parcel) -> Result<(), Error> {
        let (record, entries) = other.unpack(&saved.folder);
        self.mend_with(saved, record, entries)
    }

    /// Replaces the minimized file of `saved` by that of another finding with its signature.
    pub(crate) fn adopt_minimized(&self, saved: &mut Saved, other: &Parcel) -> Result<(), Error> {
        let names = [&*saved.record.file_name("minimized"), MINIMIZED_VALUE, MINIMIZED_TAPE];
        let is_its = |entry: &&Entry| names.iter().chain(&OUTPUTS).any(|&name| name == entry.name);
        let entries = other.entries.iter().filter(is_its);
        saved.record.message.clone_from(&other.record.message);
        let entries = entries.cloned().collect();
        saved.record.shrinking.clone_from(&other.record.shrinking);
        self.replace_minimized(saved, entries)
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

fn entries(folder: &Path) -> Result<Vec<Entry>, Error> {
    let is_wanted = |name: &str| name != RECORD && !name.starts_with(SET_ASIDE);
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
