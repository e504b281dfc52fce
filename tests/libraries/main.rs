//! Libraries as targets: libFuzzer harnesses, `--call`, and programs that are slow to start.

mod calls;
#[path = "../common/mod.rs"]
mod common;
mod harnesses;
mod late;
mod pages;

use std::fs;

use common::{Finished, Folder, project};
use serde_json::Value;

/// Files that are quick to shrink, and that repeat.
const SMALL: &str = "-j 1 --seed 1 --size 10 --profile valid -a none --json";

/// A folder with these files of `targets/` in it.
fn folder_with(names: &[&str]) -> Folder {
    let folder = Folder::new();
    for name in names {
        folder.write(name, fs::read(project().join("tests/libraries/targets").join(name)).unwrap());
    }
    folder
}

fn findings(summary: &Value) -> &[Value] {
    summary["findings"].as_array().unwrap()
}

/// Each of the planted bugs has one finding, which is shrunk, and whose script fails.
#[track_caller]
fn assert_three_bugs(folder: &Folder, summary: &Value) {
    assert_eq!(findings(summary).len(), 3, "{summary:#}");
    for (function, token) in [("exponent", "e-"), ("escape", "\\u"), ("nesting", "[[")] {
        let is_it = |finding: &&Value| finding["stack"].to_string().contains(function);
        let finding = findings(summary).iter().find(is_it).unwrap_or_else(|| panic!("{summary:#}"));
        let minimized = folder.read_text(finding["minimized"].as_str().unwrap());
        assert!(minimized.contains(token) && minimized.len() <= 24, "{minimized:?}");
        let script = folder.path(finding["path"].as_str().unwrap()).join("reproduce.sh");
        assert_ne!(Finished::of(&mut folder.program(script)).code, Some(0));
    }
}

/// The one finding of a campaign, which has this kind.
#[track_caller]
fn only_finding(finished: &Finished, kind: &str) -> Value {
    let summary = finished.json();
    assert_eq!(findings(&summary).len(), 1, "{finished}");
    assert_eq!(summary["findings"][0]["kind"], kind, "{finished}");
    summary["findings"][0].clone()
}
