//! The variables that are set for the target on top of the inherited ones.

use std::collections::BTreeMap;
use std::env;

use super::paths::UserFolder;
use super::placeholder::{OPTIONS, escape, unescape};
use super::{syntax, tool_options};
use crate::exec::CommandError;
use crate::text;

pub(super) type Variables = BTreeMap<String, String>;

/// Lists of places that code is loaded from.
const SEARCH_PATHS: [&str; 5] = ["PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "CLASSPATH", "NODE_PATH"];

/// Aborting makes an error visible even if a wrapper hides the report. `disable_coredump` would
/// replace our core limit of 1 by 0, which a piped core handler ignores.
const SANITIZER_OPTIONS: [(&str, &str); 4] = [
    ("ASAN_OPTIONS", "abort_on_error=1:disable_coredump=0"),
    ("MSAN_OPTIONS", "abort_on_error=1:disable_coredump=0"),
    ("TSAN_OPTIONS", "abort_on_error=1:disable_coredump=0:halt_on_error=1"),
    ("UBSAN_OPTIONS", "abort_on_error=1:disable_coredump=0:halt_on_error=1:print_stacktrace=1"),
];

/// Adds absolute search paths and sanitizer options to the variables that the user gave.
pub(super) fn complete(
    mut variables: Variables,
    program: &str,
    args: &[String],
    folder: &UserFolder,
) -> Result<Variables, CommandError> {
    for (name, value) in &mut variables {
        if !syntax::is_variable_name(name) {
            return Err(CommandError::VariableName(name.clone()));
        }
        *value = folder.escape_in(value);
        if let Some(path) = folder.existing(value).filter(|_| value.contains(['/', '.'])) {
            *value = path;
        }
    }
    add_implied_search_path(&mut variables, text::file_name(program), args);
    resolve_search_paths(&mut variables, folder);
    resolve_tool_options(&mut variables, folder);
    add_sanitizer_options(&mut variables);
    Ok(variables)
}

/// The target's `PATH`.
pub(super) fn search_path(variables: &Variables) -> String {
    lookup(variables, "PATH").map_or_else(|| "/usr/bin:/bin".to_owned(), |list| unescape(&list))
}

/// An inherited value has no placeholders, whatever it holds.
pub(super) fn lookup(variables: &Variables, name: &str) -> Option<String> {
    variables.get(name).cloned().or_else(|| env::var(name).ok().map(|value| escape(&value)))
}

/// `java Main`, `python3 -m tool` and `python3 -c CODE` load code from the current folder unasked.
fn add_implied_search_path(variables: &mut Variables, program: &str, args: &[String]) {
    let mut options = args.iter().take_while(|arg| arg.starts_with('-') || *arg == OPTIONS);
    if program == "java" && lookup(variables, "CLASSPATH").is_none() {
        variables.insert("CLASSPATH".into(), ".".into());
    } else if program.starts_with("python") && options.any(|arg| arg == "-m" || arg == "-c") {
        let given = lookup(variables, "PYTHONPATH");
        let list = given.map_or_else(|| ".".to_owned(), |list| format!(".:{list}"));
        variables.insert("PYTHONPATH".into(), list);
    }
}

fn resolve_search_paths(variables: &mut Variables, folder: &UserFolder) {
    for name in SEARCH_PATHS {
        let list = lookup(variables, name).filter(|list| !list.is_empty());
        let Some(list) = list else { continue };
        let absolute = folder.join_list(&list);
        // The others are recorded even if unchanged, as they decide which code a finding is about.
        if name != "PATH" || absolute != list {
            variables.insert(name.to_owned(), absolute);
        }
    }
}

fn resolve_tool_options(variables: &mut Variables, folder: &UserFolder) {
    // Valgrind reads the file after the variable.
    if let Some(file) = tool_options::valgrindrc(folder) {
        let all: Vec<_> =
            lookup(variables, tool_options::VALGRIND).into_iter().chain([file]).collect();
        variables.insert(tool_options::VALGRIND.to_owned(), all.join(" "));
    }
    for name in tool_options::variables() {
        let Some(value) = lookup(variables, name) else { continue };
        let resolved = tool_options::resolve(name, &value, folder).filter(|it| *it != value);
        variables.extend(resolved.map(|resolved| (name.to_owned(), resolved)));
    }
}

fn add_sanitizer_options(variables: &mut Variables) {
    let chosen = all_sanitizer_options(variables);
    let is_free =
        |option: &&str| option.split_inclusive('=').next().is_some_and(|key| !chosen.contains(key));
    for (name, defaults) in SANITIZER_OPTIONS {
        let users = lookup(variables, name);
        let options: Vec<_> = defaults.split(':').filter(is_free).chain(users.as_deref()).collect();
        variables.insert(name.to_owned(), options.join(":"));
    }
}

/// One runtime reads several of these variables, so a default of ours in one would override the
/// user's choice in another.
pub(super) fn all_sanitizer_options(variables: &Variables) -> String {
    sanitizer_variables().filter_map(|name| lookup(variables, name)).collect()
}

pub(super) fn sanitizer_variables() -> impl Iterator<Item = &'static str> {
    SANITIZER_OPTIONS.iter().map(|&(name, _)| name).chain(["LSAN_OPTIONS"])
}

/// Whether a variable holds our sanitizer options and nothing of the user's.
pub(super) fn is_our_default(name: &str, value: &str) -> bool {
    SANITIZER_OPTIONS.contains(&(name, value))
}
