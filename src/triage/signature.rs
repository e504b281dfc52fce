//! Decides what the runs of one finding have in common, as `docs/findings.md` describes it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::printed;
use crate::linux::Signal;
use crate::oracle::{Cause, Exhaustion, Outcome, Subject, Verdict};
use crate::outdir::schema::{Kind, Record};
use crate::stack::{self, Frame};
use crate::text;

/// Fewer would join the callers of one `fail` helper, and more would split one bug by its callers.
const KEY_FRAMES: usize = 3;

/// The frames of `abort` itself, which cannot be told by name in a stripped, static program.
const ABORT_FRAMES: usize = 3;

/// A function that is on the stack this often is recursing.
const RECURSION: usize = 16;

/// One wild access is a SIGSEGV, a SIGBUS or any of a sanitizer's errors, by where it lands.
const MEMORY_ERROR: &str = "memory error";

const LONGEST_KEY: usize = 600;

/// What the runs of one finding have in common. It holds no address that changes between runs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Signature {
    pub kind: Kind,
    pub key: String,
}

/// A run that is a finding, and what it shows.
#[derive(Clone, Debug)]
pub(crate) struct Diagnosis {
    pub signature: Signature,
    /// Innermost first, and empty if there is none to be had.
    pub stack: Vec<Frame>,
    /// Whether the signature has no place in the code, so that different bugs may share it.
    pub is_vague: bool,
    pub verdict: Verdict,
}

/// A signature in the making.
struct Clues {
    error: String,
    /// A place in the source that the target named.
    place: Option<String>,
    stack: Vec<Frame>,
    /// How many frames count.
    depth: usize,
    is_overflow: bool,
}

impl Signature {
    /// A finding's first signature, and then its aliases.
    pub(crate) fn all_of(record: &Record) -> impl Iterator<Item = Self> {
        record.signatures().map(|key| Self { kind: record.kind, key: key.to_owned() })
    }

    pub(crate) fn is_of(&self, record: &Record) -> bool {
        self.kind == record.kind && record.signatures().any(|key| key == self.key)
    }

    pub(super) fn resembles_any_of(&self, record: &Record) -> bool {
        Self::all_of(record).any(|own| own.resembles(self))
    }

    /// Whether a rebuild could turn one into the other: they have the same error and innermost
    /// function, or without names the same file.
    pub(crate) fn resembles(&self, other: &Self) -> bool {
        static SHIFTING: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r" < .*|(?:\.(?:constprop|isra|part|cold)[.0-9]*)+|:[0-9]+|\+0x[0-9a-f]+";
            Regex::new(pattern).expect("the pattern is valid")
        });
        let [ours, theirs] = [self, other].map(|it| SHIFTING.replace_all(&it.key, ""));
        self.kind == other.kind && ours == theirs
    }
}

impl Diagnosis {
    /// What one run shows by itself, or `None` if it is no finding.
    pub(crate) fn of(verdict: &Verdict, subject: &Subject) -> Option<Self> {
        let kind = kind_of(&verdict.outcome)?;
        let input_name = &*subject.target.input_name;
        let mut clues = Clues::gather(verdict);
        // A line of the input, in an interpreter's stack, is not where the bug is.
        clues.stack.retain(|frame| frame.file.as_deref().map(text::file_name) != Some(input_name));
        Some(Self {
            signature: Signature { kind, key: clues.key().chars().take(LONGEST_KEY).collect() },
            is_vague: clues.place.is_none() && clues.stack.is_empty(),
            stack: clues.stack,
            verdict: verdict.clone(),
        })
    }

    /// Whether it died of a signal that a tracer is told of in time, and yet has no stack.
    pub(crate) fn lacks_trace(&self) -> bool {
        let Outcome::Crash(Cause::Signal(signal) | Cause::InferredSignal(signal)) =
            self.verdict.outcome
        else {
            return false;
        };
        signal.0 != libc::SIGKILL && self.stack.is_empty()
    }

    /// The output from the line on which the deciding report begins, if there is one.
    pub(crate) fn report(&self) -> Option<String> {
        report(&self.verdict)
    }
}

fn report(verdict: &Verdict) -> Option<String> {
    let before = &verdict.run.output[..verdict.report_at?];
    let line = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    Some(text::plain(&verdict.run.output[line..]))
}

/// `None` if the outcome is no finding.
pub(super) fn kind_of(outcome: &Outcome) -> Option<Kind> {
    match outcome {
        Outcome::Accepted | Outcome::Rejected(_) | Outcome::Cut => None,
        Outcome::Crash(_) => Some(Kind::Crash),
        Outcome::Hang => Some(Kind::Hang),
        Outcome::Oom(_) => Some(Kind::Oom),
        Outcome::Leak => Some(Kind::Leak),
    }
}

impl Clues {
    fn new(error: impl Into<String>, stack: Vec<Frame>) -> Self {
        Self { error: error.into(), place: None, stack, depth: KEY_FRAMES, is_overflow: false }
    }

    fn gather(verdict: &Verdict) -> Self {
        let report = report(verdict).unwrap_or_default();
        let reported = |error| Self::new(error, printed::sanitizer_stack(&report));
        let mut clues = match &verdict.outcome {
            Outcome::Crash(Cause::Signal(signal) | Cause::InferredSignal(signal)) => {
                Self::of_signal(*signal, verdict)
            }
            Outcome::Crash(Cause::Sanitizer { name, error }) => {
                Self::of_sanitizer(name, error, &report)
            }
            Outcome::Crash(Cause::Panic) => Self::of_panic(&report),
            Outcome::Crash(Cause::CrashExit(_) | Cause::CrashOutput) => Self::of_exception(verdict),
            Outcome::Oom(Exhaustion::Allocation) => reported("failed allocation"),
            Outcome::Leak => reported("leak"),
            Outcome::Hang => Self::new("timeout", Vec::new()),
            other => Self::new(other.to_string(), Vec::new()),
        };
        if let Some(trace) = verdict.run.trace.as_ref().filter(|_| clues.stack.is_empty()) {
            clues.stack = trace.stack.addresses.iter().flat_map(stack::resolve).collect();
            clues.is_overflow = trace.stack.faulted_on_stack;
            if trace.event == crate::exec::Event::Death(Signal(libc::SIGABRT))
                && clues.stack.first().is_some_and(|f| !f.runtime)
            {
                clues.depth += ABORT_FRAMES;
            }
        }
        clues
    }

    fn of_signal(signal: Signal, verdict: &Verdict) -> Self {
        let output = text::plain(&verdict.run.output);
        let named = |error: &str| Self::new(error, Vec::new());
        match (signal.0, printed::assertion(&output)) {
            (libc::SIGSEGV | libc::SIGBUS, _) => named(MEMORY_ERROR),
            // The callers' addresses are what has been overwritten.
            (libc::SIGABRT, _) if output.contains("*** stack smashing detected ***") => {
                Self { depth: 1, ..named(MEMORY_ERROR) }
            }
            (libc::SIGABRT, place @ Some(_)) => Self { place, ..named("assertion") },
            _ => named(&signal.to_string()),
        }
    }

    fn of_sanitizer(name: &str, error: &str, report: &str) -> Self {
        let mut stack = printed::sanitizer_stack(report);
        if let Some(place) = printed::place(report) {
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
        Self { is_overflow: error == "stack-overflow", ..Self::new(class, stack) }
    }

    fn of_panic(report: &str) -> Self {
        let (path, stack) = (printed::place(report).unwrap_or("?"), printed::panic_stack(report));
        // One file name, such as `mod.rs`, may stand for many files.
        let place = &path[path.rmatch_indices('/').nth(1).map_or(0, |(slash, _)| slash + 1)..];
        if (Frame { file: Some(path.to_owned()), ..Frame::default() }).classified().runtime {
            // Many bugs panic at one place in the standard library, so the callers are needed too.
            return Self::new(format!("panic at {place}"), stack);
        }
        Self { place: Some(place.to_owned()), depth: 0, ..Self::new("panic", stack) }
    }

    fn of_exception(verdict: &Verdict) -> Self {
        let output = text::plain(&verdict.run.output);
        let Some(printed::Exception { name, stack }) = printed::exception(&output) else {
            return Self::new(verdict.outcome.to_string(), Vec::new());
        };
        let is_overflow = matches!(&*name, "RecursionError" | "java.lang.StackOverflowError")
            || output.contains("RangeError: Maximum call stack size exceeded");
        if is_overflow && let Some((routine, _)) = most_frequent(&stack) {
            // These runtimes print too few frames to pass for recursion.
            return Self { depth: 0, ..Self::new(format!("{name} in {routine}"), stack) };
        }
        Self { depth: 1, ..Self::new(name, stack) }
    }

    fn key(&self) -> String {
        if self.is_overflow {
            // Where the stack happens to run out differs from run to run.
            let recursing = most_frequent(&self.stack).filter(|&(_, count)| count >= RECURSION);
            if let Some((routine, _)) = recursing {
                return format!("stack overflow in {routine}");
            }
        }
        let frames = without_recursion(&self.stack);
        let places: Vec<_> = frames.iter().take(self.depth).map(|frame| frame.place()).collect();
        let at = self.place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
        let link = if places.is_empty() { "" } else { " in " };
        format!("{}{at}{link}{}", self.error, places.join(" < "))
    }
}

/// The target's own frames with each cycle of calls cut out, so that how deeply the input was
/// nested makes no difference.
fn without_recursion(stack: &[Frame]) -> Vec<&Frame> {
    let mut kept: Vec<(String, &Frame)> = Vec::new();
    for frame in stack::own_frames(stack) {
        let routine = frame.routine();
        match kept.iter().position(|(known, _)| *known == routine) {
            Some(first) => kept.truncate(first + 1),
            None => kept.push((routine, frame)),
        }
    }
    kept.into_iter().map(|(_, frame)| frame).collect()
}

/// The function that is most often on the stack. A stack cut off anywhere in a cycle has each of
/// its functions equally often, give or take one, and of those the first by name is chosen.
fn most_frequent(stack: &[Frame]) -> Option<(String, usize)> {
    let mut counts = BTreeMap::<_, usize>::new();
    for frame in stack::own_frames(stack) {
        *counts.entry(frame.routine()).or_default() += 1;
    }
    let most = *counts.values().max()?;
    counts.into_iter().find(|&(_, count)| count == most || (count > 1 && count + 1 == most))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The key of a stack with a function for each letter.
    fn key(letters: &str, is_overflow: bool) -> String {
        let frame = |name: char| Frame {
            function: Some(name.to_string()),
            runtime: name == '_',
            ..Frame::default()
        };
        Clues { is_overflow, ..Clues::new("error", letters.chars().map(frame).collect()) }.key()
    }

    #[test]
    fn a_rebuild_changes_lines_offsets_and_callers_but_not_the_error_or_its_function() {
        let resemble = |keys: [&str; 2]| {
            let [ours, theirs] = keys.map(|key| Signature { kind: Kind::Crash, key: key.into() });
            ours.resembles(&theirs)
        };
        assert!(resemble(["SIGFPE in f a.c:1 < g a.c:9", "SIGFPE in f a.c:20 < main a.c:30"]));
        assert!(resemble(["SIGFPE in f+0x1a", "SIGFPE in f.isra.0+0x2"]));
        assert!(resemble(["SIGFPE in reader+0x11d0", "SIGFPE in reader+0x1220"]));
        assert!(resemble(["panic at src/a.rs:3:9", "panic at src/a.rs:4:5"]));
        assert!(!resemble(["SIGFPE in f a.c:1 < g a.c:9", "SIGFPE in h a.c:1 < g a.c:9"]));
        assert!(!resemble(["SIGFPE in f a.c:1", "memory error in f a.c:1"]));
    }

    #[test]
    fn neither_the_runtime_nor_nesting_changes_a_key() {
        for stack in ["xvm", "__xvm_", "xvavm", "xvavovavm", "xvvvmz"] {
            assert_eq!(key(stack, false), "error in x < v < m", "{stack}");
        }
    }

    #[test]
    fn an_overflow_has_one_key_wherever_the_stack_runs_out() {
        let cycle = "cbd".repeat(100);
        for leaf in ["", "a", "_", "aa"] {
            for (start, end) in [(0, 250), (1, 250), (2, 251), (1, 252), (0, 252)] {
                let stack = format!("{leaf}{}", &cycle[start..end]);
                assert_eq!(key(&stack, true), "stack overflow in b");
            }
        }
    }
}
