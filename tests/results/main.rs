//! Wrong results, and what reports say of findings and of rejections.

mod blame;
#[path = "../common/mod.rs"]
mod common;
mod mismatches;
mod rejections;
mod reports;

use common::Folder;
use serde_json::Value;

const SEEDED: &str = "-j 1 --seed 1 --size 10 -k --json";

/// A folder with `./two_readers` in it.
fn readers() -> Folder {
    let folder = Folder::new();
    folder.compile("two_readers");
    folder
}

/// Compares its plain reader with another.
fn against(mode: &str) -> String {
    format!("json './two_readers plain @@' --compare './two_readers {mode} @@'")
}

fn findings(summary: &Value) -> &[Value] {
    summary["findings"].as_array().unwrap()
}

fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_else(|| panic!("no {key} in {object:#}"))
}
