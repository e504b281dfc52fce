//! Runs the program under test.
//!
//! A [`Command`] says what to start, a [`Target`] adds its limits, and a [`Runner`] turns an input
//! into a [`Run`]. A target's crash is data; an [`Error`] means that it could not be run.
//!
//! Each runner has processes of its own, which are this executable started again. So `main` must
//! call [`supervise_if_asked`] before anything else.

pub(crate) mod call;
mod channel;
mod choice;
mod command;
mod coverage;
mod error;
pub(crate) mod guard;
mod harness;
mod method;
pub(crate) mod probe;
mod run;
mod runner;
mod supervisor;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub(crate) use choice::{Calibration, Choice, Engine, Fitness, SLOW_RUN};
pub(crate) use command::{Command, FileWatch, OUTPUT_NAME, split_alternatives};
pub(crate) use coverage::{BlockMap, Feedback, Hit, Reach};
pub(crate) use error::{CommandError, Error};
pub(crate) use guard::HeapGuard;
pub(crate) use method::{Method, Protocol, StoppingPoint};
pub(crate) use run::{Ending, Event, Product, Run, Status, Trace};
pub(crate) use runner::Runner;
pub(crate) use supervisor::supervise_if_asked;

pub(crate) use crate::code::Comparison;

/// The longest file name that Linux allows.
const NAME_MAX: usize = 255;

/// What a run is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Mode {
    /// To judge an input. Sanitizers print bare addresses, as naming them takes many runs' time.
    Quick,
    /// To see what happens without a tracer.
    Unwatched,
    /// To be read: sanitizers name their frames, and Rust prints its backtrace.
    Verbose,
    /// To get a [`Trace`] at any cost: even a sanitized program is watched.
    Traced,
    /// The same, with a core file.
    Dumped,
}

/// Something that makes runs quicker or more telling, but that a target may not bear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Shortcut {
    /// The fork server puts its memory back, in place of forking.
    Rewinding,
    /// The fork server waits until the program first touches its input.
    LateStop,
    /// Runs are made by a server.
    Server,
    /// Runs are watched through `ptrace`.
    Watching,
    /// A stock program's blocks are seen through breakpoints in its code.
    Breakpoints,
    /// Sanitizers do not name their frames, and so cannot suppress errors by name.
    BareAddresses,
    /// ASan, which cannot be watched, keeps the program from installing handlers for faults.
    SanitizerHandlers,
}

impl Mode {
    pub(crate) fn is_traced(self) -> bool {
        matches!(self, Self::Traced | Self::Dumped)
    }
}

/// A command, with the limits it runs under.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Target {
    /// What to start, where, and with which variables.
    pub command: Command,
    /// The input's file name in the scratch folder, such as `input.gif`.
    pub input_name: String,
    /// Bytes of resident memory, summed over the target and its descendants.
    pub memory_limit: u64,
    /// Whether Landlock confines the target. [`probe::sandbox_gap`] tells what this kernel lacks.
    pub sandbox: bool,
    /// Where a sandboxed target may write besides its scratch folder. Absolute, if it is stored.
    pub allow_write: Vec<PathBuf>,
    pub heap_guard: HeapGuard,
    /// Why it cannot have the guard, once [`Target::find_guard_obstacle`] has looked.
    pub guard_obstacle: Option<guard::Obstacle>,
    /// The program that it is compared with, which runs under the same limits.
    pub second: Option<Command>,
    /// Whether each run comes with its [`Product`].
    pub keeps_product: bool,
}

impl Target {
    /// A target with 2 GiB of memory, no sandbox and no heap guard.
    pub(crate) fn new(command: Command, input_name: impl Into<String>) -> Self {
        Self {
            command,
            input_name: input_name.into(),
            memory_limit: 2 << 30,
            sandbox: false,
            allow_write: Vec::new(),
            heap_guard: HeapGuard::Off,
            guard_obstacle: None,
            second: None,
            keeps_product: false,
        }
    }

    /// The program that it is compared with, as a target of its own.
    pub(crate) fn second_target(&self) -> Option<Self> {
        let command = self.second.clone()?;
        Some(Self { command, second: None, heap_guard: HeapGuard::Off, ..self.clone() })
    }

    /// Whether that gets the options of `--vary` too: it has a place for them, or is another build.
    pub(crate) fn shares_options(&self) -> bool {
        self.second.as_ref().is_some_and(|second| {
            second.places_options()
                || second.program().file_name() == self.command.program().file_name()
        })
    }

    pub(crate) fn find_guard_obstacle(&mut self) {
        self.guard_obstacle = guard::Obstacle::of(&self.command);
    }

    /// Whether a run that asks for the heap guard gets it.
    pub(crate) fn can_be_guarded(&self) -> bool {
        self.heap_guard != HeapGuard::Off && self.guard_obstacle.is_none()
    }

    /// Whether the guard or something better would show a heap error.
    pub(crate) fn shows_heap_errors(&self) -> bool {
        self.can_be_guarded() || self.guard_obstacle.as_ref().is_some_and(|it| it.checks_heap())
    }

    /// Finds what would keep every run from working. Call it on a new or a loaded target.
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.command.check()?;
        self.second.iter().try_for_each(Command::check)?;
        let name = self.input_name.as_str();
        if matches!(name, "" | "." | "..") || name.contains(['/', '\0']) || name.len() > NAME_MAX {
            return Err(Error::InputName(name.to_owned()));
        }
        for path in &self.allow_write {
            path.metadata().map_err(|source| Error::AllowWrite { path: path.clone(), source })?;
        }
        Ok(())
    }
}
