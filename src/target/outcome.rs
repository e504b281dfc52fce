//! What a run came to.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::stack::Unwound;

/// One finished run of the target.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) outcome: Outcome,
    /// The end of standard output, then the end of standard error: up to 64 KiB of each, and any
    /// crash report from before that. Raw bytes, so escape them before showing them.
    pub(crate) output: Vec<u8>,
    /// Wall-clock time from the target's start to its end.
    pub(crate) elapsed: Duration,
    /// Set when a rejection looks like an uncaught exception, which `--crash-output` could catch.
    pub(crate) uncaught_exception: Option<Language>,
    /// Where in the output the report that decided the outcome begins.
    pub(crate) report_at: Option<usize>,
    /// Only from a traced run, and only if one of its processes died of a signal.
    pub(crate) trace: Option<Trace>,
}

/// A process at the signal that killed it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Trace {
    pub(crate) signal: Signal,
    pub(crate) stack: Unwound,
    pub(crate) program: String,
    /// Empty unless the run was [`Dumped`](super::Mode::Dumped).
    #[serde(skip)]
    pub(crate) core: Vec<u8>,
}

/// The verdict on a run. It holds no addresses or process ids, so equal faults compare equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
}

/// How a run ended, before it is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Exit(u8),
    Signal(Signal),
    /// Killed for filling its scratch folder.
    ScratchFull,
    /// It killed its parent process, and so was lost.
    KilledParent,
}

/// Why a run counts as a crash.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    Signal(Signal),
    /// A wrapping shell exited with 128 plus this signal.
    InferredSignal(Signal),
    /// For instance `AddressSanitizer` and `heap-buffer-overflow`. Both are plain ASCII words.
    /// Valgrind counts as a sanitizer.
    Sanitizer {
        name: String,
        error: String,
    },
    /// A Rust panic.
    Panic,
    /// An exit status listed in `--crash-exit`.
    CrashExit(u8),
    /// Output that matches `--crash-output`.
    CrashOutput,
}

/// What a run wanted too much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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

/// A signal, shown and stored by name, since numbers differ between architectures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Signal(pub(crate) i32);

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not the name of a signal")]
pub(crate) struct UnknownSignal(String);

impl Outcome {
    /// The signal behind a crash: seen, inferred, or caught by a sanitizer.
    pub(crate) fn signal(&self) -> Option<Signal> {
        match self {
            Self::Crash(Cause::Signal(signal) | Cause::InferredSignal(signal)) => Some(*signal),
            Self::Crash(Cause::Sanitizer { error, .. }) if error == "stack-overflow" => {
                Some(Signal(libc::SIGSEGV))
            }
            Self::Crash(Cause::Sanitizer { error, .. }) => format!("SIG{error}").try_into().ok(),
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

impl From<Signal> for String {
    fn from(signal: Signal) -> Self {
        signal.to_string()
    }
}

impl TryFrom<String> for Signal {
    type Error = UnknownSignal;

    fn try_from(name: String) -> Result<Self, UnknownSignal> {
        let mut signals = (1..=libc::SIGRTMAX()).map(Self);
        signals.find(|signal| signal.to_string() == name).ok_or(UnknownSignal(name))
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match signal_hook::low_level::signal_name(self.0) {
            Some(name) => f.write_str(name),
            None => write!(f, "SIG{}", self.0),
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

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Signal(signal) => signal.fmt(f),
            Self::InferredSignal(signal) => {
                write!(f, "{signal} (inferred from the shell's exit status {})", 128 + signal.0)
            }
            Self::Sanitizer { name, error } => write!(f, "{name}: {error}"),
            Self::Panic => f.write_str("Rust panic"),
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
