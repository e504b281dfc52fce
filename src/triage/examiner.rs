//! Runs an input again to learn more of it: its signature, its stack, and how reliably it fails.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::signature::kind_of;
use super::{Diagnosis, debugger};
use crate::exec::{Error, Method, Mode};
use crate::oracle::{ALLOWANCE, Cause, Exhaustion, Outcome, Subject, Tester, Verdict};
use crate::outdir::schema::{Kind, Repeats};
use crate::stack::Frame;

/// How often a new finding is run again, unless that takes longer than [`RERUN_BUDGET`].
const RERUNS: u32 = 10;
const RERUN_BUDGET: Duration = Duration::from_secs(5);

/// How often a crash that does not repeat at once is tried for its stack, within the same budget.
const MOST_ATTEMPTS: u32 = 32;

/// A tester that can find out more about what it runs.
pub(crate) struct Examiner<'a> {
    pub tester: Tester,
    subject: &'a Subject,
    stop: Arc<AtomicBool>,
    /// Halved by each crash that gives no stack, so that such a target is not run many times over.
    attempts: u32,
}

/// A finding in its most readable form, which is too slow to get for every run.
pub(crate) struct Explanation {
    pub diagnosis: Diagnosis,
    /// gdb's lines, if it has any.
    pub backtrace: Vec<String>,
}

impl<'a> Examiner<'a> {
    /// `method` serves only [`Tester::test`]: all examining is done on fresh processes.
    pub(crate) fn new(
        subject: &'a Subject,
        method: Option<Method>,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let tester = Tester::new(subject, method, Arc::clone(&stop))?;
        Ok(Self { tester, subject, stop, attempts: MOST_ATTEMPTS })
    }

    /// The finding that a run of `input` is, if any. One that shows no stack is run again for it.
    pub(crate) fn diagnose(
        &mut self,
        input: &[u8],
        verdict: &Verdict,
        timeout: Duration,
    ) -> Result<Option<Diagnosis>, Error> {
        let first = Diagnosis::of(verdict, self.subject);
        first.map(|first| self.complete(input, first, timeout)).transpose()
    }

    /// Runs `input` again for its stack, if `first` lacks that.
    pub(super) fn complete(
        &mut self,
        input: &[u8],
        first: Diagnosis,
        timeout: Duration,
    ) -> Result<Diagnosis, Error> {
        let Some(mode) = mode_for_stack(&first) else { return Ok(first) };
        let started = Instant::now();
        for _ in 0..self.attempts {
            let again = self.rerun(mode, input, timeout + ALLOWANCE)?;
            if let Some(again) = again.filter(|it| it.signature.kind == first.signature.kind) {
                self.attempts = MOST_ATTEMPTS;
                return Ok(again);
            }
            if started.elapsed() > RERUN_BUDGET {
                break;
            }
        }
        self.attempts = self.attempts.div_ceil(2);
        Ok(first)
    }

    /// The finding of the same kind as `known` that `input` is in a fresh process, if any.
    pub(crate) fn afresh(
        &mut self,
        input: &[u8],
        known: &Diagnosis,
        timeout: Duration,
    ) -> Result<Option<Diagnosis>, Error> {
        let verdict = self.tester.run(input, timeout)?;
        let may_match = kind_of(&verdict.outcome) == Some(known.signature.kind);
        if may_match { self.diagnose(input, &verdict, timeout) } else { Ok(None) }
    }

    /// Whether `input` has the signature of `goal`. This takes one run, with few exceptions.
    pub(crate) fn matches(
        &mut self,
        input: &[u8],
        goal: &Diagnosis,
        timeout: Duration,
    ) -> Result<bool, Error> {
        let is_traced =
            goal.verdict.run.trace.is_some() && !self.subject.target.command.uses_valgrind();
        let found = if is_traced {
            self.rerun(Mode::Traced, input, timeout)?
        } else {
            self.afresh(input, goal, timeout)?
        };
        Ok(found.is_some_and(|found| found.signature == goal.signature))
    }

    /// Runs `input` again a few times. Being stopped only cuts the measurement short.
    pub(crate) fn repeats(
        &mut self,
        input: &[u8],
        goal: &Diagnosis,
        timeout: Duration,
    ) -> Result<Repeats, Error> {
        if goal.signature.kind == Kind::Hang {
            // It became a finding by repeating once, and each further run would cost a timeout.
            return Ok(Repeats { reruns: 1, reproduced: 1 });
        }
        let (mut repeats, started) = (Repeats::default(), Instant::now());
        while repeats.reruns < RERUNS && started.elapsed() < RERUN_BUDGET {
            repeats.reproduced += match self.matches(input, goal, timeout + ALLOWANCE) {
                Err(Error::Stopped) => break,
                result => u32::from(result?),
            };
            repeats.reruns += 1;
        }
        Ok(repeats)
    }

    /// Runs `input` once more, for gdb or for a report with names. `None` if that adds nothing.
    pub(crate) fn explain(
        &mut self,
        input: &[u8],
        known: &Diagnosis,
        timeout: Duration,
    ) -> Result<Option<Explanation>, Error> {
        let mode = match known.verdict.run.trace {
            _ if known.verdict.report_at.is_some() => Mode::Verbose,
            Some(_) if debugger::is_installed() => Mode::Dumped,
            _ => return Ok(None),
        };
        let again = self.rerun(mode, input, timeout + ALLOWANCE)?;
        let is_same = |again: &Diagnosis| match mode {
            // A sanitizer's names for the frames need not be ours.
            Mode::Verbose => again.verdict.outcome == known.verdict.outcome,
            _ => again.signature == known.signature,
        };
        let Some(mut diagnosis) = again.filter(is_same) else { return Ok(None) };
        if lines_known(&known.stack) >= lines_known(&diagnosis.stack) && !known.stack.is_empty() {
            diagnosis.stack.clone_from(&known.stack);
        }
        let trace = diagnosis.verdict.run.trace.take();
        let backtrace = trace.and_then(|trace| debugger::backtrace(&trace, Arc::clone(&self.stop)));
        Ok(Some(Explanation { diagnosis, backtrace: backtrace.unwrap_or_default() }))
    }

    /// Whether a leak is gone once its frames have names, by which the program may suppress it.
    pub(crate) fn is_suppressed(&mut self, input: &[u8], timeout: Duration) -> Result<bool, Error> {
        Ok(self.rerun(Mode::Verbose, input, timeout + ALLOWANCE)?.is_none())
    }

    fn rerun(
        &mut self,
        mode: Mode,
        input: &[u8],
        timeout: Duration,
    ) -> Result<Option<Diagnosis>, Error> {
        Ok(Diagnosis::of(&self.tester.run_as(mode, input, timeout)?, self.subject))
    }
}

/// The kind of run that would give a finding the stack that its signature needs.
fn mode_for_stack(diagnosis: &Diagnosis) -> Option<Mode> {
    match diagnosis.verdict.outcome {
        _ if diagnosis.lacks_trace() => Some(Mode::Traced),
        _ if !diagnosis.is_vague => None,
        Outcome::Crash(Cause::Panic) => Some(Mode::Verbose),
        Outcome::Crash(Cause::Sanitizer { .. }) | Outcome::Oom(Exhaustion::Allocation) => {
            Some(Mode::Traced)
        }
        _ => None,
    }
}

fn lines_known(stack: &[Frame]) -> usize {
    stack.iter().filter(|frame| !frame.runtime && frame.line.is_some()).count()
}
