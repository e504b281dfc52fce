//! Runs an input again to learn more of it: its signature, its stack, and how reliably it fails.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::Signature;
use super::printed::native;
use super::signature::kind_of;
use super::{Diagnosis, debugger};
use crate::cases::Controls;
use crate::exec::{Error, Method, Mode};
use crate::input::Stimulus;
use crate::oracle::{
    ALLOWANCE, Cause, Exhaustion, Outcome, Pace, Referee, Service, Subject, Tester, Verdict,
};
use crate::outdir::schema::{Kind, Repeats};
use crate::stack::Frame;
use crate::text;

/// How often a new finding is run again, unless that takes longer than [`RERUN_BUDGET`].
const RERUNS: u32 = 10;
pub(super) const RERUN_BUDGET: Duration = Duration::from_secs(5);

/// How often a crash that does not repeat at once is tried for its stack, within the same budget.
const MOST_ATTEMPTS: u32 = 32;

/// A tester that can find out more about what it runs.
pub(crate) struct Examiner<'a> {
    pub tester: Tester,
    pub referee: Referee,
    pub(super) controls: Controls,
    pub(super) subject: &'a Subject,
    /// The signatures that are known not to be of our own making.
    pub(super) vetted: BTreeSet<Signature>,
    /// The hangs that have had their long run, and have not failed otherwise in it.
    true_hangs: BTreeSet<Signature>,
    stop: Arc<AtomicBool>,
    /// Whether its engine makes a run by a call.
    is_persistent: bool,
    /// Halved by each crash that gives no stack, so that such a target is not run many times over.
    attempts: u32,
}

/// A finding in its most readable form, which is too slow to get for every run.
pub(crate) struct Explanation {
    pub diagnosis: Diagnosis,
    /// gdb's lines, if it has any.
    pub backtrace: Vec<String>,
}

/// How a hang's long run ended.
pub(super) enum LongEnd {
    StillRunning,
    /// By itself, after this long.
    Ended(Duration),
    /// In a crash or an oom.
    Failed(Box<Diagnosis>),
}

impl<'a> Examiner<'a> {
    /// `method` serves [`Tester::test`] and shrinking. All examining is done on fresh processes.
    pub(crate) fn new(
        subject: &'a Subject,
        method: Option<Method>,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let tester = Tester::new(subject, method, Arc::clone(&stop))?;
        Ok(Self {
            tester,
            referee: Referee::new(subject, Service::default(), Arc::clone(&stop)),
            controls: Controls::default(),
            true_hangs: BTreeSet::new(),
            subject,
            vetted: BTreeSet::new(),
            stop,
            is_persistent: method.is_some_and(|method| method.protocol.is_persistent()),
            attempts: MOST_ATTEMPTS,
        })
    }

    /// The `verdict` of one of its latest runs, with its result checked in fresh processes.
    pub(crate) fn check(
        &mut self,
        input: Stimulus<'_>,
        verdict: Verdict,
        timeout: Duration,
    ) -> Result<Verdict, Error> {
        self.referee.check(&mut self.tester, input, verdict, Pace::Fresh(timeout))
    }

    /// The finding that a run of `input` is, if any. It is run again as often as that takes to tell.
    pub(crate) fn diagnose(
        &mut self,
        input: Stimulus<'_>,
        verdict: &Verdict,
        timeout: Duration,
    ) -> Result<Option<Diagnosis>, Error> {
        let Some(first) = Diagnosis::of(verdict, self.subject) else { return Ok(None) };
        let complete = self.complete(input, first, timeout)?;
        self.vet(input, complete, timeout)
    }

    /// Runs `input` again, if another kind of run shows more of its signature than `first` does.
    pub(super) fn complete(
        &mut self,
        input: Stimulus<'_>,
        mut first: Diagnosis,
        timeout: Duration,
    ) -> Result<Diagnosis, Error> {
        let Some(mode) = fuller_mode(&first) else {
            first.recall(&first.verdict.clone(), self.subject);
            return Ok(first);
        };
        // A limit is passed again only under that limit, and one try tells enough.
        let is_hang = first.signature.kind == Kind::Hang;
        let limit = if is_hang { timeout } else { first.rerun_limit(timeout) };
        let attempts = if is_hang || !first.is_vague { 1 } else { self.attempts };
        let (started, mut complete) = (Instant::now(), None);
        for _ in 0..attempts {
            complete = self.rerun(mode, input, limit)?.filter(|again| again.is_like(&first));
            if complete.is_some() || started.elapsed() > RERUN_BUDGET {
                break;
            }
        }
        self.attempts = if complete.is_some() { MOST_ATTEMPTS } else { self.attempts.div_ceil(2) };
        let mut complete = complete.unwrap_or_else(|| first.clone());
        if complete.signature == first.signature {
            complete.mode = first.mode;
        }
        // That release saw no more of a C++ exception than the first run shows.
        let seen = if first.is_vague || mode == Mode::Verbose {
            complete.verdict.clone()
        } else {
            first.verdict
        };
        complete.recall(&seen, self.subject);
        Ok(complete)
    }

    /// The finding of the same kind as `known` that `input` is in a fresh process, if any.
    pub(super) fn afresh(
        &mut self,
        input: Stimulus<'_>,
        known: &Diagnosis,
        timeout: Duration,
    ) -> Result<Option<Diagnosis>, Error> {
        let first = self.rerun(Mode::Quick, input, timeout)?;
        let first = first.filter(|first| first.signature.kind == known.signature.kind);
        first.map(|first| self.complete(input, first, timeout)).transpose()
    }

    /// Whether `input` has the signature of `goal`. This takes one run, with few exceptions.
    pub(crate) fn matches(
        &mut self,
        input: Stimulus<'_>,
        goal: &Diagnosis,
        timeout: Duration,
    ) -> Result<bool, Error> {
        let mode =
            if self.subject.target.command.uses_valgrind() { Mode::Quick } else { goal.mode };
        let Some(mut found) = self.rerun(mode, input, timeout)? else { return Ok(false) };
        if found.is_vague && !goal.is_vague && found.is_like(goal) && mode == Mode::Quick {
            found = self.complete(input, found, timeout)?;
        }
        Ok(found.is_same(goal))
    }

    /// The finding that `input` is in one run by the engine, if any.
    pub(super) fn serve(
        &mut self,
        input: Stimulus<'_>,
        timeout: Duration,
    ) -> Result<Option<Diagnosis>, Error> {
        let verdict = self.tester.fuzz(input, timeout)?;
        let verdict = self.referee.check(&mut self.tester, input, verdict, Pace::Trial(timeout))?;
        Ok(Diagnosis::of(&verdict, self.subject))
    }

    /// How `input`, which fails as `goal` does, shows under the engine, where a harness has other
    /// frames and words. `None` where fresh processes are about as quick, or are needed.
    pub(super) fn served_goal(
        &mut self,
        input: Stimulus<'_>,
        goal: &Diagnosis,
        timeout: Duration,
    ) -> Result<Option<Diagnosis>, Error> {
        let gains = match goal.signature.kind {
            Kind::Crash => self.is_persistent && !input.conditions.is_guarded,
            kind => kind == Kind::Mismatch,
        };
        let served = if gains { self.serve(input, timeout)? } else { None };
        Ok(served.filter(|served| served.signature.kind == goal.signature.kind))
    }

    /// The crash or oom that `input` ends in within `limit`, if `found` is a hang that is new to
    /// this examiner. Otherwise `found`.
    pub(crate) fn outlast(
        &mut self,
        input: Stimulus<'_>,
        found: Diagnosis,
        limit: Duration,
    ) -> Result<Diagnosis, Error> {
        if found.signature.kind != Kind::Hang || self.true_hangs.contains(&found.signature) {
            return Ok(found);
        }
        if let LongEnd::Failed(failure) = self.run_long(input, limit)? {
            return Ok(*failure);
        }
        self.true_hangs.insert(found.signature.clone());
        Ok(found)
    }

    /// Gives an input that hangs a much longer `limit`, since it may only be slow to crash.
    pub(super) fn run_long(
        &mut self,
        input: Stimulus<'_>,
        limit: Duration,
    ) -> Result<LongEnd, Error> {
        let verdict = self.tester.run(input, limit)?;
        Ok(match kind_of(&verdict.outcome) {
            Some(Kind::Crash | Kind::Oom) => match self.diagnose(input, &verdict, limit)? {
                Some(diagnosis) => LongEnd::Failed(Box::new(diagnosis)),
                None => LongEnd::Ended(verdict.run.elapsed),
            },
            Some(Kind::Hang) => LongEnd::StillRunning,
            Some(Kind::Leak | Kind::Mismatch) | None => LongEnd::Ended(verdict.run.elapsed),
        })
    }

    /// Runs `input` again a few times, within `budget`. Being stopped only cuts the measurement short.
    pub(crate) fn repeats(
        &mut self,
        input: Stimulus<'_>,
        goal: &Diagnosis,
        timeout: Duration,
        budget: Duration,
    ) -> Result<Repeats, Error> {
        if goal.signature.kind == Kind::Hang {
            // It became a finding by repeating once, and each further run would cost a timeout.
            return Ok(Repeats { reruns: 1, reproduced: 1 });
        }
        let (mut repeats, started) = (Repeats::default(), Instant::now());
        while repeats.reruns == 0 || (repeats.reruns < RERUNS && started.elapsed() < budget) {
            repeats.reproduced += match self.matches(input, goal, goal.rerun_limit(timeout)) {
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
        input: Stimulus<'_>,
        known: &Diagnosis,
        timeout: Duration,
    ) -> Result<Option<Explanation>, Error> {
        let mode = match known.verdict.run.trace {
            _ if known.signature.kind == Kind::Hang || known.is_slow() => return Ok(None),
            _ if known.verdict.report_at.is_some() => Mode::Verbose,
            _ if known.verdict.outcome.bare_signal().is_none() => return Ok(None),
            Some(_) if debugger::is_installed() => Mode::Dumped,
            _ => return Ok(None),
        };
        let again = self.rerun(mode, input, known.rerun_limit(timeout))?;
        let is_same = |again: &Diagnosis| match mode {
            // A sanitizer's names for the frames need not be ours.
            Mode::Verbose => again.verdict.outcome == known.verdict.outcome,
            _ => again.is_same(known),
        };
        let Some(mut diagnosis) = again.filter(is_same) else { return Ok(None) };
        if lines_known(&known.stack) >= lines_known(&diagnosis.stack) && !known.stack.is_empty() {
            diagnosis.stack.clone_from(&known.stack);
        }
        let trace = diagnosis.verdict.run.trace.take().filter(|_| mode == Mode::Dumped);
        let backtrace = trace.and_then(|trace| debugger::backtrace(&trace, Arc::clone(&self.stop)));
        Ok(Some(Explanation { diagnosis, backtrace: backtrace.unwrap_or_default() }))
    }

    /// How `input`, which fails as `goal` does, does so in its own words. `None` if that is slow.
    pub(super) fn quote(
        &mut self,
        input: Stimulus<'_>,
        goal: &Diagnosis,
        timeout: Duration,
    ) -> Result<Option<Diagnosis>, Error> {
        if goal.signature.kind == Kind::Hang || goal.is_slow() {
            return Ok(None);
        }
        let mode = if goal.verdict.report_at.is_some() { Mode::Verbose } else { Mode::Quick };
        let found = self.rerun(mode, input, goal.rerun_limit(timeout))?;
        Ok(found
            .filter(|found| found.is_same(goal) || found.verdict.outcome == goal.verdict.outcome))
    }

    pub(super) fn rerun(
        &mut self,
        mode: Mode,
        input: Stimulus<'_>,
        timeout: Duration,
    ) -> Result<Option<Diagnosis>, Error> {
        let verdict = self.tester.run_as(mode, input, timeout)?;
        let found = Diagnosis::of(&self.check(input, verdict, timeout)?, self.subject);
        Ok(found.map(|found| Diagnosis { mode, ..found }))
    }
}

/// The kind of run that may show more of a finding's signature.
pub(super) fn fuller_mode(diagnosis: &Diagnosis) -> Option<Mode> {
    let Verdict { outcome, run, .. } = &diagnosis.verdict;
    match outcome {
        _ if diagnosis.mode != Mode::Quick => None,
        // Only a backtrace tells whether the panic's place lies in a helper.
        Outcome::Crash(Cause::Panic) => diagnosis.stack.is_empty().then_some(Mode::Verbose),
        _ if diagnosis.lacks_trace() => Some(Mode::Traced),
        // The exception may have been thrown anew.
        _ if outcome.is_abort() && native::has_uncaught_exception(&text::plain(&run.output)) => {
            Some(Mode::Traced)
        }
        _ if !diagnosis.is_vague => None,
        Outcome::Crash(Cause::Sanitizer { .. })
        | Outcome::Oom(Exhaustion::Allocation | Exhaustion::Memory) => Some(Mode::Traced),
        Outcome::Hang => (!run.is_watched).then_some(Mode::Traced),
        _ => None,
    }
}

impl Diagnosis {
    /// Whether a rerun that shows `other` has failed in the same way, wherever that was.
    fn is_like(&self, other: &Self) -> bool {
        let is_panic = |it: &Self| it.verdict.outcome == Outcome::Crash(Cause::Panic);
        self.signature.kind == other.signature.kind && is_panic(self) == is_panic(other)
    }

    /// Whether no other kind of run would tell it from more findings.
    pub(super) fn is_definite(&self) -> bool {
        !self.is_vague && fuller_mode(self).is_none()
    }

    /// Whether one more run of it is more than an explanation is worth.
    pub(super) fn is_slow(&self) -> bool {
        self.verdict.run.elapsed > RERUN_BUDGET
    }

    /// A limit under which its input will fail again, even if it is traced or its frames are named.
    pub(super) fn rerun_limit(&self, timeout: Duration) -> Duration {
        timeout.max(2 * self.verdict.run.elapsed) + ALLOWANCE
    }
}

fn lines_known(stack: &[Frame]) -> usize {
    stack.iter().filter(|frame| !frame.runtime && frame.line.is_some()).count()
}
