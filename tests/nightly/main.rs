//! Campaigns that go on for nights and over machines: `docs/nightly.md`, `docs/cluster.md` and
//! `docs/guidance.md`, through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod campaign_file;
mod continuing;
mod faults;
mod format_versions;
mod guidance;
mod manual;
mod pace;
mod samples;
mod shards;

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use serde_json::Value;

use common::{Finished, Folder, project};

/// Finds the three bugs of `./reader`. No loaded machine reaches the time limit.
const FUZZ: &str = "gif './reader @@' -k -t 200 --timeout 100s --no-shrink --json";

/// A folder with `./reader`, which has three bugs. gdb, which is slow to start, is hidden.
fn with_reader() -> Folder {
    let folder = Folder::new();
    folder.script("bin/gdb", "exit 1");
    rebuild(&folder, &[], &[]);
    folder
}

/// Builds `./reader` anew, with these replacements in its source.
fn rebuild(folder: &Folder, edits: &[(&str, &str)], flags: &[&str]) {
    let mut source = fs::read_to_string(project().join("tests/programs/three_bugs.c")).unwrap();
    for (old, new) in edits {
        assert!(source.contains(old), "{old}");
        source = source.replacen(old, new, 1);
    }
    folder.write("reader.c", source);
    let mut cc = Command::new("cc");
    Finished::of(
        cc.current_dir(folder.root()).args(["-g", "-o", "reader", "reader.c"]).args(flags),
    )
    .exits(0);
}

/// The value of `key` in each finding of a summary or a report, by the finding's ID.
#[track_caller]
fn by_id(listing: &Value, key: &str) -> BTreeMap<String, Value> {
    let findings = listing["findings"].as_array().unwrap_or_else(|| panic!("{listing}")).iter();
    findings.map(|it| (it["id"].as_str().unwrap().to_owned(), it[key].clone())).collect()
}

/// The same values alone.
#[track_caller]
fn each(listing: &Value, key: &str) -> Vec<Value> {
    by_id(listing, key).into_values().collect()
}

#[track_caller]
fn report(folder: &Folder, outdir: &str) -> Value {
    folder.quickfuzz(&format!("report {outdir} --json")).exits(0).json()
}
