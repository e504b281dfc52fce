//! Gathers what a failed run says of its error, its place and its stack.

use super::{helpers, report};
use crate::exec::{Event, Trace};
use crate::linux::Signal;
use crate::oracle::{Cause, Exhaustion, Outcome, Subject, Verdict};
use crate::stack::{self, Frame};
use crate::text;
use crate::triage::printed::{self, Exception, go, guard, native, rust};

/// Fewer would join the callers of one small function, and more would split one bug by its callers.
const KEY_FRAMES: usize = 3;

/// The frames of `abort` itself, which cannot be told by name in a stripped, static program.
pub(super) const ABORT_FRAMES: usize = 3;

/// One wild access is a SIGSEGV, a SIGBUS or any of a sanitizer's errors, by where it lands.
pub(super) const MEMORY_ERROR: &str = "memory error";

/// A signature in the making.
pub(super) struct Clues {
    pub error: String,
    /// A place in the source that the target named.
    pub place: Option<String>,
    pub stack: Vec<Frame>,
    /// How many frames count.
    pub depth: usize,
    pub shape: Shape,
    /// What the group `key` of `--crash-output` has matched.
    pub users_key: Option<String>,
}

/// What the innermost frames of a stack say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// They are where the failure happened.
    Exact,
    /// They are the functions that were running when a limit was passed, at no particular line.
    Running,
    /// They are wherever the stack happened to run out.
    Overflow,
    /// The same, in a runtime that prints too few frames to tell a recursion by their number.
    ShortOverflow,
}

impl Clues {
    pub(super) fn new(error: impl Into<String>, stack: Vec<Frame>) -> Self {
        let (error, depth, shape) = (error.into(), KEY_FRAMES, Shape::Exact);
        Self { error, place: None, stack, depth, shape, users_key: None }
    }

    pub(super) fn gather(verdict: &Verdict, subject: &Subject) -> Self {
        let mut clues = Self::read(verdict, subject);
        if clues.is_in_abort(verdict) {
            clues.depth += ABORT_FRAMES;
        }
        helpers::look_past(&mut clues, &verdict.outcome, subject);
        if let Outcome::Crash(Cause::CrashOutput | Cause::CrashExit(_)) = verdict.outcome {
            clues.users_key = subject.rules.key_in(&verdict.run.output);
            clues.error.extend(clues.users_key.iter().map(|key| format!(" [{key}]")));
        }
        clues
    }

    /// What the run says, before any frame is passed over.
    pub(super) fn read(verdict: &Verdict, subject: &Subject) -> Self {
        let report = report(verdict).unwrap_or_default();
        let reported = |error| Self::new(error, native::sanitizer_stack(&report));
        let running = |error| Self { shape: Shape::Running, ..Self::new(error, Vec::new()) };
        let mut clues = match (&verdict.outcome, verdict.outcome.bare_signal()) {
            (_, Some(signal)) => Self::of_signal(signal, &text::plain(&verdict.run.output)),
            (Outcome::Crash(Cause::Sanitizer { name, error }), _) => {
                Self::of_sanitizer(name, error, &report)
            }
            (Outcome::Crash(Cause::Heap(_)), _) => {
                Self::new(MEMORY_ERROR, guard::Report::read(&report).happened)
            }
            (Outcome::Crash(Cause::Panic), _) => Self::of_panic(rust::place(&report), &report),
            (Outcome::Crash(Cause::GoPanic), _) => Self::of_go(&report),
            (Outcome::Crash(Cause::Exception(name)), _) => {
                Self::of_exception(Some(printed::raised(&report, name)), verdict)
            }
            (Outcome::Crash(_), _) => {
                Self::of_exception(printed::exception(&text::plain(&verdict.run.output)), verdict)
            }
            (Outcome::Oom(Exhaustion::Allocation), _) if report.starts_with("fatal error: ") => {
                Self::new("failed allocation", go::stack(&report))
            }
            (Outcome::Oom(Exhaustion::Allocation), _) if subject.target.command.call.is_some() => {
                Self {
                    depth: 1,
                    ..Self::new("failed allocation", printed::raised(&report, "").stack)
                }
            }
            (Outcome::Oom(Exhaustion::Allocation), _) => reported("failed allocation"),
            (Outcome::Leak, _) => reported("leak"),
            (Outcome::Hang, _) => running("timeout".to_owned()),
            (other, _) => running(other.to_string()),
        };
        if let Some(trace) = telling_trace(verdict).filter(|_| clues.stack.is_empty()) {
            clues.stack = stack::resolve_all(&trace.stack.addresses);
            if trace.stack.faulted_on_stack {
                clues.shape = Shape::Overflow;
            }
        }
        clues.drop_frames_of_input(subject);
        clues
    }

    /// A line of the input, in an interpreter's stack, is not where the bug is.
    pub(super) fn drop_frames_of_input(&mut self, subject: &Subject) {
        let input = Some(&*subject.target.input_name);
        self.stack.retain(|frame| frame.file.as_deref().map(text::file_name) != input);
    }

    /// Whether the innermost frames are those of an `abort` that has no name.
    pub(super) fn is_in_abort(&self, verdict: &Verdict) -> bool {
        let abort = Signal(libc::SIGABRT);
        let events = [Event::Death(abort), Event::ChildDeath(abort), Event::ExitInHandler(abort)];
        let trace = telling_trace(verdict).filter(|trace| events.contains(&trace.event));
        // A stack that a sanitizer prints before it aborts begins elsewhere.
        let innermost = trace.and_then(|trace| trace.stack.addresses.first());
        (self.stack.first().zip(innermost))
            .is_some_and(|(frame, address)| !frame.runtime && frame.offset == Some(address.offset))
    }

    fn of_signal(signal: Signal, output: &str) -> Self {
        let named = |error: &str| Self::new(error, Vec::new());
        match signal.0 {
            libc::SIGSEGV | libc::SIGBUS => named(MEMORY_ERROR),
            // The callers' addresses are what has been overwritten.
            libc::SIGABRT if output.contains("*** stack smashing detected ***") => {
                Self { depth: 1, ..named(MEMORY_ERROR) }
            }
            libc::SIGABRT => match (native::assertion(output), native::jvm_frame(output)) {
                (place @ Some(_), _) => Self { place, ..named("assertion") },
                (None, frame) => Self::new(signal.to_string(), Vec::from_iter(frame)),
            },
            _ => named(&signal.to_string()),
        }
    }

    fn of_sanitizer(name: &str, error: &str, report: &str) -> Self {
        let mut stack = native::sanitizer_stack(report);
        if let Some(place) = native::undefined_place(report) {
            let place = Some(text::file_name(place).to_owned());
            return Self { place, depth: 0, ..Self::new("undefined behaviour", stack) };
        }
        if name == "libFuzzer" {
            // Its signal handler comes first, and has no name in a stripped harness.
            stack.drain(..stack.iter().position(Frame::is_in_system_library).unwrap_or(0));
        }
        let class = match (name, error) {
            (_, "ABRT" | "FPE" | "ILL" | "TRAP") => format!("SIG{error}"),
            ("AddressSanitizer", _) | (_, "SEGV" | "BUS") => MEMORY_ERROR.to_owned(),
            ("Valgrind", _) if error.starts_with("invalid") => MEMORY_ERROR.to_owned(),
            _ => error.replace('-', " "),
        };
        let shape = if error == "stack-overflow" { Shape::Overflow } else { Shape::Exact };
        Self { shape, ..Self::new(class, stack) }
    }

    pub(super) fn of_panic(path: Option<&str>, report: &str) -> Self {
        let (path, stack) = (path.unwrap_or("?"), rust::stack(report));
        // One file name, such as `mod.rs`, may stand for many files.
        let place = &path[path.rmatch_indices('/').nth(1).map_or(0, |(slash, _)| slash + 1)..];
        if (Frame { file: Some(path.to_owned()), ..Frame::default() }).classified().runtime {
            // Many bugs panic at one place in the standard library, so the callers are needed too.
            return Self::new(format!("panic at {place}"), stack);
        }
        Self { place: Some(place.to_owned()), depth: 0, ..Self::new("panic", stack) }
    }

    fn of_go(report: &str) -> Self {
        let error = go::error(report);
        let shape = if error.contains("stack overflow") { Shape::Overflow } else { Shape::Exact };
        Self { shape, ..Self::new(error, go::stack(report)) }
    }

    pub(super) fn of_exception(exception: Option<Exception>, verdict: &Verdict) -> Self {
        let Some(Exception { name, stack }) = exception else {
            return Self::new(verdict.outcome.to_string(), Vec::new());
        };
        let is_overflow = matches!(&*name, "RecursionError" | "java.lang.StackOverflowError")
            || text::plain(&verdict.run.output).contains("RangeError: Maximum call stack size");
        let shape = if is_overflow { Shape::ShortOverflow } else { Shape::Exact };
        Self { depth: 1, shape, ..Self::new(name, stack) }
    }
}

/// The run's trace, if that is of the failure which decided the outcome.
fn telling_trace(verdict: &Verdict) -> Option<&Trace> {
    verdict.run.trace.as_ref().filter(|trace| match verdict.outcome {
        Outcome::Hang | Outcome::Oom(Exhaustion::Memory | Exhaustion::Processes) => {
            trace.event == Event::Limit
        }
        Outcome::Crash(
            Cause::Heap(_)
            | Cause::Panic
            | Cause::GoPanic
            | Cause::Exception(_)
            | Cause::CrashExit(_)
            | Cause::CrashOutput,
        ) => false,
        _ => trace.event != Event::Limit,
    })
}
