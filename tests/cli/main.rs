//! The command line, end to end. How targets are run and judged is in `tests/targets`.

#[path = "../common/mod.rs"]
mod common;

mod archives;
mod campaign;
mod findings;
mod generate;
mod inspect;
mod mutators;
mod signals;
mod terminal;
mod usage;

use serde_json::Value;

use common::Folder;

/// A folder with `./crashes`, which dies of SIGSEGV on any input but an empty one.
fn crashing() -> Folder {
    let folder = Folder::new();
    folder.script("crashes", "[ -s \"$1\" ] && kill -SEGV $$; exit 0");
    folder
}

/// The folder of a campaign's only finding.
#[track_caller]
fn only_finding(summary: &Value) -> String {
    assert_eq!(summary["findings"].as_array().unwrap().len(), 1, "{summary}");
    summary["findings"][0]["path"].as_str().unwrap().to_owned()
}

/// The contents of a subfolder's files, in the order of their names.
fn files(folder: &Folder, name: &str) -> Vec<Vec<u8>> {
    let read = |file: &String| folder.read(format!("{name}/{file}"));
    folder.list(name).iter().map(read).collect()
}

#[track_caller]
fn assert_has_keys(object: &Value, keys: &str) {
    for key in keys.split_whitespace() {
        assert!(object.get(key).is_some(), "no {key} in {object}");
    }
}
