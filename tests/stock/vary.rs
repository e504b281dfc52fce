//! Campaigns in which the target's options are part of the input.

use serde_json::{Value, json};

use crate::common::{Finished, Folder};

const LINES: &str =
    "--vary '--lax|' --vary '--deep|' --vary '--scale 2|--scale 8|' --vary '--loud|'";

fn with_switches() -> Folder {
    let folder = Folder::new();
    folder.script("bin/gdb", "exit 1");
    folder.compile("switches");
    folder
}

#[track_caller]
fn only_finding(summary: &Value) -> &Value {
    assert_eq!(summary["findings"].as_array().unwrap().len(), 1, "{summary}");
    &summary["findings"][0]
}

#[test]
fn a_finding_keeps_just_the_options_that_it_needs_and_is_repeated_with_them() {
    let folder = with_switches();
    folder.quickfuzz("gif './switches @@' -t 100 -o plain").exits(0);
    let finished = folder.quickfuzz(&format!("gif './switches @@' {LINES} -t 2000 --seed 3"));
    finished.exits(1).says("switches --deep --scale 8 ");

    let path = format!("outdir/crashes/{}", folder.list("outdir/crashes")[0]);
    let record = folder.read_json(format!("{path}/finding.json"));
    assert_eq!(record["options"], json!(["--deep", "--scale", "8"]));
    assert!(folder.read_text("outdir/report.html").contains("--deep --scale 8"));
    Finished::of(&mut folder.program(folder.path(format!("{path}/reproduce.sh")))).exits(134);
    folder.quickfuzz("replay outdir").exits(1).says("reproduces");
    folder.quickfuzz("replay outdir './switches @@'").exits(1).says("reproduces");
    folder.quickfuzz(&format!("shrink {path}")).exits(0);

    // A night that lacks the lines must not take the bug for fixed.
    let next = folder.quickfuzz("gif './switches @@' -t 30 -k --json").json();
    assert_eq!(next["fixed"], json!([]), "{next}");
}

#[test]
fn a_seed_gives_the_same_options_under_every_engine_and_shards_sum_to_one_run() {
    let folder = with_switches();
    folder.compile_with("afl-clang-fast", "switches", &[]);
    std::fs::rename(folder.path("switches"), folder.path("built")).unwrap();
    folder.compile("switches");
    let crashes = |name: &str, rest: &str| {
        let options = "-t 240 --timeout 100s --seed 5 -k --no-shrink --blind --json";
        let line = format!("gif {rest} {LINES} {options} -o {name}");
        only_finding(&folder.quickfuzz(&line).exits(1).json())["count"].as_u64().unwrap()
    };
    let whole = crashes("spawn", "'./switches @@' --engine spawn -j 1");
    assert!((15..60).contains(&whole), "{whole}");
    assert_eq!(crashes("preload", "'./switches @@' --engine preload -j 2"), whole);
    assert_eq!(crashes("afl", "'./built @@' --engine afl -j 2"), whole);
    let shard = |at| crashes(&format!("shard{at}"), &format!("'./switches @@' --shard {at}/2"));
    assert_eq!(shard(1) + shard(2), whole);
}

#[test]
fn the_options_go_where_the_command_says() {
    let folder = with_switches();
    let line = format!("gif {LINES} -t 300 --seed 3 --no-shrink --json");
    let finished = folder.quickfuzz(&format!("{line} -o a -- env LC_ALL=C ./switches @vary@ @@"));
    assert!(only_finding(&finished.exits(1).json())["options"].to_string().contains("--deep"));
    let finished = folder.quickfuzz(&format!("{line} -o b -- sh -c './switches @vary@ @@'"));
    assert_eq!(only_finding(&finished.exits(1).json())["signal"], "SIGABRT");
    folder.quickfuzz(&format!("{line} -o c -- sh -c './switches @@'")).says("write @vary@ after");
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_corpus_keeps_the_options_that_reach_more_code_for_the_next_night() {
    let folder = Folder::new();
    let blocks = |rest: &str| {
        let line = format!(
            "xml 'xmllint --nonet --noout @@' -s 5 -k --guided --seed 1 --no-shrink --json {rest}"
        );
        folder.quickfuzz(&line).json()["coverage"]["edges"].as_u64().unwrap()
    };
    let lines = "--vary '--sax|--stream|' --vary '--valid|'";
    let varied = blocks(&format!("{lines} -t 300"));
    assert!(varied > blocks("-t 300 -o plain"));
    let names = folder.list("outdir/corpus");
    let mut stored = names.iter().filter(|name| name.ends_with(".options"));
    assert!(stored.any(|name| folder.read_text(format!("outdir/corpus/{name}")) == "--stream\n"));
    assert!(blocks(&format!("{lines} -t 30")) * 100 >= varied * 99);
}

#[test]
fn auto_keeps_the_switches_under_which_the_target_works_and_runs_them_sandboxed() {
    let folder = with_switches();
    let litter = folder.path("litter");
    let line = format!("gif 'LITTER={} ./switches @@' -t 300 --seed 1", litter.display());
    folder
        .quickfuzz(&format!("{line} --vary auto --vary '--scale 8|'"))
        .exits(1)
        .says("kept 4 of 7 switches")
        .says("ignores its input with 1, always fails with 1, hangs or waits with 1")
        .says("--vary '--deep|' --vary '--lax|' --vary '--loud|' --vary '--litter|'\n");
    assert!(!litter.exists());
    folder
        .quickfuzz(&format!("{line} --vary auto --no-sandbox"))
        .exits(2)
        .says("needs the sandbox");
}

#[test]
fn auto_reads_the_help_of_real_programs() {
    let folder = Folder::new();
    folder
        .quickfuzz("xml 'xmllint --nonet --noout @@' --vary auto -t 20 --blind -k --no-shrink")
        .says("--vary '--stream|'")
        .says("--vary '--recover|'")
        .never_says("'--output|'")
        .never_says("'--noout|'");
    let finished = folder.quickfuzz("gif 'cksum @@' --vary auto -t 20 --blind -o other");
    finished.exits(0).says("--vary '--zero|'").never_says("'--help|'");
}

#[test]
fn an_alternative_that_the_target_refuses_is_named() {
    let folder = with_switches();
    let line = "gif './switches @@' -t 200 --seed 1 -j 1";
    let finished = folder.quickfuzz(&format!("{line} --vary '--lax|--tpyo|'")).exits(0);
    finished.says("with `--tpyo` from --vary").says("unknown option").never_says("with `--lax`");
    folder.quickfuzz(&format!("{line} --vary '--tpyo|--oops' -o all")).exits(2);
}

#[test]
fn a_line_that_cannot_be_meant_is_refused_with_the_reason() {
    let folder = with_switches();
    for (line, reason) in [
        ("|", "names no option"),
        ("'--lax|", "never closed"),
        ("--lax > log|", "operator of the shell"),
        ("@vary@|", "belongs in the command"),
    ] {
        let mut command = folder.command(["gif", "./switches @@", "--vary", line]);
        Finished::of(&mut command).exits(2).says(reason);
    }
}

#[test]
fn a_campaign_file_has_the_lines_as_a_list() {
    let folder = with_switches();
    let target = "formats = 'gif'\ncommand = './switches @@'\nvary = ['--deep|', '--scale 8|']";
    folder.write("night.toml", format!("tries = 200\nheap-guard = 'off'\n[targets.a]\n{target}\n"));
    let night = folder.quickfuzz("campaign night.toml --json").exits(1).json();
    assert_eq!(only_finding(&night)["options"], json!(["--deep", "--scale", "8"]));
}
