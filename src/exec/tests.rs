//! What a runner sees of the runs that it watches.

mod breakpoints;

use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

use super::{
    Command, Ending, Event, Method, Mode, Protocol, Run, Runner, Shortcut, Status, Target,
};
use crate::input::Stimulus;
use crate::linux::Signal;
use crate::stack;

/// No loaded machine reaches this.
const LONG: Duration = Duration::from_secs(100);
const SHORT: Duration = Duration::from_millis(200);

const SEGV: Signal = Signal(libc::SIGSEGV);
const ABRT: Signal = Signal(libc::SIGABRT);

/// One of `tests/programs`, compiled.
struct Program {
    path: String,
    _folder: TempDir,
}

impl Program {
    fn compile(compiler: &str, source: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("program").to_str().unwrap().to_owned();
        let line =
            format!("AFL_QUIET=1 {compiler} -g -w -pthread tests/programs/{source} -o \"$0\"");
        let status = std::process::Command::new("sh").args(["-c", &line, &path]).status();
        assert!(status.unwrap().success());
        Self { path, _folder: folder }
    }

    /// `{}` in `line` stands for the program.
    fn target(&self, line: &str) -> Target {
        Target::new(Command::parse(&line.replace("{}", &self.path), &[], None).unwrap(), "input")
    }
}

fn runner(target: &Target, method: Option<Method>) -> Runner {
    Runner::new(target, Vec::new(), method, Arc::default()).unwrap()
}

/// Each way to start runs, with a program that suits them all.
fn engines() -> (Program, Vec<Option<Method>>) {
    let methods =
        [Protocol::Preload, Protocol::Afl].into_iter().flat_map(|it| Method::all(it, true));
    let methods = methods.filter(|method| method.binds_now).map(Some).chain([None]);
    (Program::compile("afl-clang-fast -O0", "watched.c"), methods.collect())
}

/// The trace's event, and the innermost of the program's own functions.
fn seen(run: &Run) -> Option<(Event, String)> {
    let trace = run.trace.as_ref()?;
    let frames: Vec<_> = trace.stack.addresses.iter().flat_map(stack::resolve).collect();
    let innermost = stack::own_frames(&frames).next().map(stack::Frame::routine);
    Some((trace.event, innermost.unwrap_or_default()))
}

#[test]
fn a_crash_is_seen_however_it_is_hidden_and_a_recovery_is_not() {
    let (program, methods) = engines();
    let target = program.target("{}");
    for method in methods {
        let mut runner = runner(&target, method);
        for (how, expected) in [
            ("nothing", None),
            ("fault", Some((Event::Death(SEGV), "fault"))),
            ("handler", Some((Event::ExitInHandler(SEGV), "fault"))),
            ("handler-exit", Some((Event::ExitInHandler(SEGV), "fault"))),
            ("handler-thread", Some((Event::ExitInHandler(SEGV), "fault"))),
            ("handler-child", Some((Event::ExitInHandler(SEGV), "fault"))),
            ("handler-overflow", Some((Event::ExitInHandler(SEGV), "overflow"))),
            ("handler-of-abort", Some((Event::ExitInHandler(ABRT), "give_up"))),
            ("handler-aborts", Some((Event::Death(ABRT), "fault"))),
            ("handler-raises", Some((Event::Death(SEGV), "fault"))),
            ("child", Some((Event::ChildDeath(SEGV), "fault"))),
            ("child-aborts", Some((Event::ChildDeath(ABRT), "give_up"))),
            ("child-killed", None),
            ("probe", None),
            ("probe-then-alarm", None),
            ("probe-then-abort", Some((Event::Death(ABRT), "give_up"))),
            ("barrier", None),
        ] {
            let run = runner.fuzz(Stimulus::plain(how.as_bytes()), LONG).unwrap();
            let expected = expected.map(|(event, function)| (event, function.to_owned()));
            assert_eq!(seen(&run), expected, "{how} by {method:?}");
            assert!(run.is_watched, "{how} by {method:?}");
            let overflows = run.trace.is_some_and(|trace| trace.stack.faulted_on_stack);
            assert_eq!(overflows, how == "handler-overflow");
        }
    }
}

#[test]
fn a_forked_run_has_the_stack_of_a_fresh_one() {
    let (program, methods) = engines();
    for method in methods {
        let mut runner = runner(&program.target("{}"), method);
        let forked = runner.fuzz(Stimulus::plain(b"fault"), LONG).unwrap();
        assert_eq!(forked.is_forked, method.is_some());
        let fresh =
            runner.run(Mode::Dumped, Stimulus::plain(b"fault"), LONG).unwrap().trace.unwrap();
        assert_eq!(forked.trace.unwrap().stack.addresses, fresh.stack.addresses, "{method:?}");
        assert!(fresh.core.starts_with(b"\x7fELF"));
    }
}

#[test]
fn a_handler_without_tables_is_seen_too() {
    let program = Program::compile("gcc -fno-asynchronous-unwind-tables", "watched.c");
    let mut runner = runner(&program.target("{}"), None);
    let mut event = |how: &[u8]| {
        runner.fuzz(Stimulus::plain(how), LONG).unwrap().trace.map(|trace| trace.event)
    };
    assert_eq!(event(b"handler"), Some(Event::ExitInHandler(SEGV)));
    assert_eq!(event(b"probe"), None);
}

#[test]
fn watching_can_be_done_without() {
    let program = Program::compile("gcc", "watched.c");
    let mut runner = runner(&program.target("{}"), None);
    let is_watched = |run: Run| (run.is_watched, run.trace.is_some());
    assert_eq!(
        is_watched(runner.run(Mode::Unwatched, Stimulus::plain(b"fault"), LONG).unwrap()),
        (false, false)
    );
    assert_eq!(
        is_watched(runner.run(Mode::Unwatched, Stimulus::plain(b"spin"), SHORT).unwrap()),
        (false, false)
    );
    runner.give_up(Shortcut::Watching);
    assert_eq!(is_watched(runner.fuzz(Stimulus::plain(b"fault"), LONG).unwrap()), (false, false));
    assert_eq!(
        is_watched(runner.run(Mode::Traced, Stimulus::plain(b"fault"), LONG).unwrap()),
        (true, true)
    );
}

#[test]
fn a_leak_checker_is_left_alone() {
    let check = |program: &Program, line| {
        let run =
            runner(&program.target(line), None).fuzz(Stimulus::plain(b"nothing"), LONG).unwrap();
        let output = String::from_utf8_lossy(&run.output);
        assert_eq!(run.ending, Ending::Ended(Status::Exit(0)), "{line}: {output}");
        assert_eq!(run.is_watched, line.starts_with("sh "), "{line}");
    };
    for compiler in ["gcc -fsanitize=address", "gcc -fsanitize=address -static-libasan -s"] {
        let program = Program::compile(compiler, "watched.c");
        check(&program, "{}");
        check(&program, "sh -c '{}; exit'");
    }
    check(&Program::compile("gcc", "watched.c"), "LD_PRELOAD=liblsan.so.0 {}");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_hang_has_the_stack_of_its_loop() {
    let program = Program::compile("gcc", "watched.c");
    let mut runner = runner(&program.target("sh -c '{} | cat'"), None);
    for (how, function) in [
        ("spin", "spin"),
        ("spin-slowly", "spin_slowly"),
        ("spin-thread", "spin"),
        ("doze", "doze"),
        ("doze-child", "doze"),
        ("clock", "poll_clock"),
        ("events-child", "await_events"),
        ("deadlock", "deadlock"),
        ("stop", "stop_self"),
    ] {
        let run = runner.run(Mode::Quick, Stimulus::plain(how.as_bytes()), SHORT).unwrap();
        assert_eq!(run.ending, Ending::TimedOut, "{how}");
        assert_eq!(seen(&run), Some((Event::Limit, function.to_owned())), "{how}");
    }
    let mut runner = self::runner(&program.target("{}"), None);
    let run = runner.run(Mode::Quick, Stimulus::plain(b"chatter"), SHORT).unwrap();
    assert_eq!(seen(&run), Some((Event::Limit, "chatter".to_owned())));
    assert!(runner.fuzz(Stimulus::plain(b"spin"), SHORT).unwrap().trace.is_none());
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_run_that_grows_has_the_stack_of_its_loop() {
    let (program, methods) = engines();
    let target = Target { memory_limit: 64 << 20, ..program.target("{}") };
    for method in methods {
        let mut runner = runner(&target, method);
        for how in ["hoard", "hoard-thread"] {
            let run = runner.fuzz(Stimulus::plain(how.as_bytes()), LONG).unwrap();
            assert_eq!(run.ending, Ending::TooMuchMemory);
            assert_eq!(seen(&run), Some((Event::Limit, "hoard".to_owned())), "{method:?}");
        }
    }
}

#[test]
fn a_small_memory_limit_holds_for_short_runs_and_for_no_others() {
    let (program, methods) = engines();
    let target = Target { memory_limit: 10 << 20, ..program.target("{}") };
    for method in methods {
        let mut runner = runner(&target, method);
        for how in ["nothing", "spike", "nothing", "spike", "nothing"] {
            // A large input makes the supervisor larger than the limit.
            let mut input = format!("{how} ").into_bytes();
            input.resize(12 << 20, 0);
            let ending = runner.fuzz(Stimulus::plain(&input), LONG).unwrap().ending;
            let is_within = ending == Ending::Ended(Status::Exit(0));
            assert_eq!(is_within, how == "nothing", "{ending:?} by {method:?}");
        }
    }
    let traced = runner(&target, None).run(Mode::Traced, Stimulus::plain(b"spike"), LONG).unwrap();
    assert_eq!(traced.trace.unwrap().event, Event::Limit);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn generated_code_leads_on_to_its_native_callers() {
    for compiler in ["gcc", "gcc -O2 -fno-inline -fno-optimize-sibling-calls -fno-ipa-cp"] {
        let program = Program::compile(compiler, "watched.c");
        let mut runner = runner(&program.target("{}"), None);
        for how in ["generated", "generated-frame", "generated-calls"] {
            let stack =
                runner.fuzz(Stimulus::plain(how.as_bytes()), LONG).unwrap().trace.unwrap().stack;
            let frames = stack.addresses.iter().flat_map(stack::resolve);
            let names = frames.map(|frame| frame.routine()).skip_while(|name| name == "fault");
            let names: Vec<_> = names.take(3).collect();
            assert_eq!(names, ["<generated code>+0x0", "run_code", "main"], "{how} by {compiler}");
        }
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn an_uncaught_exception_has_the_stack_of_its_first_throw() {
    let program = Program::compile("g++", "rethrows.cpp");
    let mut runner = runner(&program.target("sh -c '{}; exit'"), None);
    for how in ["plain", "rethrow", "wrap", "thread", "abort"] {
        let run = runner.run(Mode::Traced, Stimulus::plain(how.as_bytes()), LONG).unwrap();
        let function = if how == "abort" { "give_up" } else { "culprit" };
        assert_eq!(seen(&run), Some((Event::Death(ABRT), function.to_owned())), "{how}");
    }
}
