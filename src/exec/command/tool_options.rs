//! Makes the relative paths in the options of the sanitizers and of Valgrind absolute.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::paths::UserFolder;
use super::placeholder::{escape, has_placeholder, unescape};
use crate::files;

pub(super) const VALGRIND: &str = "VALGRIND_OPTS";

const SANITIZERS: [&str; 6] = [
    "ASAN_OPTIONS",
    "HWASAN_OPTIONS",
    "LSAN_OPTIONS",
    "MSAN_OPTIONS",
    "TSAN_OPTIONS",
    "UBSAN_OPTIONS",
];

/// Each holds one path.
const SYMBOLIZERS: [&str; 5] = [
    "ASAN_SYMBOLIZER_PATH",
    "LSAN_SYMBOLIZER_PATH",
    "MSAN_SYMBOLIZER_PATH",
    "TSAN_SYMBOLIZER_PATH",
    "UBSAN_SYMBOLIZER_PATH",
];

/// Ends a file of options that includes itself.
const DEEPEST_INCLUDE: usize = 4;

/// The variables that [`resolve`] knows.
pub(super) fn variables() -> impl Iterator<Item = &'static str> {
    SANITIZERS.into_iter().chain(SYMBOLIZERS).chain([VALGRIND])
}

/// The value of the variable `name` with absolute paths, or `None` if no tool reads that.
pub(super) fn resolve(name: &str, value: &str, folder: &UserFolder) -> Option<String> {
    match name {
        VALGRIND => Some(for_valgrind(value, folder)),
        _ if SANITIZERS.contains(&name) => Some(for_sanitizer(value, folder, DEEPEST_INCLUDE)),
        _ if SYMBOLIZERS.contains(&name) => to_read(value, folder),
        _ => None,
    }
}

/// The options that Valgrind would read from `./.valgrindrc`, were it started in the user's folder.
pub(super) fn valgrindrc(folder: &UserFolder) -> Option<String> {
    let path = folder.join(".valgrindrc");
    // Valgrind ignores one that somebody else could have written.
    let user = rustix::process::geteuid().as_raw();
    fs::metadata(&path).ok().filter(|it| it.uid() == user && it.mode() & 0o002 == 0)?;
    read_options(&path).filter(|_| folder.runs_in_scratch())
}

/// Commas, colons and white space part the options. A value may be in either kind of quotes.
fn for_sanitizer(options: &str, folder: &UserFolder, depth: usize) -> String {
    static OPTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"([^\s,:=]+)=(?:"([^"]*)"|'([^']*)'|([^\s,:]*))"#).expect("it is valid")
    });
    let resolve = |option: &Captures<'_>| {
        let (whole, [name, value]) = option.extract();
        let path = match name {
            "suppressions" | "external_symbolizer_path" => to_read(value, folder),
            "include" | "include_if_exists" => {
                let path = to_read(value, folder);
                let inner = path.as_deref().and_then(|path| included(path, folder, depth));
                if let Some(inner) = inner {
                    return inner;
                }
                path
            }
            "log_path" if matches!(value, "stdout" | "stderr") => None,
            "log_path" | "coverage_dir" => to_write(value, folder),
            _ => None,
        };
        path.map_or_else(|| whole.to_owned(), |path| format!("{name}={}", quoted(&path)))
    };
    OPTION.replace_all(options, resolve).into_owned()
}

/// The options in an included file, if they have paths to resolve and so must take its place.
fn included(path: &str, folder: &UserFolder, depth: usize) -> Option<String> {
    let options = read_options(&unescape(path))?;
    let resolved = for_sanitizer(&options, folder, depth.checked_sub(1)?);
    (resolved != options).then_some(resolved)
}

/// White space parts the options, unless it is in quotes, which may begin anywhere.
fn for_valgrind(options: &str, folder: &UserFolder) -> String {
    static OPTION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?:"[^"]*"|'[^']*'|\S)+"#).expect("it is valid"));
    let resolve = |option: &str| {
        let word = shell_words::split(option).ok()?.pop()?;
        let (name, value) = word.split_once('=')?;
        // An option may be for one tool, as in `--memcheck:suppressions`.
        let path = match name.rsplit(':').next()?.trim_start_matches('-') {
            "suppressions" | "extra-debuginfo-path" => to_read(value, folder)?,
            name if name.ends_with("-file") => to_write(value, folder)?,
            _ => return None,
        };
        Some(format!("{name}={}", quoted(&path)))
    };
    let resolve = |option: &Captures<'_>| resolve(&option[0]).unwrap_or_else(|| option[0].into());
    OPTION.replace_all(options, resolve).into_owned()
}

/// A path that does not exist stays, since a sanitizer also looks beside the program.
fn to_read(path: &str, folder: &UserFolder) -> Option<String> {
    let absolute = folder.join(&unescape(path));
    (!path.is_empty() && Path::new(&absolute).exists()).then(|| escape(&absolute))
}

fn to_write(path: &str, folder: &UserFolder) -> Option<String> {
    let is_ours = !path.is_empty() && !has_placeholder(path) && folder.runs_in_scratch();
    is_ours.then(|| escape(&folder.join(&unescape(path))))
}

/// Even a plain path is quoted, as another checkout's may have a separator in it.
fn quoted(path: &str) -> String {
    if path.contains('"') { format!("'{path}'") } else { format!("\"{path}\"") }
}

fn read_options(path: &str) -> Option<String> {
    let options = String::from_utf8(files::read(path.as_ref()).ok()?).ok()?;
    Some(escape(&options.trim().replace(['\r', '\n'], " ")))
}
