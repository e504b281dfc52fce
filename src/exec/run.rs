//! What a run came to, before it is judged.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Comparison, Feedback};
use crate::linux::{Signal, Termination};
use crate::stack::Unwound;

/// One finished run of the target.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub ending: Ending,
    /// The end of standard output, then the end of standard error: up to 64 KiB of each, and any
    /// landmark from before that. Raw bytes, so escape them before showing them.
    pub output: Vec<u8>,
    /// Where in that standard error begins.
    pub stderr_at: usize,
    /// Empty unless the target [keeps](super::Target::keeps_product) it.
    pub product: Product,
    /// Wall-clock time from the target's start to its end.
    pub elapsed: Duration,
    /// Whether a fork server made it.
    pub is_forked: bool,
    /// What it reached, if its engine can tell.
    pub feedback: Option<Feedback>,
    /// Empty unless the run was made to record them.
    pub comparisons: Vec<Comparison>,
    /// Whether a tracer followed its first process from start to end.
    pub is_watched: bool,
    /// Only if something happened that a tracer saw, which may be so in a run that it left early.
    pub trace: Option<Trace>,
}

/// All that a run has written but its errors, with `.` for the path of its scratch folder.
///
/// Past 64 MiB, the rest of either part is replaced by a line with its length and its hash.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Product {
    pub stdout: Vec<u8>,
    /// That of `@out@`, if it is a regular file.
    pub file: Vec<u8>,
}

/// What the supervisor saw of a run's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Ended(Status),
    /// It ended by itself, but had passed the memory limit between two checks.
    EndedOverLimit(Status),
    TimedOut,
    /// Killed for its resident memory.
    TooMuchMemory,
    /// Killed for the number of its processes.
    TooManyProcesses,
}

/// How a run's first process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Status {
    Exit(u8),
    Signal(Signal),
    /// Killed for filling its scratch folder.
    ScratchFull,
    /// It killed its parent process, and so was lost.
    KilledParent,
}

/// The stack of a thread, at the moment that tells most about its run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Trace {
    pub event: Event,
    pub stack: Unwound,
    pub program: String,
    /// Empty unless the run was [`Dumped`](super::Mode::Dumped).
    #[serde(skip)]
    pub core: Vec<u8>,
}

/// The moment of a [`Trace`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Event {
    /// The run's first process died of this signal. If a wrapper only passed the signal on, or
    /// turned it into an exit status, the stack is that of the process that had it first.
    Death(Signal),
    /// Another process died of a fault or an abort of its own, and the first one went on.
    ChildDeath(Signal),
    /// A process exited from inside its handler for this signal. The stack is where it arrived.
    ExitInHandler(Signal),
    /// The run passed its time or its memory. The stack has the calls that did not return.
    Limit,
}

impl From<Termination> for Status {
    fn from(termination: Termination) -> Self {
        match termination {
            Termination::Exit(code) => Self::Exit(code),
            Termination::Signal(signal) => Self::Signal(signal),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exit(code) => write!(f, "exit status {code}"),
            Self::Signal(signal) => signal.fmt(f),
            Self::ScratchFull => f.write_str("filled its scratch folder"),
            Self::KilledParent => f.write_str("killed its parent process"),
        }
    }
}
