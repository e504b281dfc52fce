//! Recognises what sanitizers and language runtimes print when a program fails.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex, RegexSet};

use super::{Cause, Exhaustion, Language, Outcome};

/// The first line of a report. `\x1b[...m` is a colour, which the user's options may turn on.
pub(super) static REPORT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"(?:== ?ERROR|WARNING): (?<name>[A-Za-z]+Sanitizer|libFuzzer): (?<message>[ -~]+)",
        r"(?<undefined>(?::[0-9]+:[0-9]+|<unknown>|\+0x[0-9a-f]+\)):(?:\x1b\[[0-9]*m)* runtime error: .*)",
        r"thread '[^'\n]*' (?:\([0-9]+\) )?panicked at .*",
        &format!("^==[0-9]+== (?:{})", VALGRIND.map(|(start, _)| start).join("|")),
    ])
});

/// How Memcheck begins each kind of error, and our name for it.
const VALGRIND: [(&str, &str); 11] = [
    ("Invalid read of size", "invalid-read"),
    ("Invalid write of size", "invalid-write"),
    ("Invalid free", "invalid-free"),
    ("Mismatched free", "mismatched-free"),
    ("Jump to the invalid address", "invalid-jump"),
    ("Conditional jump or move depends on uninitialised", "uninitialised-value"),
    ("Use of uninitialised value", "uninitialised-value"),
    ("Syscall param ", "bad-system-call-argument"),
    ("Source and destination overlap", "overlapping-copy"),
    ("Argument '[a-z]+' of function [^ ]+ has a fishy", "negative-size"),
    ("[0-9][0-9a-z,() ]* blocks are definitely lost", LEAK),
];
const LEAK: &str = "leak";

static VALGRIND_KINDS: LazyLock<RegexSet> = LazyLock::new(|| {
    let starts = VALGRIND.map(|(start, _)| format!("^==[0-9]+== {start}"));
    RegexSet::new(starts).expect("the patterns are valid")
});

/// A sanitizer's own short name for the error.
static SUMMARY: LazyLock<Regex> =
    LazyLock::new(|| pattern(&[r"^SUMMARY: [A-Za-z]+Sanitizer: (?<error>[A-Za-z][A-Za-z-]*)"]));

/// The last words of Rust, C++, GLib, Node and ASan when they cannot have more memory.
static FAILED_ALLOCATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"memory allocation of [0-9]+ bytes failed",
        r"(?:instance of '|exception of type )std::bad_alloc",
        r"GLib-ERROR .* failed to allocate [0-9]+ bytes",
        r"FATAL ERROR: .*Allocation failed - ",
        r"# Fatal (?:process|[Jj]ava[Ss]cript) (?:OOM|out of memory)",
        r"Sanitizer:? (?:failed to allocate|hard rss limit exhausted)",
    ])
});

static EXCEPTIONS: LazyLock<[(Language, Regex); 3]> = LazyLock::new(|| {
    [Language::Python, Language::Java, Language::Node]
        .map(|language| (language, pattern(&[language.crash_output()])))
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

fn pattern(alternatives: &[&str]) -> Regex {
    Regex::new(&format!("(?m-u){}", alternatives.join("|"))).expect("the pattern is valid")
}

/// What the reports in `output` say, and where: the first crash, or else the first report.
///
/// A line that also stands in `input` was only echoed, and does not count.
pub(super) fn reported(output: &[u8], input: &[u8]) -> Option<(usize, Outcome)> {
    let is_echo = |line: &[u8]| input.windows(line.len()).any(|window| window == line);
    let mut lesser = None;
    for report in REPORT.captures_iter(output).filter(|report| !is_echo(&report[0])) {
        let start = report.get_match().start();
        match read_report(&report, output) {
            crash @ Outcome::Crash(_) => return Some((start, crash)),
            other => lesser = lesser.or(Some((start, other))),
        }
    }
    lesser
}

fn read_report(report: &Captures<'_>, output: &[u8]) -> Outcome {
    let crash = |name: &str, error: &str| {
        Outcome::Crash(Cause::Sanitizer { name: name.to_owned(), error: error.to_owned() })
    };
    if report.name("undefined").is_some() {
        return crash("UndefinedBehaviorSanitizer", "undefined-behavior");
    }
    let (Some(name), Some(message)) = (report.name("name"), report.name("message")) else {
        return match VALGRIND_KINDS.matches(&report[0]).iter().next().map(|kind| VALGRIND[kind].1) {
            Some(LEAK) => Outcome::Leak,
            Some(error) => crash("Valgrind", error),
            None => Outcome::Crash(Cause::Panic),
        };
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

pub(super) fn uncaught_exception(output: &[u8]) -> Option<Language> {
    let found = EXCEPTIONS.iter().find(|(_, pattern)| pattern.is_match(output));
    found.map(|&(language, _)| language)
}
