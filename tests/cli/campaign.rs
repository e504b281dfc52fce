//! What a campaign runs, when it stops, and what it says.

use serde_json::json;

use crate::common::Folder;
use crate::{assert_has_keys, crashing, files, only_finding};

#[test]
fn giffix_is_fuzzed_with_each_real_mutator() {
    for line in [
        "gif 'giffix @@' -a radamsa",
        "Gif 'giffix @@' -a radamsa -s 10",
        "gif 'giffix @@' -a zzuf",
        "gif 'giffix @@' -a honggfuzz",
        "run gif 'giffix @@' -a exec,havoc",
    ] {
        let finished = Folder::new().quickfuzz(&format!("{line} -t 40 --seed 1 --json"));
        let summary = finished.json();
        assert_eq!(summary["runs"], 40, "{finished}");
        assert!(summary["skipped_mutations"].as_u64() < Some(3), "{finished}");
        assert!(summary["accepted"].as_u64() < Some(40), "{finished}");
        // honggfuzz cannot be seeded, so with it giffix may meet a bug of its own some day.
        if !line.contains("honggfuzz") {
            finished.exits(0);
        }
    }
}

#[test]
fn the_target_gets_the_same_inputs_with_any_number_of_jobs_as_gen_writes() {
    let folder = Folder::new();
    let options = "-a none,havoc,zzuf --seed 5";
    folder.quickfuzz(&format!("gen gif -c 30 -o written {options}")).exits(0);
    let mut expected = files(&folder, "written");
    expected.sort();

    folder.script("keep", "cp \"$1\" \"$(mktemp -p \"$2\")\"");
    for jobs in ["1", "2"] {
        std::fs::create_dir(folder.path(jobs)).unwrap();
        let command = format!("./keep @@ {}", folder.path(jobs).display());
        let line = format!("gif '{command}' -t 30 -j {jobs} -o out{jobs} --timeout 100s {options}");
        folder.quickfuzz(&line).exits(0);
        let mut seen = files(&folder, jobs);
        seen.sort();
        assert!(seen == expected, "-j {jobs}");
    }
}

#[test]
fn the_json_summary_has_its_documented_shape() {
    let summary = crashing().quickfuzz("gif './crashes @@' -j 1 --seed 3 --json").exits(1).json();
    assert_has_keys(
        &summary,
        "format seed runs accepted elapsed_seconds timeout_seconds slow_runs encoder_panics
         first_encoder_panic oversized_cases skipped_mutations unsaved_findings stopped_by error
         warnings findings",
    );
    assert_eq!((&summary["seed"], &summary["runs"]), (&json!(3), &json!(1)));
    assert_eq!(summary["stopped_by"], "finding");
    assert_eq!(summary["warnings"], json!([]));

    let finding = &summary["findings"][0];
    assert_has_keys(finding, "path id outcome signature failing case action input");
    assert_eq!(finding["kind"], "crash");
    assert_eq!(finding["signal"], "SIGSEGV");
    assert_eq!(finding["count"], 1);
    assert_eq!(finding["repeats"]["reproduced"], finding["repeats"]["reruns"]);
}

#[test]
fn keep_going_counts_the_runs_of_one_signature_as_one_finding() {
    let folder = crashing();
    let line = "gif './crashes @@' -a none -k -t 25 --seed 1 --json";
    let summary = folder.quickfuzz(line).exits(1).json();
    assert_eq!(summary["stopped_by"], "tries");
    assert_eq!(summary["findings"][0]["count"], 25);
    let record = folder.read_json(format!("{}/finding.json", only_finding(&summary)));
    assert_eq!(record["count"], 25);
    assert_eq!(folder.list("outdir/crashes").len(), 1);
}

#[test]
fn fail_on_decides_the_status_and_where_to_stop() {
    let folder = crashing();
    let line = "gif './crashes @@' -a none -t 5 -j 1 --seed 1 --fail-on hang,oom";
    folder.quickfuzz(line).exits(0).says("1 crash: 5 runs").says("--fail-on crash");

    let line = "gif 'sleep 100' -j 1 --timeout 20ms --fail-on hang --json";
    let summary = Folder::new().quickfuzz(line).exits(1).json();
    assert!(only_finding(&summary).starts_with("outdir/hangs/timeout-"));
}

#[test]
fn a_run_that_ends_when_given_longer_is_no_hang() {
    let folder = Folder::new();
    folder.script("slow-once", "if mkdir \"$(dirname \"$0\")/ran\"; then sleep 100; fi");
    let summary = folder.quickfuzz("gif ./slow-once -t 1 --json").exits(0).json();
    assert_eq!(summary["findings"], json!([]));
    assert_eq!((&summary["slow_runs"], &summary["accepted"]), (&json!(1), &json!(1)));
}

#[test]
fn the_timeout_follows_a_slow_target() {
    let summary = Folder::new().quickfuzz("gif 'sleep 0.3' -t 2 --json").exits(0).json();
    assert!(summary["timeout_seconds"].as_f64() >= Some(3.0), "{summary}");
}

#[test]
fn the_duration_ends_even_a_run_in_progress() {
    let line = "gif 'sleep 1000' --timeout 1h --duration 200ms --json";
    let finished = Folder::new().quickfuzz(line).exits(2).says("nothing was tested");
    assert_eq!(finished.json()["stopped_by"], "duration");
}

#[test]
fn a_target_that_accepts_only_valid_files_is_not_taken_for_a_wrong_command() {
    let folder = Folder::new();
    folder.script("bin/zzuf", "echo garbage");
    let line = "gif 'grep -q ^GIF @@' -a zzuf -t 100 --seed 1 --json";
    let summary = folder.quickfuzz(line).exits(0).json();
    assert_eq!((&summary["accepted"], &summary["warnings"]), (&json!(0), &json!([])));
}

#[test]
fn a_target_that_vanishes_ends_the_campaign_with_what_was_found() {
    let folder = Folder::new();
    folder.script("once", "rm \"$0\"; kill -SEGV $$");
    let summary = folder.quickfuzz("gif ./once -k -j 1 --json").exits(2).json();
    assert_eq!(summary["stopped_by"], "error");
    assert!(summary["error"].as_str().unwrap().contains("cannot start"), "{summary}");
    assert!(folder.path(only_finding(&summary)).join("input.gif").exists());
}
