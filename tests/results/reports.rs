//! Bug reports in Markdown, and the page's stacks, diffs and pictures.

use crate::common::{Finished, Folder, project};
use crate::{against, readers};

fn markdown(folder: &Folder) -> String {
    folder.quickfuzz("report --markdown bugs").exits(0);
    let report = folder.read_text(format!("bugs/{}", folder.list("bugs")[0]));
    for path in [folder.root(), project()] {
        assert!(!report.contains(path.to_str().unwrap()), "{report}");
    }
    assert!(!report.contains("scratch"), "{report}");
    report
}

/// Runs the report's commands.
fn follow(folder: &Folder, report: &str) -> Finished {
    let commands = report.split_once("```sh\n").unwrap().1.split_once("\n```").unwrap().0;
    Finished::of(folder.program("sh").args(["-c", commands]))
}

#[test]
fn a_crashs_report_repeats_it_and_names_its_build() {
    let folder = Folder::new();
    folder.compile("gif_faults");
    folder.quickfuzz("gif 'WIDE=1 ./gif_faults @@' -a none -j 1 --seed 1").exits(1);
    let report = markdown(&folder);
    assert!(report.starts_with("# gif\\_faults: SIGABRT in main\n"), "{report}");
    let sum = Finished::of(folder.program("sha256sum").arg("gif_faults")).stdout;
    for part in [&*sum, "frames of the runtime]", "abort(); /* <here> */", "Screen.width = 65535"] {
        assert!(report.contains(part), "{part:?} in {report}");
    }
    follow(&folder, &report).exits(134);
    let page = folder.read_text("outdir/report.html");
    assert!(page.contains("frames of the runtime</summary>") && page.contains("&lt;here&gt;"));
}

#[test]
fn a_calls_report_needs_no_driver() {
    let folder = Folder::new();
    folder.write("half.py", "def half(data):\n    return 1 / (len(data) % 2)\n");
    folder.write("half.cjs", "exports.half = (data) => BigInt(1) / BigInt(data.length % 2);\n");
    for call in ["/usr/bin/python3 --call half.py:half", "node --call half.cjs:half"] {
        let _ = ["outdir", "bugs"].map(|name| std::fs::remove_dir_all(folder.path(name)));
        folder.quickfuzz(&format!("json {call} -j 1 --seed 1 --size 1 --no-shrink")).exits(1);
        follow(&folder, &markdown(&folder)).exits(1).says("ivision by zero");
    }
}

#[test]
fn a_mismatchs_reports_show_both_outputs() {
    let folder = readers();
    folder
        .quickfuzz(&format!("{} --agree-on output -j 1 --seed 1 --size 5", against("sloppy")))
        .exits(1);
    let report = markdown(&folder);
    assert!(
        report.contains("```diff\n--- first program\n+++ second program\n@@ line 1 @@\n-"),
        "{report}"
    );
    assert!(
        report.contains("./two_readers plain input.json\n./two_readers sloppy input.json\n"),
        "{report}"
    );
    assert!(folder.read_text("outdir/report.html").contains("<ins>+ "));
}

#[test]
fn pictures_are_shown_side_by_side() {
    let folder = Folder::new();
    let line = "pnm pamtopnm --compare pnminvert --agree-on output --profile valid -a none --size 1 -j 1 --seed 1";
    folder.quickfuzz(&format!("{line} --shrink-time 1s")).exits(1).says("different output");
    assert_eq!(
        folder.read_text("outdir/report.html").matches("src=\"data:image/png;base64,").count(),
        2
    );
}
