//! Campaigns on targets that give their coverage, and findings of the fast engines.

use serde_json::Value;

use crate::common::{Finished, Folder};
use crate::each;

fn with_ladder() -> Folder {
    let folder = Folder::new();
    folder.script("bin/gdb", "exit 1");
    folder.compile_with("afl-clang-fast", "ladder", &[]);
    folder
}

fn edges(summary: &Value) -> u64 {
    summary["coverage"]["edges"].as_u64().unwrap_or_else(|| panic!("{summary}"))
}

#[test]
fn guidance_climbs_to_a_bug_behind_checksums_that_blind_runs_miss() {
    let folder = with_ladder();
    // Without a mutator, only edits of the tape can get there.
    let line = "png './ladder @@' -a none -s 10 -j 1 --seed 1 --timeout 100s --no-shrink --json";
    let guided =
        folder.quickfuzz(&format!("{line} -t 500000")).exits(1).says("guided by coverage").json();
    let finding = guided["findings"][0]["path"].as_str().unwrap();
    assert!(folder.read_text(format!("{finding}/value.txt")).contains("Time"));
    assert!(folder.read_text("outdir/report.html").contains("Edges over time"));

    let blind = folder.quickfuzz(&format!("{line} -t 2000 --blind -o blind")).exits(0).json();
    assert!(edges(&blind) > 0 && blind["coverage"]["guided"] == false, "{blind}");
    assert_eq!(folder.list("blind"), ["campaign.json", "report.html"]);
}

#[test]
fn the_corpus_holds_what_was_reached_and_the_next_night_starts_from_it() {
    let folder = with_ladder();
    let line = "png './ladder @@' -s 10 --profile valid --seed 1 --timeout 100s --json";
    let first = folder.quickfuzz(&format!("{line} -t 400 -a none")).json();
    let names = folder.list("outdir/corpus");
    let files: Vec<_> = names.iter().filter_map(|name| name.strip_suffix(".png")).collect();
    assert_eq!(first["coverage"]["corpus"], files.len());
    for name in files {
        assert!(names.contains(&format!("{name}.tape")));
        Finished::of(folder.program("pngcheck").arg(format!("outdir/corpus/{name}.png")))
            .never_says("CRC");
    }

    folder.write("outdir/corpus/mine.png", "no tape goes with this");
    let second = folder.quickfuzz(&format!("{line} -t 1 -j 1")).json();
    assert_eq!(second["runs"], 1);
    assert!(edges(&second) > edges(&first), "{second}");
}

#[test]
fn a_finding_that_only_a_fork_server_gives_is_kept_and_marked() {
    let folder = Folder::new();
    folder.compile("forked_only");
    let finished = folder.quickfuzz("gif ./forked_only --engine preload -t 5 --json").exits(1);
    assert_eq!(each(&finished.json(), "engine_only"), [true]);
    folder.quickfuzz("report").exits(0).says("only under the preload engine");
    folder.quickfuzz("gif ./forked_only -t 200").exits(0).never_says("Fixed");
}
