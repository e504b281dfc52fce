//! Writes out the libraries that every process of a run loads.
//!
//! These have to be files, as a target's children may have closed any descriptor. Each is named
//! after the scratch folder, and lies outside it, where a sandboxed target cannot change it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::StatVfsMountFlags;

use super::scratch;
use crate::exec::guard;
use crate::text;

/// `preload/temporary.rs`, which keeps a sandboxed target's temporary files out of `/tmp`.
pub(super) static TEMPORARY: Library =
    Library { extension: "so", code: include_bytes!(concat!(env!("OUT_DIR"), "/temporary.so")) };

/// The variable from which it learns the scratch folder.
pub(super) const SCRATCH_VARIABLE: &str = "QUICKFUZZ_SCRATCH";

pub(super) static GUARD: Library = Library { extension: "guard.so", code: guard::LIBRARY };

pub(super) struct Library {
    extension: &'static str,
    /// Empty on a platform that it does not support.
    code: &'static [u8],
}

impl Library {
    /// Its file, which is written if it is not there yet. `None` if no place will do.
    pub(super) fn file(&self, scratch: &Path) -> Option<PathBuf> {
        let mut places = self.places(scratch);
        places.find(|path| is_loadable(path) && (is_ours(path) || self.write(path).is_ok()))
    }

    fn places(&self, scratch: &Path) -> impl Iterator<Item = PathBuf> {
        let name = Path::new(scratch.file_name().unwrap_or_default());
        let name = name.with_extension(self.extension);
        let folders = scratch.parent().into_iter().chain(["/dev/shm", "/tmp"].map(Path::new));
        folders.map(move |folder| folder.join(&name))
    }

    fn write(&self, path: &Path) -> io::Result<()> {
        let mut file = File::options().write(true).create_new(true).mode(0o444).open(path)?;
        file.write_all(self.code).or_else(|error| fs::remove_file(path).and(Err(error)))
    }
}

/// Whether the file at `path` is a library of ours.
pub(super) fn is_library(path: &str) -> bool {
    text::file_name(path).starts_with(scratch::PREFIX)
}

pub(super) fn remove_all(scratch: &Path) {
    let places = [&TEMPORARY, &GUARD].into_iter().flat_map(|library| library.places(scratch));
    for path in places.filter(|path| is_ours(path)) {
        // It is small, and nothing else will use its name.
        let _ = fs::remove_file(path);
    }
}

/// The loader splits `LD_PRELOAD` at spaces and colons, and expands what follows a `$`.
fn is_loadable(path: &Path) -> bool {
    let mount = path.parent().and_then(|folder| rustix::fs::statvfs(folder).ok());
    mount.is_some_and(|mount| !mount.f_flag.contains(StatVfsMountFlags::NOEXEC))
        && path.to_str().is_some_and(|path| !path.contains([' ', ':', '$']))
}

/// The folders are shared, so another user could have taken the name.
fn is_ours(path: &Path) -> bool {
    let user = rustix::process::geteuid().as_raw();
    path.symlink_metadata().is_ok_and(|found| found.is_file() && found.uid() == user)
}
