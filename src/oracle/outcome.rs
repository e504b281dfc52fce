//! The classes that runs fall into.

use std::fmt;

use super::{HeapError, Mismatch};
use crate::exec::Status;
use crate::linux::Signal;

/// What a run amounts to. It holds no addresses or process ids, so equal faults compare equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Outcome {
    /// Exit status 0.
    Accepted,
    /// Any other ending that is no finding.
    Rejected(Status),
    Crash(Cause),
    /// Still running at the timeout.
    Hang,
    Oom(Exhaustion),
    /// LeakSanitizer or Valgrind reported lost memory, and nothing worse happened.
    Leak,
    /// It ended well or rejected its input, but a check of that result has failed.
    Mismatch(Mismatch),
    /// Killed before its time was up, and not made again.
    Cut,
}

/// Why a run counts as a crash.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    Signal(Signal),
    /// A wrapping shell exited with 128 plus this signal.
    InferredSignal(Signal),
    /// The program's own handler for this signal made it exit.
    HandledSignal(Signal),
    /// A child died of this signal, and its parent then failed.
    ChildSignal(Signal),
    /// For instance `AddressSanitizer` and `heap-buffer-overflow`. Both are plain ASCII words.
    /// Valgrind counts as a sanitizer.
    Sanitizer {
        name: String,
        error: String,
    },
    /// The heap guard has reported this.
    Heap(HeapError),
    /// A Rust panic.
    Panic,
    /// A panic or a fatal error of Go's runtime.
    GoPanic,
    /// The function of `--call` has raised an exception of this class, which is plain ASCII.
    Exception(String),
    /// An exit status listed in `--crash-exit`.
    CrashExit(u8),
    /// Output that matches `--crash-output`.
    CrashOutput,
}

/// What a run wanted too much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Exhaustion {
    /// Resident memory passed the limit.
    Memory,
    /// The number of its processes passed the limit.
    Processes,
    /// It aborted because an allocation failed.
    Allocation,
}

/// A runtime that ends with an ordinary exit status on an uncaught exception.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Language {
    Python,
    Java,
    Node,
}

/// How programs end themselves on purpose: `abort`, or a trap instruction.
const ABORT_SIGNALS: [i32; 3] = [libc::SIGABRT, libc::SIGILL, libc::SIGTRAP];

impl Outcome {
    /// Whether the target aborted, be it seen as a signal or caught by a sanitizer or by libFuzzer.
    pub(crate) fn is_abort(&self) -> bool {
        match self {
            Self::Crash(Cause::Sanitizer { error, .. }) => {
                matches!(error.as_str(), "ABRT" | "deadly-signal")
            }
            _ => self.signal().is_some_and(|signal| ABORT_SIGNALS.contains(&signal.0)),
        }
    }

    /// Whether the target came to its own end, with nothing wrong.
    pub(crate) fn is_clean(&self) -> bool {
        matches!(self, Self::Accepted | Self::Rejected(_))
    }

    /// Whether it takes the heap guard to see this.
    pub(crate) fn is_heap_error(&self) -> bool {
        matches!(self, Self::Crash(Cause::Heap(_)))
    }

    /// The signal behind a crash: seen, inferred, or caught by a sanitizer.
    pub(crate) fn signal(&self) -> Option<Signal> {
        match self {
            Self::Crash(Cause::Sanitizer { error, .. }) if error == "stack-overflow" => {
                Some(Signal(libc::SIGSEGV))
            }
            Self::Crash(Cause::Sanitizer { error, .. }) => format!("SIG{error}").try_into().ok(),
            _ => self.bare_signal(),
        }
    }

    /// Whether it is a signal that a sanitizer's handler has reported.
    pub(crate) fn is_sanitizers_signal(&self) -> bool {
        self.signal().is_some() && self.bare_signal().is_none()
    }

    /// The signal behind a crash that no report explains.
    pub(crate) fn bare_signal(&self) -> Option<Signal> {
        match *self {
            Self::Crash(
                Cause::Signal(signal)
                | Cause::InferredSignal(signal)
                | Cause::HandledSignal(signal)
                | Cause::ChildSignal(signal),
            ) => Some(signal),
            _ => None,
        }
    }
}

impl Language {
    /// A value for `--crash-output` that matches this runtime's uncaught exceptions.
    pub(crate) fn crash_output(self) -> &'static str {
        match self {
            Self::Python => r"^Traceback \(most recent call last\)",
            Self::Java => r"^Exception in thread ",
            Self::Node => r"^Node\.js v[0-9]",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Accepted => f.write_str("exit status 0"),
            Self::Rejected(status) => status.fmt(f),
            Self::Crash(cause) => cause.fmt(f),
            Self::Hang => f.write_str("still running at the timeout"),
            Self::Oom(exhaustion) => exhaustion.fmt(f),
            Self::Leak => f.write_str("memory leak"),
            Self::Mismatch(mismatch) => mismatch.fmt(f),
            Self::Cut => f.write_str("cut short"),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Signal(signal) => signal.fmt(f),
            Self::InferredSignal(signal) => {
                write!(f, "{signal} (inferred from the shell's exit status {})", 128 + signal.0)
            }
            Self::HandledSignal(signal) => write!(f, "{signal} (its handler exited)"),
            Self::ChildSignal(signal) => write!(f, "{signal} (in a child process)"),
            Self::GoPanic => f.write_str("Go panic"),
            Self::Sanitizer { name, error } => write!(f, "{name}: {error}"),
            Self::Heap(error) => error.fmt(f),
            Self::Panic => f.write_str("Rust panic"),
            Self::Exception(name) => write!(f, "uncaught {name}"),
            Self::CrashExit(code) => write!(f, "exit status {code} (--crash-exit)"),
            Self::CrashOutput => f.write_str("output matches --crash-output"),
        }
    }
}

impl fmt::Display for Exhaustion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Memory => "passed the memory limit",
            Self::Processes => "started too many processes",
            Self::Allocation => "an allocation failed",
        })
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
