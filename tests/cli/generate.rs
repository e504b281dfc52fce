//! `quickfuzz gen`.

use std::collections::HashSet;

use crate::common::Folder;
use crate::{assert_has_keys, files};

fn generate(options: &str) -> Vec<Vec<u8>> {
    let folder = Folder::new();
    folder.quickfuzz(&format!("gen gif -o out {options}")).exits(0);
    files(&folder, "out")
}

#[test]
fn files_are_numbered_and_counted() {
    let folder = Folder::new();
    let summary = folder.quickfuzz("gen GIF -c 3 -o new/deep --json").exits(0).json();
    assert_eq!(folder.list("new/deep"), ["000000.gif", "000001.gif", "000002.gif"]);
    assert_has_keys(&summary, "format seed folder elapsed_seconds skipped_mutations warnings");
    assert_eq!(summary["files"], 3);
    assert_eq!(summary["bytes"], files(&folder, "new/deep").concat().len());
}

#[test]
fn a_seed_gives_the_same_files_with_one_job_and_two() {
    let options = "-c 40 -a none,havoc,zzuf,radamsa";
    let files = generate(&format!("{options} --seed 7 -j 1"));
    assert_eq!(files.len(), 40);
    assert!(files == generate(&format!("{options} --seed 7 -j 2")));
    assert!(files != generate(&format!("{options} --seed 8 -j 1")));
}

#[test]
fn the_printed_seed_gives_the_files_again() {
    let folder = Folder::new();
    let stdout = folder.quickfuzz("gen gif -c 5 -o out").exits(0).stdout;
    let seed = stdout.trim_end().rsplit("seed ").next().unwrap();
    assert!(files(&folder, "out") == generate(&format!("-c 5 --seed {seed}")));
}

#[test]
fn valid_files_are_distinct_and_grow_with_the_size() {
    let [small, large] =
        [10, 100].map(|size| generate(&format!("-c 1000 --profile valid --seed 1 -s {size}")));
    assert!(small.iter().collect::<HashSet<_>>().len() >= 900);
    assert!(large.concat().len() > 3 * small.concat().len());
}

#[test]
fn cases_that_wait_for_a_batch_are_all_written() {
    let plain = generate("-c 150 --seed 1");
    let mixed = generate("-c 150 --seed 1 -a none,honggfuzz -j 2");
    assert_eq!(mixed.len(), 150);
    let changed = plain.iter().zip(&mixed).filter(|(plain, mixed)| plain != mixed);
    assert!((20..100).contains(&changed.count()));
}
