//! Tells whether a fork of our server would differ from a fresh process that has come as far.

use std::fs::{self, DirEntry};
use std::io;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::Path;

use rustix::process::Pid;

use crate::exec::StoppingPoint;
use crate::exec::method::protocol::{CONTROL, EXCHANGE, KEPT_DESCRIPTORS, STATUS};
use crate::exec::supervisor::tree;
use crate::linux::maps;

/// Fails with the reason if it would. `scratch` had only the input in it when the server started.
pub(super) fn check(
    server: Pid,
    stops_at: StoppingPoint,
    has_map: bool,
    scratch: &Path,
) -> io::Result<()> {
    let process = &Path::new("/proc").join(server.to_string());
    let is_late = stops_at == StoppingPoint::Input;
    let shared = maps::read(server)?.iter().filter(|mapping| mapping.is_shared).count();
    let mut descriptors = fs::read_dir(process.join("fd"))?.flatten();
    let obstacle = if fs::read_dir(process.join("task"))?.count() > 1 {
        "it starts a thread"
    } else if tree::descendants().len() > 1 {
        "it starts a process"
    } else if !descriptors.all(|entry| can_be_shared(process, &entry, is_late).unwrap_or(false)) {
        "it opens a file"
    } else if shared > usize::from(has_map) {
        "it maps shared memory"
    } else if !fs::read(process.join("fdinfo/0"))?.starts_with(b"pos:\t0\n") {
        "it reads its input"
    } else if is_late && fs::read_dir(scratch)?.count() > 1 {
        "it writes a file"
    } else {
        return Ok(());
    };
    let moment = if is_late { "it reads its input" } else { "main" };
    Err(io::Error::other(format!("{obstacle} before {moment}")))
}

/// Whether all runs can use this descriptor in turn. After a late stop each puts its offset back.
fn can_be_shared(process: &Path, descriptor: &DirEntry, is_late: bool) -> Option<bool> {
    let number: i32 = descriptor.file_name().to_str()?.parse().ok()?;
    let is_ours = [EXCHANGE, CONTROL, STATUS].contains(&number);
    if is_ours || !is_late {
        return Some(is_ours || number <= libc::STDERR_FILENO);
    }
    let file = descriptor.path().metadata().ok()?;
    // The link's own mode tells how the file was opened.
    let is_written = descriptor.metadata().ok()?.mode() & libc::S_IWUSR != 0;
    let is_output = |stream| process.join(stream).metadata().is_ok_and(|it| it.ino() == file.ino());
    Some(match file.file_type() {
        kind if kind.is_char_device() => true,
        kind if kind.is_fifo() => ["fd/1", "fd/2"].into_iter().any(is_output),
        kind => !kind.is_socket() && !is_written && (number as usize) < KEPT_DESCRIPTORS,
    })
}
