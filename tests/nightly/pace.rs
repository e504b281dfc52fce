//! Slow runs, and when they are cut short.

use crate::common::{Folder, wait_until};

/// A target that is quick on its first 40 runs, and from then on sleeps for this many seconds.
fn slowing(seconds: &str) -> Folder {
    let folder = Folder::new();
    let runs = folder.write("runs", "").display().to_string();
    folder
        .script("slows", &format!("echo >>{runs}; [ $(wc -c <{runs}) -le 40 ] || sleep {seconds}"));
    folder
}

const LINE: &str = "gif ./slows -j 1 --engine spawn --no-shrink --json";

#[test]
fn a_campaign_without_an_end_moves_on_from_runs_that_never_end() {
    for (limit, runs) in [("", 46), ("--timeout 300ms", 50)] {
        let folder = slowing("1000");
        let running = folder.start(&format!("{LINE} {limit}"));
        wait_until("it has gone on", || folder.read("runs").len() > runs);
        running.signal(rustix::process::Signal::TERM);
        let summary = running.finish().exits(0).json();
        assert_eq!(summary["findings"][0]["kind"], "hang");
        assert!(summary["cut_runs"].as_u64().unwrap() > 0, "{summary}");
    }
}

#[test]
fn with_tries_each_run_gets_its_time() {
    let summary = slowing("0.3").quickfuzz(&format!("{LINE} -t 44")).exits(0).json();
    assert_eq!((&summary["accepted"], &summary["cut_runs"]), (&44.into(), &0.into()));
}
