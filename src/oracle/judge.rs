//! Decides what a run's ending and output amount to.

use libc::SIGABRT;

use super::reports::{self, Report};
use super::{Cause, Exhaustion, Lessons, Outcome, Rules, Subject, Verdict, runtimes, valgrind};
use crate::exec::{Ending, Event, Run, Status, Trace};
use crate::linux::Signal;
use crate::stack;

#[derive(Default)]
pub(super) struct Judge {
    wrapped_in_shell: bool,
    /// The exit status by which Valgrind tells of an error, if it runs the target.
    valgrind_status: Option<u8>,
    rules: Rules,
}

impl Judge {
    pub(super) fn new(Subject { target, rules }: &Subject) -> Self {
        Self {
            wrapped_in_shell: target.command.is_wrapped_in_shell(),
            valgrind_status: valgrind::error_status(&target.command),
            rules: rules.clone(),
        }
    }

    pub(super) fn judge(&self, input: &[u8], run: Run, lessons: &Lessons) -> Verdict {
        let ended = self.by_ending(run.ending);
        let ended = hidden_fault(&ended, run.trace.as_ref(), lessons).unwrap_or(ended);
        let has_valgrind_status = self
            .valgrind_status
            .is_some_and(|code| run.ending == Ending::Ended(Status::Exit(code)));
        let report = reports::reported(&run.output, input)
            .filter(|report| !is_overtaken(report, &ended, &run))
            .or_else(|| valgrind::any_error(&run.output).filter(|_| has_valgrind_status));
        let (report_at, outcome) = match report {
            Some(Report { at, outcome }) => (Some(at), outcome),
            None if has_valgrind_status && ended.is_clean() => (None, valgrind::unseen_error()),
            None => (None, ended),
        };
        let outcome = self.by_output(outcome, &run.output);
        let uncaught_exception = match outcome {
            Outcome::Rejected(_) => runtimes::uncaught_exception(&run.output),
            _ => None,
        };
        Verdict {
            outcome,
            report_at,
            uncaught_exception,
            cost: run.elapsed,
            run,
            contrast: None,
            shortcuts_given_up: 0,
        }
    }

    fn by_output(&self, outcome: Outcome, output: &[u8]) -> Outcome {
        let matches_rule = || {
            let Some(rule) = &self.rules.crash_output else { return false };
            rule.is_match(output) || rule.is_match(&runtimes::without_group_margins(output))
        };
        match outcome {
            _ if outcome.is_abort() && reports::mentions_failed_allocation(output) => {
                Outcome::Oom(Exhaustion::Allocation)
            }
            Outcome::Crash(_) | Outcome::Oom(_) => outcome,
            _ if matches_rule() => Outcome::Crash(Cause::CrashOutput),
            _ => outcome,
        }
    }

    fn by_ending(&self, ending: Ending) -> Outcome {
        match ending {
            Ending::TimedOut => Outcome::Hang,
            Ending::TooMuchMemory => Outcome::Oom(Exhaustion::Memory),
            Ending::TooManyProcesses => Outcome::Oom(Exhaustion::Processes),
            Ending::Ended(status) | Ending::EndedOverLimit(status) => {
                match self.crash_cause(status) {
                    Some(cause) => Outcome::Crash(cause),
                    None if matches!(ending, Ending::EndedOverLimit(_)) => {
                        Outcome::Oom(Exhaustion::Memory)
                    }
                    None if status == Status::Exit(0) => Outcome::Accepted,
                    None => Outcome::Rejected(status),
                }
            }
        }
    }

    fn crash_cause(&self, status: Status) -> Option<Cause> {
        match status {
            Status::Signal(signal) if signal.is_crash() => Some(Cause::Signal(signal)),
            Status::Exit(code) => {
                let signal = Signal(i32::from(code) - 128);
                if self.wrapped_in_shell && signal.is_crash() {
                    Some(Cause::InferredSignal(signal))
                } else {
                    self.rules.crash_exit.contains(&code).then_some(Cause::CrashExit(code))
                }
            }
            _ => None,
        }
    }
}

/// The fault that a tracer saw in a run whose exit status shows none, or only matches a rule.
fn hidden_fault(ended: &Outcome, trace: Option<&Trace>, lessons: &Lessons) -> Option<Outcome> {
    let Trace { event, stack, .. } = trace?;
    let cause = match (*event, ended) {
        // A parent that succeeds has only been probing, and may do so again before it fails.
        (Event::ChildDeath(_), Outcome::Accepted) => {
            lessons.add_probe(stack);
            return None;
        }
        (_, Outcome::Crash(cause)) if !matches!(cause, Cause::CrashExit(_)) => return None,
        (_, Outcome::Hang) => return None,
        (Event::ChildDeath(signal), _) if !lessons.is_probe(stack) => Cause::ChildSignal(signal),
        // A parent that is no shell has made its exit status of the signal.
        (Event::Death(signal), Outcome::Rejected(_)) if signal.0 != libc::SIGKILL => {
            Cause::ChildSignal(signal)
        }
        (Event::ExitInHandler(signal), _) => Cause::HandledSignal(signal),
        _ => return None,
    };
    Some(Outcome::Crash(cause))
}

/// Whether the target outlived what `report` tells of, and then died of something else.
fn is_overtaken(report: &Report, ended: &Outcome, run: &Run) -> bool {
    match (&report.outcome, ended.signal()) {
        // A sanitizer aborts after a leak.
        (Outcome::Leak, Some(signal)) => signal.0 != SIGABRT,
        (Outcome::Crash(Cause::Panic), Some(_)) if ended.is_abort() => {
            reports::explains_abort(&run.output[report.at..])
                || run.trace.as_ref().is_some_and(is_past_all_panics)
        }
        (Outcome::Crash(Cause::Panic), Some(_)) => true,
        _ => false,
    }
}

/// Whether the stack has the names of a Rust program, and none of the code that aborts on a panic.
fn is_past_all_panics(trace: &Trace) -> bool {
    let frames = stack::resolve_all(&trace.stack.addresses);
    let mut names = frames.iter().filter_map(|frame| frame.function.as_deref());
    let raises = ["rust_panic", "rust_begin_unwind", "panic_with_hook", "panicking::panic"];
    names.clone().any(|name| name.starts_with("std::"))
        && !names.any(|name| raises.iter().any(|part| name.contains(part)))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use libc::SIGSEGV;

    use super::*;

    const ABORTED: Ending = Ending::Ended(Status::Signal(Signal(SIGABRT)));
    const FAILED: Ending = Ending::Ended(Status::Exit(1));
    const PANIC: &str = "thread 'main' (71) panicked at src/main.rs:2:5:\n";
    const LEAK: &str = "==7==ERROR: LeakSanitizer: detected memory leaks\n";

    fn run(ending: Ending, output: &str) -> Run {
        let (output, elapsed) = (output.into(), Duration::ZERO);
        Run {
            ending,
            output,
            stderr_at: 0,
            product: Default::default(),
            elapsed,
            is_forked: false,
            feedback: None,
            comparisons: Vec::new(),
            is_watched: false,
            trace: None,
        }
    }

    fn verdict(ending: Ending, output: &str) -> String {
        Judge::default().judge(b"", run(ending, output), &Lessons::default()).outcome.to_string()
    }

    #[test]
    fn the_graver_sign_wins() {
        let segfault = Status::Signal(Signal(SIGSEGV));
        let no_memory = "memory allocation of 99 bytes failed\n";
        let deadly = "==7== ERROR: libFuzzer: deadly signal\n";
        for (ending, output, expected) in [
            (Ending::TimedOut, PANIC, "Rust panic"),
            (ABORTED, &format!("{LEAK}{PANIC}"), "Rust panic"),
            (ABORTED, LEAK, "memory leak"),
            (Ending::Ended(segfault), LEAK, "SIGSEGV"),
            (Ending::Ended(segfault), no_memory, "SIGSEGV"),
            (FAILED, no_memory, "exit status 1"),
            (FAILED, &format!("{no_memory}{deadly}"), "an allocation failed"),
            (FAILED, &format!("{PANIC}{deadly}"), "Rust panic"),
            (Ending::EndedOverLimit(segfault), "", "SIGSEGV"),
            (Ending::EndedOverLimit(Status::Exit(0)), "", "passed the memory limit"),
        ] {
            assert_eq!(verdict(ending, output), expected, "{output}");
        }
    }

    #[test]
    fn a_panic_yields_to_a_later_crash_that_it_has_not_caused() {
        let overflow = "==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x1\n";
        for (ending, after, expected) in [
            (Ending::Ended(Status::Signal(Signal(SIGSEGV))), "", "SIGSEGV"),
            (ABORTED, "free(): invalid pointer\n", "SIGABRT"),
            (ABORTED, overflow, "AddressSanitizer: heap-buffer-overflow"),
            (ABORTED, "==7==ERROR: AddressSanitizer: ABRT on unknown address\n", "Rust panic"),
            (ABORTED, "", "Rust panic"),
        ] {
            assert_eq!(verdict(ending, &format!("{PANIC}{after}")), expected, "{after}");
        }
    }

    #[test]
    fn of_two_panics_the_second_counts_if_their_thread_survived_the_first() {
        let worker = PANIC.replace("main'", "worker'");
        let in_drop = format!("{PANIC}panic in a destructor during cleanup\n");
        for (first, second, at) in
            [(PANIC, PANIC, PANIC.len()), (&worker, PANIC, 0), (PANIC, &in_drop, 0)]
        {
            let run = run(FAILED, &format!("{first}{second}"));
            assert_eq!(Judge::default().judge(b"", run, &Lessons::default()).report_at, Some(at));
        }
    }

    #[test]
    fn valgrinds_status_is_a_crash_whatever_it_prints() {
        let judge = Judge { valgrind_status: Some(1), ..Judge::default() };
        let unknown = "==7== realloc() with size 0\n==7==    at 0x4846A40: realloc\n";
        for (output, expected) in
            [("", "Valgrind: error"), (unknown, "Valgrind: realloc-with-size")]
        {
            let verdict = judge.judge(b"", run(FAILED, output), &Lessons::default());
            assert_eq!(verdict.outcome.to_string(), expected);
        }
    }

    #[test]
    fn ordinary_errors_are_no_reports() {
        for output in [
            "runtime error: file a.xsl line 3 element value-of",
            "lua: input.lua:3: runtime error: oops",
            "==7==WARNING: AddressSanitizer failed to allocate 0x100 bytes",
            "the parser panicked at the sight",
            "fatal error: a.h: No such file or directory",
            "panic: oops\ngoroutine 1 [running]:\nruntime/debug.Stack()",
        ] {
            assert_eq!(verdict(FAILED, output), "exit status 1", "{output}");
        }
    }

    #[test]
    fn a_report_echoed_from_the_input_is_no_crash() {
        let text = PANIC.as_bytes();
        assert_eq!(
            Judge::default().judge(text, run(FAILED, PANIC), &Lessons::default()).outcome,
            Outcome::Rejected(Status::Exit(1))
        );
    }
}
