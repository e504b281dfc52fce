//! Mutators that are missing or misbehave, played by scripts on `PATH`.

use rustix::process::Signal;

use crate::common::{Finished, Folder, is_alive, wait_until};
use crate::files;

const PROGRAMS: [&str; 3] = ["radamsa", "zzuf", "honggfuzz"];

/// Installs a mutator that starts a child, notes both their ids, and never ends.
fn install_hanging(folder: &Folder, name: &str) {
    let pids = folder.path("pids");
    let body = format!("sleep 1000 &\necho $$ $! >{0}.new; mv {0}.new {0}\nwait", pids.display());
    folder.script(&format!("bin/{name}"), &body);
}

fn pids(folder: &Folder) -> Vec<u32> {
    wait_until("the mutator has started", || folder.path("pids").exists());
    let pids = folder.read_text("pids");
    pids.split_whitespace().map(|pid| pid.parse().unwrap()).collect()
}

fn wait_for_the_end_of(pids: &[u32]) {
    wait_until("the mutator is gone", || !pids.iter().any(|&pid| is_alive(pid)));
}

#[test]
fn a_missing_mutator_is_exit_2_with_both_ways_out() {
    let folder = Folder::new();
    for (name, advice) in
        PROGRAMS.into_iter().zip(["build it from", "apt install", "build it from"])
    {
        for start in [["gif", "/bin/true"], ["gen", "gif"]] {
            let mut command = folder.command(start);
            command.args(["-a", name]).env("PATH", folder.path("bin"));
            Finished::of(&mut command).exits(2).says(name).says(advice).says("-a havoc");
            assert!(!folder.path("outdir").exists());
        }
    }
}

#[test]
fn a_mutator_that_fails_or_floods_costs_only_the_mutation() {
    let folder = Folder::new();
    folder.quickfuzz("gen gif -c 3 --seed 1 -o plain").exits(0);
    for name in PROGRAMS {
        for (body, cause) in [
            ("echo partial; exit 126", "exit status: 126"),
            ("kill -SEGV $$", "SIGSEGV"),
            ("exec yes", "wrote more than"),
        ] {
            folder.script(&format!("bin/{name}"), body);
            let line = format!("gen gif -c 3 --seed 1 -o out -a {name} --json");
            let summary = folder.quickfuzz(&line).exits(0).says(cause).json();
            assert_eq!(summary["skipped_mutations"], 3, "{name}: {body}");
            assert_eq!(summary["warnings"].as_array().unwrap().len(), 1);
            assert!(files(&folder, "out") == files(&folder, "plain"));
        }
    }
    assert_eq!(folder.list("tmp"), [""; 0]);
}

#[test]
fn a_mutator_that_hangs_is_killed_with_its_children_and_counted() {
    let folder = Folder::new();
    install_hanging(&folder, "radamsa");
    folder
        .quickfuzz("gif true -t 1 --seed 1 -a radamsa")
        .exits(0)
        .says("did not finish")
        .says("1 run in")
        .says("1 mutation skipped");
    wait_for_the_end_of(&pids(&folder));
}

#[test]
fn an_interrupt_ends_a_waiting_mutator_and_its_children() {
    for name in PROGRAMS {
        let folder = Folder::new();
        install_hanging(&folder, name);
        let running = folder.start(&format!("gif true -j 1 -a {name}"));
        let pids = pids(&folder);
        running.signal(Signal::INT);
        running.finish().exits(0);
        wait_for_the_end_of(&pids);
    }
}

#[test]
fn a_mutator_dies_even_if_quickfuzz_is_killed() {
    let folder = Folder::new();
    let body =
        format!("echo $$ >{0}.new; mv {0}.new {0}; exec sleep 1000", folder.path("pids").display());
    folder.script("bin/zzuf", &body);
    let running = folder.start("gen gif -c 1 -a zzuf");
    let pids = pids(&folder);
    running.signal(Signal::KILL);
    wait_for_the_end_of(&pids);
}
