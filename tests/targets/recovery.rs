//! A campaign outlasts the loss of a fork server and a rebuild, and leaves nothing when killed.

use std::fs;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Running, is_alive, wait_until};
use crate::support::{Rig, arguments, fuzz, shell, under_each_engine};

/// Adds a byte to a log, and then ends with the status `END`.
const LOGGER: &str = r#"#include <stdio.h>
#include <unistd.h>
int main(int count, char **words) {
    FILE *log = fopen(words[1], "a");
    fputc('.', log);
    fclose(log);
    usleep(5000);
    return END;
}"#;

fn start_logger(folder: &Rig, end: &str) -> Running {
    folder.write("logger.c", LOGGER);
    folder.write("log", "");
    shell(folder, &format!("cc -o logger logger.c '-DEND={end}'"));
    let words = arguments(folder, "gif", "./logger ./log", "-t 1000000 --crash-exit 7");
    let running = Running::start(&mut folder.command(words));
    wait_until("the target has run", || runs(folder) > 0);
    running
}

fn runs(folder: &Rig) -> usize {
    folder.read("log").len()
}

fn children(pid: u32) -> Vec<u32> {
    let tasks = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists = tasks.filter_map(|task| fs::read_to_string(task.path().join("children")).ok());
    lists.collect::<String>().split_whitespace().map(|pid| pid.parse().unwrap()).collect()
}

/// quickfuzz's keeper and supervisor, and the supervisor's oldest child.
fn line_below(quickfuzz: &Running) -> [u32; 3] {
    let mut pid = quickfuzz.id();
    [(); 3].map(|()| {
        wait_until("there is a child", || {
            children(pid).first().map(|&child| pid = child).is_some()
        });
        pid
    })
}

fn send(pid: u32, signal: Signal) {
    // It may have ended with one that was signalled before it.
    let _ = kill_process(Pid::from_raw(pid.cast_signed()).unwrap(), signal);
}

#[test]
fn a_lost_fork_server_is_replaced_and_is_no_finding() {
    for folder in [Rig::preload(), Rig::afl()] {
        let running = start_logger(&folder, "0");
        for signal in [Signal::KILL, Signal::TERM, Signal::KILL, Signal::KILL] {
            let [.., server] = line_below(&running);
            send(server, signal);
            wait_until("the server is gone", || !is_alive(server));
            let goal = runs(&folder) + 4;
            wait_until("runs go on", || runs(&folder) >= goal);
        }
        running.signal(Signal::INT);
        let summary = running.finish().exits(0).json();
        assert_eq!(summary["accepted"], summary["runs"]);
    }
}

#[test]
fn a_server_that_cannot_be_replaced_gets_a_warning() {
    let folder = Rig::preload();
    let running = start_logger(&folder, "0");
    shell(&folder, "cc -static -o new logger.c -DEND=0 && mv new logger");
    let [.., server] = line_below(&running);
    send(server, Signal::KILL);
    let goal = runs(&folder) + 250;
    wait_until("runs go on", || runs(&folder) >= goal);
    running.signal(Signal::INT);
    running.finish().exits(0).says("the fork server keeps failing");
}

#[test]
fn a_run_that_stops_afls_server_is_no_hang() {
    let command = "sh -c 'kill -STOP $PPID'";
    fuzz(&Rig::afl(), command, "-t 1 --timeout 500ms").accepts_all();
}

fn a_rebuilt_target_is_waited_for_and_its_new_code_is_run(folder: Rig) {
    let running = start_logger(&folder, "0");
    shell(&folder, "cc -o new logger.c -DEND=7");
    // As a slow linker would: missing, then not executable, then still open for writing.
    let relink =
        "rm logger; sleep 0.2; { cat new; sleep 0.2; chmod +x logger; sleep 0.2; } > logger";
    shell(&folder, relink);
    running.finish().exits(1).says("exit status 7");
}

fn nothing_outlives_a_kill_of_all_our_processes_but_a_folder_for_the_next_run(folder: Rig) {
    let running = start_logger(&folder, "sleep(1000)");
    let [keeper, supervisor, _] = line_below(&running);
    let mut others = children(supervisor);
    others.extend(others.clone().into_iter().flat_map(children));
    // In this order, none gets to clean up after another.
    running.signal(Signal::STOP);
    send(keeper, Signal::KILL);
    send(supervisor, Signal::KILL);
    drop(running);
    wait_until("all are dead", || {
        !others.iter().chain([&keeper, &supervisor]).any(|&pid| is_alive(pid))
    });
    // The heap guard's file lies beside the folder.
    assert_eq!(folder.list("tmp").iter().filter(|name| !name.ends_with(".so")).count(), 1);
    fuzz(&folder, "true", "").accepts_all();
}

under_each_engine!(
    a_rebuilt_target_is_waited_for_and_its_new_code_is_run,
    nothing_outlives_a_kill_of_all_our_processes_but_a_folder_for_the_next_run,
);
