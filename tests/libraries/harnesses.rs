//! The libfuzzer engine.

use crate::common::{Finished, Folder};
use crate::{SMALL, assert_three_bugs, folder_with, only_finding};

fn built_with(sanitizers: &str) -> Folder {
    let folder = folder_with(&["harness.c"]);
    let flags = ["-g", "-O1", &format!("-fsanitize={sanitizers}"), "harness.c", "-o", "harness"];
    Finished::of(folder.program("clang").args(flags)).exits(0);
    folder
}

#[test]
fn three_bugs_give_three_findings() {
    let folder = built_with("fuzzer,address");
    let summary =
        folder.quickfuzz(&format!("json './harness @@' {SMALL} -k -t 300")).exits(1).json();
    assert_eq!(summary["engine"], "libfuzzer");
    assert_eq!(summary["coverage"]["source"], "counters");
    assert_three_bugs(&folder, &summary);
}

#[test]
fn a_read_past_the_input_and_a_leak_are_seen() {
    let folder = built_with("fuzzer,address");
    for (mode, kind) in [("overreads", "crash"), ("leaks", "leak")] {
        let line = format!(
            "json 'MODE={mode} ./harness @@' {SMALL} -t 300 --no-shrink --fail-on {kind} -o {mode}"
        );
        let finished = folder.quickfuzz(&line).exits(1);
        only_finding(&finished, kind);
        assert_eq!(finished.json()["engine"], "libfuzzer");
    }
}

#[test]
fn comparisons_are_followed_without_a_sanitizer() {
    let folder = built_with("fuzzer");
    let line = "bytes 'MODE=magic ./harness @@' -j 1 -t 300000 --no-shrink --json";
    let finding = only_finding(&folder.quickfuzz(line).exits(1), "crash");
    assert!(
        folder.read(finding["input"].as_str().unwrap()).starts_with(b"\xb1\x79\x37\x9e\x01sesame")
    );
}

#[test]
fn a_crash_that_needs_earlier_inputs_says_so() {
    let folder = built_with("fuzzer");
    let line = "json 'MODE=tires ./harness @@' -j 1 -t 100 --seed 1 --blind";
    folder.quickfuzz(line).exits(1).says("needs earlier inputs in the same process");
}

#[test]
fn a_stripped_harness_still_works_and_hears_of_the_faster_way() {
    let folder = built_with("fuzzer");
    Finished::of(folder.program("strip").arg("harness")).exits(0);
    let finished =
        folder.quickfuzz(&format!("json './harness @@' {SMALL} -t 100 --no-shrink")).exits(1);
    finished.says("no symbol for LLVMFuzzerTestOneInput").says("There is a faster way");
}
