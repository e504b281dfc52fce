//! The modules of `src/` keep to the layers of `docs/architecture.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use walkdir::WalkDir;

/// A module may use only those in lower rows.
const LAYERS: &[&[&str]] = &[
    &["cli"],
    &["campaign", "merge"],
    &["report"],
    &["triage"],
    &["guide"],
    &["cases", "oracle", "outdir"],
    &["exec"],
    &["code", "stack"],
    &["progress"],
    &["terminal"],
    &["files", "input", "linux", "text", "workers"],
];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

#[track_caller]
fn row(module: &str) -> usize {
    let row = LAYERS.iter().position(|row| row.contains(&module));
    row.unwrap_or_else(|| panic!("give `{module}` a row in LAYERS and in docs/architecture.md"))
}

/// Each file below `folder`, by its path from `src/`, and the top modules that it names.
fn uses(folder: &str) -> Vec<(PathBuf, BTreeSet<String>)> {
    let entries = WalkDir::new(source().join(folder)).into_iter().map(|entry| entry.unwrap());
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|it| it == "rs"));
    let read = files.map(|file| {
        let path = file.path().strip_prefix(source()).unwrap().to_owned();
        let depth = path.components().count() - usize::from(path.ends_with("mod.rs"));
        (path, top_modules(&fs::read_to_string(file.path()).unwrap(), depth))
    });
    read.collect()
}

/// Those that `code` names, in a module that is `depth` levels below the crate's root.
fn top_modules(code: &str, depth: usize) -> BTreeSet<String> {
    let root = format!(r"(?:\bcrate::|(?m:^)use (?:super::){{{depth}}})");
    let path = Regex::new(&format!(r"{root}(?:(\w+)|\{{([^;]*)\}};)")).unwrap();
    let inner_list = Regex::new(r"\{[^{}]*\}").unwrap();
    let names = path.captures_iter(code).flat_map(|found| {
        let list = inner_list.replace_all(found.get(1).or(found.get(2)).unwrap().as_str(), "");
        let first = |item: &str| item.split("::").next().unwrap().trim().to_owned();
        list.split(',').map(first).collect::<Vec<_>>()
    });
    names.filter(|name| !name.is_empty()).collect()
}

#[test]
fn a_module_uses_only_those_in_lower_rows() {
    let files = uses("");
    assert!(files.len() > 100);
    for (path, used) in files {
        let module = path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        for other in used.iter().filter(|_| !matches!(module, "lib" | "main")) {
            assert!(other == module || row(other) > row(module), "{path:?} uses `{other}`");
        }
    }
}

#[test]
fn no_live_type_is_part_of_the_schema() {
    let files = uses("outdir/schema");
    assert!(files.len() > 3);
    for (path, used) in files {
        assert!(used.is_empty(), "{path:?} uses {used:?}");
    }
}

#[test]
fn every_way_of_naming_a_module_is_seen() {
    let code = "use crate::a::X;\nuse crate::{b, c::{Y, Z},\n d};\nuse super::super::e;\n\
        use super::own;\nfn f() { crate::g::h() }";
    assert!(top_modules(code, 2).into_iter().eq(["a", "b", "c", "d", "e", "g"]));
}
