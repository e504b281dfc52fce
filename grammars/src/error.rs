//! What is wrong with a description, and where.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::Request;

/// A mistake in a description, with its fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    /// By its path from the main file's folder.
    pub file: String,
    /// From 1.
    pub line: Option<usize>,
    /// It may quote the file.
    pub message: String,
}

/// A line of a file.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    pub file: Arc<str>,
    pub line: usize,
}

impl Error {
    pub(crate) fn in_file(file: &str, message: impl Into<String>) -> Self {
        Self { file: file.to_owned(), line: None, message: message.into() }
    }

    /// On the line of the byte at `offset` in the file's `text`.
    pub(crate) fn at(file: &str, text: &str, offset: usize, message: impl Into<String>) -> Self {
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Self { line: Some(line), ..Self::in_file(file, message) }
    }

    /// For a `--start` that names none of the `known` rules, or whatever they are called.
    pub(crate) fn no_start<'a>(
        request: Request<'_>,
        noun: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Self {
        let name = request.start.unwrap_or_default();
        let first: Vec<_> = known.clone().take(8).map(|name| format!("`{name}`")).collect();
        let fix = match &first[..] {
            [] => "leave it out".to_owned(),
            first => format!("name one such as {}", first.join(", ")),
        };
        let fix = suggest(name, known, &fix);
        Self::in_file(request.main, format!("there is no {noun} {name:?} for --start; {fix}"))
    }

    /// With the file's path from where `folder`, that of the main file, was named.
    pub fn within(self, folder: &Path) -> Self {
        Self { file: folder.join(self.file).to_string_lossy().into_owned(), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        write!(f, "{:?}{line}: {}", self.file, self.message)
    }
}

impl Location {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error { line: Some(self.line), ..Error::in_file(&self.file, message) }
    }
}

/// A question that offers the likeliest of `known` for a name that is none of them, or else `fix`.
pub(crate) fn suggest<'a>(name: &str, known: impl Iterator<Item = &'a str>, fix: &str) -> String {
    let slips = |other: &str| strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase());
    let alike = known.filter(|other| other.len().abs_diff(name.len()) <= 2 && other.len() <= 200);
    match alike.map(|other| (slips(other), other)).min() {
        Some((slips, other)) if slips <= (name.len() / 3).min(2) => {
            format!("did you mean `{other}`?")
        }
        _ => fix.to_owned(),
    }
}
