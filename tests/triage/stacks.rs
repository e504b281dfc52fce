//! Stacks of native programs that print none.

use serde_json::Value;

use crate::common::Folder;
use crate::{functions, fuzz, signatures, text, without_gdb};

fn two_ways(flags: &[&str]) -> Folder {
    let folder = without_gdb();
    folder.compile_with("gcc", "two_ways", flags);
    folder
}

fn findings_of(folder: &Folder, command: &str) -> Vec<Value> {
    let outdir = folder.list(".").len();
    fuzz(folder, &format!("gif \"{command}\" -k -t 12 -s 2 -j 1 -o {outdir} --no-shrink"))
}

#[track_caller]
fn assert_tells_both_ways_apart(findings: &[Value]) {
    let tops: Vec<_> = findings.iter().map(|finding| functions(finding)[..2].join(" < ")).collect();
    assert_eq!(tops, ["fail < even", "fail < odd"], "{:?}", signatures(findings));
}

#[test]
fn a_signature_starts_at_the_targets_own_code_however_it_dies() {
    let folder = two_ways(&["-O1"]);
    for how in ["null", "abort", "assert", "libc", "jump", "handler", "thread"] {
        let findings = findings_of(&folder, &format!("./two_ways {how}"));
        assert_tells_both_ways_apart(&findings);
        let is_assertion = text(&findings[0], "signature").starts_with("assertion at two_ways.c:");
        assert_eq!(is_assertion, how == "assert");
    }
}

#[test]
fn wrappers_are_followed_to_the_process_that_died() {
    let folder = two_ways(&[]);
    let direct = findings_of(&folder, "./two_ways null");
    // As libtool's do, it runs some helpers and then gives way to the real program.
    folder
        .script("libtool", "here=$(echo \"$0\" | sed 's|/[^/]*$||')\nexec \"$here/two_ways\" null");
    for command in [
        "./libtool",
        "sh -c './two_ways null; exit'",
        "bash -o pipefail -c 'cat @@ | ./two_ways null | cat'",
        "timeout 100 ./two_ways null",
    ] {
        assert_eq!(signatures(&findings_of(&folder, command)), signatures(&direct), "{command}");
    }
}

#[test]
fn gdb_runs_once_a_signature_and_changes_none() {
    let folder = two_ways(&[]);
    let command = "sh -c './two_ways abort; exit'";
    let log = folder.path("gdb.log");
    folder.script(
        "bin/gdb",
        &format!("echo >>'{}'; PATH=${{PATH#*:}} exec gdb \"$@\"", log.display()),
    );
    let explained = findings_of(&folder, command);
    assert_eq!(folder.read_text("gdb.log").lines().count(), 2);
    let output = folder.read_text(format!("{}/output.txt", text(&explained[0], "path")));
    assert!(output.contains("fail (how=") && output.contains("\"abort\")"), "{output}");

    let line = "gif -k -t 12 -s 2 --no-shrink --seed 1 --json -- ./two_ways abort";
    let mut bare = folder.command(line.split(' '));
    let bare = crate::common::Finished::of(bare.env("PATH", "/nowhere")).exits(1).json();
    assert_eq!(signatures(bare["findings"].as_array().unwrap()), signatures(&explained));
}

#[test]
fn one_stack_overflow_is_one_finding() {
    for flags in [&["-O1"][..], &["-O1", "-fsanitize=address"]] {
        let findings = findings_of(&two_ways(flags), "./two_ways overflow");
        assert_eq!(signatures(&findings), ["stack overflow in ping"]);
        assert_eq!(findings[0]["signal"], "SIGSEGV");
    }
    let stripped = findings_of(&two_ways(&["-O1", "-s"]), "./two_ways overflow");
    assert_eq!(stripped.len(), 1, "{:?}", signatures(&stripped));
    assert!(signatures(&stripped)[0].starts_with("stack overflow in two_ways+0x"));
}

#[test]
fn what_overwrote_a_stack_is_no_part_of_its_signature() {
    for protector in ["-fstack-protector-all", "-fno-stack-protector"] {
        let findings = findings_of(&two_ways(&[protector]), "./two_ways smash");
        assert_eq!(crate::culprits(&findings), ["smash"], "{:?}", signatures(&findings));
    }
}

#[test]
fn a_sandboxed_target_has_a_stack_too() {
    let folder = two_ways(&[]);
    let findings = fuzz(&folder, "gif './two_ways null' -k -t 12 -s 2 --sandbox --no-shrink");
    assert_tells_both_ways_apart(&findings);
}

#[test]
fn a_crash_that_repeats_only_sometimes_is_still_one_finding() {
    let folder = two_ways(&[]);
    let every_third = "echo >>\"$0.runs\"; [ $(($(wc -l <\"$0.runs\") % 3)) = 1 ] || exit 0";
    folder.script("flaky", &format!("{every_third}\nexec \"${{0%/*}}/two_ways\" smash"));
    let findings = findings_of(&folder, "./flaky");
    assert_eq!(crate::culprits(&findings), ["smash"]);
    folder.quickfuzz(&format!("replay {}", text(&findings[0], "path"))).exits(1);
}
