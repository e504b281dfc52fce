//! Lists in `corpus/released/` that only ever grow.

use std::collections::BTreeSet;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;

/// Checks that every line of the list `name` is still `present`, and that the list lacks none.
/// `APPEND_NAMES=1` adds the new ones.
#[track_caller]
pub(crate) fn check(name: &str, present: &BTreeSet<String>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/released").join(name);
    let listed: BTreeSet<_> = fs::read_to_string(&path).unwrap().lines().map(Into::into).collect();
    let gone: Vec<_> = listed.difference(present).collect();
    assert!(gone.is_empty(), "scripts rely on these, which are gone: {gone:#?}");
    let new: String = present.difference(&listed).map(|line| format!("{line}\n")).collect();
    if std::env::var_os("APPEND_NAMES").is_some() {
        OpenOptions::new().append(true).open(path).unwrap().write_all(new.as_bytes()).unwrap();
    } else {
        assert!(new.is_empty(), "run with APPEND_NAMES=1 to add these to {name}:\n{new}");
    }
}
