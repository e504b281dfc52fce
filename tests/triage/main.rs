//! Findings that can be acted on: `docs/findings.md`, `docs/shrinking.md` and `docs/reports.md`,
//! through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod grouping;
mod nesting;
mod replay;
mod reports;
mod runtimes;
mod shrinking;
mod stacks;

use serde_json::Value;

use common::Folder;

/// No loaded machine reaches these limits.
const PATIENT: &str = "--timeout 100s --shrink-time 100s --seed 1 --json";

/// A folder in which gdb, which is slow to start, is hidden behind one that fails.
fn without_gdb() -> Folder {
    let folder = Folder::new();
    folder.script("bin/gdb", "exit 1");
    folder
}

/// Runs a campaign that must find a crash, and gives its findings.
#[track_caller]
fn fuzz(folder: &Folder, line: &str) -> Vec<Value> {
    let summary = folder.quickfuzz(&format!("{line} {PATIENT}")).exits(1).json();
    summary["findings"].as_array().unwrap().clone()
}

#[track_caller]
fn text<'a>(finding: &'a Value, key: &str) -> &'a str {
    finding[key].as_str().unwrap_or_else(|| panic!("no {key} in {finding}"))
}

fn signatures(findings: &[Value]) -> Vec<&str> {
    findings.iter().map(|finding| text(finding, "signature")).collect()
}

/// The functions of a finding's stack that are the target's own, innermost first.
fn functions(finding: &Value) -> Vec<&str> {
    let own = finding["stack"].as_array().unwrap().iter().filter(|frame| frame["runtime"] == false);
    own.map(|frame| frame["function"].as_str().unwrap_or("?")).collect()
}

/// The innermost of those of each finding, sorted.
fn culprits(findings: &[Value]) -> Vec<&str> {
    let mut culprits: Vec<_> = findings.iter().map(|finding| functions(finding)[0]).collect();
    culprits.sort_unstable();
    culprits
}

/// Checks that each finding's minimized file gives that finding's signature.
#[track_caller]
fn assert_minimized_files_keep_their_signatures(folder: &Folder, findings: &[Value]) {
    for finding in findings {
        let line = format!("replay {} --json", text(finding, "minimized"));
        let replayed = folder.quickfuzz(&line).exits(1).json();
        assert_eq!(replayed["findings"][0]["signature"], finding["signature"]);
    }
}
