//! Heap errors that raise no signal in a plain build.

#![cfg(target_arch = "x86_64")]

use serde_json::Value;

use crate::common::{Finished, Folder};

/// For each error in `heap_errors.c`, by its number: the function whose block it hits, and how.
const ERRORS: [(&str, &str); 10] = [
    ("palette", "heap overflow"),
    ("comment", "heap overflow"),
    ("title", "heap overflow"),
    ("name", "heap overflow"),
    ("row", "heap overflow"),
    ("frame", "use after free"),
    ("layer", "use after free"),
    ("table", "use after free"),
    ("chunk", "double free"),
    ("tile", "heap overflow"),
];

const CAMPAIGN: &str = "gif './heap_errors @@' -k --timeout 100s --no-shrink --json";

fn with_errors(flags: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.script("bin/gdb", "exit 1");
    folder.compile_with("cc", "heap_errors", flags);
    folder
}

fn findings(summary: &Value) -> &[Value] {
    summary["findings"].as_array().unwrap()
}

#[track_caller]
fn assert_has_each_error_once(summary: &Value) {
    for (function, error) in ERRORS {
        let start = format!("{error} of a block allocated in {function} ");
        let is_it = |finding: &&Value| finding["signature"].as_str().unwrap().starts_with(&start);
        assert_eq!(findings(summary).iter().filter(is_it).count(), 1, "{start}\n{summary}");
    }
    assert_eq!(findings(summary).len(), ERRORS.len(), "{summary}");
}

#[test]
fn ten_silent_errors_are_ten_findings_by_default() {
    let folder = with_errors(&["-O2"]);
    folder.quickfuzz(&format!("{CAMPAIGN} -t 600 --heap-guard off -o off")).exits(0);
    assert_has_each_error_once(&folder.quickfuzz(&format!("{CAMPAIGN} -t 600")).exits(1).json());
}

#[test]
fn guarded_runs_that_had_to_wait_follow_the_last_try() {
    let folder = with_errors(&["-O2", "-DSLOW_ONCE"]);
    let line = format!("{CAMPAIGN} -t 300 -j 1 --env MARK={}", folder.path("mark").display());
    assert_has_each_error_once(&folder.quickfuzz(&line).exits(1).json());
    assert!(folder.path("mark").exists());
}

#[test]
fn every_engine_sees_the_same_errors_and_a_stripped_program_has_as_many() {
    let folder = with_errors(&["-O1"]);
    let line = format!("{CAMPAIGN} -t 200 --seed 2 --heap-guard always");
    let accepted = ["spawn", "preload"].map(|engine| {
        let summary = folder.quickfuzz(&format!("{line} --engine {engine} -o {engine}")).json();
        assert_has_each_error_once(&summary);
        summary["accepted"].clone()
    });
    assert_eq!(accepted[0], accepted[1]);

    let summary = with_errors(&["-O1", "-s"]).quickfuzz(&line).exits(1).json();
    assert_eq!(findings(&summary).len(), ERRORS.len(), "{summary}");
}

#[test]
fn a_finding_says_what_happened_and_repeats_until_it_is_fixed() {
    let folder = with_errors(&["-O1"]);
    folder.write("samples/a.gif", "x");
    let line = "gif './heap_errors @@' -i samples -t 1 -j 1 --seed 1 --timeout 100s --no-shrink";
    let account = "3 bytes past a 16-byte block";
    folder.quickfuzz(line).exits(1).says(&format!("Reads {account} allocated in palette"));

    let path = format!("outdir/crashes/{}", folder.list("outdir/crashes")[0]);
    let script = || Finished::of(&mut folder.program(folder.path(format!("{path}/reproduce.sh"))));
    assert_ne!(script().says(account).code, Some(0));
    folder.quickfuzz("replay outdir").exits(1).says("reproduces");
    folder.quickfuzz(&format!("shrink {path}")).exits(0);
    folder.quickfuzz("replay samples/a.gif './heap_errors @@'").exits(1);
    folder.quickfuzz("replay samples/a.gif './heap_errors @@' --heap-guard off").exits(0);

    // Neither a night without the guard nor a build that cannot have it shows that it is fixed.
    let night = folder.quickfuzz("gif './heap_errors @@' -t 5 --heap-guard off -k --json").json();
    assert_eq!(night["fixed"], Value::Array(Vec::new()), "{night}");
    folder.compile_with("cc", "heap_errors", &["-static"]);
    folder.quickfuzz("replay outdir").exits(2).says("only the heap guard shows this finding");

    folder.compile_with("cc", "heap_errors", &["-DFIXED"]);
    folder.quickfuzz("replay outdir").exits(0).says("passes");
    script().exits(0);
}

#[test]
fn a_seed_guards_the_same_cases_and_shards_sum_to_one_run() {
    let folder = with_errors(&["-O1"]);
    let errors = |name: &str, rest: &str| {
        let summary = folder.quickfuzz(&format!("{CAMPAIGN} -t 1920 --seed 4 -o {name} {rest}"));
        findings(&summary.json()).iter().map(|it| it["count"].as_u64().unwrap()).sum::<u64>()
    };
    let whole = errors("whole", "-j 1");
    assert!((8..=30).contains(&whole), "{whole}");
    assert_eq!(errors("again", "-j 2"), whole);
    assert_eq!(errors("first", "--shard 1/2") + errors("second", "--shard 2/2"), whole);
}

#[test]
fn a_correct_program_gets_all_that_malloc_promises() {
    let folder = Folder::new();
    folder.compile_with("cc", "heap_contracts", &["-O1", "-fno-builtin", "-pthread", "-w"]);
    for engine in ["spawn", "preload"] {
        let line = "gif ./heap_contracts -t 4 --timeout 100s --heap-guard always --json";
        let summary = folder.quickfuzz(&format!("{line} --engine {engine} -o {engine}"));
        assert_eq!(summary.exits(0).json()["accepted"], 4);
    }
}

#[test]
fn a_program_with_millions_of_blocks_survives() {
    let folder = Folder::new();
    folder.write("many.lua", "local t = {} for i = 1, 2e6 do t[i] = {} end");
    let finished =
        folder.quickfuzz("replay many.lua 'lua5.4 @@' --heap-guard always --timeout 100s");
    finished.exits(0).says("passes");
}

#[test]
fn a_program_with_another_allocator_is_left_alone() {
    for (flag, reason) in [("-fsanitize=address", "built with a sanitizer"), ("-static", "static")]
    {
        let folder = with_errors(&["-DFIXED", flag]);
        let line = format!("{CAMPAIGN} -t 70 --env ASAN_OPTIONS=detect_leaks=0");
        assert_eq!(folder.quickfuzz(&line).exits(0).json()["accepted"], 70);
        folder.quickfuzz(&format!("{line} --heap-guard always")).exits(2).says(reason);
    }
}
