//! Notices when a file that the command depends on changes.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Files as they were when the watch began.
#[derive(Debug)]
pub(crate) struct FileWatch(BTreeMap<PathBuf, Version>);

#[derive(Debug, PartialEq)]
struct Version {
    inode: u64,
    length: u64,
    modified: SystemTime,
}

impl FileWatch {
    pub(super) fn new<'a>(paths: impl Iterator<Item = &'a Path>) -> Self {
        // These name another file in each process.
        let is_alias = |path: &Path| {
            let aliases = ["/proc", "/dev/fd", "/dev/stdin", "/dev/stdout", "/dev/stderr"];
            aliases.iter().any(|alias| path.starts_with(alias))
        };
        let files = paths.filter(|path| !is_alias(path));
        Self(files.filter_map(|path| Some((path.to_owned(), version(path)?))).collect())
    }

    /// The files that were changed, replaced or removed. Each is reported once.
    pub(crate) fn changed(&mut self) -> Vec<PathBuf> {
        let changed = self.0.extract_if(.., |path, known| version(path).as_ref() != Some(known));
        changed.map(|(path, _)| path).collect()
    }
}

fn version(path: &Path) -> Option<Version> {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some(Version {
        inode: metadata.ino(),
        length: metadata.len(),
        modified: metadata.modified().ok()?,
    })
}
