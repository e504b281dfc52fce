//! Recognises what sanitizers and language runtimes print when a program fails.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use super::{Cause, Exhaustion, HeapError, Outcome, valgrind};
use crate::exec::call;

/// The first line of a report. `\x1b[...m` is a colour, which the user's options may turn on.
pub(super) static REPORT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"(?:== ?ERROR|WARNING): (?<name>[A-Za-z]+Sanitizer|libFuzzer): (?<message>[ -~]+)",
        r"(?<undefined>(?::[0-9]+:[0-9]+|<unknown>|\+0x[0-9a-f]+\)):(?:\x1b\[[0-9]*m)* runtime error: .*)",
        r"thread '(?<thread>[^\n]{0,200}?)' (?:\([0-9]+\) )?panicked at .*",
        r"^(?<go>(?:panic|fatal error): .*|SIG(?:SEGV|BUS|ILL|FPE|ABRT|TRAP|SYS): .*\nPC=)",
        call::HEADING,
        &HeapError::heading(),
        &valgrind::known_headings(),
    ])
});

/// What follows the heading of a failure that ends a Go program, and tells it from a logged line.
static GO_STACK: LazyLock<Regex> =
    LazyLock::new(|| pattern(&[r"^goroutine [0-9]+ [^\n\[]*\[[^\n]*\]:\n(?<innermost>.*)"]));

/// How Rust says that a panic has come of the one before it.
static DOUBLE_PANIC: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"panicked while (?:panicking|processing panic)",
        r"panic in a (?:destructor during cleanup|function that cannot unwind)",
    ])
});

/// The last words of a program that aborts for a reason other than a panic.
static OTHER_ABORT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"has overflowed its stack|Assertion .* failed|^terminate called |^\*\*\* .* \*\*\*",
        r"^(?:free|malloc|realloc|munmap_chunk)\(\): |^double free or corruption|^corrupted ",
    ])
});

/// What a report says.
#[derive(Clone)]
pub(super) struct Report {
    /// Where in the output it begins.
    pub at: usize,
    pub outcome: Outcome,
}

/// A sanitizer's own short name for the error.
static SUMMARY: LazyLock<Regex> =
    LazyLock::new(|| pattern(&[r"^SUMMARY: [A-Za-z]+Sanitizer: (?<error>[A-Za-z][A-Za-z-]*)"]));

/// The last words of Rust, C++, GLib, Node, Go and ASan when they cannot have more memory.
static FAILED_ALLOCATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"memory allocation of [0-9]+ bytes failed",
        r"(?:instance of '|exception of type )std::bad_alloc",
        r"GLib-ERROR .* failed to allocate [0-9]+ bytes",
        r"FATAL ERROR: .*Allocation failed - ",
        r"# Fatal (?:process|[Jj]ava[Ss]cript) (?:OOM|out of memory)",
        r"^fatal error: (?:runtime: )?(?:out of memory|cannot allocate memory)",
        r"Sanitizer:? (?:failed to allocate|hard rss limit exhausted)",
    ])
});

/// How sanitizers begin a report that is about wanting memory, and not about misusing it.
const OUT_OF_MEMORY: [&str; 7] = [
    "requested allocation size",
    "allocator is out of memory",
    "out of memory",
    "out-of-memory",
    "specified RSS limit exceeded",
    "calloc parameters overflow",
    "reallocarray parameters overflow",
];

pub(super) fn pattern(alternatives: &[&str]) -> Regex {
    Regex::new(&format!("(?m-u){}", alternatives.join("|"))).expect("the pattern is valid")
}

/// The report that decides the outcome: the first crash, or else the first report.
///
/// A Rust panic may be caught, so it yields to a later crash that it has not caused. A line that
/// also stands in `input` was only echoed, and does not count.
pub(super) fn reported(output: &[u8], input: &[u8]) -> Option<Report> {
    let is_echo = |line: &[u8]| input.windows(line.len()).any(|window| window == line);
    let (mut lesser, mut panic) = (None, None::<(Report, &[u8])>);
    for heading in REPORT.captures_iter(output).filter(|heading| !is_echo(&heading[0])) {
        let Some(outcome) = read_report(&heading, output) else { continue };
        let report = Report { at: heading.get_match().start(), outcome };
        match (&report.outcome, heading.name("thread").map(|it| it.as_bytes()), &panic) {
            // A thread that panics again has survived the first time.
            (_, Some(thread), Some((_, first))) if thread != *first => {}
            (_, Some(_), Some(_)) if DOUBLE_PANIC.is_match(&output[report.at..]) => {}
            (_, Some(thread), _) => panic = Some((report, thread)),
            (crash @ Outcome::Crash(_), _, Some(_)) if crash.is_abort() => {}
            (Outcome::Crash(_), ..) => return Some(report),
            _ => lesser = lesser.or(Some(report)),
        }
    }
    panic.map(|(report, _)| report).or(lesser)
}

/// Whether `rest`, which follows a panic, gives another reason for an abort.
pub(super) fn explains_abort(rest: &[u8]) -> bool {
    OTHER_ABORT.is_match(rest)
}

/// `None` for what only looks like the start of a report.
fn read_report(report: &Captures<'_>, output: &[u8]) -> Option<Outcome> {
    if report.name("thread").is_some() {
        Some(Outcome::Crash(Cause::Panic))
    } else if let Some(name) = report.name("exception") {
        Some(Outcome::Crash(Cause::Exception(String::from_utf8_lossy(name.as_bytes()).into())))
    } else if report.name("exhausted").is_some() {
        Some(Outcome::Oom(Exhaustion::Allocation))
    } else if let Some(name) = report.name("heap") {
        Some(Outcome::Crash(Cause::Heap(HeapError::named(name.as_bytes())?)))
    } else if let Some(heading) = report.name("go") {
        read_go_report(heading.as_bytes(), &output[heading.end()..])
    } else {
        Some(read_sanitizer_report(report, output))
    }
}

fn read_go_report(heading: &[u8], rest: &[u8]) -> Option<Outcome> {
    // A program that recovers may print the panic and its stack by itself.
    if GO_STACK.captures(rest)?["innermost"].starts_with(b"runtime/debug.Stack") {
        return None;
    }
    let is_oom = heading.starts_with(b"fatal error: ") && mentions_failed_allocation(heading);
    Some(if is_oom { Outcome::Oom(Exhaustion::Allocation) } else { Outcome::Crash(Cause::GoPanic) })
}

fn read_sanitizer_report(report: &Captures<'_>, output: &[u8]) -> Outcome {
    let crash = |name: &str, error: &str| {
        Outcome::Crash(Cause::Sanitizer { name: name.to_owned(), error: error.to_owned() })
    };
    if report.name("undefined").is_some() {
        return crash("UndefinedBehaviorSanitizer", "undefined-behavior");
    }
    let (Some(name), Some(message)) = (report.name("name"), report.name("message")) else {
        return valgrind::outcome(&report[0]);
    };
    let rest = &output[message.end()..];
    let [name, message] = [name, message].map(|part| String::from_utf8_lossy(part.as_bytes()));
    if message.starts_with("detected memory leaks") {
        Outcome::Leak
    } else if message.starts_with("timeout after") {
        Outcome::Hang
    } else if OUT_OF_MEMORY.iter().any(|start| message.starts_with(start)) {
        Outcome::Oom(Exhaustion::Allocation)
    } else {
        crash(&name, &error_name(&message, rest))
    }
}

/// A name such as `double-free`: the summary's, or else the first words of the message.
fn error_name(message: &str, rest: &[u8]) -> String {
    let is_word =
        |word: &&str| *word != "on" && word.chars().all(|c| c.is_ascii_alphabetic() || c == '-');
    let words: Vec<_> = message.split_whitespace().take_while(is_word).take(4).collect();
    match SUMMARY.captures(rest) {
        // ThreadSanitizer's names have spaces, so its summary would give only `data`.
        Some(summary) if !message.contains("(pid=") => {
            String::from_utf8_lossy(&summary["error"]).into_owned()
        }
        _ if words.is_empty() => "error".to_owned(),
        _ => words.join("-"),
    }
}

pub(super) fn mentions_failed_allocation(output: &[u8]) -> bool {
    FAILED_ALLOCATION.is_match(output)
}
