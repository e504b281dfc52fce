//! Gives the importers their files, and keeps a copy of each.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use crate::Error;

const MOST_FILES: usize = 1000;
const MOST_BYTES: usize = 8 << 20;

/// Gives the text of a file, by its path from the main file's folder, with line feeds for line
/// ends. `None` if there is no such file.
pub type Read<'a> = dyn FnMut(&str) -> Option<String> + 'a;

pub(crate) struct Files<'a> {
    kept: &'a mut BTreeMap<String, String>,
    read: Box<Read<'a>>,
}

impl<'a> Files<'a> {
    pub fn new(kept: &'a mut BTreeMap<String, String>, read: &'a mut Read<'_>) -> Self {
        Self { kept, read: Box::new(read) }
    }

    /// `Ok(None)` if there is no such file.
    pub fn find(&mut self, name: &str) -> Result<Option<String>, Error> {
        if !self.kept.contains_key(name) {
            let Some(text) = (self.read)(name) else { return Ok(None) };
            self.kept.insert(name.to_owned(), text);
        }
        let bytes: usize = self.kept.values().map(String::len).sum();
        if self.kept.len() > MOST_FILES || bytes > MOST_BYTES {
            let limit = "a description may have 1,000 files and 8 MiB in all; give a part of it";
            return Err(Error::in_file(name, limit));
        }
        Ok(self.kept.get(name).cloned())
    }

    pub fn get(&mut self, name: &str) -> Result<String, Error> {
        self.find(name)?
            .ok_or_else(|| Error::in_file(name, "there is no such file; check its path"))
    }
}

/// The path of the file that `from` calls `name`, with no detours.
pub(crate) fn beside(from: &str, name: &str) -> String {
    let mut path = PathBuf::new();
    for part in Path::new(from).with_file_name(name).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            part => path.push(part),
        }
    }
    path.to_string_lossy().into_owned()
}
