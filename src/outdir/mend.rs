//! Mends a damaged finding with the files of another sighting of its bug.

use std::path::Path;
use std::{fs, io};

use super::finding::{DESCRIPTION, MINIMIZED_TAPE};
use super::schema::Record;
use super::{Entry, Error, Evidence, MINIMIZED_VALUE, Outdir, RECORD, Saved, TAPE};
use crate::files;

/// Begins the name under which a damaged file is kept.
pub(super) const SET_ASIDE: &str = "damaged-";

impl Outdir {
    /// Mends `saved` with a new sighting of it. Its identity, counts and standing stay.
    pub(crate) fn mend(
        &self,
        saved: &mut Saved,
        mut record: Record,
        evidence: Evidence<'_>,
    ) -> Result<(), Error> {
        let entries = evidence.entries(&mut record, &saved.folder);
        self.mend_with(saved, record, entries)
    }

    /// Only the first input is replaced, and with it the files that tell of it. A finding does
    /// without any other.
    pub(super) fn mend_with(
        &self,
        saved: &mut Saved,
        other: Record,
        mut entries: Vec<Entry>,
    ) -> Result<(), Error> {
        let (input, minimized) = (saved.file("input"), saved.file("minimized"));
        let mut lacks_input = false;
        for damage in std::mem::take(&mut saved.damage) {
            set_aside(&damage.path).map_err(files::writing(&damage.path))?;
            saved.record.unseal(|name| damage.path.ends_with(name));
            lacks_input |= damage.path == input;
            if damage.path == minimized {
                saved.record.shrinking = None;
                super::amend::forget_minimized_value(saved);
            }
        }
        if !lacks_input {
            return self.update(saved);
        }
        let own = [MINIMIZED_VALUE.to_owned(), MINIMIZED_TAPE.to_owned()];
        let stems = ["minimized", "latest"].map(|stem| other.file_name(stem));
        entries.retain(|entry| !own.contains(&entry.name) && !stems.contains(&entry.name));
        // The new input may have neither.
        for stale in [TAPE, DESCRIPTION] {
            let _ = fs::remove_file(saved.folder.join(stale));
            saved.record.unseal(|name| name == stale);
        }
        let old = saved.record.clone();
        let is_alike = old.input == other.input && old.conditions == other.conditions;
        let latest = old.conditions_of(&old.file_name("latest")).clone();
        saved.record = Record {
            id: old.id,
            signature: old.signature,
            aliases: old.aliases,
            count: old.count,
            counts: old.counts,
            standing: old.standing,
            found_at: old.found_at,
            shrinking: old.shrinking.filter(|_| is_alike),
            latest_conditions: Some(latest).filter(|it| *it != other.conditions),
            checksums: old.checksums,
            ..other
        };
        self.amend(saved, entries)
    }

    /// Saves a finding in a folder whose record is lost. The files that are of use stay as they are.
    pub(super) fn restore(&self, saved: &mut Saved, entries: Vec<Entry>) -> Result<(), Error> {
        let (folder, input) = (saved.folder.clone(), saved.record.input.clone());
        let usable = |name: &str| files::read(&folder.join(name)).ok().filter(|it| !it.is_empty());
        let mut kept = Vec::new();
        for name in saved.record.guarded_names().chain([RECORD.to_owned()]) {
            match usable(&name).filter(|_| name != RECORD) {
                Some(content) => kept.push(Entry::new(name, content)),
                None if name == RECORD && folder.join(RECORD).is_file() => {}
                None => set_aside(&folder.join(&name)).map_err(files::writing(&folder))?,
            }
        }
        let old_input = kept.iter().find(|entry| entry.name == input).map(|it| &it.content);
        let replace = |entry: Entry| match old_input {
            // Nothing vouches for the old input any more, so verdicts must not rest on it alone.
            Some(old) if entry.name == input && entry.content != *old => {
                Some(Entry { name: saved.record.file_name("latest"), ..entry })
            }
            Some(_) if entry.name != super::SCRIPT && usable(&entry.name).is_some() => None,
            _ => Some(entry),
        };
        let entries: Vec<_> = entries.into_iter().filter_map(replace).collect();
        saved.record.input_bytes = old_input.map_or(saved.record.input_bytes, |it| it.len() as u64);
        let minimized = kept.iter().find(|entry| entry.name == saved.record.file_name("minimized"));
        if let Some((shrinking, old)) = saved.record.shrinking.as_mut().zip(minimized) {
            shrinking.bytes = old.content.len() as u64;
        }
        saved.record.seal(&kept);
        self.amend(saved, entries)
    }
}

/// Frees a file's name. What somebody may have put there is kept under another.
pub(super) fn set_aside(path: &Path) -> io::Result<()> {
    let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
    if metadata.len() == 0 && !metadata.is_dir() {
        return fs::remove_file(path);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut free = path.with_file_name(format!("{SET_ASIDE}{name}"));
    while free.symlink_metadata().is_ok() {
        free.as_mut_os_string().push("~");
    }
    fs::rename(path, free)
}
