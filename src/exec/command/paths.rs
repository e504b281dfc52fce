//! Makes the user's relative paths absolute, since the target runs in another folder.

use std::env;
use std::path::{Path, PathBuf};

use super::placeholder::{INPUT, OUTPUT, escape, has_placeholder, unescape};
use super::syntax::{self, Quoting};
use super::{shell, tool_options};
use crate::exec::CommandError;
use crate::text;

/// Options of Java's whose value is a list of paths.
pub(super) const PATH_LIST_OPTIONS: [&str; 4] =
    ["-cp", "-classpath", "--class-path", "--module-path"];

/// The folder that the user typed the command in.
pub(super) struct UserFolder {
    path: String,
    runs_in_scratch: bool,
    named_files: Vec<PathBuf>,
}

impl UserFolder {
    pub(super) fn new(path: &Path, runs_in_scratch: bool) -> Result<Self, CommandError> {
        Ok(Self { path: unicode(path)?.to_owned(), runs_in_scratch, named_files: Vec::new() })
    }

    /// Whether the user has chosen no working folder, and so thinks of this one as the target's.
    pub(super) fn runs_in_scratch(&self) -> bool {
        self.runs_in_scratch
    }

    /// Keeps the marks in this folder's own path from being filled in, as in `"$PWD/out"`.
    pub(super) fn escape_in(&self, word: &str) -> String {
        word.replace(&self.path, &escape(&self.path))
    }

    pub(super) fn absolute(&self, path: &Path) -> Result<String, CommandError> {
        unicode(path).map(|path| self.join(path))
    }

    /// `path` as seen from this folder. No shell has expanded a leading `~/`, so that happens here.
    pub(super) fn join(&self, path: &str) -> String {
        match (path.strip_prefix("~/"), env::var("HOME")) {
            (Some(rest), Ok(home)) => format!("{home}/{rest}"),
            _ if path.starts_with('/') => path.to_owned(),
            _ if matches!(path, "" | ".") => self.path.clone(),
            _ => {
                let path = path.strip_prefix("./").unwrap_or(path);
                format!("{}/{path}", self.path.trim_end_matches('/'))
            }
        }
    }

    /// Makes each entry of a list such as `PATH` absolute, but for the loader's `$ORIGIN`.
    pub(super) fn join_list(&self, list: &str) -> String {
        let join = |entry: &str| {
            let is_of_run = has_placeholder(entry) && self.existing(entry).is_none();
            match entry.starts_with('$') || is_of_run {
                true => entry.to_owned(),
                false => escape(&self.join(&unescape(entry))),
            }
        };
        list.split(':').map(join).collect::<Vec<_>>().join(":")
    }

    pub(super) fn resolve_arguments(&mut self, program: &str, args: &[String]) -> Vec<String> {
        let script = shell::inline_script(program, args);
        let mut previous = "";
        let mut resolved = Vec::new();
        for (index, arg) in args.iter().enumerate() {
            resolved.push(if script == Some(index) {
                self.resolve_script(arg)
            } else if PATH_LIST_OPTIONS.contains(&previous) {
                self.join_list(arg)
            } else if let Some((name, options)) = self.resolve_tool_options(arg) {
                format!("{name}={options}")
            } else if let Some((option, path)) = self.resolve_word(arg) {
                format!("{option}{path}")
            } else {
                arg.clone()
            });
            previous = arg;
        }
        resolved
    }

    pub(super) fn into_named_files(self) -> Vec<PathBuf> {
        self.named_files
    }

    /// Resolves a word such as `ASAN_OPTIONS=...`, into its name and its value, if that changes.
    fn resolve_tool_options(&self, word: &str) -> Option<(String, String)> {
        let (name, value) = syntax::assignment(word)?;
        let resolved = tool_options::resolve(name, value, self).filter(|it| it != value)?;
        Some((name.to_owned(), resolved))
    }

    /// Resolves `PATH` or `--option=PATH`, into the part before the path and the path.
    fn resolve_word<'a>(&mut self, word: &'a str) -> Option<(&'a str, String)> {
        let (option, path) = self.existing(word).map(|path| ("", path)).or_else(|| {
            let (option, value) = word.split_at(word.find('=')? + 1);
            Some((option, self.existing(value)?))
        })?;
        self.named_files.push(unescape(&path).into());
        Some((option, path))
    }

    /// The absolute form of `word`, if it names a file, or names a folder and is written as a path.
    ///
    /// A bare word that matches a folder is more often a subcommand or a filter (`tool test`,
    /// `jq .`), and `unzip -d .` must not unpack into the user's folder.
    pub(super) fn existing(&self, word: &str) -> Option<String> {
        // A mark is part of a name only in what is plainly a path.
        let may_be_filled = !word.contains('/') || [INPUT, OUTPUT].contains(&text::file_name(word));
        if (has_placeholder(word) && may_be_filled) || word.chars().all(|c| matches!(c, '.' | '/'))
        {
            return None;
        }
        let path = self.join(&unescape(word));
        let metadata = Path::new(&path).metadata().ok()?;
        (!metadata.is_dir() || word.contains('/')).then(|| escape(&path))
    }

    /// Resolves the unquoted words of `sh -c SCRIPT` that look like paths.
    fn resolve_script(&mut self, script: &str) -> String {
        let ends = syntax::scan(script)
            .filter(|&(_, c, quoting)| quoting == Quoting::Bare && " \t\n|&;<>()".contains(c))
            .map(|(offset, ..)| offset);
        let mut resolved = String::new();
        let mut start = 0;
        for end in ends.chain([script.len()]) {
            let word = &script[start..end];
            resolved.push_str(&self.resolve_in_script(word).unwrap_or_else(|| word.to_owned()));
            resolved.extend(script[end..].chars().next());
            start = end + 1;
        }
        resolved
    }

    fn resolve_in_script(&mut self, word: &str) -> Option<String> {
        // Only the shell knows what an expansion will give.
        let unquoted = shell_words::split(word).ok().filter(|_| !word.contains(['$', '`']));
        if let Some((name, options)) =
            unquoted.and_then(|it| self.resolve_tool_options(it.first()?))
        {
            return Some(format!("{name}={}", syntax::quote(&options)));
        }
        let (option, path) = word.contains(['/', '.']).then(|| self.resolve_word(word))??;
        Some(format!("{option}{}", syntax::quote(&path)))
    }
}

fn unicode(path: &Path) -> Result<&str, CommandError> {
    path.to_str().ok_or_else(|| CommandError::NotUnicode(path.into()))
}
