//! Gives a failed run its signature, with as few reruns as that allows, and counts or saves it.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::examiner::fuller_mode;
use super::findings::Key;
use super::record::Sighting;
use super::{Diagnosis, Error, Examiner, Triage, recognition};
use crate::cases::Case;
use crate::exec::{Engine, Mode};
use crate::input::Stimulus;
use crate::oracle::{Oddity, Outcome};

impl Triage<'_> {
    /// Counts a run that shows by itself the signature of a finding which this campaign has met.
    pub(super) fn count_if_known(&self, first: &Diagnosis) -> bool {
        // A rerun may give a vague signature its stack, and shrinking gives a wrong output its cause.
        let may_tell_more = first.lacks_cause() || (first.is_vague && fuller_mode(first).is_some());
        !may_tell_more && self.findings.count(&first.signature)
    }

    /// Gives the finding, if this campaign has not met it before.
    pub(super) fn sign(
        &self,
        examiner: &mut Examiner<'_>,
        case: &Case,
        first: Diagnosis,
    ) -> Result<Option<(Key, Diagnosis)>, Error> {
        if self.count_if_known(&first) {
            return Ok(None);
        }
        if first.lacks_cause() {
            let found = self.find_cause(examiner, case, &first);
            return found.or_else(|error| self.keep_unsigned(case, first).and(Err(error)));
        }
        match self.confirm(examiner, case.stimulus(), first.clone()) {
            Ok(Some(diagnosis)) => {
                let confirmed = diagnosis.signature.clone();
                // A fresh harness has libFuzzer's frames, and its words for an abort.
                let is_renamed = self.context.engine == Engine::Libfuzzer
                    && first.verdict.run.is_forked
                    && first.is_definite();
                let added = self.add_or_twin(examiner, case, diagnosis);
                if is_renamed {
                    self.findings.count_as(&first.signature, &confirmed);
                }
                added
            }
            Ok(None) => Ok(None),
            Err(error) => self.keep_unsigned(case, first).and(Err(error)),
        }
    }

    /// A new crash is taken for the heap error behind it, which says more and has one signature
    /// wherever it ends.
    fn add_or_twin(
        &self,
        examiner: &mut Examiner<'_>,
        case: &Case,
        crash: Diagnosis,
    ) -> Result<Option<(Key, Diagnosis)>, Error> {
        let twin = match self.findings.knows(&crash.signature) {
            true => Ok(None),
            false => examiner.twin_of(case.stimulus(), &crash, self.timeout()),
        };
        let Ok(Some(twin)) = twin else {
            let key = self.add(case, &crash, self.timeout())?;
            return twin.map(|_| key.map(|key| (key, crash))).map_err(Error::from);
        };
        let recognised = recognition::recognise(&twin, self.findings, examiner);
        let key = self.add(case, &twin, self.timeout())?;
        self.findings.add_twin(&crash, &twin)?;
        recognised.map(|()| key.map(|key| (key, twin)))
    }

    /// For a failed run that cannot be run again. It is saved as it is, unless all that it shows
    /// is what some finding shows too.
    pub(super) fn keep_unsigned(&self, case: &Case, mut first: Diagnosis) -> Result<(), Error> {
        first.recall(&first.verdict.clone(), self.context.subject);
        if self.count_if_known(&first) {
            return Ok(());
        }
        // One run cannot tell a wrong output from one that is left to chance.
        if self.findings.may_know(&first)
            || (first.lacks_cause() && self.context.lessons.has_noted(Oddity::Unsteady))
        {
            self.unexamined.fetch_add(1, Relaxed);
            return Ok(());
        }
        self.add(case, &first, self.timeout()).map(drop)
    }

    /// Counts or saves a run that failed under `timeout`. Gives its finding if that is newly met.
    pub(super) fn add(
        &self,
        case: &Case,
        diagnosis: &Diagnosis,
        timeout: Duration,
    ) -> Result<Option<Key>, Error> {
        Ok(self.findings.add(Sighting { context: &self.context, timeout, case, diagnosis })?)
    }

    /// The finding that a failed run is, if any.
    fn confirm(
        &self,
        examiner: &mut Examiner<'_>,
        input: Stimulus<'_>,
        first: Diagnosis,
    ) -> Result<Option<Diagnosis>, Error> {
        let (findings, timeout) = (self.findings, self.timeout());
        let mut diagnosis = examiner.complete(input, first, timeout)?;
        if findings.has_met(&diagnosis.signature) || !findings.has_room_for(&diagnosis) {
            return Ok(Some(diagnosis));
        }
        // An engine has frames of its own, which replays would not show. After a rebuild, the old
        // addresses may have been named from the new file, or from none.
        let is_forked = diagnosis.mode == Mode::Quick && diagnosis.verdict.run.is_forked;
        if (is_forked && !diagnosis.is_vague) || self.is_rebuilt() {
            let is_hang = diagnosis.verdict.outcome == Outcome::Hang;
            let limit = if is_hang { timeout } else { diagnosis.rerun_limit(timeout) };
            diagnosis = examiner.afresh(input, &diagnosis, limit)?.unwrap_or(diagnosis);
        }
        let Some(diagnosis) = examiner.vet(input, diagnosis, timeout)? else { return Ok(None) };
        recognition::recognise(&diagnosis, findings, examiner)?;
        Ok(Some(diagnosis))
    }

    /// Whether the program has been written since the campaign began, or is missing.
    fn is_rebuilt(&self) -> bool {
        let program = self.context.subject.target.command.program();
        let written = program.metadata().and_then(|it| it.modified());
        written.map_or(true, |at| at.elapsed().is_ok_and(|age| age < self.started.elapsed()))
    }
}
