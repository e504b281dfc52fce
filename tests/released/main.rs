//! What scripts and files that were written for an earlier release rely on.
//!
//! The lists and files are in `corpus/`. `docs/architecture.md` says what is promised.

#[path = "../common/mod.rs"]
mod common;

mod files;
mod json_keys;
mod pinned;

use common::{Finished, Folder, project};

/// A folder with `./reader`, which has three bugs. gdb, which is slow to start, is hidden.
fn with_reader(compiler: &str) -> Folder {
    let folder = Folder::new();
    folder.script("bin/gdb", "exit 1");
    let source = std::fs::read(project().join("tests/programs/three_bugs.c")).unwrap();
    folder.write("reader.c", source);
    Finished::of(folder.program(compiler).args(["-g", "-O0", "-o", "reader", "reader.c"])).exits(0);
    folder
}
