//! `-i` and `--dict`.

use std::os::unix::fs::symlink;

use crate::common::{Finished, Folder};
use crate::each;

/// Crashes on a file with a word that no model knows.
fn with_picky_target() -> Folder {
    let folder = Folder::new();
    folder.script("picky", "grep -q xyzzy \"$1\" && kill -SEGV $$; exit 0");
    folder
}

#[test]
fn a_sample_is_mutated_and_its_finding_is_shrunk_on_bytes() {
    let folder = Folder::new();
    let is_changed = format!("! cmp -s \"$1\" {}", folder.path("samples/deep/one.json").display());
    folder
        .script("picky", &format!("grep -q xyzzy \"$1\" && {is_changed} && kill -SEGV $$; exit 0"));
    folder.write("samples/deep/one.json", format!("[{}\"xyzzy\"]", "1, ".repeat(20)));
    let summary = folder
        .quickfuzz("json './picky @@' -i samples -a none,havoc -t 200 -j 1 --seed 1 --json")
        .exits(1)
        .json();
    assert_eq!(each(&summary, "sample"), ["samples/deep/one.json"]);
    assert_eq!(each(&summary, "action"), ["havoc"]);
    let finding = summary["findings"][0]["path"].as_str().unwrap();
    assert_eq!(
        folder.read(format!("{finding}/original.json")),
        folder.read("samples/deep/one.json")
    );
    assert_eq!(folder.read(format!("{finding}/minimized.json")), b"xyzzy");
    assert!(!folder.read_text("outdir/report.html").contains("it is a valid file"));
}

#[test]
fn samples_that_cannot_be_used_are_reported_and_skipped() {
    let folder = Folder::new();
    folder.write("samples/empty", "");
    folder.write("samples/huge", vec![0; (32 << 20) + 1]);
    symlink("nowhere", folder.path("samples/broken")).unwrap();
    Finished::of(folder.program("mkfifo").arg("samples/pipe")).exits(0);
    let line = "gif true -i samples -t 5 --json";
    folder.quickfuzz(line).exits(2).says("no sample that can be used").says("samples/empty");

    folder.write("samples/good", "GIF89a");
    let finished = folder.quickfuzz(line).exits(0);
    assert_eq!(finished.json()["warnings"].as_array().unwrap().len(), 4);
    finished
        .says("broken: it cannot be read")
        .says("empty: it is empty")
        .says("huge: it is larger");
    folder.quickfuzz("gif true -i missing").exits(2).says("cannot read \"missing\"");
    folder.quickfuzz("gif true -i samples -a none").exits(2).says("-a havoc");
}

#[test]
fn gen_mixes_samples_in_alike_with_any_number_of_jobs() {
    let folder = Folder::new();
    folder.write("samples/a", "xyzzy ".repeat(50));
    let files = |jobs| {
        folder
            .quickfuzz(&format!("gen json -a havoc -i samples --seed 1 -j {jobs} -o {jobs}"))
            .exits(0);
        let names = folder.list(format!("{jobs}"));
        names.iter().map(|name| folder.read_text(format!("{jobs}/{name}"))).collect::<Vec<_>>()
    };
    let one = files(1);
    assert_eq!(one, files(2));
    assert!((30..70).contains(&one.iter().filter(|file| file.contains("xyzzy")).count()));
}

#[test]
fn a_dictionary_brings_its_words_and_a_bad_line_is_named() {
    let folder = with_picky_target();
    folder.write("words", "# magic\r\nword@1=\"xy\\x7azy\"\r\n");
    folder.quickfuzz("json './picky @@' --dict words -t 200 --seed 1 --no-shrink").exits(1);
    folder.quickfuzz("json './picky @@' --dict words -a none").exits(2).says("-a havoc");
    folder.write("words", "\"good\"\nbad\n");
    let reads_words = || folder.quickfuzz("gen json -a havoc --dict words -c 1 -o files");
    reads_words().exits(0).says("warning").says("line 2").says("name=\"value\"");
    folder.write("words", "\nbad\n");
    reads_words().exits(2).says("line 2").says("name=\"value\"");
    folder.write("words", "# nothing\n");
    folder.quickfuzz("json './picky @@' --dict words").exits(2).says("no entry");
}

#[test]
fn a_dictionary_may_be_utf_16_or_a_folder_of_tokens() {
    let folder = with_picky_target();
    let units = "\u{feff}word[1]=\"xyzzy\"\r\n".encode_utf16();
    folder.write("wide", units.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.write("tokens/first", "xyzzy");
    for name in ["wide", "tokens"] {
        let line = format!("json './picky @@' --dict {name} -t 200 --seed 1 --no-shrink");
        folder.quickfuzz(&format!("{line} -o {name}.out")).exits(1).never_says("warning: \"");
    }
}
