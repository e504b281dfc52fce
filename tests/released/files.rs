//! A campaign file and an ignore list of the first release.

use std::fs;

use crate::common::project;
use crate::with_reader;

#[test]
fn the_campaign_file_runs_and_its_ignore_list_still_matches() {
    let folder = with_reader("cc");
    for name in ["nightly.toml", "known-bugs.txt", "tokens.dict"] {
        folder.write(name, fs::read(project().join("corpus/outdirs/1-inputs").join(name)).unwrap());
    }
    let summary = folder.quickfuzz("campaign nightly.toml --json").exits(0).json();
    let findings = summary["findings"].as_array().unwrap().iter();
    let ignored: Vec<_> = findings.map(|it| (it["kind"].as_str(), it["ignored"] == true)).collect();
    let [crash, hang] = ["crash", "hang"].map(|kind| (Some(kind), true));
    assert_eq!(ignored, [crash, crash, crash, hang], "{summary:#}");
    assert_eq!(summary["targets"][1]["format"], "xml,json");
}
