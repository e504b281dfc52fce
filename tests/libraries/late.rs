//! The preload server's late stop.

use crate::common::Folder;
use crate::{SMALL, findings};

const LATE: &str = "forking where it first reads its input";

#[test]
fn a_slow_start_is_made_once_and_each_run_sees_its_own_input() {
    for input in ["@@", ""] {
        let folder = Folder::new();
        folder.compile("slow_start");
        let log = folder.write("log", "").display().to_string();
        let line = format!(
            "json './slow_start plain {log} {input}' {SMALL} -k -t 1000 --no-shrink --heap-guard off"
        );
        let summary = folder.quickfuzz(&line).exits(1).says(LATE).json();
        assert_eq!(findings(&summary).len(), 1, "{summary:#}");
        let crashes = summary["findings"][0]["count"].as_u64().unwrap();
        assert_eq!(summary["accepted"].as_u64().unwrap() + crashes, 1000, "{summary:#}");
        assert!(folder.read("log").len() < 200);
    }
}

#[test]
fn a_start_that_a_fork_would_not_have_is_repeated() {
    let folder = Folder::new();
    folder.compile("slow_start");
    let log = folder.path("log").display().to_string();
    for habit in ["writes", "alarm"] {
        let line =
            format!("json './slow_start {habit} {log} @@' {SMALL} -t 50 --no-shrink -o {habit}");
        folder.quickfuzz(&line).exits(1).never_says(LATE);
    }
}

#[test]
fn a_python_script_stops_late_and_hears_of_call() {
    let folder = Folder::new();
    folder.write(
        "read.py",
        "import json, sys, time\ntime.sleep(0.1)\njson.load(open(sys.argv[1], 'rb'))\n",
    );
    let finished =
        folder.quickfuzz(&format!("json '/usr/bin/python3 read.py @@' {SMALL} -t 40")).exits(0);
    let finished = finished.says(LATE);
    assert_eq!(finished.stderr.matches("--call MODULE:FUNCTION").count(), 1, "{finished}");
    assert_eq!(finished.json()["accepted"], 40);
}
