//! Runs an input again to learn more of it: its signature, its stack, and how reliably it fails.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{Diagnosis, Kind, debugger};
use crate::stack::Frame;
use crate::target::{Cause, Choice, Error, Exhaustion, Mode, Outcome, Run, Runner, Target};

/// How often a new finding is run again, unless that takes longer than [`RERUN_BUDGET`].
const RERUNS: u32 = 10;
const RERUN_BUDGET: Duration = Duration::from_secs(5);

/// How often a crash that does not repeat at once is tried for its stack, within the same budget.
const MOST_ATTEMPTS: u32 = 32;

const FLAKY_TRIES: u32 = 20;

/// What a run may take beyond the time limit to trace itself, or to name its frames.
const ALLOWANCE: Duration = Duration::from_secs(10);

/// A runner that can look into what it runs.
pub(crate) struct Examiner<'a> {
    pub runner: Runner,
    target: &'a Target,
    stop: Arc<AtomicBool>,
    /// Halved by each crash that gives no stack, so that such a target is not run many times over.
    attempts: u32,
}

/// How a finding's input fared when it was run again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Repeats {
    pub reruns: u32,
    /// How many of the reruns had the finding's signature.
    pub reproduced: u32,
}

/// A finding in its most readable form, which is too slow to get for every run.
pub(crate) struct Explanation {
    pub diagnosis: Diagnosis,
    /// gdb's lines, if it has any.
    pub backtrace: Vec<String>,
}

impl Repeats {
    pub(crate) fn is_flaky(self) -> bool {
        self.reproduced < self.reruns
    }

    /// Whether it was run again, and never repeated.
    pub(crate) fn is_never(self) -> bool {
        self.reruns > 0 && self.reproduced == 0
    }

    /// How often an input must pass before it counts as fixed.
    pub(crate) fn tries_to_clear(self) -> u32 {
        if self.is_flaky() { FLAKY_TRIES } else { 1 }
    }
}

impl<'a> Examiner<'a> {
    pub(crate) fn new(target: &'a Target, stop: Arc<AtomicBool>) -> Result<Self, Error> {
        Self::with_engine(target, &Choice::default(), stop)
    }

    /// The engine serves only [`Runner::fuzz`]: all examining is done on fresh processes.
    pub(crate) fn with_engine(
        target: &'a Target,
        choice: &Choice,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let runner = Runner::with_engine(target, choice, Arc::clone(&stop))?;
        Ok(Self { runner, target, stop, attempts: MOST_ATTEMPTS })
    }

    /// The finding that `run` of `input` is, if any. One that shows no stack is run again for it.
    pub(crate) fn diagnose(
        &mut self,
        input: &[u8],
        run: &Run,
        timeout: Duration,
    ) -> Result<Option<Diagnosis>, Error> {
        let Some(first) = self.read(run) else { return Ok(None) };
        let Some(mode) = mode_for_stack(&first) else { return Ok(Some(first)) };
        let started = Instant::now();
        for _ in 0..self.attempts {
            let again = self.look(mode, input, timeout + ALLOWANCE)?;
            if let Some(again) = again.filter(|it| it.signature.kind == first.signature.kind) {
                self.attempts = MOST_ATTEMPTS;
                return Ok(Some(again));
            }
            if started.elapsed() > RERUN_BUDGET {
                break;
            }
        }
        self.attempts = self.attempts.div_ceil(2);
        Ok(Some(first))
    }

    /// The finding of the same kind as `known` that `input` is in a fresh process, if any.
    pub(crate) fn afresh(
        &mut self,
        input: &[u8],
        known: &Diagnosis,
        timeout: Duration,
    ) -> Result<Option<Diagnosis>, Error> {
        let run = self.runner.run(input, timeout)?;
        let may_match = Kind::of(&run.outcome) == Some(known.signature.kind);
        if may_match { self.diagnose(input, &run, timeout) } else { Ok(None) }
    }

    /// Whether `input` has the signature of `goal`. This takes one run, with few exceptions.
    pub(crate) fn matches(
        &mut self,
        input: &[u8],
        goal: &Diagnosis,
        timeout: Duration,
    ) -> Result<bool, Error> {
        let is_traced = goal.run.trace.is_some() && !self.target.command.uses_valgrind();
        let found = if is_traced {
            self.look(Mode::Traced, input, timeout)?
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
        let mode = match known.run.trace {
            _ if known.run.report_at.is_some() => Mode::Verbose,
            Some(_) if debugger::is_installed() => Mode::Dumped,
            _ => return Ok(None),
        };
        let again = self.look(mode, input, timeout + ALLOWANCE)?;
        let is_same = |again: &Diagnosis| match mode {
            // A sanitizer's names for the frames need not be ours.
            Mode::Verbose => again.run.outcome == known.run.outcome,
            _ => again.signature == known.signature,
        };
        let Some(mut diagnosis) = again.filter(is_same) else { return Ok(None) };
        if lines_known(&known.stack) >= lines_known(&diagnosis.stack) && !known.stack.is_empty() {
            diagnosis.stack.clone_from(&known.stack);
        }
        let trace = diagnosis.run.trace.take();
        let backtrace = trace.and_then(|trace| debugger::backtrace(&trace, Arc::clone(&self.stop)));
        Ok(Some(Explanation { diagnosis, backtrace: backtrace.unwrap_or_default() }))
    }

    /// Whether a leak is gone once its frames have names, by which the program may suppress it.
    pub(crate) fn is_suppressed(&mut self, input: &[u8], timeout: Duration) -> Result<bool, Error> {
        Ok(self.look(Mode::Verbose, input, timeout + ALLOWANCE)?.is_none())
    }

    /// What `run` shows by itself.
    pub(crate) fn read(&self, run: &Run) -> Option<Diagnosis> {
        Diagnosis::of(run, &self.target.input_name)
    }

    fn look(
        &mut self,
        mode: Mode,
        input: &[u8],
        timeout: Duration,
    ) -> Result<Option<Diagnosis>, Error> {
        let run = self.runner.run_as(mode, input, timeout)?;
        Ok(self.read(&run))
    }
}

/// The kind of run that would give a finding the stack that its signature needs.
fn mode_for_stack(diagnosis: &Diagnosis) -> Option<Mode> {
    match diagnosis.run.outcome {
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
