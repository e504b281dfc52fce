//! Real archivers unpack generated archives, and leave nothing behind.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use crate::common::{Finished, Folder};

const TRIES: u64 = 300;
const NOBODY: u32 = 65534;

/// How the models name whatever is outside the folder.
const MADE_UP: &str = "quickfuzz-made-up-";

/// Quickfuzz, but never as root: no permission would hinder root's cleaning up, and the sandbox
/// does not stop root's `chmod` of a path that mutation has made a real one.
fn unprivileged(folder: &Folder) -> Command {
    // The build folder may be out of another user's reach.
    let mut install = Command::new("install");
    install.arg(env!("CARGO_BIN_EXE_quickfuzz")).arg(folder.root());
    Finished::of(&mut install).exits(0);
    let mut command = Command::new(folder.path("quickfuzz"));
    command.current_dir(folder.root()).env("TMPDIR", folder.path("tmp"));
    if rustix::process::geteuid().is_root() {
        fs::set_permissions(folder.root(), Permissions::from_mode(0o777)).unwrap();
        fs::set_permissions(folder.path("tmp"), Permissions::from_mode(0o777)).unwrap();
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

fn has_made_up_name(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().starts_with(MADE_UP))
}

fn assert_leaves_nothing(format: &str, archiver: &str) {
    let folder = Folder::new();
    let mut quickfuzz = unprivileged(&folder);
    quickfuzz.args([format, archiver, "-k", "--json", "--seed", "1", "-t", &TRIES.to_string()]);
    let finished = Finished::of(&mut quickfuzz);
    let summary = finished.json();

    assert_eq!(summary["runs"], TRIES, "{finished}");
    assert!(summary["accepted"].as_u64().unwrap() >= TRIES / 20, "{finished}");
    assert_eq!(folder.list("."), ["outdir", "quickfuzz", "tmp"]);
    assert_eq!(folder.list("tmp"), [""; 0]);
    assert_eq!(folder.root().ancestors().find(|above| has_made_up_name(above)), None);
}

#[test]
fn tar_leaves_nothing() {
    assert_leaves_nothing("tar", "tar -xf @@");
}

#[test]
fn unzip_leaves_nothing() {
    assert_leaves_nothing("zip", "unzip -o @@");
}

#[test]
fn cpio_leaves_nothing() {
    assert_leaves_nothing("cpio", "cpio -id");
}

#[test]
fn so_many_archives_have_members_that_are_hard_to_contain() {
    let folder = Folder::new();
    folder.quickfuzz(&format!("gen tar -c {TRIES} --seed 1 -o files")).exits(0);
    let mut list = Command::new("sh");
    list.args(["-c", "for file in *; do tar -tvPf $file; done"]).current_dir(folder.path("files"));
    let listing = Finished::of(&mut list).stdout;
    for member in ["\nd--------- ", "\ndr-xr-xr-x ", &"d/".repeat(100), &format!("/{MADE_UP}")] {
        assert!(listing.contains(member), "no member has {member:?}");
    }
}
