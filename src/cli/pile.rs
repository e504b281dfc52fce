//! Lists any folder of files, such as another fuzzer's findings.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::outdir::{Contents, Saved};

/// A longer one is part of a name, as in `id:000001,sig:11,time:1.5,op:havoc`.
const LONGEST_EXTENSION: usize = 12;

/// What lies in and below a folder.
#[derive(Default)]
pub(super) struct Pile {
    pub files: Vec<PathBuf>,
    /// Those of quickfuzz, whose other files are no inputs.
    pub findings: Vec<Saved>,
    /// Why each of the rest cannot be read.
    pub unreadable: Vec<String>,
}

impl Pile {
    /// Hidden files are left out, and so is the folder `except`.
    pub(super) fn read(root: &Path, except: Option<&Path>) -> Self {
        let except = except.and_then(|folder| folder.canonicalize().ok());
        let is_left_out = |entry: &DirEntry| {
            entry.file_name().as_bytes().starts_with(b".")
                || (entry.file_type().is_dir()
                    && except.is_some()
                    && entry.path().canonicalize().ok() == except)
        };
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        let mut walk = walk.filter_entry(|entry| entry.depth() == 0 || !is_left_out(entry));
        let mut pile = Self::default();
        while let Some(entry) = walk.next() {
            match entry {
                Ok(entry) if !entry.file_type().is_dir() => pile.files.push(entry.into_path()),
                Ok(entry) if pile.take_findings(entry.path()) => walk.skip_current_dir(),
                Ok(_) => {}
                Err(error) => pile.note(root, &error),
            }
        }
        pile
    }

    /// Says whether `folder` is a finding or an output folder.
    fn take_findings(&mut self, folder: &Path) -> bool {
        let taken = if Contents::is_in(folder) {
            Contents::read(folder).map(|contents| {
                self.findings.extend(contents.findings);
                self.unreadable.extend(contents.unreadable.into_iter().map(|(_, cause)| cause));
            })
        } else if Saved::is_in(folder) {
            Saved::load(folder).map(|saved| self.findings.push(saved))
        } else {
            return false;
        };
        self.unreadable.extend(taken.err().map(|refusal| refusal.to_string()));
        true
    }

    pub(super) fn is_empty(&self) -> bool {
        self.files.is_empty() && self.findings.is_empty() && self.unreadable.is_empty()
    }

    fn note(&mut self, root: &Path, error: &walkdir::Error) {
        // A link to a folder above leads to no file that is not listed anyway.
        if let Some(cause) = error.io_error() {
            let path = error.path().unwrap_or(root);
            if !path.file_name().is_some_and(|name| name.as_bytes().starts_with(b".")) {
                self.unreadable.push(format!("cannot read {path:?}: {cause}"));
            }
        }
    }
}

/// `input.EXT`, with the file's extension, or with `bin` if its name ends in none.
pub(super) fn input_name(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let is_extension = |text: &str| {
        text.len() <= LONGEST_EXTENSION
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && text.bytes().any(|byte| byte.is_ascii_alphabetic())
    };
    match name.rsplit_once('.').filter(|(_, extension)| is_extension(extension)) {
        Some((stem, extension)) if stem.ends_with(".tar") => format!("input.tar.{extension}"),
        Some((_, extension)) => format!("input.{extension}"),
        None => "input.bin".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_extension_is_kept() {
        let names = ["a.b/c.GIF", "a.tar.gz", "a.7z", "id:1,time:1.5,op:havoc", "crash.001", "a."];
        let given = names.map(|name| input_name(name.as_ref()).replace("input.", ""));
        assert_eq!(given, ["GIF", "tar.gz", "7z", "bin", "bin", "bin"]);
    }
}
