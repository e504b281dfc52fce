//! Which signals and exit statuses are crashes.

use std::process::Command;

use crate::common::Finished;
use crate::support::{Campaign, Rig, arguments, fuzz, under_each_engine};

fn a_fatal_signal_is_a_crash_with_its_name(folder: Rig) {
    let folder = folder.misbehaving();
    for (number, name) in folder.share([
        (libc::SIGSEGV, "SIGSEGV"),
        (libc::SIGBUS, "SIGBUS"),
        (libc::SIGILL, "SIGILL"),
        (libc::SIGFPE, "SIGFPE"),
        (libc::SIGABRT, "SIGABRT"),
        (libc::SIGTRAP, "SIGTRAP"),
        (libc::SIGSYS, "SIGSYS"),
        (libc::SIGKILL, "SIGKILL"),
    ]) {
        let finding = fuzz(&folder, &format!("./misbehave signal {number}"), "").finds("crash");
        assert_eq!(finding.summary["signal"], name);
    }
}

fn a_wrapping_shells_status_gives_an_inferred_signal(folder: Rig) {
    let folder = folder.misbehaving();
    let wrapper = folder.script("wrapper", "\"$(dirname \"$0\")/misbehave\" signal 11\nexit");
    for command in folder.share([
        "bash -o pipefail -c './misbehave signal 11 @@ | cat'",
        "./wrapper @@",
        &format!("sh {} @@", wrapper.display()),
    ]) {
        let finding = fuzz(&folder, command, "").finds("crash").holds("finding.json", "inferred");
        assert_eq!(finding.summary["signal"], "SIGSEGV");
    }
}

fn no_signal_is_inferred_from_a_compiled_program(folder: Rig) {
    fuzz(&folder.misbehaving(), "./misbehave exit 139", "").rejects_all();
}

fn no_signal_is_inferred_from_a_shell_that_is_being_fuzzed(folder: Rig) {
    // Bash runs this before its script, so every input acts as `exit 139`.
    folder.write("start.sh", "exit 139");
    for command in ["BASH_ENV=./start.sh bash @@", "BASH_ENV=./start.sh bash"] {
        fuzz(&folder, command, "").rejects_all();
        fuzz(&folder, command, "--crash-exit 139").finds("crash");
    }
}

fn ordinary_failures_are_no_crashes(folder: Rig) {
    let folder = folder.misbehaving();
    for ending in folder.share([
        "exit 1",
        "exit 23",
        "exit 143",
        "exit 253",
        "exit 255",
        "signal 15",
        "signal 13",
    ]) {
        fuzz(&folder, &format!("./misbehave {ending}"), "").rejects_all();
        fuzz(&folder, &format!("sh -c './misbehave {ending}; exit'"), "").rejects_all();
    }
}

#[test]
fn crash_exit_makes_the_listed_statuses_crashes() {
    let folder = Rig::spawn().misbehaving();
    let finding = fuzz(&folder, "./misbehave exit 23", "--crash-exit 22,23").finds("crash");
    assert!(finding.summary["signal"].is_null());
    fuzz(&folder, "./misbehave exit 24", "--crash-exit 22,23").rejects_all();
}

fn a_crash_leaves_no_core_and_starts_no_handler(folder: Rig) {
    let folder = folder.misbehaving();
    folder.write("cwd/keep", "");
    let hard = rustix::process::getrlimit(rustix::process::Resource::Core).maximum;
    // The kernel skips a piped handler at a limit of exactly 1.
    let limit = format!("core limit {}\n", hard.map_or(1, |hard| hard.min(1)));
    fuzz(&folder, "./misbehave dump-core", "--cwd cwd").finds("crash").holds("output.txt", &limit);
    assert_eq!(folder.list("cwd"), ["keep"]);
}

fn ignored_and_blocked_signals_are_not_inherited(folder: Rig) {
    let spoil = ["--ignore-signal=HUP,PIPE,USR1,CHLD,SEGV", "--block-signal=ALRM,USR2,CHLD"];
    let probe = "grep -E '^Sig(Blk|Ign):.*[1-9a-f]' /proc/self/status";
    Finished::of(Command::new("env").args(spoil).args(shell_words::split(probe).unwrap())).exits(0);

    let mut quickfuzz = Command::new("env");
    quickfuzz.args(spoil).arg(env!("CARGO_BIN_EXE_quickfuzz")).current_dir(folder.root());
    quickfuzz.args(arguments(&folder, "gif", probe, "--crash-exit 0,2"));
    Campaign::of(&folder, &mut quickfuzz).rejects_all();
}

under_each_engine!(
    a_fatal_signal_is_a_crash_with_its_name,
    a_wrapping_shells_status_gives_an_inferred_signal,
    no_signal_is_inferred_from_a_compiled_program,
    no_signal_is_inferred_from_a_shell_that_is_being_fuzzed,
    ordinary_failures_are_no_crashes,
    a_crash_leaves_no_core_and_starts_no_handler,
    ignored_and_blocked_signals_are_not_inherited,
);
