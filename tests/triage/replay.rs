//! `quickfuzz replay`.

use std::fs;

use crate::{fuzz, text, without_gdb};

#[test]
fn replay_fails_until_the_bugs_are_fixed() {
    let folder = without_gdb();
    folder.compile("three_bugs");
    let findings = fuzz(&folder, "gif './three_bugs @@' -k -t 300 -s 4");
    let one = format!("replay {}", text(&findings[0], "path"));
    folder.quickfuzz("replay outdir").exits(1).says("Still there: 3 of 3").never_says("differs");
    folder.quickfuzz(&one).exits(1).says(text(&findings[0], "signature"));

    folder.compile_with("cc", "three_bugs", &["-s"]);
    let rebuilt = folder.quickfuzz("replay outdir --json").exits(1).json();
    assert!(rebuilt["findings"].as_array().unwrap().iter().all(|it| it["verdict"] == "differs"));
    folder.quickfuzz(&one.replace("replay", "shrink")).exits(2).says("another signature");

    fs::rename(folder.path("three_bugs"), folder.path("old")).unwrap();
    folder.quickfuzz("replay outdir").exits(2).says("was not found");
    folder.compile_with("cc", "three_bugs", &["-DFIXED"]);
    folder.quickfuzz("replay outdir").exits(0).says("Still there: 0 of 3");
    folder.quickfuzz(&one).exits(0).says("passes");
    folder.quickfuzz("replay outdir './old @@'").exits(1).says("Still there: 3 of 3");
    folder.quickfuzz("replay outdir -- ./old").exits(1);
}

#[test]
fn a_kind_that_did_not_fail_the_campaign_does_not_fail_its_replay() {
    let folder = without_gdb();
    let summary = folder.quickfuzz("gif 'sleep 100' -t 1 --timeout 20ms --json").exits(0).json();
    assert!(folder.read(text(&summary["findings"][0], "minimized")).len() < 100);
    folder.quickfuzz("replay outdir").exits(0).says("Still there: 1 of 1").says("--fail-on");
    folder.quickfuzz("replay outdir --fail-on hang").exits(1);
    folder.quickfuzz(&format!("replay {}", text(&summary["findings"][0], "path"))).exits(1);
}

#[test]
fn a_finding_that_cannot_be_read_does_not_pass_for_fixed() {
    let folder = without_gdb();
    let finding = &fuzz(&folder, "gif false --crash-exit 1 -j 1 --no-shrink")[0];
    let record = format!("{}/finding.json", text(finding, "path"));
    let astray = folder.read_text(&record).replace("\"input.gif\"", "\"input./../../x\"");
    for (content, cause) in
        [("{", "damaged"), (&astray, "damaged"), (r#"{"format_version": 2}"#, "upgrade")]
    {
        folder.write(&record, content);
        folder.quickfuzz("replay outdir true").exits(2).says(cause);
        folder.quickfuzz("report outdir").exits(0).says(cause);
    }
}
