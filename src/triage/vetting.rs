//! Makes sure that a failure is the target's own, and comes of nothing that quickfuzz does.

use std::time::Duration;

use super::{Diagnosis, Examiner};
use crate::exec::{Error, Mode, Shortcut};
use crate::input::Stimulus;
use crate::oracle::{Cause, Outcome, Verdict, chance};
use crate::stack;

/// The shortcuts that even a fresh process may take.
const CAN_INVENT_FAILURES: [Shortcut; 4] = [
    Shortcut::BareAddresses,
    Shortcut::SanitizerHandlers,
    Shortcut::Watching,
    Shortcut::Breakpoints,
];

impl Examiner<'_> {
    /// Gives `diagnosis` back if it stands. If not, the tester learns from that, and the result is
    /// what `input` is found to be then.
    pub(super) fn vet(
        &mut self,
        input: Stimulus<'_>,
        diagnosis: Diagnosis,
        timeout: Duration,
    ) -> Result<Option<Diagnosis>, Error> {
        if self.vetted.contains(&diagnosis.signature) {
            return Ok(Some(diagnosis));
        }
        let limit = diagnosis.rerun_limit(timeout);
        let is_probe = match &diagnosis.verdict.outcome {
            Outcome::Crash(Cause::ChildSignal(_)) => self.is_probe(input, limit)?,
            _ => false,
        };
        if !is_probe && let Some(shortcut) = self.shortcut_behind(input, &diagnosis, limit)? {
            self.tester.lessons().give_up(shortcut);
        }
        // Another worker or a check of the target's health may have given one up, too.
        let is_outdated = CAN_INVENT_FAILURES
            .into_iter()
            .any(|shortcut| self.tester.lessons().has_given_up_since(shortcut, &diagnosis.verdict));
        if is_probe || is_outdated {
            let verdict = self.tester.run(input, timeout)?;
            return self.diagnose(input, &verdict, timeout);
        }
        self.vetted.insert(diagnosis.signature.clone());
        Ok(Some(diagnosis))
    }

    /// The shortcut without which the run would not have failed, if there is one.
    fn shortcut_behind(
        &mut self,
        input: Stimulus<'_>,
        diagnosis: &Diagnosis,
        limit: Duration,
    ) -> Result<Option<Shortcut>, Error> {
        Ok(match &diagnosis.verdict.outcome {
            _ if self.comes_of_breakpoints(input, diagnosis, limit)? => Some(Shortcut::Breakpoints),
            outcome if outcome.is_sanitizers_signal() && self.would_recover(input, limit)? => {
                Some(Shortcut::SanitizerHandlers)
            }
            Outcome::Crash(Cause::Sanitizer { .. }) | Outcome::Leak => {
                self.is_suppressed(input, diagnosis, limit)?.then_some(Shortcut::BareAddresses)
            }
            outcome if outcome.bare_signal().is_some() && !diagnosis.is_slow() => self
                .comes_of_watching(input, &diagnosis.verdict, limit)?
                .then_some(Shortcut::Watching),
            _ => None,
        })
    }

    /// Whether the program gets past a fault if it may use its own handler, as in a traced run.
    fn would_recover(&mut self, input: Stimulus<'_>, limit: Duration) -> Result<bool, Error> {
        if self.tester.lessons().has_given_up(Shortcut::SanitizerHandlers) {
            return Ok(false);
        }
        self.depends_on(Mode::Traced, |examiner, mode| {
            let found = examiner.rerun(mode, input, limit)?;
            Ok(found.is_some_and(|found| found.verdict.outcome.signal().is_some()))
        })
    }

    /// Whether a sanitizer passes over the error once it knows the functions' names, which
    /// suppressions that are compiled into the program go by.
    fn is_suppressed(
        &mut self,
        input: Stimulus<'_>,
        bare: &Diagnosis,
        limit: Duration,
    ) -> Result<bool, Error> {
        let is_named = self.tester.lessons().has_given_up(Shortcut::BareAddresses);
        if is_named || self.subject.target.command.uses_valgrind() {
            return Ok(false);
        }
        let line =
            |it: &Diagnosis| stack::own_frames(&it.stack).next().and_then(|frame| frame.line);
        let is_it = |other: Option<Diagnosis>| {
            other.is_some_and(|other| {
                let lines = line(&other).zip(line(bare));
                other.verdict.outcome == bare.verdict.outcome && lines.is_none_or(|(a, b)| a == b)
            })
        };
        self.depends_on(Mode::Verbose, |examiner, mode| {
            Ok(is_it(examiner.rerun(mode, input, limit)?))
        })
    }

    /// Whether the target ends that way only under a tracer.
    fn comes_of_watching(
        &mut self,
        input: Stimulus<'_>,
        watched: &Verdict,
        limit: Duration,
    ) -> Result<bool, Error> {
        if !watched.run.is_watched || self.tester.lessons().has_given_up(Shortcut::Watching) {
            return Ok(false);
        }
        self.depends_on(Mode::Unwatched, |examiner, mode| {
            Ok(examiner.tester.run_as(mode, input, limit)?.run.ending == watched.run.ending)
        })
    }

    /// Whether the target fails that way only with breakpoints in its code, as one does that checks
    /// its own code.
    fn comes_of_breakpoints(
        &mut self,
        input: Stimulus<'_>,
        diagnosis: &Diagnosis,
        limit: Duration,
    ) -> Result<bool, Error> {
        let Verdict { outcome, run, .. } = &diagnosis.verdict;
        if run.feedback.is_none() || !self.tester.has_breakpoints() || diagnosis.is_slow() {
            return Ok(false);
        }
        self.depends_on(Mode::Verbose, |examiner, mode| {
            let again = match mode {
                Mode::Quick => examiner.tester.fuzz(input, limit)?,
                _ => examiner.tester.run(input, limit)?,
            };
            Ok(again.outcome == *outcome)
        })
    }

    /// Whether the child dies in the same place when all goes well.
    fn is_probe(&mut self, input: Stimulus<'_>, limit: Duration) -> Result<bool, Error> {
        for control in self.controls.files().iter() {
            self.tester.run(Stimulus::new(control, input.conditions), limit)?;
        }
        if !self.tester.lessons().has_probes() {
            return Ok(false);
        }
        let verdict = self.tester.run(input, limit)?;
        Ok(verdict.outcome.is_clean() && verdict.run.trace.is_some())
    }

    /// Whether something `happens` in every quick run, and in no run in `other` mode. The order of
    /// the runs follows no rhythm that a flaky target could share.
    fn depends_on(
        &mut self,
        other: Mode,
        mut happens: impl FnMut(&mut Self, Mode) -> Result<bool, Error>,
    ) -> Result<bool, Error> {
        for mode in [other, other, Mode::Quick, Mode::Quick, other, Mode::Quick] {
            if happens(self, mode)? != (mode == Mode::Quick) {
                return Ok(false);
            }
        }
        chance::always(|| Ok(!happens(self, other)?))
    }
}
