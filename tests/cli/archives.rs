//! Real archivers unpack generated archives, and leave nothing behind.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::common::{Finished, Folder};

const TRIES: u64 = 300;

/// How the models name whatever is outside the folder.
const MADE_UP: &str = "quickfuzz-made-up-";

fn has_made_up_name(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().starts_with(MADE_UP))
}

fn assert_leaves_nothing(format: &str, archiver: &str) {
    let folder = Folder::new();
    // No permission would hinder root's cleaning up, and the sandbox does not stop root's `chmod`
    // of a path that mutation has made a real one.
    let mut quickfuzz = folder.unprivileged();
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
fn root_is_warned() {
    let finished = Folder::new().quickfuzz("tar 'cat @@' -t 1").exits(0);
    assert_eq!(finished.stderr.contains("other than root"), rustix::process::geteuid().is_root());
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
