//! `--compare`, `--round-trip`, `--must-accept`, and the user's own keys.

use serde_json::Value;

use crate::common::{Finished, Folder};
use crate::{SEEDED, against, findings, readers, text};

/// Each planted difference has one finding of a few tokens, whose script fails.
#[track_caller]
fn assert_three(folder: &Folder, summary: &Value) {
    let minimized = findings(summary).iter().map(|it| folder.read_text(text(it, "minimized")));
    let minimized: Vec<_> = minimized.collect();
    assert_eq!(minimized.len(), 3, "{summary:#}");
    for token in ["\\u", "true", "."] {
        assert!(minimized.iter().any(|it| it.contains(token) && it.len() <= 24), "{minimized:?}");
    }
    for finding in findings(summary) {
        assert_eq!(finding["kind"], "mismatch");
        assert!(text(finding, "path").starts_with("outdir/mismatches/"));
        script(folder, finding).exits(1);
    }
}

fn script(folder: &Folder, finding: &Value) -> Finished {
    let script = folder.path(text(finding, "path")).join("reproduce.sh");
    Finished::of(folder.program(script).arg(text(finding, "minimized")))
}

#[test]
fn three_disagreements_on_accepting_give_three_findings() {
    let folder = readers();
    let summary =
        folder.quickfuzz(&format!("{} {SEEDED} -t 1500", against("picky"))).exits(1).json();
    assert_three(&folder, &summary);
    assert_eq!(summary["findings"][0]["signature"], "only the first accepts: byte * bad number *");
}

#[test]
fn three_wrong_outputs_give_three_findings() {
    let folder = readers();
    let line = format!("{} --agree-on output {SEEDED} -t 1000", against("sloppy"));
    let summary = folder.quickfuzz(&line).exits(1).json();
    assert_three(&folder, &summary);
    let is_word =
        |finding: &&Value| text(finding, "signature") == "different output with Scalar::Literal";
    let finding = findings(&summary).iter().find(is_word).unwrap_or_else(|| panic!("{summary:#}"));
    assert!(text(finding, "message").contains("?rue"), "{finding:#}");
    // By default only the status counts.
    folder.quickfuzz(&format!("{} {SEEDED} -t 100 -o status", against("sloppy"))).exits(0);
}

#[test]
fn a_program_agrees_with_itself_whatever_paths_it_prints() {
    let folder = readers();
    let line = format!("{} --agree-on output --env PADDING=1 {SEEDED} -t 60", against("plain"));
    assert_eq!(folder.quickfuzz(&line).exits(0).json()["warnings"], Value::Array(Vec::new()));
    let line = "json './two_readers picky @@ @out@' --compare './two_readers picky @@ @out@' --agree-on output";
    let summary =
        folder.quickfuzz(&format!("{line} -j 1 -t 2000 --json -o guided")).exits(0).json();
    assert_eq!(
        summary["coverage"]["modules"].as_array().unwrap().len(),
        2,
        "both guide: {summary:#}"
    );
}

#[test]
fn the_whole_output_and_the_written_file_count() {
    let folder = readers();
    // A mutant that is shorter than the simplest file would be named by its difference instead.
    let options = "--agree-on output -j 1 --seed 1 -a none";
    let line = format!("{} {options} --env PADDING=1 -t 1 --size 1", against("late"));
    folder.quickfuzz(&line).exits(1).says("different output for the simplest file");
    let line = "json './two_readers plain @@ @out@' --compare './two_readers sloppy @@ @out@'";
    folder.quickfuzz(&format!("{line} {options} -s 5 -o file")).exits(1).says("different output");
}

#[test]
fn output_that_is_left_to_chance_gets_a_warning() {
    let line =
        "json './two_readers chance @@' --compare './two_readers chance @@' --agree-on output";
    readers().quickfuzz(&format!("{line} {SEEDED} -t 300")).exits(0).says("gave different outputs");
}

#[test]
fn a_target_with_no_output_gets_a_warning() {
    Folder::new()
        .quickfuzz(&format!("json 'true @@' --round-trip {SEEDED} -t 120"))
        .exits(0)
        .says("written nothing");
}

#[test]
fn a_round_trip_must_settle() {
    let folder = readers();
    folder
        .quickfuzz(&format!("json './two_readers plain @@' --round-trip {SEEDED} -t 200 -o same"))
        .exits(0);
    let line = format!("json './two_readers grows @@ @out@' --round-trip {SEEDED} -t 200 -a none");
    let summary = folder.quickfuzz(&line).exits(1).json();
    assert_eq!(findings(&summary).len(), 1, "{summary:#}");
    assert!(text(&summary["findings"][0], "signature").starts_with("changes its own output with "));
    script(&folder, &summary["findings"][0]).exits(1);
}

#[test]
fn a_functions_result_is_its_output() {
    let folder = Folder::new();
    folder.write("quote.py", "import json\ndef again(text):\n    return repr(json.loads(text))\n");
    let line =
        "json /usr/bin/python3 --call quote:again --pass text --expect ValueError --round-trip";
    let finished =
        folder.quickfuzz(&format!("{line} -j 1 --seed 1 --size 5 --profile valid --json")).exits(1);
    let finding = &finished.json()["findings"][0];
    assert!(
        text(finding, "signature").starts_with("rejects its own output: json.decoder"),
        "{finding:#}"
    );
    script(&folder, finding).exits(1);
}

#[test]
fn only_valid_files_must_be_accepted_and_they_stay_valid() {
    let folder = readers();
    let line = format!("json './two_readers picky @@' --must-accept {SEEDED} -t 600");
    let summary = folder.quickfuzz(&line).exits(1).json();
    assert_three(&folder, &summary);
    for finding in findings(&summary) {
        serde_json::from_slice::<Value>(&folder.read(text(finding, "minimized"))).unwrap();
    }
    folder.quickfuzz("replay outdir").exits(1).says("3 of 3");
    let summary = folder
        .quickfuzz(&format!("gif 'gif2rgb -1 -o @out@ @@' --must-accept {SEEDED} -t 300 -o gif"))
        .json();
    assert!(summary["accepted"].as_u64() < Some(300));
    assert!(findings(&summary).iter().all(|finding| finding["kind"] != "mismatch"), "{summary:#}");
}

#[test]
fn mismatches_last_through_nights_merges_and_ignore_lists() {
    let folder = readers();
    folder
        .script("second", &format!("exec {} sloppy \"$1\"", folder.path("two_readers").display()));
    let line = "json './two_readers plain @@' --compare './second @@' --agree-on output -j 1 --size 5 -a none -k -t 150";
    let night = |options: &str| folder.quickfuzz(&format!("{line} {options}"));
    night("--seed 1").exits(1).says("3 mismatches");
    night("--seed 2 --fail-on-new").exits(0);
    folder.quickfuzz("report --ignore-list known --junit j.xml --sarif s.json").exits(0);
    assert!(
        folder.read_text("j.xml").contains("mismatch")
            && folder.read_text("s.json").contains("wrong result")
    );
    night("--seed 3 --ignore known -o other").exits(0).says("3 ignored");
    folder.quickfuzz("merge outdir other -o both").exits(0);
    assert_eq!(folder.list("both/mismatches").len(), 3);

    folder.script("second", "exec cat \"$1\"");
    folder.quickfuzz("replay outdir").exits(0);
    night("--seed 1").exits(0).says("Fixed since the last campaign: 3 findings");
}

#[test]
fn a_crash_of_the_second_program_is_told() {
    let line = "json 'true @@' --compare 'sh -c \"kill -SEGV \\$\\$\"' -t 3 --no-shrink";
    Folder::new().quickfuzz(line).exits(1).says("the second fails: SIGSEGV");
}

#[test]
fn a_check_that_could_never_fail_is_refused() {
    let folder = Folder::new();
    for (line, message) in [
        ("json cat --agree-on output", "--compare"),
        ("json cat --must-accept --profile hostile", "--profile valid"),
        ("json cat --must-accept -a havoc", "`none`"),
        ("bytes cat --must-accept", "name a format"),
        ("json cat --compare no-such-program", "not found on PATH"),
        ("json cat --compare 'sh -c no-such-program'", "--compare cannot load"),
    ] {
        folder.quickfuzz(&format!("{line} -t 5")).exits(2).says(message);
    }
}

#[test]
fn the_key_of_a_pattern_joins_the_signature() {
    let line = r#"json './two_readers picky @@' --crash-output ": (?P<key>[a-z ]+) '""#;
    let summary =
        readers().quickfuzz(&format!("{line} {SEEDED} -t 300 --no-shrink")).exits(1).json();
    let signatures: Vec<_> = findings(&summary).iter().map(|it| text(it, "signature")).collect();
    let keys = ["bad number", "unknown word", "unsupported escape"];
    assert_eq!(signatures, keys.map(|key| format!("output matches --crash-output [{key}]")));
}
