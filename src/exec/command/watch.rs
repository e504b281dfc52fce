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
        let mut watch = Self(BTreeMap::new());
        watch.extend(paths);
        watch
    }

    /// Adds the files that are not watched yet.
    pub(in crate::exec) fn extend<'a>(&mut self, paths: impl Iterator<Item = &'a Path>) {
        // These name another file in each process.
        let is_alias = |path: &Path| {
            let aliases = ["/proc", "/dev/fd", "/dev/stdin", "/dev/stdout", "/dev/stderr"];
            aliases.iter().any(|alias| path.starts_with(alias))
        };
        for path in paths.filter(|path| !is_alias(path)) {
            if let Some(version) = version(path) {
                self.0.entry(path.to_owned()).or_insert(version);
            }
        }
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
