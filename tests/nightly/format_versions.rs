//! The output folders in `corpus/outdirs/`, one from each release, must open in every later one.

use std::fs;

use crate::common::{Finished, Folder, project};
use crate::{by_id, each, rebuild, report};

fn restore(folder: &Folder, name: &str) {
    let saved = project().join("corpus/outdirs").join(name);
    Finished::of(folder.program("cp").arg("-r").arg(saved).arg("outdir")).exits(0);
}

/// Version 1 is a campaign file's folder. Its one target is `./reader`, built with AFL++.
#[test]
fn version_1_is_reported_replayed_merged_and_continued() {
    let folder = Folder::new();
    rebuild(&folder, &[], &[]);
    restore(&folder, "1");

    let listed = report(&folder, "outdir");
    assert_eq!(each(&listed, "signal"), ["SIGABRT", "SIGSEGV", "SIGFPE"]);
    assert_eq!(listed["campaign"]["totals"]["runs"], 200);
    assert!(
        listed["damaged"][0].is_null() && each(&listed, "stack").iter().all(|it| it[0].is_object())
    );
    folder.quickfuzz("report --junit junit.xml --sarif log.sarif").exits(0).never_says("warning");
    folder.quickfuzz("replay outdir './reader @@'").exits(1).says("3 of 3");

    let merged = folder.quickfuzz("merge -o merged outdir --json").exits(0).json();
    assert_eq!(each(&merged, "count"), each(&listed, "count"));
    assert_eq!(
        folder.list("merged/targets/reader/corpus"),
        folder.list("outdir/targets/reader/corpus")
    );

    let file = "tries = 120\nseed = 1\n[targets.reader]\nformats = 'gif'\ncommand = './reader @@'";
    folder.write("nightly.toml", file);
    let continued = folder.quickfuzz("campaign nightly.toml --fail-on-new --json").exits(0).json();
    assert_eq!(each(&continued, "id"), each(&listed, "id"));
}

/// The second release added kinds of finding to version 1. The heap errors are saved without their
/// `reproduce.sh`, which holds a compiled library.
#[test]
fn the_second_releases_folder_is_reported_replayed_merged_and_continued() {
    let folder = Folder::new();
    folder.script("bin/gdb", "exit 1");
    for program in ["two_readers", "switches", "heap_errors", "calc"] {
        folder.compile(program);
    }
    for (name, within) in [
        ("nightly.toml", "corpus/outdirs/1-second-inputs"),
        ("Calc.g4", "tests/described/descriptions"),
    ] {
        folder.write(name, fs::read(project().join(within).join(name)).unwrap());
    }
    restore(&folder, "1-second");

    let listed = report(&folder, "outdir");
    assert!(listed["damaged"][0].is_null());
    assert_eq!(each(&listed, "kind")[0], "mismatch");
    assert_eq!(each(&listed, "options")[6], serde_json::json!(["--deep", "--scale", "8"]));
    folder.quickfuzz("report --markdown bugs --sarif log.sarif").exits(0).never_says("warning");
    folder.quickfuzz("replay outdir").exits(1).says("7 of 7");

    let merged = folder.quickfuzz("merge -o merged outdir --json").exits(0).json();
    assert_eq!(each(&merged, "count"), each(&listed, "count"));

    // Another release has other cases, which may find more.
    folder.quickfuzz("campaign nightly.toml").exits(1);
    let fixed = by_id(&report(&folder, "outdir"), "fixed_at");
    assert!(
        by_id(&listed, "fixed_at").iter().all(|(id, it)| fixed.get(id) == Some(it)),
        "{fixed:?}"
    );
}
