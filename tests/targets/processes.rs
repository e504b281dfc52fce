//! No process outlives its run, or the campaign.

use std::fs;
use std::os::unix::process::CommandExt;

use rustix::process::{Pid, Signal, kill_process_group};

use crate::common::{Finished, Folder, Running, is_alive, wait_until};
use crate::support::{
    Campaign, Rig, arguments, bystander, fuzz, fuzz_unprivileged, under_each_engine,
};

/// A command that logs three process ids a run.
fn logging(folder: &Folder, mode: &str) -> String {
    format!("./misbehave {mode} '{}'", folder.path("pids").display())
}

fn logged(folder: &Folder) -> Vec<u32> {
    let log = fs::read_to_string(folder.path("pids")).unwrap_or_default();
    log.split_whitespace().map(|pid| pid.parse().unwrap()).collect()
}

#[track_caller]
fn assert_all_dead(folder: &Folder) {
    let pids = logged(folder);
    assert!(!pids.is_empty());
    assert!(!pids.iter().any(|&pid| is_alive(pid)), "one of {pids:?} is alive");
}

/// Sends `signal` to a campaign's whole process group in the middle of a run, as a terminal would.
fn signal_during_run(folder: &Rig, signal: Signal) -> Finished {
    let mut leader = bystander();
    let group = Pid::from_child(&leader);
    let command = logging(folder, "leave-children-and-wait");
    let mut quickfuzz = folder.command(arguments(folder, "gif", &command, "--timeout 1000s"));
    let running = Running::start(quickfuzz.process_group(group.as_raw_pid()));
    wait_until("the target has children", || logged(folder).len() == 3);
    kill_process_group(group, signal).unwrap();
    leader.wait().unwrap();
    running.finish()
}

fn children_that_hold_the_output_die_with_their_run_and_cause_no_hang(folder: Rig) {
    let folder = folder.misbehaving();
    fuzz_unprivileged(&folder, &logging(&folder, "leave-children"), "").accepts_all();
    assert_all_dead(&folder);
}

fn children_die_at_a_timeout(folder: Rig) {
    let folder = folder.misbehaving();
    fuzz(&folder, &logging(&folder, "leave-children-and-wait"), "-t 1 --timeout 500ms")
        .finds("hang");
    assert_all_dead(&folder);
}

fn a_target_that_kills_its_parent_leaves_nothing_and_stops_nothing(folder: Rig) {
    let folder = folder.misbehaving();
    let finished =
        fuzz(&folder, &logging(&folder, "leave-children-and-kill-parent"), "").rejects_all();
    assert_eq!(finished.json()["runs"], 3);
    assert_all_dead(&folder);
}

fn a_target_that_signals_its_group_hits_only_itself(folder: Rig) {
    let mut quickfuzz = folder.command(arguments(&folder, "gif", "sh -c 'kill -TERM 0'", ""));
    let finished = Campaign::of(&folder, quickfuzz.process_group(0)).rejects_all();
    assert_eq!(finished.json()["runs"], 3);
}

fn an_interrupt_cuts_the_run_short_and_is_no_finding(folder: Rig) {
    let folder = folder.misbehaving();
    for signal in [Signal::INT, Signal::TERM] {
        folder.write("pids", "");
        let finished = signal_during_run(&folder, signal).exits(0);
        assert_eq!(finished.json()["findings"], serde_json::json!([]));
        assert_all_dead(&folder);
        assert!(folder.list("tmp").is_empty());
    }
}

fn nothing_is_left_when_quickfuzz_is_killed(folder: Rig) {
    let folder = folder.misbehaving();
    assert_eq!(signal_during_run(&folder, Signal::KILL).code, None);
    wait_until("the scratch folder is gone", || folder.list("tmp").is_empty());
    assert_all_dead(&folder);
}

#[test]
fn a_run_has_all_our_cores_though_its_parent_keeps_to_one() {
    let cores = rustix::thread::sched_getaffinity(None).unwrap().count();
    let check = format!(
        "sh -c 'test $(nproc) = {cores} && grep -Eq \"^Cpus_allowed_list:.[0-9]+$\" /proc/$PPID/status'"
    );
    for folder in [Rig::spawn(), Rig::preload()] {
        fuzz(&folder, &check, "-t 20").accepts_all();
    }
}

under_each_engine!(
    children_that_hold_the_output_die_with_their_run_and_cause_no_hang,
    children_die_at_a_timeout,
    a_target_that_kills_its_parent_leaves_nothing_and_stops_nothing,
    a_target_that_signals_its_group_hits_only_itself,
    an_interrupt_cuts_the_run_short_and_is_no_finding,
    nothing_is_left_when_quickfuzz_is_killed,
);
