//! Time, memory and the number of processes.

use crate::support::{Rig, fuzz, under_each_engine};

fn a_target_that_never_ends_is_killed_and_is_a_hang(folder: Rig) {
    let folder = folder.misbehaving();
    for mode in ["spin", "deaf", &format!("signal {}", libc::SIGSTOP)] {
        fuzz(&folder, &format!("./misbehave {mode}"), "-t 1 --timeout 50ms").finds("hang");
    }
}

fn a_timeout_that_does_not_repeat_is_no_hang(folder: Rig) {
    folder.script("slow-once", "if mkdir \"$(dirname \"$0\")/was-slow\"; then exec sleep 300; fi");
    fuzz(&folder, "./slow-once", "--timeout 2s").finds_nothing();
    assert!(folder.path("was-slow").exists());
}

fn waiting_for_a_processor_makes_no_hang(folder: Rig) {
    folder.compile("busy");
    fuzz(&folder, "./busy", "-t 1 --timeout 150ms").accepts_all();
}

fn passing_the_memory_limit_is_an_oom(folder: Rig) {
    fuzz(&folder.misbehaving(), "./misbehave hold-memory 500", "-t 1 --memory 50M").finds("oom");
}

fn memory_is_summed_over_descendants(folder: Rig) {
    fuzz(&folder.misbehaving(), "./misbehave share-memory 20", "-t 1 --memory 60M").finds("oom");
}

fn the_number_of_descendants_is_capped(folder: Rig) {
    let folder = folder.misbehaving();
    fuzz(&folder, "./misbehave multiply 300", "-t 1")
        .finds("oom")
        .holds("finding.json", "processes");
}

fn address_space_is_not_limited(folder: Rig) {
    folder.compile_with("gcc", "sanitized", &["-fsanitize=address"]);
    fuzz(&folder, "./sanitized none", "--memory 200M").accepts_all();
}

under_each_engine!(
    a_target_that_never_ends_is_killed_and_is_a_hang,
    a_timeout_that_does_not_repeat_is_no_hang,
    waiting_for_a_processor_makes_no_hang,
    passing_the_memory_limit_is_an_oom,
    memory_is_summed_over_descendants,
    the_number_of_descendants_is_capped,
    address_space_is_not_limited,
);
