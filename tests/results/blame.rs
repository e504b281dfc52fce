//! What a finding is blamed on.

use serde_json::json;

use crate::common::Folder;
use crate::text;

#[test]
fn a_lie_that_only_makes_the_file_shorter_is_not_blamed() {
    let folder = Folder::new();
    folder.compile("gif_faults");
    for seed in 1..=4 {
        let line = format!(
            "gif './gif_faults @@' -a none -j 1 --seed {seed} --weight Palettes::Optional=20"
        );
        let summary = folder.quickfuzz(&format!("{line} --json -o {seed}")).exits(1).json();
        let finding = &summary["findings"][0];
        assert_eq!(finding["shrinking"]["lies"], json!([]), "{finding:#}");
        let said = format!("has {} bytes", finding["shrinking"]["bytes"]);
        assert!(text(finding, "message").ends_with(&said), "{finding:#}");
        let value = folder.read_text(format!("{}/minimized-value.txt", text(finding, "path")));
        let marked: Vec<_> = value.lines().filter(|line| line.contains("/* needed */")).collect();
        assert!(
            marked.iter().any(|line| line.contains("\"aaaaa\"")) && marked.len() <= 3,
            "{value}"
        );
    }
}

#[test]
fn a_lie_that_is_needed_is_named_by_its_field_and_value() {
    let folder = Folder::new();
    folder.compile("gif_faults");
    let finished = folder.quickfuzz("gif 'WIDE=1 ./gif_faults @@' -a none -j 1 --seed 1").exits(1);
    finished.says("Screen.width = 65535").never_says("Boundary");
    assert!(folder.read_text("outdir/report.html").contains("Screen.width = 65535"));
}
