//! What a runner promises from one run to the next. The rest is tested through the binary.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, thread};

use super::*;

const LONG: Duration = Duration::from_secs(120);

/// A target whose inputs are shell scripts.
fn shell() -> Target {
    Target::new(Command::parse("sh @@", &[], None).unwrap(), "input.sh")
}

fn runner(target: &Target) -> Runner {
    Runner::new(target, Arc::default()).unwrap()
}

fn run(runner: &mut Runner, script: &str) -> (Outcome, String) {
    let run = runner.run(script.as_bytes(), LONG).unwrap();
    (run.outcome, String::from_utf8(run.output).unwrap())
}

#[test]
fn each_input_gets_its_own_outcome_and_output() {
    let mut runner = runner(&shell());
    for (script, outcome, output) in [
        ("echo err >&2; printf out", Outcome::Accepted, "out\nerr\n"),
        ("kill -SEGV $$", Outcome::Crash(Cause::Signal(Signal(libc::SIGSEGV))), ""),
        ("kill -KILL $PPID; sleep 120", Outcome::Rejected(Status::KilledParent), ""),
        ("kill -STOP $PPID; kill -TERM $PPID", Outcome::Accepted, ""),
        ("kill -TERM 0", Outcome::Rejected(Status::Signal(Signal(libc::SIGTERM))), ""),
        ("ls; exit 139", Outcome::Rejected(Status::Exit(139)), "input.sh\n"),
    ] {
        assert_eq!(run(&mut runner, script), (outcome, output.to_owned()), "{script}");
    }
}

#[test]
fn a_wrecked_scratch_folder_is_replaced_and_no_link_is_followed() {
    let outside = tempfile::tempdir().unwrap();
    fs::write(outside.path().join("precious"), "").unwrap();
    let link = format!("; ln -s '{}' \"$TMPDIR\"", outside.path().display());
    let mut runner = runner(&shell());
    for replacement in ["", "; mkdir \"$TMPDIR\"", &link] {
        let wrecked = runner.scratch().to_owned();
        let script = format!("rm input.sh; cd /; rmdir \"$TMPDIR\"{replacement}");
        assert_eq!(run(&mut runner, &script).0, Outcome::Accepted);
        assert_eq!(run(&mut runner, "ls").1, "input.sh\n");
        assert!(wrecked.symlink_metadata().is_err());
    }
    assert!(outside.path().join("precious").exists());
}

#[test]
fn raising_the_flag_cuts_a_run_short_and_the_runner_stays_usable() {
    let stop = Arc::new(AtomicBool::new(false));
    let mut runner = Runner::new(&shell(), Arc::clone(&stop)).unwrap();
    let scratch = runner.scratch().to_owned();
    thread::scope(|scope| {
        let run = scope.spawn(|| runner.run(b": > started; sleep 1000", LONG));
        while !scratch.join("started").exists() && !run.is_finished() {
            thread::sleep(Duration::from_millis(5));
        }
        stop.store(true, Ordering::Relaxed);
        assert!(matches!(run.join().unwrap(), Err(Error::Stopped)));
    });
    assert!(!scratch.exists());
    stop.store(false, Ordering::Relaxed);
    assert_eq!(run(&mut runner, "").0, Outcome::Accepted);
}

#[test]
fn inputs_of_any_size_arrive_whole() {
    let mut runner = runner(&Target::new(Command::parse("wc -c", &[], None).unwrap(), "input"));
    for size in [0, 1, 8192, 5 << 20] {
        let run = runner.run(&vec![0xff; size], LONG).unwrap();
        assert_eq!(run.output, format!("{size}\n").into_bytes());
    }
}

#[test]
fn a_stored_target_loads_and_runs_the_same() {
    let mut target = shell();
    target.crash_exit = vec![3];
    let loaded: Target = serde_json::from_str(&serde_json::to_string(&target).unwrap()).unwrap();
    loaded.check().unwrap();
    assert_eq!(run(&mut runner(&loaded), "exit 3").0, Outcome::Crash(Cause::CrashExit(3)));
}

#[test]
fn a_name_that_would_leave_the_scratch_folder_is_refused() {
    for name in ["", ".", "..", "../x", "/x", "a\0b", &"x".repeat(256)] {
        let target = Target { input_name: name.to_owned(), ..shell() };
        assert!(matches!(target.check(), Err(Error::InputName(_))), "{name:?}");
    }
}

#[test]
fn every_signal_is_stored_by_a_name_that_loads_again() {
    assert_eq!(serde_json::to_value(Signal(libc::SIGBUS)).unwrap(), "SIGBUS");
    for signal in (1..=libc::SIGRTMAX()).map(Signal) {
        assert_eq!(Signal::try_from(signal.to_string()).unwrap(), signal);
    }
}
