//! The output folders in `corpus/outdirs/`, one for each format version, must open in every release.

use crate::common::{Finished, Folder, project};
use crate::{each, rebuild, report};

/// Version 1 is a campaign file's folder. Its one target is `./reader`, built with AFL++.
#[test]
fn version_1_is_reported_replayed_merged_and_continued() {
    let folder = Folder::new();
    rebuild(&folder, &[], &[]);
    let saved = project().join("corpus/outdirs/1");
    Finished::of(folder.program("cp").arg("-r").arg(saved).arg("outdir")).exits(0);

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
