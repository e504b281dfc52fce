//! Changes to a finding that is saved already.

use std::fs;
use std::path::Path;

use super::mend::set_aside;
use super::schema::Record;
use super::{
    Damage, Entry, Error, MINIMIZED_VALUE, Minimized, Outdir, RECORD, SCRIPT, Saved, finding,
    script,
};
use crate::files;
use crate::input::Stimulus;

impl Outdir {
    /// Replaces a saved finding's `finding.json`, unless the user has deleted the finding.
    pub(crate) fn update(&self, saved: &Saved) -> Result<(), Error> {
        self.write_files(&saved.folder, Vec::new(), &saved.record)
    }

    /// Replaces `output.txt` and the record.
    pub(crate) fn set_output(&self, saved: &Saved, output: &[u8]) -> Result<(), Error> {
        let entry = finding::output_entry(output, &saved.record);
        self.write_files(&saved.folder, vec![entry], &saved.record)
    }

    /// Keeps a later campaign's input, which may show another bug, or what a fix has missed.
    pub(crate) fn set_latest(&self, saved: &mut Saved, input: Stimulus<'_>) -> Result<(), Error> {
        let entry = Entry::new(saved.record.file_name("latest"), input.bytes);
        let conditions = Some(input.conditions.into());
        saved.record.latest_conditions = conditions.filter(|it| *it != saved.record.conditions);
        self.amend(saved, vec![entry])
    }

    /// Replaces the options of the input and the minimized file, in `reproduce.sh` too.
    pub(crate) fn set_options(&self, saved: &mut Saved, options: Vec<String>) -> Result<(), Error> {
        let has_latest = saved.file("latest").exists();
        let record = &mut saved.record;
        if has_latest {
            record.latest_conditions.get_or_insert_with(|| record.conditions.clone());
        }
        record.conditions.options = options;
        let old = files::read(&saved.folder.join(SCRIPT));
        let is_dangerous = old.map_or(record.target.sandbox, |it| script::warns_of_danger(&it));
        let entry = Entry::new(SCRIPT, script::write(record, is_dangerous));
        self.amend(saved, vec![entry])
    }

    /// Replaces the minimized file.
    pub(crate) fn set_minimized(
        &self,
        saved: &mut Saved,
        minimized: Minimized<'_>,
    ) -> Result<(), Error> {
        let entries = saved.take_minimized(minimized);
        self.replace_minimized(saved, entries)
    }

    /// The record in `saved` tells of the new file already.
    pub(super) fn replace_minimized(
        &self,
        saved: &mut Saved,
        entries: Vec<Entry>,
    ) -> Result<(), Error> {
        let shrinking = saved.record.shrinking.take();
        let name = saved.record.file_name("minimized");
        saved.record.unseal(|it| it == name || it == finding::MINIMIZED_TAPE);
        self.update(saved)?;
        forget_minimized_value(saved);
        saved.record.shrinking = shrinking;
        self.amend(saved, entries)
    }

    /// Replaces some of a finding's files, and their checksums.
    pub(super) fn amend(&self, saved: &mut Saved, entries: Vec<Entry>) -> Result<(), Error> {
        let is_replaced = |name: &str| entries.iter().any(|entry| entry.name == name);
        // Were we killed between a file and the record, the old checksum would tell of damage.
        if saved.record.checksums.iter().any(|checksum| is_replaced(&checksum.file)) {
            saved.record.unseal(is_replaced);
            self.update(saved)?;
        }
        let is_mended =
            |damage: &mut Damage| entries.iter().any(|it| damage.path.ends_with(&it.name));
        for Damage { path, .. } in saved.damage.extract_if(.., is_mended) {
            set_aside(&path).map_err(files::writing(&path))?;
        }
        saved.record.seal(&entries);
        self.write_files(&saved.folder, entries, &saved.record)
    }

    fn write_files(
        &self,
        folder: &Path,
        entries: Vec<Entry>,
        record: &Record,
    ) -> Result<(), Error> {
        if !folder.exists() {
            return Ok(());
        }
        for Entry { name, content } in entries {
            self.replace(&folder.join(name), &content)?;
        }
        self.replace_json(&folder.join(RECORD), record)
    }
}

/// For a minimized file that is about to be replaced. Mostly it has no value.
pub(super) fn forget_minimized_value(saved: &mut Saved) {
    saved.record.unseal(|name| name == finding::MINIMIZED_TAPE);
    for stale in [MINIMIZED_VALUE, finding::MINIMIZED_TAPE] {
        let _ = fs::remove_file(saved.folder.join(stale));
    }
}
