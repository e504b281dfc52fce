//! A place in a grammar's text.

use std::sync::Arc;

use crate::Error;
use crate::error::Location;

/// How deep a grammar's brackets may nest.
const DEEPEST: usize = 64;

#[derive(Clone)]
pub(crate) struct Scanner<'a> {
    rest: &'a str,
    at: Location,
    depth: usize,
}

impl<'a> Scanner<'a> {
    /// `text` begins on this `line` of `file`.
    pub fn new(file: &Arc<str>, line: usize, text: &'a str) -> Self {
        Self { rest: text, at: Location { file: Arc::clone(file), line }, depth: 0 }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn location(&self) -> Location {
        self.at.clone()
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    /// Takes so many bytes, which must end with a character.
    pub fn take(&mut self, len: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(len);
        self.at.line += taken.matches('\n').count();
        taken
    }

    pub fn take_char(&mut self) -> Option<char> {
        self.peek().inspect(|char| _ = self.take(char.len_utf8()))
    }

    pub fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|char| !is_wanted(char)).unwrap_or(self.rest.len()))
    }

    /// Takes all up to the next `end`, and that too, if there is one.
    pub fn take_through(&mut self, end: &str) -> Option<&'a str> {
        let inside = self.take(self.rest.find(end)?);
        self.take(end.len());
        Some(inside)
    }

    /// Takes `text` if it comes next.
    pub fn eat(&mut self, text: &str) -> bool {
        self.rest.starts_with(text).then(|| self.take(text.len())).is_some()
    }

    /// Goes inside a bracket, which [`Self::leave`] ends.
    pub fn enter(&mut self) -> Result<(), Error> {
        self.depth += 1;
        let limit = "brackets may nest 64 deep; move the inner ones into a rule of their own";
        if self.depth > DEEPEST { Err(self.at.error(limit)) } else { Ok(()) }
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// The error for something else than `wanted` here.
    pub fn expected(&self, wanted: &str) -> Error {
        let word: String =
            self.rest.chars().take_while(|it| !it.is_whitespace()).take(20).collect();
        let found = if word.is_empty() { "the end".to_owned() } else { format!("{word:?}") };
        self.at.error(format!("found {found}; write {wanted}"))
    }
}
