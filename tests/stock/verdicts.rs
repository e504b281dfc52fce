//! Looking inside a real program must not change how it ends.

#![cfg(target_arch = "x86_64")]

use crate::common::{Finished, Folder, project};

#[test]
fn real_readers_end_alike_with_breakpoints_with_the_guard_and_without() {
    let readers = ["giffix", "djpeg", "pngtopam", "tiffinfo", "xmllint", "gzip"];
    let folder = Folder::new();
    let mut command = folder.program(project().join("scripts/compare-verdicts"));
    command.args(readers).env("QUICKFUZZ", env!("CARGO_BIN_EXE_quickfuzz")).env("FILES", "40");
    let table = Finished::of(&mut command).exits(0).stdout;
    assert_eq!(table.matches("| agrees |").count(), readers.len(), "{table}");
}
