//! What Valgrind's Memcheck prints, and the exit status by which it says so in any case.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexSet};

use super::reports::{Report, pattern};
use super::{Cause, Outcome};
use crate::exec::Command;

/// How it begins the usual kinds of error, and our name for it.
const ERRORS: [(&str, &str); 11] = [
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

static KINDS: LazyLock<RegexSet> = LazyLock::new(|| {
    let starts = ERRORS.map(|(start, _)| format!("^==[0-9]+== {start}"));
    RegexSet::new(starts).expect("the patterns are valid")
});

/// The heading of an error of any kind, in any version: a line that a stack follows.
static ANY_ERROR: LazyLock<Regex> =
    LazyLock::new(|| pattern(&[r"^==[0-9:. ]+== (?<heading>[^ \n].*)\n==[0-9:. ]+== +at 0x"]));

/// A pattern for the first line of each usual error.
pub(super) fn known_headings() -> String {
    format!("^==[0-9]+== (?:{})", ERRORS.map(|(start, _)| start).join("|"))
}

/// That of a line that [`known_headings`] matches.
pub(super) fn outcome(heading: &[u8]) -> Outcome {
    match KINDS.matches(heading).iter().next().map(|kind| ERRORS[kind].1) {
        Some(LEAK) => Outcome::Leak,
        error => crash(error.unwrap_or("error")),
    }
}

/// The exit status that means an error, if we or the user run the command under Valgrind.
pub(super) fn error_status(command: &Command) -> Option<u8> {
    let words = || command.valgrind.iter().chain([&command.program]).chain(&command.args);
    words().find(|word| word.contains("valgrind"))?;
    let mut options = words().flat_map(|word| word.split_whitespace());
    options
        .find_map(|word| word.strip_prefix("--error-exitcode=")?.parse().ok())
        .filter(|&it| it > 0)
}

/// The first error in `output`, of whatever kind.
pub(super) fn any_error(output: &[u8]) -> Option<Report> {
    let found = ANY_ERROR.captures(output)?;
    let heading = String::from_utf8_lossy(&found["heading"]).to_ascii_lowercase();
    let words = heading.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words = words.filter(|word| word.starts_with(|letter: char| letter.is_ascii_alphabetic()));
    let name = words.take(4).collect::<Vec<_>>().join("-");
    Some(Report { at: found.get_match().start(), outcome: crash(&name) })
}

/// That of an error whose report is hidden.
pub(super) fn unseen_error() -> Outcome {
    crash("error")
}

fn crash(error: &str) -> Outcome {
    Outcome::Crash(Cause::Sanitizer { name: "Valgrind".to_owned(), error: error.to_owned() })
}
