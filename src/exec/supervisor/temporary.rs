//! Makes a sandboxed target load `preload/temporary.rs`, which keeps its temporary files out of
//! `/tmp`.
//!
//! The library has to be a file, as a target's children may have closed any descriptor. It is named
//! after the scratch folder, and lies outside it, where the target cannot change it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::StatVfsMountFlags;

use super::scratch;
use crate::text;

/// The variable from which the library learns the scratch folder.
pub(super) const SCRATCH_VARIABLE: &str = "QUICKFUZZ_SCRATCH";

/// Empty on a platform that it does not support.
static LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/temporary.so"));

/// The library's file, which is written if it is not there yet. `None` if no place will do.
pub(super) fn library(scratch: &Path) -> Option<PathBuf> {
    places(scratch).find(|path| is_loadable(path) && (is_ours(path) || write(path).is_ok()))
}

pub(super) fn remove_library(scratch: &Path) {
    for path in places(scratch).filter(|path| is_ours(path)) {
        // It is small, and nothing else will use its name.
        let _ = fs::remove_file(path);
    }
}

/// Whether the file at `path` is a library of ours.
pub(super) fn is_library(path: &str) -> bool {
    text::file_name(path).starts_with(scratch::PREFIX)
}

fn places(scratch: &Path) -> impl Iterator<Item = PathBuf> {
    let name = Path::new(scratch.file_name().unwrap_or_default()).with_extension("so");
    let folders = scratch.parent().into_iter().chain(["/dev/shm", "/tmp"].map(Path::new));
    folders.map(move |folder| folder.join(&name))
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

fn write(path: &Path) -> io::Result<()> {
    let mut file = File::options().write(true).create_new(true).mode(0o444).open(path)?;
    file.write_all(LIBRARY).or_else(|error| fs::remove_file(path).and(Err(error)))
}
