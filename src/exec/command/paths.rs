//! Makes the user's relative paths absolute, since the target runs in another folder.

use std::env;
use std::path::{Path, PathBuf};

use super::shell;
use super::syntax::{self, INPUT, OUTPUT, Quoting};
use crate::exec::CommandError;

/// Options of Java's whose value is a list of paths.
const PATH_LIST_OPTIONS: [&str; 4] = ["-cp", "-classpath", "--class-path", "--module-path"];

/// The folder that the user typed the command in.
pub(super) struct UserFolder {
    path: String,
    named_files: Vec<PathBuf>,
}

impl UserFolder {
    pub(super) fn new(path: &Path) -> Result<Self, CommandError> {
        Ok(Self { path: unicode(path)?.to_owned(), named_files: Vec::new() })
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
            if entry.starts_with('$') { entry.to_owned() } else { self.join(entry) }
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
            } else if PATH_LIST_OPTIONS.contains(&previous) && !has_placeholder(arg) {
                self.join_list(arg)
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

    /// Resolves `PATH` or `--option=PATH`, into the part before the path and the path.
    fn resolve_word<'a>(&mut self, word: &'a str) -> Option<(&'a str, String)> {
        let (option, path) = self.existing(word).map(|path| ("", path)).or_else(|| {
            let (option, value) = word.split_at(word.find('=')? + 1);
            Some((option, self.existing(value)?))
        })?;
        self.named_files.push(PathBuf::from(&path));
        Some((option, path))
    }

    /// The absolute form of `word`, if it names a file, or names a folder and is written as a path.
    ///
    /// A bare word that matches a folder is more often a subcommand or a filter (`tool test`,
    /// `jq .`), and `unzip -d .` must not unpack into the user's folder.
    pub(super) fn existing(&self, word: &str) -> Option<String> {
        if has_placeholder(word) || word.chars().all(|c| matches!(c, '.' | '/')) {
            return None;
        }
        let path = self.join(word);
        let metadata = Path::new(&path).metadata().ok()?;
        (!metadata.is_dir() || word.contains('/')).then_some(path)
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
            match word.contains(['/', '.']).then(|| self.resolve_word(word)).flatten() {
                Some((option, path)) => resolved.extend([option, &syntax::quote(&path)]),
                None => resolved.push_str(word),
            }
            resolved.extend(script[end..].chars().next());
            start = end + 1;
        }
        resolved
    }
}

pub(super) fn has_placeholder(word: &str) -> bool {
    word.contains(INPUT) || word.contains(OUTPUT)
}

fn unicode(path: &Path) -> Result<&str, CommandError> {
    path.to_str().ok_or_else(|| CommandError::NotUnicode(path.into()))
}
