//! Finds a command's paths below one folder, and moves them below another.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::placeholder::{escape, unescape};
use super::syntax::{self, Quoting};
use super::{Command, render, shell};

/// What may stand on either side of a path in a word: in a list, an option or a script.
const DELIMITERS: &str = " \t\n:,;='\"()<>|&`";

/// How a word spells a path.
#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    /// The word is one path, as it is.
    Path,
    /// An argument or a variable, in which marks are escaped.
    Word,
    /// The script of `sh -c`, in which paths are quoted too.
    Script,
}

impl Command {
    /// The same command, with the paths below `from` now below `to`.
    pub(crate) fn rebased(&self, from: &str, to: &str) -> Self {
        self.map_folder(from, |spelling, quoting| match spelling {
            Spelling::Path => to.to_owned(),
            Spelling::Word => escape(to),
            Spelling::Script => syntax::quote_within(&escape(to), quoting),
        })
    }

    /// The same for [`Command::script_line`], in a script that exports the folder as `$variable`.
    pub(crate) fn rebased_on_variable(&self, from: &str, variable: &str) -> Self {
        self.map_folder(from, |spelling, quoting| match (spelling, quoting) {
            (Spelling::Path | Spelling::Word, _) => render::variable(variable),
            (_, Quoting::Single) => format!("'\"${variable}\"'"),
            (_, Quoting::Double) => format!("${{{variable}}}"),
            (_, Quoting::Bare | Quoting::Escaped) => format!("\"${variable}\""),
        })
    }

    /// What may be the paths below `folder`, from there and the program first. Where a path could
    /// end at several delimiters each is given, so only those that exist are sure.
    pub(crate) fn paths_below(&self, folder: &str) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for (word, spelling) in self.clone().words_mut() {
            for (found, _) in occurrences(word, spelling, folder) {
                let rest = &word[found.end..];
                let ends = rest.match_indices(|c| DELIMITERS.contains(c)).map(|(end, _)| end);
                let ends = ends.filter(|_| spelling != Spelling::Path).chain([rest.len()]);
                let below = ends.filter_map(|end| rest[..end].strip_prefix('/'));
                paths.extend(below.map(|path| match spelling {
                    Spelling::Path => path.to_owned(),
                    _ => unescape(path),
                }));
            }
        }
        let paths = paths.into_iter().map(PathBuf::from);
        paths.filter(|path| path.is_relative() && path.file_name().is_some()).collect()
    }

    fn map_folder(&self, folder: &str, spell: impl Fn(Spelling, Quoting) -> String) -> Self {
        let mut command = self.clone();
        for (word, spelling) in command.words_mut() {
            for (found, quoting) in occurrences(word, spelling, folder).into_iter().rev() {
                word.replace_range(found, &spell(spelling, quoting));
            }
        }
        if let Some(below) = self.cwd.as_deref().and_then(|cwd| cwd.strip_prefix(folder).ok()) {
            let cwd = Path::new(&spell(Spelling::Path, Quoting::Bare)).join(below);
            command.cwd = Some(cwd.components().collect());
        }
        command
    }

    fn words_mut(&mut self) -> impl Iterator<Item = (&mut String, Spelling)> {
        let script = shell::inline_script(&self.program, &self.args);
        let args = self.args.iter_mut().enumerate().map(move |(index, arg)| {
            (arg, if script == Some(index) { Spelling::Script } else { Spelling::Word })
        });
        let paths = [&mut self.program].into_iter().chain(self.valgrind.first_mut());
        let paths =
            paths.chain(self.call.iter_mut().flat_map(|it| [&mut it.module, &mut it.folder]));
        let others = self.options.iter_mut().chain(self.env.values_mut());
        paths
            .map(|path| (path, Spelling::Path))
            .chain(args)
            .chain(others.map(|word| (word, Spelling::Word)))
    }
}

/// Where `word` has a path that begins with `folder`, and how a script quotes that.
fn occurrences(word: &str, spelling: Spelling, folder: &str) -> Vec<(Range<usize>, Quoting)> {
    let mut spellings =
        vec![if spelling == Spelling::Path { folder.into() } else { escape(folder) }];
    if spelling == Spelling::Script {
        let quoted = syntax::quote(&spellings[0]).into_owned();
        let inside = quoted.strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
        spellings.extend(inside.filter(|&inside| inside != spellings[0]).map(String::from));
    }
    let matches = spellings.iter().flat_map(|spelled| word.match_indices(spelled.as_str()));
    let mut found: Vec<_> = matches
        .map(|(start, text)| (start..start + text.len(), syntax::quoting_at(word, start)))
        .filter(|(range, quoting)| {
            let (before, after) = (&word[..range.start], word[range.end..].chars().next());
            let is_whole = match (spelling, after) {
                (_, None | Some('/')) => true,
                (Spelling::Path, _) => false,
                // Where it parts no words, a space belongs to the name of another folder.
                (_, Some(' ')) => spelling == Spelling::Script && *quoting == Quoting::Bare,
                (_, Some(next)) => DELIMITERS.contains(next),
            };
            is_whole && (before.is_empty() || (spelling != Spelling::Path && begins_path(before)))
        })
        .collect();
    found.sort_by_key(|(range, _)| range.start);
    found
}

/// Whether a path begins after `text`: behind a delimiter, an option such as `-I`, or the `@` of a
/// file of arguments.
fn begins_path(text: &str) -> bool {
    let lead = text.rsplit(|c| DELIMITERS.contains(c)).next().unwrap_or_default();
    matches!(lead, "" | "@" | "//") || (lead.starts_with('-') && !lead.contains('/'))
}
