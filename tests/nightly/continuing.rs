//! A second night on the same output folder.

use std::fs;

use crate::common::{Folder, wait_until};
use crate::{FUZZ, by_id, each, rebuild, report, with_reader};

/// Moves every line and every function, and changes each function's own offsets.
const SHIFT: [(&str, &str); 3] = [
    ("static FILE *file;", "\n\n\nint padding(int n) { return n * n + 7; }\nstatic FILE *file;"),
    ("    if (FIXED && !height)", "    result = result + 1;\n    if (FIXED && !height)"),
    ("    skip(4);", "    result = 0;\n    skip(4);"),
];

/// A fourth bug, which comes before two of the known ones in the files that reach those.
const PLANT: [(&str, &str); 2] = [
    (
        "static void read_frame(",
        "static void fit(size_t n) { if (n < 9) __builtin_trap(); }\nstatic void read_frame(",
    ),
    ("    aspect_ratio(width, height);", "    fit(height);\n    aspect_ratio(width, height);"),
];

fn night(folder: &Folder, seed: u32, status: i32) -> serde_json::Value {
    folder.quickfuzz(&format!("{FUZZ} --fail-on-new --seed {seed}")).exits(status).json()
}

#[test]
fn only_a_newly_planted_bug_fails_a_later_night_however_the_target_is_built() {
    for (flags, has_gdb) in [(&[][..], true), (&["-g0"], false), (&["-s"], false)] {
        let folder = with_reader();
        if has_gdb {
            fs::remove_file(folder.path("bin/gdb")).unwrap();
        }
        rebuild(&folder, &[], flags);
        let first = night(&folder, 1, 1);
        assert_eq!(each(&first, "new"), [true; 3]);

        // The second night has gdb exactly if the first had not.
        if has_gdb {
            folder.script("bin/gdb", "exit 1");
        } else {
            fs::remove_file(folder.path("bin/gdb")).unwrap();
        }
        rebuild(&folder, &SHIFT, flags);
        let second = night(&folder, 2, 0);
        assert_eq!(each(&second, "new"), [false; 3]);
        assert_eq!(by_id(&second, "path"), by_id(&first, "path"));
        for (id, total) in by_id(&report(&folder, "outdir"), "count") {
            let [first, second] =
                [&first, &second].map(|it| by_id(it, "count")[&id].as_u64().unwrap());
            assert_eq!(total, first + second);
        }
        folder.quickfuzz("replay outdir").exits(1).never_says("differs");

        rebuild(&folder, &[&SHIFT[..], &PLANT].concat(), flags);
        let third = night(&folder, 3, 1);
        let new: Vec<_> = by_id(&third, "new").into_iter().filter(|(_, new)| new == true).collect();
        assert!(new.iter().any(|(id, _)| id.starts_with("sigill")), "{new:?}");
        // Without names, a known bug that the new one hides in its own file cannot be recognised.
        assert!(new.len() == 1 || flags == ["-s"], "{new:?}");
    }
}

#[test]
fn without_the_flag_a_known_bug_fails_and_stops_the_campaign() {
    let folder = with_reader();
    night(&folder, 1, 1);
    let line = FUZZ.replace("-k ", "") + " --seed 2";
    assert_eq!(folder.quickfuzz(&line).exits(1).json()["stopped_by"], "finding");
    assert_eq!(folder.quickfuzz(&format!("{line} --fail-on-new")).exits(0).json()["runs"], 200);
}

#[test]
fn a_bug_that_was_fixed_and_comes_back_is_new_even_if_no_case_meets_it() {
    let folder = with_reader();
    night(&folder, 1, 1);
    rebuild(&folder, &[], &["-DFIXED"]);
    assert_eq!(night(&folder, 2, 0)["fixed"].as_array().unwrap().len(), 3);
    folder.quickfuzz("report --junit junit.xml").exits(0).says("3 crashes (3 fixed)");
    assert!(folder.read_text("junit.xml").contains(r#"failures="0""#));

    rebuild(&folder, &SHIFT, &[]);
    let line = FUZZ.replace("-t 200", "-t 1") + " --fail-on-new";
    assert_eq!(each(&folder.quickfuzz(&line).exits(1).json(), "new"), [true; 3]);
    assert_eq!(folder.list("outdir/crashes").len(), 3);
    night(&folder, 4, 0);
}

#[test]
fn a_build_that_refuses_every_file_fixes_nothing() {
    let folder = with_reader();
    night(&folder, 1, 1);
    rebuild(&folder, &[("if (!file ||", "if (file ||")], &[]);
    assert!(night(&folder, 2, 2)["fixed"][0].is_null());
    rebuild(&folder, &[], &[]);
    night(&folder, 3, 0);
}

#[test]
fn other_crash_rules_fix_nothing() {
    let folder = Folder::new();
    folder.script("fails", "exit 3");
    folder.quickfuzz("gif ./fails -t 1 --crash-exit 3 --no-shrink").exits(1);
    folder.quickfuzz("gif ./fails -t 1").exits(0).never_says("Fixed");
    folder.quickfuzz("gif ./fails -t 1 --crash-exit 3 --fail-on-new").exits(0).says("Known crash");
}

#[test]
fn a_rebuild_in_mid_run_brings_no_new_finding() {
    let folder = with_reader();
    let running = folder.start(&FUZZ.replace("-t 200", "-j 1 --seed 1"));
    let findings = || by_id(&report(&folder, "outdir"), "repeats");
    wait_until("all are found", || running.stderr_so_far().matches("New crash").count() == 3);
    wait_until("all are run again", || findings().values().all(|it| it["reruns"] != 0));
    rebuild(&folder, &SHIFT, &[]);
    let has_alias = |id: &String| {
        folder.read_json(format!("outdir/crashes/{id}/finding.json"))["aliases"][0].is_string()
    };
    wait_until("all are met again", || {
        folder.list("outdir/crashes").iter().all(has_alias) || findings().len() > 3
    });
    running.signal(rustix::process::Signal::TERM);
    let summary = running.finish().exits(1).says("changed during").json();
    assert_eq!(each(&summary, "new"), [true; 3], "{:?}", each(&summary, "signature"));
}

#[test]
fn a_committed_ignore_list_serves_an_empty_folder_after_a_rebuild() {
    let folder = with_reader();
    night(&folder, 1, 1);
    folder.quickfuzz("report --ignore-list known.txt").exits(0);
    folder.write(
        "known.txt",
        format!("\u{feff}{}", folder.read_text("known.txt").replace('\n', "\r\n")),
    );

    rebuild(&folder, &SHIFT, &[]);
    let line = format!("{FUZZ} --seed 2 --ignore known.txt");
    let summary = folder.quickfuzz(&format!("{line} -o empty")).exits(0).json();
    assert_eq!(each(&summary, "ignored"), [true; 3]);
    assert_eq!(each(&summary, "new"), [false; 3]);

    rebuild(&folder, &PLANT, &[]);
    folder.quickfuzz(&format!("{line} -o another")).exits(1).says("New crash: SIGILL");
    folder.quickfuzz(&format!("{FUZZ} --ignore missing.txt")).exits(2).says("missing.txt");
}

#[test]
fn a_folder_of_another_target_is_refused_unless_nothing_came_of_that() {
    let folder = Folder::new();
    folder.quickfuzz("gif 'cat --no-such-option @@' -t 5").exits(0);
    folder.quickfuzz("gif 'cat @@' -t 5").exits(0);
    folder.quickfuzz("png 'LANG=C /bin/cat @@' -t 5").exits(0);
    let before = folder.read("outdir/campaign.json");
    folder.quickfuzz("gif 'wc @@' -t 5").exits(2).says("another target").says("--same-target");
    assert_eq!(folder.read("outdir/campaign.json"), before);
    folder.quickfuzz("gif 'cat -v @@' -t 5 --same-target").exits(0);
}

#[test]
fn a_second_night_has_other_cases_unless_it_is_given_the_seed() {
    let folder = Folder::new();
    folder.script("note", &format!("cksum <\"$1\" >>{}/seen", folder.root().display()));
    let cases = |option: &str| {
        folder.write("seen", "");
        let line = format!("gif './note @@' -t 5 -j 1 --engine spawn --json {option}");
        (folder.quickfuzz(&line).exits(0).json()["seed"].clone(), folder.read("seen"))
    };
    let (seed, first) = cases("");
    assert_ne!(cases("").1, first);
    assert_eq!(cases(&format!("--seed {seed}")).1, first);
}
