//! Minimized files.

use std::process::Command;

use rustix::process::Signal;

use crate::common::{Finished, Folder, wait_until};
use crate::{
    PATIENT, assert_minimized_files_keep_their_signatures, culprits, fuzz, text, without_gdb,
};

/// Crashes on any file with a `B` and later a `G`, and elsewhere on one with only the `G`.
const PICKY: &str = "\
grep -q G \"$1\" || exit 0
tr -d '\\n' <\"$1\" | grep -q 'B.*G' && kill -SEGV $$
kill -ABRT $$";

#[test]
fn a_bug_behind_a_crc_shrinks_to_a_small_valid_png() {
    let folder = without_gdb();
    folder.compile("png_reader");
    let findings = fuzz(&folder, "png './png_reader @@' -k -t 150 -j 1");
    assert_eq!(culprits(&findings), ["read_background", "read_pixels"]);
    assert_minimized_files_keep_their_signatures(&folder, &findings);
    for finding in &findings {
        let minimized = folder.path(text(finding, "minimized"));
        assert!(folder.read(&minimized).len() <= 100, "{finding}");
        Finished::of(Command::new("pngcheck").arg(&minimized)).exits(0);
        let [value, shrunk] = ["value.txt", "minimized-value.txt"]
            .map(|name| folder.read_text(format!("{}/{name}", text(finding, "path"))));
        assert!(shrunk.starts_with("Png") && shrunk.len() < value.len());
    }
}

#[test]
fn a_crash_that_needs_its_mutation_is_shrunk_on_its_bytes() {
    let folder = without_gdb();
    folder.script("bin/zzuf", "cat; printf QUICKFUZZ");
    folder.script("reader", "grep -q QUICK \"$1\" && kill -SEGV $$");
    let finding = &fuzz(&folder, "gif './reader @@' -a zzuf -s 1 -j 1")[0];
    assert_eq!(folder.read_text(text(finding, "minimized")), "QUICK");
    assert!(!folder.list(text(finding, "path")).contains(&"minimized-value.txt".to_owned()));
}

#[test]
fn any_file_shrinks_without_sliding_to_another_bug_or_running_twice() {
    let folder = without_gdb();
    folder.script("picky", &format!("cksum <\"$1\" >>\"$0.log\"\n{PICKY}"));
    let content = "some text\nwith a B in it\nand much later\na G\nand more\n";
    folder.write("crash.txt", content);
    let done = folder.quickfuzz("shrink crash.txt './picky @@' --json").exits(0).json();
    assert_eq!(folder.read_text("crash.min.txt"), "BG");
    assert_eq!(folder.read_text("crash.txt"), content);
    assert_eq!(done["shrunk"][0]["complete"], true);

    // Only the input and the result are run more than once.
    let log = folder.read_text("picky.log");
    let mut repeated: Vec<_> = log.lines().collect();
    repeated.retain(|sum| log.lines().filter(|other| other == sum).count() > 1);
    repeated.sort_unstable();
    repeated.dedup();
    assert_eq!(repeated.len(), 2, "{log}");
}

#[test]
fn a_saved_finding_can_be_shrunk_later_and_then_further() {
    let folder = without_gdb();
    folder.compile("three_bugs");
    let finding = &fuzz(&folder, "gif './three_bugs @@' -a none -j 1 --no-shrink")[0];
    assert!(finding["minimized"].is_null());
    let path = text(finding, "path");
    let shrink = |line: &str| {
        folder.quickfuzz(line).exits(0);
        let has_value = folder.path(format!("{path}/minimized-value.txt")).exists();
        (folder.read(format!("{path}/minimized.gif")).len(), has_value)
    };
    let (generated, has_value) = shrink("shrink outdir");
    assert!(has_value && Some(generated as u64) < finding["input_bytes"].as_u64());
    assert!(folder.read_text("outdir/report.html").contains("minimized.gif"));
    let (cut, has_value) = shrink(&format!("shrink {path} --bytes"));
    assert!(cut < generated && !has_value);
    assert_eq!(shrink(&format!("shrink {path}")), (cut, false));
    folder.quickfuzz(&format!("replay {path}/minimized.gif")).exits(1).says("reproduces");
}

/// Crashes on as many bytes as its second argument says, and on fewer tells of it and waits for ever.
fn stalling() -> Folder {
    let folder = without_gdb();
    let stall = "[ -s \"$1\" ] || exit 0; : >\"$0.stalled\"; sleep 1000";
    folder.script("stalls", &format!("[ $(wc -c <\"$1\") -ge $2 ] && kill -SEGV $$\n{stall}"));
    folder
}

#[test]
fn ctrl_c_keeps_the_best_so_far() {
    let folder = stalling();
    folder.write("big", [b'x'; 1000]);
    let running = folder.start("shrink big './stalls @@ 200' --timeout 1h --json");
    wait_until("it stalls", || folder.path("stalls.stalled").exists());
    running.signal(Signal::INT);
    assert_eq!(running.finish().exits(0).json()["shrunk"][0]["complete"], false);
    assert_eq!(folder.read("big.min").len(), 250);
}

#[test]
fn ctrl_c_in_a_campaign_keeps_the_finding_and_the_best_so_far() {
    let folder = stalling();
    let running = folder.start(&format!("gif './stalls @@ 50' -a none -j 1 {PATIENT}"));
    wait_until("it stalls", || folder.path("stalls.stalled").exists());
    running.signal(Signal::INT);
    let finding = &running.finish().exits(1).json()["findings"][0];
    assert_eq!(finding["shrinking"]["complete"], false);
    assert!(folder.read(text(finding, "minimized")).len() >= 50);
}

#[test]
fn the_budget_ends_a_search() {
    let folder = stalling();
    folder.write("big", [b'x'; 1000]);
    let line = "shrink big './stalls @@ 200' --duration 1ns -o small --json";
    assert_eq!(folder.quickfuzz(line).exits(0).json()["shrunk"][0]["complete"], false);
    assert_eq!(folder.read("small").len(), 1000);
}

#[test]
fn what_cannot_be_shrunk_is_refused_with_the_cause() {
    let folder = without_gdb();
    folder.write("fine.gif", "GIF89a");
    for (line, cause) in [
        ("shrink fine.gif true", "nothing to shrink"),
        ("shrink fine.gif", "needs a command"),
        ("shrink missing.gif true", "cannot read"),
        ("shrink /dev/zero true", "not a regular file"),
        ("shrink tmp", "neither a finding's folder nor an output folder"),
    ] {
        folder.quickfuzz(line).exits(2).says(cause);
    }
}
