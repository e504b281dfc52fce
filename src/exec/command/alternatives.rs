//! Reads a value of `--vary`: alternatives between bars, each written as a part of a command.

use std::env;

use super::paths::UserFolder;
use super::syntax::{self, Quoting};
use super::{Command, placeholder, shell};
use crate::exec::CommandError;

impl Command {
    /// The words of each alternative in `line`, with paths resolved as those of the arguments are.
    pub(crate) fn alternatives(&mut self, line: &str) -> Result<Vec<Vec<String>>, CommandError> {
        let here = env::current_dir()
            .map_err(|source| CommandError::Folder { path: ".".into(), source })?;
        let mut folder = UserFolder::new(&here, self.cwd.is_none())?;
        let mut alternatives = split_alternatives(line)?;
        for words in &mut alternatives {
            let escaped: Vec<_> = words.iter().map(|word| folder.escape_in(word)).collect();
            *words = folder.resolve_arguments("", &escaped);
        }
        self.files.extend(folder.into_named_files());
        Ok(alternatives)
    }

    /// Whether options would go to a program that only starts the one under test.
    pub(crate) fn gives_options_to_wrapper(&self) -> bool {
        !self.places_options()
            && (shell::is_launcher(&self.program) || shell::wraps(&self.program, &self.args))
    }
}

/// The words of each alternative, as they were typed. A bar in quotes is part of a word.
pub(crate) fn split_alternatives(line: &str) -> Result<Vec<Vec<String>>, CommandError> {
    let fault = |why| CommandError::Alternatives { line: line.to_owned(), why };
    let bars = syntax::scan(line).filter(|&(_, c, quoting)| c == '|' && quoting == Quoting::Bare);
    let (mut alternatives, mut start) = (Vec::new(), 0);
    for end in bars.map(|(offset, ..)| offset).chain([line.len()]) {
        alternatives.push(syntax::split(&line[start..end]).map_err(|error| match error {
            CommandError::UnclosedQuote => fault("has a quote that is never closed"),
            _ => fault("has an operator of the shell, but no shell reads it; put that in quotes"),
        })?);
        start = end + 1;
    }
    let mut words = alternatives.iter().flatten();
    if words.clone().next().is_none() {
        Err(fault("names no option; write alternatives between bars, as in '--fast|--slow|'"))
    } else if words.clone().any(|word| word.contains(['\0', '\n'])) {
        Err(fault("has a line break or a NUL inside a word, which a corpus could not record"))
    } else if words.any(|word| placeholder::has_options(word)) {
        Err(fault("holds @vary@, which belongs in the command, where the options go"))
    } else {
        Ok(alternatives)
    }
}
