//! Time, memory and the number of processes.

use crate::common::Folder;
use crate::support::{fuzz, misbehaving};

#[test]
fn a_target_that_never_ends_is_killed_and_is_a_hang() {
    let folder = misbehaving();
    for mode in ["spin", "deaf", &format!("signal {}", libc::SIGSTOP)] {
        fuzz(&folder, &format!("./misbehave {mode}"), "-t 1 --timeout 50ms").finds("hang");
    }
}

#[test]
fn a_timeout_that_does_not_repeat_is_no_hang() {
    let folder = Folder::new();
    folder.script("slow-once", "if mkdir \"$(dirname \"$0\")/was-slow\"; then exec sleep 300; fi");
    fuzz(&folder, "./slow-once", "--timeout 2s").finds_nothing();
    assert!(folder.path("was-slow").exists());
}

#[test]
fn passing_the_memory_limit_is_an_oom() {
    fuzz(&misbehaving(), "./misbehave hold-memory 500", "-t 1 --memory 50M").finds("oom");
}

#[test]
fn memory_is_summed_over_descendants() {
    fuzz(&misbehaving(), "./misbehave share-memory 20", "-t 1 --memory 60M").finds("oom");
}

#[test]
fn the_number_of_descendants_is_capped() {
    let folder = misbehaving();
    fuzz(&folder, "./misbehave multiply 300", "-t 1")
        .finds("oom")
        .holds("finding.json", "processes");
}

#[test]
fn address_space_is_not_limited() {
    let folder = Folder::new();
    folder.compile_with("gcc", "sanitized", &["-fsanitize=address"]);
    fuzz(&folder, "./sanitized none", "--memory 200M").accepts_all();
}
