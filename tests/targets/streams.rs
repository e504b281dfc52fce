//! Standard input, output and the terminal.

use std::process::{Command, Stdio};

use crate::common::Finished;
use crate::support::{Campaign, Rig, arguments, fuzz, under_each_engine};

fn a_flood_of_output_is_no_hang(folder: Rig) {
    fuzz(&folder.misbehaving(), "./misbehave flood hello", "-t 1").accepts_all();
}

#[test]
fn only_the_end_of_a_flood_is_kept_with_the_match_from_its_start() {
    let folder = Rig::spawn().misbehaving();
    let finding =
        fuzz(&folder, "./misbehave flood MISMATCH", "--crash-output ^MISMATCH$").finds("crash");
    let finding = finding.holds("output.txt", "MISMATCH\n").holds("output.txt", "6999\nthe end\n");
    assert!(finding.read("output.txt").len() < 200_000);
}

fn without_a_placeholder_the_input_is_on_standard_input(folder: Rig) {
    fuzz(&folder, "cmp - input.gif", "").accepts_all();
}

fn a_target_need_not_read_its_input(folder: Rig) {
    fuzz(&folder, "true", "-t 30 -s 1000").accepts_all();
}

fn with_a_placeholder_standard_input_is_empty_even_if_ours_is_open(folder: Rig) {
    let command = "sh -c 'test -s @@ && cmp - /dev/null'";
    let mut quickfuzz = folder.command(arguments(&folder, "gif", command, ""));
    Campaign::of(&folder, quickfuzz.stdin(Stdio::piped())).accepts_all();
}

fn the_target_cannot_wait_on_our_terminal(folder: Rig) {
    let words = arguments(&folder, "gif", "cat /dev/tty", "");
    let quickfuzz = shell_words::quote(env!("CARGO_BIN_EXE_quickfuzz"));
    let line = format!(": < /dev/tty && {quickfuzz} {} > summary.json", shell_words::join(words));
    let mut terminal = Command::new("script");
    terminal.args(["-qec", &line, "/dev/null"]).current_dir(folder.root()).stdin(Stdio::piped());
    Finished::of(&mut terminal).exits(0);
    let summary = folder.read_json("summary.json");
    assert_eq!((&summary["runs"], &summary["accepted"]), (&3.into(), &0.into()));
    assert_eq!(summary["findings"], serde_json::json!([]));
}

fn descriptors_that_we_inherited_do_not_reach_the_target(folder: Rig) {
    let mut shell = Command::new("sh");
    shell
        .args(["-c", "\"$@\" 9> held", "sh", env!("CARGO_BIN_EXE_quickfuzz")])
        .current_dir(folder.root());
    shell.args(arguments(
        &folder,
        "gif",
        "sh -c 'test \"$(echo $(ls /proc/self/fd))\" = \"0 1 2 3\"'",
        "",
    ));
    Campaign::of(&folder, &mut shell).accepts_all();
}

under_each_engine!(
    a_flood_of_output_is_no_hang,
    without_a_placeholder_the_input_is_on_standard_input,
    a_target_need_not_read_its_input,
    with_a_placeholder_standard_input_is_empty_even_if_ours_is_open,
    the_target_cannot_wait_on_our_terminal,
    descriptors_that_we_inherited_do_not_reach_the_target,
);
