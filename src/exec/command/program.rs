//! Finds the program, and learns from its file whether it can run.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use regex::bytes::Regex;
use rustix::fs::Access;

use super::paths::UserFolder;
use super::shell;
use crate::exec::CommandError;
use crate::text;

/// The kernel reads this much of a file to decide how to run it.
const HEADER_BYTES: u64 = 256;

/// The absolute path of the program called `name`.
pub(super) fn find(
    name: &str,
    search_path: &str,
    folder: &UserFolder,
    cwd: Option<&Path>,
) -> Result<String, CommandError> {
    let here = folder.join(name);
    if name.contains('/') {
        return match cwd.map(|cwd| cwd.join(name)) {
            Some(there) if !Path::new(&here).exists() && there.exists() => folder.absolute(&there),
            _ => Ok(here),
        };
    }
    search(name, search_path).ok_or_else(|| {
        if Path::new(&here).is_file() {
            CommandError::OnlyInFolder(name.to_owned())
        } else {
            CommandError::NotOnPath(name.to_owned())
        }
    })
}

/// As in a shell, the first executable match wins; failing that, the first file is the one to blame.
pub(super) fn search(name: &str, search_path: &str) -> Option<String> {
    let folders = search_path.split(':').filter(|folder| !folder.is_empty());
    let paths = folders.map(|folder| format!("{}/{name}", folder.trim_end_matches('/')));
    paths.filter(|path| Path::new(path).is_file()).min_by_key(|path| !is_executable(path.as_ref()))
}

fn is_executable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, Access::EXEC_OK).is_ok()
}

pub(super) fn check(program: &Path, search_path: &str) -> Result<(), CommandError> {
    let header = if !program.exists() {
        return Err(CommandError::Missing(program.into()));
    } else if !program.is_file() {
        return Err(CommandError::NotAFile(program.into()));
    } else if !is_executable(program) {
        return Err(CommandError::NotExecutable(program.into()));
    } else {
        header(program)
    };
    match header {
        Some(header) if !header.contains('\0') => check_script(program, &header, search_path),
        _ => Ok(()),
    }
}

fn check_script(script: &Path, header: &str, search_path: &str) -> Result<(), CommandError> {
    let words = interpreter_words(header);
    let missing = match words[..] {
        [] => return Err(CommandError::NoInterpreter(script.into())),
        [.., last] if last.ends_with('\r') => {
            return Err(CommandError::CarriageReturn(script.into()));
        }
        [interpreter, ..] if !is_executable(interpreter.as_ref()) => interpreter,
        [env, name]
            if text::file_name(env) == "env"
                && !name.contains(['/', '='])
                && !name.starts_with('-')
                && search(name, search_path).is_none() =>
        {
            name
        }
        _ => return Ok(()),
    };
    Err(CommandError::BadInterpreter { script: script.into(), interpreter: missing.to_owned() })
}

pub(super) fn is_shell_script(program: &Path) -> bool {
    interpreter(program).iter().any(|word| shell::is_shell(word))
}

/// The words of its `#!` line, if it has one.
pub(super) fn interpreter(program: &Path) -> Vec<String> {
    let header = header(program).unwrap_or_default();
    interpreter_words(&header).into_iter().map(str::to_owned).collect()
}

/// The start of the file, or `None` if it may be run but not read.
fn header(program: &Path) -> Option<String> {
    let mut header = Vec::new();
    File::open(program).ok()?.take(HEADER_BYTES).read_to_end(&mut header).ok()?;
    Some(String::from_utf8_lossy(&header).into_owned())
}

fn interpreter_words(header: &str) -> Vec<&str> {
    let line = header.strip_prefix("#!").and_then(|rest| rest.split('\n').next());
    line.unwrap_or_default().split([' ', '\t']).filter(|word| !word.is_empty()).collect()
}

/// What calls a program's `LLVMFuzzerTestOneInput`.
pub(super) enum Harness {
    LibFuzzer,
    AflDriver,
}

/// Looks for a message of each, which survives stripping.
pub(super) fn harness(program: &Path) -> Option<Harness> {
    let messages =
        [r"%lu== ERROR: libFuzzer:\x20deadly signal", r"For stdin input processing,\x20pass '-'"];
    match find_in_file(program, messages) {
        [true, _] => Some(Harness::LibFuzzer),
        [_, true] => Some(Harness::AflDriver),
        _ => None,
    }
}

/// Which of some short patterns the file holds. One that cannot be read holds none.
pub(in crate::exec) fn find_in_file<const N: usize>(path: &Path, patterns: [&str; N]) -> [bool; N] {
    const CHUNK: u64 = 1 << 20;
    const OVERLAP: usize = 64;
    let patterns = patterns.map(|pattern| Regex::new(pattern).expect("the pattern is valid"));
    let mut found = [false; N];
    let Ok(file) = File::open(path) else {
        return found;
    };
    let mut window = Vec::new();
    while (&file).take(CHUNK).read_to_end(&mut window).is_ok_and(|count| count > 0) {
        for (found, pattern) in found.iter_mut().zip(&patterns) {
            *found = *found || pattern.is_match(&window);
        }
        window.drain(..window.len().saturating_sub(OVERLAP));
    }
    found
}
