//! What interpreters and loaders print, which is no crash by itself.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Language;
use super::reports::pattern;

const LANGUAGES: [Language; 3] = [Language::Python, Language::Java, Language::Node];

static EXCEPTIONS: LazyLock<[(Language, Regex); 3]> =
    LazyLock::new(|| LANGUAGES.map(|language| (language, pattern(&[language.crash_output()]))));

const GROUP: &str = r"^ +\+ Exception Group Traceback";

/// What the loaders of programs, libraries and modules say when they fail.
static LOAD_FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r": error while loading shared libraries: |: symbol lookup error: |: relocation error: ",
        r": version `[^']*' not found|^Error (?:loading shared library|relocating) ",
        r"cannot open shared object file|: bad interpreter: |Exec format error",
        r"^(?:ModuleNotFoundError|ImportError): |: No module named |: can't open file '",
        r"^Error: (?:Could not find or load main class|Unable to access jarfile|LinkageError)",
        r"java\.lang\.(?:NoClassDefFound|UnsupportedClassVersion|UnsatisfiedLink)Error",
        r"^Error(?: \[ERR_MODULE_NOT_FOUND\])?: Cannot find (?:module|package) '",
        r"^Can't locate .* in @INC|^Can't open perl script|cannot load such file|\(LoadError\)$",
        r"^[^ ]*sh: (?:[0-9]+: )?(?:cannot|Can't) open ",
    ])
});

/// Patterns for the first lines of uncaught exceptions, whose stacks may be very long.
pub(super) fn landmarks() -> impl Iterator<Item = &'static str> {
    [Language::Python.crash_output(), Language::Java.crash_output(), GROUP].into_iter()
}

pub(super) fn uncaught_exception(output: &[u8]) -> Option<Language> {
    let output = &without_group_margins(output);
    let found = EXCEPTIONS.iter().find(|(_, pattern)| pattern.is_match(output));
    found.map(|&(language, _)| language)
}

pub(super) fn mentions_load_failure(output: &[u8]) -> bool {
    LOAD_FAILURE.is_match(output)
}

/// Python draws a frame around the tracebacks of an exception group. Without it, they read like
/// any other.
pub(crate) fn without_group_margins(output: &[u8]) -> Cow<'_, [u8]> {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(&[GROUP]));
    static MARGIN: LazyLock<Regex> =
        LazyLock::new(|| pattern(&[r"^ +(?:[+|] Exception Group |\| ?)"]));
    if HEADING.is_match(output) { MARGIN.replace_all(output, b"") } else { output.into() }
}
