//! Follows each page of `docs/languages/`: saves its files, and runs its commands.

use std::os::unix::fs::symlink;
use std::{env, fs};

use crate::common::{Finished, Folder, project};
use crate::{SMALL, assert_three_bugs, folder_with};

fn follow(language: &str) -> Folder {
    let page = fs::read_to_string(project().join(format!("docs/languages/{language}.md"))).unwrap();
    let folder = Folder::new();
    fs::create_dir(folder.path("bin")).unwrap();
    symlink(env!("CARGO_BIN_EXE_quickfuzz"), folder.path("bin/quickfuzz")).unwrap();
    symlink("/usr/bin/python3", folder.path("bin/python3")).unwrap();
    let parts: Vec<_> = page.split("```").collect();
    for [prose, block] in parts.as_chunks().0 {
        match block.split_once('\n').unwrap() {
            ("sh", lines) => lines.lines().for_each(|line| run(&folder, line)),
            (_, content) => {
                let named = prose.replace('\n', " ");
                let name = named.rsplit_once(" as `").unwrap().1.split('`').next().unwrap();
                folder.write(name, content);
            }
        }
    }
    let summary = folder.read_json("outdir/campaign.json");
    assert!(summary["totals"]["coverage"]["edges"].as_u64() > Some(0), "{summary:#}");
    assert!(["libfuzzer", "call"].contains(&summary["totals"]["engine"].as_str().unwrap()));
    folder
}

/// A comment after a command tells how it ends.
fn run(folder: &Folder, line: &str) {
    let mut shell = folder.program("sh");
    // Debian's libFuzzer saves building that of the crate.
    let runtime = Finished::of(folder.program("clang").arg("--print-runtime-dir")).stdout;
    let library = format!("{}/libclang_rt.fuzzer-{}.a", runtime.trim(), env::consts::ARCH);
    shell.env("CUSTOM_LIBFUZZER_PATH", library).env("CUSTOM_LIBFUZZER_STD_CXX", "stdc++");
    let finished = Finished::of(shell.env_remove("CARGO_TARGET_DIR").args(["-c", line]));
    match line.split_once("    # ").map(|(_, comment)| comment) {
        None => _ = finished.exits(0),
        Some("exits 1") => _ = finished.exits(1).says("1 crash"),
        Some(_) => {
            let causes = ["by zero", "ZeroDivision", "FPE", "null to object"];
            let output = format!("{finished}");
            assert!(
                finished.code != Some(0) && causes.iter().any(|it| output.contains(it)),
                "{output}"
            );
        }
    }
}

#[test]
fn c() {
    follow("c");
}

#[test]
fn go() {
    follow("go");
}

#[test]
fn java() {
    follow("java");
}

#[test]
fn node() {
    follow("node");
}

#[test]
fn python() {
    follow("python");
}

/// The project is then at hand for a harness with three bugs.
#[test]
fn rust() {
    let folder = follow("rust");
    folder.write("fuzz/fuzz_targets/gif.rs", folder_with(&["harness.rs"]).read("harness.rs"));
    run(&folder, "cargo fuzz build --sanitizer none && cp fuzz/target/*/release/gif harness");
    let summary = folder
        .quickfuzz(&format!("json './harness @@' {SMALL} -k -t 300 -o three"))
        .exits(1)
        .json();
    assert_three_bugs(&folder, &summary);
}
