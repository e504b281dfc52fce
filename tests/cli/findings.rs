//! The output folder.

use std::fs;
use std::process::Command;

use crate::common::{Finished, Folder, wait_until};
use crate::{assert_has_keys, crashing, files, only_finding};

#[test]
fn a_planted_bug_is_found_saved_and_reproduced() {
    let folder = Folder::new();
    folder.compile("gif_reader");
    let line = "gif './gif_reader @@' -a none -t 2000 -j 1 --seed 1";
    let finished = folder.quickfuzz(line).exits(1).says("Crash: SIGSEGV");

    let finding = format!("outdir/crashes/{}", folder.list("outdir/crashes")[0]);
    finished.says(&format!("./{finding}/reproduce.sh")).never_says("warning");
    assert_eq!(
        folder.list(&finding).join(" "),
        "finding.json input.gif minimized-tape minimized-value.txt minimized.gif original.gif \
         output.txt reproduce.sh tape value.txt"
    );
    assert_eq!(folder.list("outdir"), ["campaign.json", "crashes", "report.html"]);
    assert!(folder.read_text(format!("{finding}/output.txt")).contains("frame of"));
    assert!(folder.read_text(format!("{finding}/value.txt")).contains("Frame"));

    let record = folder.read_json(format!("{finding}/finding.json"));
    assert_has_keys(
        &record,
        "format_version id kind signal outcome signature count repeats input command folder
         environment target timeout_seconds format seed case action lies versions failing
         found_at message stack backtrace input_bytes shrinking model",
    );
    assert_eq!(record["command"], "./gif_reader @@");
    assert!(!record["lies"].as_array().unwrap().is_empty(), "{record}");

    let script = folder.path(format!("{finding}/reproduce.sh"));
    Finished::of(Command::new(&script).current_dir("/")).exits(139).says("frame of");
    Finished::of(Command::new(&script).arg("/dev/null")).exits(1).says("end of file");
    Finished::of(Command::new("shellcheck").arg(&script)).exits(0);
}

#[test]
fn a_mutated_finding_keeps_the_original_of_its_case() {
    let folder = crashing();
    folder.quickfuzz("gen gif -c 1 -o plain --seed 9").exits(0);
    folder.quickfuzz("gen gif -c 1 -o mutated --seed 9 -a zzuf").exits(0);
    let line = "gif './crashes @@' -a zzuf -j 1 --seed 9 --json";
    let finding = only_finding(&folder.quickfuzz(line).exits(1).json());
    let [original, input] =
        ["original", "input"].map(|name| folder.read(format!("{finding}/{name}.gif")));
    assert!(original != input);
    assert!(original == folder.read("plain/000000.gif"));
    assert!(input == folder.read("mutated/000000.gif"));
}

#[test]
fn the_script_survives_odd_names_and_being_moved() {
    let folder = Folder::new();
    let name = "it's $(a) \"b\".x";
    let check = r#"[ "${1##*/}" = "$NAME" ] && [ -s "$1" ] && kill -SEGV $$"#;
    folder.script("odd dir/target", check);
    let variable = format!("NAME={name}");
    let options = ["-j", "1", "-n", name, "--env", &variable, "-o", "out 'of' `dir`", "--json"];
    let mut command = folder.command(["gif"]);
    command.args(options).args(["--", "odd dir/target", "@@"]);
    let finding = only_finding(&Finished::of(&mut command).exits(1).json());

    let record = folder.read_json(format!("{finding}/finding.json"));
    assert_eq!(record["environment"]["NAME"], name);
    fs::rename(folder.path(finding), folder.path("moved $x")).unwrap();
    Finished::of(&mut Command::new(folder.path("moved $x/reproduce.sh"))).exits(139);
}

#[test]
fn later_campaigns_add_counts_and_change_no_input() {
    let folder = crashing();
    let find = |rest: &str| {
        let line = format!("gif -a none -j 1 --json {rest}");
        only_finding(&folder.quickfuzz(&line).exits(1).json())
    };
    let first = find("--seed 1 './crashes @@'");
    let saved = files(&folder, &first);

    folder.quickfuzz("gif true -t 1").exits(2);
    assert!(files(&folder, &first) == saved);

    assert_eq!(find("--seed 2 './crashes @@'"), first);
    assert!(files(&folder, &first)[1..] == saved[1..]);
    assert_eq!(folder.read_json(format!("{first}/finding.json"))["count"], 2);
    assert_eq!(folder.list("outdir/crashes").len(), 1);
}

#[test]
fn a_damaged_finding_is_mended_and_leftovers_are_cleared() {
    let folder = crashing();
    let line = "gif './crashes @@' -j 1 --seed 1 --json";
    let finding = only_finding(&folder.quickfuzz(line).exits(1).json());
    folder.write(format!("{finding}/finding.json"), "{");
    folder.write(format!("{finding}/notes.txt"), "mine");
    folder.write("outdir/.partial/half/input.gif", "GIF");

    folder.quickfuzz(line).exits(1);
    assert_eq!(folder.read_json(format!("{finding}/finding.json"))["count"], 1);
    assert_eq!(folder.read_text(format!("{finding}/notes.txt")), "mine");
    assert_eq!(folder.list("outdir"), ["campaign.json", "crashes", "report.html"]);
}

#[test]
fn the_number_of_findings_is_capped() {
    let folder = Folder::new();
    folder.script("varied", "exit $(($(cksum <\"$1\" | cut -d' ' -f1) % 120 + 1))");
    let codes: Vec<_> = (1..=120).map(|code| code.to_string()).collect();
    let line = format!(
        "gif './varied @@' -k -t 400 --no-shrink --seed 1 --json --crash-exit {}",
        codes.join(",")
    );
    let summary = folder.quickfuzz(&line).exits(1).says("the limit").json();
    assert_eq!(folder.list("outdir/crashes").len(), 100);

    let findings = summary["findings"].as_array().unwrap();
    let counted: u64 = findings.iter().map(|it| it["count"].as_u64().unwrap()).sum();
    assert_eq!(summary["unsaved_findings"], 400 - counted);
}

#[test]
fn campaign_json_holds_the_version_the_options_and_the_totals() {
    let folder = Folder::new();
    folder.quickfuzz("gif true -t 7 -s 9 --seed 4 --profile valid").exits(0);
    let campaign = folder.read_json("outdir/campaign.json");
    assert_eq!(campaign["format_version"], 1);
    assert_eq!(campaign["options"]["size"], 9);
    assert_eq!(campaign["options"]["profile"], "valid");
    assert_eq!(campaign["totals"]["seed"], 4);
    assert_eq!(campaign["totals"]["accepted"], 7);
}

#[test]
fn a_newer_or_foreign_folder_is_refused_and_left_alone() {
    for (content, cause) in [
        (r#"{"format_version": 2, "new": []}"#, "upgrade quickfuzz"),
        (r#"{"candidate": "someone"}"#, "not from quickfuzz"),
        ("", "not from quickfuzz"),
    ] {
        let folder = Folder::new();
        folder.write("outdir/campaign.json", content);
        folder.quickfuzz("gif true -t 1").exits(2).says(cause);
        assert_eq!(files(&folder, "outdir"), [content.as_bytes()]);
    }
}

#[test]
fn a_folder_in_use_is_refused_until_its_user_has_gone() {
    let folder = Folder::new();
    let first = folder.start("gif 'sleep 1000' -j 1 --timeout 1h");
    wait_until("it has started", || first.stderr_so_far().contains("Fuzzing"));
    folder.quickfuzz("gif true -t 1").exits(2).says("another quickfuzz");

    drop(first);
    wait_until("it is free", || folder.quickfuzz("gif true -t 1").code == Some(0));
}

#[test]
fn a_finding_that_cannot_be_saved_is_exit_2() {
    let folder = crashing();
    folder.write("outdir/crashes", "in the way");
    folder.quickfuzz("gif './crashes @@'").exits(2).says("cannot write");
    assert_eq!(folder.list("outdir"), ["campaign.json", "crashes", "report.html"]);
}
