//! Why files are rejected, and what a campaign does about it.

use serde_json::Value;

use crate::common::Folder;
use crate::text;

/// Rejects interlaced PNG files, and those with a palette.
const READER: &str = "png './picky_png @@' --profile valid -a none --size 5 -j 1 --blind";

fn share(summary: &Value) -> f64 {
    summary["accepted"].as_f64().unwrap() / summary["runs"].as_f64().unwrap()
}

#[test]
fn the_suggested_option_removes_the_rejections() {
    let folder = Folder::new();
    folder.compile("picky_png");
    let finished = folder.quickfuzz(&format!("{READER} --seed 1 -t 600")).exits(0);
    let finished = finished.says("The commonest complaints").never_says("rarer by itself");
    let summary = &folder.read_json("outdir/campaign.json")["totals"];
    let complaints = summary["rejections"]["complaints"].as_array().unwrap();
    let mut messages: Vec<_> = complaints.iter().map(|it| text(it, "message")).collect();
    messages.sort();
    assert_eq!(messages, ["cannot read colour type *", "interlacing is not supported"]);
    assert!(folder.read_text("outdir/report.html").contains("interlacing is not supported"));

    let option =
        finished.stdout.lines().find_map(|it| it.strip_prefix("To avoid them all: ")).unwrap();
    let better =
        folder.quickfuzz(&format!("{READER} --seed 2 -t 200 --json {option}")).exits(0).json();
    assert!(share(summary) < 0.6 && share(&better) == 1.0, "{option}: {better:#}");
}

#[test]
fn without_a_seed_less_goes_to_what_is_always_rejected_but_never_nothing() {
    let folder = Folder::new();
    folder.compile("picky_png");
    let summary = folder.quickfuzz(&format!("{READER} -t 3000 --json")).exits(0).json();
    let rejections = &summary["rejections"];
    assert!((0.8..0.97).contains(&share(&summary)), "{summary:#}");
    // The shares are still those of the whole model.
    assert!(rejections["accepted"].as_f64().unwrap() < 0.7 * rejections["files"].as_f64().unwrap());
    assert!(!rejections["avoided"].as_array().unwrap().is_empty());
}
