//! Decides what a run's ending and output amount to.

use libc::{SIGABRT, SIGILL, SIGTRAP};

use super::{Cause, Exhaustion, Outcome, Rules, Subject, Verdict, reports};
use crate::exec::{Ending, Run, Status};
use crate::linux::Signal;

/// How programs end themselves on purpose: `abort`, or a trap instruction.
const ABORT_SIGNALS: [i32; 3] = [SIGABRT, SIGILL, SIGTRAP];

#[derive(Default)]
pub(super) struct Judge {
    wrapped_in_shell: bool,
    rules: Rules,
}

impl Judge {
    pub(super) fn new(Subject { target, rules }: &Subject) -> Self {
        Self { wrapped_in_shell: target.command.is_wrapped_in_shell(), rules: rules.clone() }
    }

    pub(super) fn judge(&self, input: &[u8], run: Run) -> Verdict {
        let (report_at, reported) = reports::reported(&run.output, input).unzip();
        let outcome = self.outcome(reported, run.ending, &run.output);
        let uncaught_exception = match outcome {
            Outcome::Rejected(_) => reports::uncaught_exception(&run.output),
            _ => None,
        };
        Verdict { outcome, report_at, uncaught_exception, run }
    }

    fn outcome(&self, reported: Option<Outcome>, ending: Ending, output: &[u8]) -> Outcome {
        let ended = self.by_ending(ending);
        let outcome = match reported {
            // A sanitizer aborts after a leak; any other fatal signal is news.
            Some(Outcome::Leak) if ended.signal().is_some_and(|signal| signal.0 != SIGABRT) => {
                ended
            }
            Some(reported) => reported,
            None => ended,
        };
        let matches_rule =
            || self.rules.crash_output.as_ref().is_some_and(|rule| rule.is_match(output));
        match outcome {
            _ if is_abort(&outcome) && reports::mentions_failed_allocation(output) => {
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

/// Whether the target aborted, be it seen as a signal or caught by a sanitizer or by libFuzzer.
fn is_abort(outcome: &Outcome) -> bool {
    match outcome {
        Outcome::Crash(Cause::Sanitizer { error, .. }) => {
            matches!(error.as_str(), "ABRT" | "deadly-signal")
        }
        _ => outcome.signal().is_some_and(|signal| ABORT_SIGNALS.contains(&signal.0)),
    }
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
            elapsed,
            is_forked: false,
            feedback: None,
            is_watched: false,
            trace: None,
        }
    }

    fn verdict(ending: Ending, output: &str) -> String {
        Judge::default().judge(b"", run(ending, output)).outcome.to_string()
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
    fn ordinary_errors_are_no_reports() {
        for output in [
            "runtime error: file a.xsl line 3 element value-of",
            "lua: input.lua:3: runtime error: oops",
            "==7==WARNING: AddressSanitizer failed to allocate 0x100 bytes",
            "the parser panicked at the sight",
        ] {
            assert_eq!(verdict(FAILED, output), "exit status 1", "{output}");
        }
    }

    #[test]
    fn a_report_echoed_from_the_input_is_no_crash() {
        let text = PANIC.as_bytes();
        assert_eq!(
            Judge::default().judge(text, run(FAILED, PANIC)).outcome,
            Outcome::Rejected(Status::Exit(1))
        );
    }
}
