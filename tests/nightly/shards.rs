//! One seed's cases on several machines, and `merge`.

use std::sync::LazyLock;

use serde_json::Value;

use crate::common::{Finished, Folder, project};
use crate::{FUZZ, by_id, each, rebuild, report, with_reader};

const WHOLE: &str = "gif './reader @@' -k -t 3000 --seed 5 -j 1 --timeout 100s --no-shrink";

/// Each crash costs a traced run, so these are made rarer.
fn with_rarer_bugs() -> Folder {
    let folder = with_reader();
    rebuild(&folder, &[("if (label == 0xfe)", "if (label == 0xfe && length % 8 == 0)")], &[]);
    folder
}

#[track_caller]
fn assert_equals_one_run(folder: &Folder, outdir: &str) {
    static ONE_RUN: LazyLock<Value> = LazyLock::new(|| {
        let folder = with_rarer_bugs();
        folder.quickfuzz(WHOLE).exits(1);
        report(&folder, "outdir")
    });
    let merged = report(folder, outdir);
    assert_eq!(by_id(&merged, "count").len(), 3);
    for key in ["count", "signature"] {
        assert_eq!(by_id(&merged, key), by_id(&ONE_RUN, key));
    }
    for key in ["runs", "accepted", "seed"] {
        assert_eq!(merged["campaign"]["totals"][key], ONE_RUN["campaign"]["totals"][key]);
    }
}

/// Runs a driver beside its servers. The first try of shard 2 is killed once it has found a crash.
fn drive(servers: &str, driver: &str, options: &[&str]) {
    let folder = with_rarer_bugs();
    let (root, real) = (folder.root().display(), env!("CARGO_BIN_EXE_quickfuzz"));
    let wrapper = folder.script(
        "quickfuzz",
        &format!(
            r#"PATH={root}/bin:$PATH
        [ "$3" = 2/3 ] && mkdir {root}/killed 2>/dev/null || exec {real} "$@"
        {real} "$@" & until [ -d "$5/crashes" ]; do sleep 0.05; done; kill -KILL $! $PPID"#
        ),
    );
    let hosts = project().join("tests/nightly/hosts");
    let mut command = folder.program(hosts.join("isolated"));
    command.arg(hosts.join(servers)).arg(project().join("scripts/cluster").join(driver));
    command.args(["3", "merged"]).args(options).arg("--").args(shell_words::split(WHOLE).unwrap());
    let finished = Finished::of(command.env("QUICKFUZZ", wrapper)).exits(1).says("3 crashes");
    finished.never_says("twice").never_says("missing");
    assert!(folder.path("killed").exists());
    assert!(!folder.list(".").iter().any(|name| name.contains("shards")));
    assert_equals_one_run(&folder, "merged");
}

#[test]
fn three_shards_merged_are_one_run_however_often_they_are_merged() {
    let folder = with_rarer_bugs();
    for shard in 1..=3 {
        let summary =
            folder.quickfuzz(&format!("{WHOLE} --shard {shard}/3 -o {shard} --json")).json();
        assert_eq!(summary["runs"], 1000);
    }
    folder.quickfuzz("merge -o merged 1 3").exits(0).says("missing: 2/3");
    folder.quickfuzz("merge -o merged 2 3").exits(0).never_says("warning");
    assert_equals_one_run(&folder, "merged");
    folder.quickfuzz("merge -o again merged 1 merged").exits(0).never_says("warning");
    assert_equals_one_run(&folder, "again");
    folder.quickfuzz("replay merged").exits(1).says("3 of 3");
}

#[test]
fn so_are_those_of_gnu_parallel_over_ssh_when_one_is_killed() {
    drive("with-sshd", "parallel", &["--sshlogin", "one,two"]);
}

#[test]
fn so_are_those_of_a_slurm_array_when_one_is_killed() {
    drive("with-slurm", "slurm", &[]);
}

#[test]
fn a_merge_tells_new_from_known_fixed_and_returned_findings() {
    let folder = with_reader();
    folder.quickfuzz(&format!("{FUZZ} --seed 1 -o first")).exits(1);
    folder.quickfuzz("merge -o all first --fail-on-new").exits(1);
    // As the drivers do, each night starts from a copy of what is known.
    let night = |name: &str, status| {
        folder.quickfuzz(&format!("merge -o {name} all")).exits(0);
        folder.quickfuzz(&format!("{FUZZ} --seed 2 -o {name}"));
        folder
            .quickfuzz(&format!("merge -o all {name} first --fail-on-new --json"))
            .exits(status)
            .json()
    };
    rebuild(&folder, &[("static FILE", "\n\nstatic FILE")], &[]);
    assert_eq!(each(&night("shifted", 0), "new"), [false; 3]);
    rebuild(&folder, &[], &["-DFIXED"]);
    assert!(each(&night("fixed", 0), "fixed_at").iter().all(Value::is_string));
    rebuild(&folder, &[], &[]);
    assert_eq!(each(&night("back", 1), "new"), [true; 3]);
}

#[test]
fn a_merge_keeps_the_smaller_minimized_file_and_every_corpus_file() {
    let folder = Folder::new();
    folder.script("crashes", "[ -s \"$1\" ] && kill -SEGV $$; exit 0");
    folder.quickfuzz("gif './crashes @@' -j 1 --seed 1 --no-shrink -o large").exits(1);
    let small =
        folder.quickfuzz("gif './crashes @@' -j 1 --seed 2 -o small --json").exits(1).json();
    folder.write("large/corpus/a.gif", "a");
    folder.write("small/corpus/b.gif", "b");
    let merged = folder.quickfuzz("merge -o both large small --json").exits(0).json();
    let [ours, theirs] =
        [merged, small].map(|it| folder.read(each(&it, "minimized")[0].as_str().unwrap()));
    assert_eq!(ours, theirs);
    assert_eq!(folder.list("both/corpus"), ["a.gif", "b.gif"]);
}

#[test]
fn what_cannot_be_merged_or_split_is_refused_before_anything_is_written() {
    let folder = Folder::new();
    folder.quickfuzz("gif 'cat @@' -t 2 -o cat").exits(0);
    folder.quickfuzz("gif 'wc @@' -t 2 -o wc").exits(0);
    folder.quickfuzz("merge -o both cat wc").exits(2).says("another target");
    folder.quickfuzz("merge -o both cat tmp").exits(2).says("not an output folder");
    assert!(!folder.path("both").exists());
    folder.quickfuzz("merge -o cat wc").exits(2).says("another target");
    folder.quickfuzz("gif true --shard 1/2").exits(2).says("the same --seed");
    folder.quickfuzz("gif true --shard 0/2 --seed 1").exits(2).says("I from 1 to N");
    folder.quickfuzz("gif true --shard 3/3 --seed 1 -t 2").exits(0);
}
