//! Formats that come from a grammar or a schema. The importers' own tests are in `grammars/tests`.

#[path = "../common/mod.rs"]
mod common;

mod campaigns;
mod readers;
mod usage;

use walkdir::WalkDir;

use common::{Folder, project};

/// A folder with a copy of `descriptions/`.
fn described() -> Folder {
    let (folder, source) = (Folder::new(), project().join("tests/described/descriptions"));
    for entry in
        WalkDir::new(&source).into_iter().map(Result::unwrap).filter(|it| it.path().is_file())
    {
        folder.write(
            entry.path().strip_prefix(&source).unwrap(),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    folder
}

/// The contents of a subfolder's files, in the order of their names.
fn texts(folder: &Folder, name: &str) -> Vec<String> {
    folder.list(name).iter().map(|file| folder.read_text(format!("{name}/{file}"))).collect()
}
