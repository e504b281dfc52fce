//! Call stacks: how one is read out of a stopped process, and what its addresses mean.

mod binary;
mod core_file;
mod cxx_runtime;
mod flow;
mod generated;
mod modules;
mod process;
mod registers;
mod runtime;
mod symbols;
mod unwind;
mod walk;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::file_name;
pub(crate) use core_file::core_file;
pub(crate) use cxx_runtime::CxxRuntime;
pub(crate) use process::Thread;
pub(crate) use registers::{Position, Registers};
pub(crate) use runtime::{is_loader, is_runtime_library};
pub(crate) use symbols::{
    function_bytes, is_dead_end, largest_functions, never_returns, resolve, resolve_all,
};
pub(crate) use unwind::{Unwinder, Unwound};
pub(crate) use walk::Walk;

/// A place in the code, in terms that do not depend on where its file was loaded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Address {
    /// The path of the program or library.
    pub module: String,
    /// The address in that file's own numbering, as `addr2line` takes it.
    pub offset: u64,
}

/// One call on a stack, with whatever is known of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Frame {
    pub function: Option<String>,
    pub file: Option<String>,
    pub line: Option<u64>,
    pub module: Option<String>,
    pub offset: Option<u64>,
    /// Whether it is in libc, a sanitizer or a language's own library, where the bug hardly is.
    pub runtime: bool,
    /// Whether it only carries out a failure that its caller decided on, or is in the standard
    /// library of an interpreted language. Signatures keep it, but go on past it.
    pub helper: bool,
    /// The offset at which its function begins, which is known even in a stripped file.
    #[serde(skip)]
    pub entry: Option<u64>,
}

impl Frame {
    /// Sets [`Frame::runtime`] from the other fields.
    pub(crate) fn classified(self) -> Self {
        Self { runtime: runtime::holds(&self), ..self }
    }

    /// The same by the first release's rules, which signatures of that time follow.
    pub(crate) fn classified_formerly(self) -> Self {
        Self { runtime: runtime::held_formerly(&self), helper: false, ..self }
    }

    pub(crate) fn is_in_system_library(&self) -> bool {
        self.module.as_deref().is_some_and(runtime::is_library)
    }

    /// The most exact name for it that leaves out folders, which differ between machines.
    pub(crate) fn place(&self) -> String {
        let inside = self.offset.zip(self.entry).and_then(|(at, entry)| at.checked_sub(entry));
        match (&self.function, self.source(file_name), inside) {
            (Some(function), Some(source), _) => format!("{function} {source}"),
            (None, Some(source), _) => source,
            (Some(function), None, Some(inside)) => format!("{function}+{inside:#x}"),
            (Some(function), None, None) => function.clone(),
            (None, None, _) => self.in_module(self.offset),
        }
    }

    /// A name that all the frames of one function share.
    pub(crate) fn routine(&self) -> String {
        match (&self.function, &self.module) {
            (Some(function), _) => function.clone(),
            (None, Some(_)) => self.in_module(self.entry.or(self.offset)),
            (None, None) => self.place(),
        }
    }

    /// The file and line, or else the module and offset.
    pub(crate) fn location(&self) -> String {
        self.source(|path| path).unwrap_or_else(|| self.in_module(self.offset))
    }

    fn source(&self, shorten: fn(&str) -> &str) -> Option<String> {
        Some(format!("{}:{}", shorten(self.file.as_deref()?), self.line?))
    }

    fn in_module(&self, offset: Option<u64>) -> String {
        let name = self.module.as_deref().or(self.file.as_deref()).map_or("?", file_name);
        offset.map_or_else(|| name.to_owned(), |offset| format!("{name}+{offset:#x}"))
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.function {
            Some(function) => write!(f, "{function} at {}", self.location()),
            None => f.write_str(&self.location()),
        }
    }
}

/// A running thread's stack without the calls that are inlined at its innermost address. Which of
/// those a loop is in when it is stopped is chance.
pub(crate) fn without_passing(stack: &[Frame]) -> &[Frame] {
    let is_inlined = |pair: &&[Frame]| {
        let (inner, outer) = (&pair[0], &pair[1]);
        inner.offset.is_some()
            && (inner.offset, &inner.module) == (outer.offset, &outer.module)
            && inner.function != outer.function
    };
    &stack[stack.windows(2).take_while(is_inlined).count()..]
}

/// The frames of the target's own code. If it has none, as when libc is under test, all of them.
pub(crate) fn own_frames(stack: &[Frame]) -> impl Iterator<Item = &Frame> + Clone {
    let has_own = stack.iter().any(|frame| !frame.runtime);
    stack.iter().filter(move |frame| !(has_own && frame.runtime))
}
