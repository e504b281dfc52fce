//! What a tester promises from one run to the next. The rest is tested through the binary.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, thread};

use tempfile::TempDir;

use super::*;
use crate::exec::{Command, Engine, Error, Method, Mode, Protocol, Status};
use crate::input::Stimulus;
use crate::linux::Signal;

const LONG: Duration = Duration::from_secs(120);

/// A target whose inputs are shell scripts.
fn shell() -> Target {
    Target::new(Command::parse("sh @@", &[], None).unwrap(), "input.sh")
}

fn tester(target: &Target) -> Tester {
    tester_by(target, None)
}

fn tester_by(target: &Target, method: Option<Method>) -> Tester {
    Tester::new(&target.clone().into(), method, Arc::default()).unwrap()
}

fn tester_with(target: &Target, engine: Engine) -> Tester {
    let choice = choose_engine(&target.clone().into(), Some(engine), &[], LONG, Arc::default());
    tester_by(target, choice.unwrap().method)
}

fn run(tester: &mut Tester, script: &str) -> (Outcome, String) {
    let Verdict { outcome, run, .. } =
        tester.fuzz(Stimulus::plain(script.as_bytes()), LONG).unwrap();
    (outcome, String::from_utf8(run.output).unwrap())
}

#[test]
fn each_input_gets_its_own_outcome_and_output() {
    for engine in [Engine::Spawn, Engine::Preload] {
        outcomes_follow_the_inputs(&mut tester_with(&shell(), engine));
    }
}

fn outcomes_follow_the_inputs(tester: &mut Tester) {
    for (script, outcome, output) in [
        ("echo err >&2; printf out", Outcome::Accepted, "out\nerr\n"),
        ("kill -SEGV $$", Outcome::Crash(Cause::Signal(Signal(libc::SIGSEGV))), ""),
        ("kill -KILL $PPID; sleep 120", Outcome::Rejected(Status::KilledParent), ""),
        ("kill -STOP $PPID; kill -TERM $PPID", Outcome::Accepted, ""),
        ("kill -TERM 0", Outcome::Rejected(Status::Signal(Signal(libc::SIGTERM))), ""),
        ("ls; exit 139", Outcome::Rejected(Status::Exit(139)), "input.sh\n"),
    ] {
        assert_eq!(run(tester, script), (outcome, output.to_owned()), "{script}");
    }
}

#[test]
fn a_wrecked_scratch_folder_is_replaced_and_no_link_is_followed() {
    let outside = tempfile::tempdir().unwrap();
    fs::write(outside.path().join("precious"), "").unwrap();
    let link = format!("; ln -s '{}' \"$TMPDIR\"", outside.path().display());
    let mut tester = tester(&shell());
    for replacement in ["", "; mkdir \"$TMPDIR\"", &link] {
        let wrecked = tester.scratch().to_owned();
        let script = format!("rm input.sh; cd /; rmdir \"$TMPDIR\"{replacement}");
        assert_eq!(run(&mut tester, &script).0, Outcome::Accepted);
        assert_eq!(run(&mut tester, "ls").1, "input.sh\n");
        assert!(wrecked.symlink_metadata().is_err());
    }
    assert!(outside.path().join("precious").exists());
}

#[test]
fn raising_the_flag_cuts_a_run_short_and_the_runner_stays_usable() {
    let stop = Arc::new(AtomicBool::new(false));
    let mut tester = Tester::new(&shell().into(), None, Arc::clone(&stop)).unwrap();
    let scratch = tester.scratch().to_owned();
    thread::scope(|scope| {
        let run = scope.spawn(|| tester.run(Stimulus::plain(b": > started; sleep 1000"), LONG));
        while !scratch.join("started").exists() && !run.is_finished() {
            thread::sleep(Duration::from_millis(5));
        }
        stop.store(true, Ordering::Relaxed);
        assert!(matches!(run.join().unwrap(), Err(Error::Stopped)));
    });
    assert!(!scratch.exists());
    stop.store(false, Ordering::Relaxed);
    assert_eq!(run(&mut tester, "").0, Outcome::Accepted);
}

#[test]
fn inputs_of_any_size_arrive_whole() {
    let target = Target::new(Command::parse("wc -c", &[], None).unwrap(), "input");
    for engine in [Engine::Spawn, Engine::Preload] {
        let mut tester = tester_with(&target, engine);
        for size in [0, 1, 5 << 20, 8192] {
            let run = tester.fuzz(Stimulus::plain(&vec![0xff; size]), LONG).unwrap().run;
            assert_eq!(run.output, format!("{size}\n").into_bytes());
        }
    }
}

#[test]
fn fresh_runs_of_any_mode_leave_the_fork_server_alone() {
    let mut tester = tester_with(&shell(), Engine::Preload);
    let others = "tr ' ' '\\n' < /proc/$PPID/task/$PPID/children | grep -vx $$";
    let server: u32 = run(&mut tester, others).1.trim().parse().unwrap();
    for mode in [Mode::Quick, Mode::Verbose, Mode::Traced, Mode::Dumped] {
        let fresh =
            tester.run_as(mode, Stimulus::plain(b"sleep 120 & kill -SEGV $$"), LONG).unwrap();
        assert!(fresh.run.trace.is_some());
        assert_eq!(
            tester.run(Stimulus::plain(b"sleep 120"), Duration::ZERO).unwrap().outcome,
            Outcome::Hang
        );
    }
    let check = format!("grep -q '^State:.S' /proc/{server}/status");
    assert_eq!(
        tester.run(Stimulus::plain(check.as_bytes()), LONG).unwrap().outcome,
        Outcome::Accepted
    );
}

/// Compiles one of `tests/programs` into `folder`.
fn compile(folder: &TempDir, compiler: &str, name: &str) -> Target {
    let program = folder.path().join(name).into_os_string().into_string().unwrap();
    let line = format!("AFL_QUIET=1 {compiler} tests/programs/{name}.c -o \"$0\"");
    let status = std::process::Command::new("sh").args(["-c", &line, &program]).status();
    assert!(status.unwrap().success());
    Target::new(Command::from_words(&[program], &[], None).unwrap(), "input")
}

#[test]
fn no_run_sees_what_an_earlier_one_did_to_its_memory() {
    let folder = TempDir::new().unwrap();
    let target = Target { memory_limit: 64 << 20, ..compile(&folder, "cc", "forgetful") };
    for method in Method::all(Protocol::Preload, true) {
        let mut tester = tester_by(&target, Some(method));
        let memory = if method.rewinds { "borrowed\n" } else { "own\n" };
        for (deed, outcome) in [
            ("", Outcome::Accepted),
            ("exec", Outcome::Accepted),
            ("crash", Outcome::Crash(Cause::Signal(Signal(libc::SIGABRT)))),
            ("swell", Outcome::Oom(Exhaustion::Memory)),
            ("unmap", Outcome::Accepted),
            ("protect", Outcome::Accepted),
        ] {
            // Swelling may have cost a server too, and after three losses runs are only forked.
            if deed == "unmap" {
                tester = tester_by(&target, Some(method));
            }
            assert_eq!(run(&mut tester, deed).0, outcome, "{deed}");
            // What cannot be undone costs the server, and the next run is spawned.
            if matches!(deed, "unmap" | "protect") {
                assert_eq!(run(&mut tester, ""), (Outcome::Accepted, "own\n".into()), "{deed}");
            }
            assert_eq!(run(&mut tester, ""), (Outcome::Accepted, memory.into()), "after {deed}");
        }
    }
}

#[test]
fn our_server_gives_the_coverage_that_afls_own_does() {
    let folder = TempDir::new().unwrap();
    let target = compile(&folder, "afl-clang-fast", "afl_harness");
    let maps = Method::all(Protocol::Afl, true).map(|method| {
        let mut tester = tester_by(&target, Some(method));
        [b"GIF", b"PNG", b"GIF"].map(|input| {
            tester.fork(Stimulus::plain(input), LONG).unwrap().unwrap().run.feedback.unwrap()
        })
    });
    let maps: Vec<_> = maps.collect();
    assert!(maps[0][0] != maps[0][1] && maps.iter().all(|map| *map == maps[0]), "{maps:?}");
}

/// Checks what the afl engine makes of each kind of input.
fn afl_harness_works(compiler: &str, modes: &str) {
    let folder = TempDir::new().unwrap();
    let target = compile(&folder, &format!("{compiler} {modes}"), "afl_harness");
    let mut tester = tester_with(&target, Engine::Afl);

    let mut processes = HashSet::new();
    let mut edges = |input: &str| {
        let Verdict { outcome, run, .. } =
            tester.fuzz(Stimulus::plain(input.as_bytes()), LONG).unwrap();
        let output = String::from_utf8(run.output).unwrap();
        assert_eq!(outcome, Outcome::Accepted, "{modes}");
        assert_eq!(output.contains("a picture"), input == "GIF", "{modes}");
        assert_eq!(output.contains("shared"), modes.contains("SHARED_INPUT"), "{modes}");
        assert_eq!(output.contains("set-up"), !modes.contains("DEFERRED"), "{modes}");
        processes.insert(output.lines().last().unwrap().to_owned());
        run.feedback.unwrap().hits
    };
    // A persistent process counts the edge into its loop only in its first run.
    let [_, picture, other, again] = ["", "GIF", "a longer text", "GIF"].map(&mut edges);
    assert!(picture == again && picture != other && picture.len() < 100, "{modes}: {picture:?}");
    assert_eq!(processes.len() == 1, modes.contains("PERSISTENT"), "{modes}");

    assert_eq!(
        tester.run_as(Mode::Traced, Stimulus::plain(b"crash"), LONG).unwrap().run.feedback,
        None
    );
    for _ in 0..2 {
        let mut fork = |input: &[u8], timeout| {
            tester.fork(Stimulus::plain(input), timeout).unwrap().unwrap().outcome
        };
        assert_eq!(fork(b"crash", LONG).signal(), Some(Signal(libc::SIGABRT)), "{modes}");
        assert_eq!(fork(b"hang", Duration::from_millis(30)), Outcome::Hang, "{modes}");
        for _ in 0..7 {
            assert_eq!(fork(&vec![b'x'; 2 << 20], LONG), Outcome::Accepted, "{modes}");
        }
    }
}

#[test]
fn both_of_afls_handshakes_work_in_every_mode() {
    let new = "clang -fsanitize-coverage=trace-pc-guard -fno-sanitize-link-runtime \
        .tools/share/afl-4.40c-runtime.o";
    for compiler in ["afl-clang-fast", new] {
        for modes in ["", "-DDEFERRED -DPERSISTENT", "-DDEFERRED -DPERSISTENT -DSHARED_INPUT"] {
            afl_harness_works(compiler, modes);
        }
    }
    // This compiler's servers offer a dictionary.
    afl_harness_works("afl-clang-lto", "-DDEFERRED");
}

#[test]
fn a_slow_runs_verdict_does_not_come_with_the_killed_runs_feedback() {
    let folder = TempDir::new().unwrap();
    let mut tester = tester_with(&compile(&folder, "afl-clang-fast", "afl_harness"), Engine::Afl);
    let timing = Mutex::new(Timing::new(Some(Duration::from_millis(20))));
    let verdict = tester.test(Stimulus::plain(b"hang"), &timing, Priority::Whole).unwrap();
    assert_eq!((verdict.outcome, verdict.run.feedback), (Outcome::Hang, None));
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
