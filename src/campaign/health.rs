//! Notices a campaign that tests nothing, from the start or from some moment on.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::hints::Hints;
use super::refusals::Refusals;
use super::{Error, Plan};
use crate::cases::{Alternative, Case, Purpose};
use crate::exec::{Mode, Shortcut};
use crate::input::{Conditions, Stimulus};
use crate::oracle::{ALLOWANCE, Outcome, Symptom, Tester, Verdict};
use crate::progress::Progress;
use crate::workers::lock;

/// After this many runs with one and the same error, valid files are tried.
const SUSPICIOUS_RUNS: u64 = 10;

/// A campaign this long, with nothing but that error, has failed.
const CONCLUSIVE_RUNS: u64 = 100;

/// After this many rejections in a row, and at each doubling, an earlier input is tried again.
const SUSPICIOUS_REJECTIONS: u64 = 32;

/// That takes a fresh process, and so as long as a thousand calls of a library. The next such check
/// waits this many times as long as the last one took.
const TIMES_AS_LONG: u32 = 50;

/// The first error is remembered for this many sets of options.
const MOST_FIRST_ERRORS: usize = 256;

/// A library that is being linked is soon back.
const REPAIR_PATIENCE: Duration = Duration::from_secs(10);
const REPAIR_CHECK: Duration = Duration::from_millis(200);

pub(super) struct Health<'a> {
    plan: &'a Plan,
    progress: &'a Progress,
    state: Mutex<State>,
    hints: Hints<'a>,
    refusals: Refusals<'a>,
}

#[derive(Default)]
struct State {
    /// The first run, or the first that was accepted.
    reference: Option<Reference>,
    /// Set for good by the first accepted run, or the first two with the same options that differ.
    is_varied: bool,
    /// By their options, until then. A wrong command may well get another message with each.
    first_errors: HashMap<Vec<String>, Symptom>,
    is_probed: bool,
    tries: u64,
    rejections_in_a_row: u64,
    /// Until then, rejections give no doubt.
    trusted_until: Option<Instant>,
    /// What the target printed, while it is known to be broken.
    breakage: Option<String>,
}

/// An input, and how it ended while the target worked.
struct Reference {
    input: Vec<u8>,
    conditions: Conditions,
    symptom: Symptom,
    is_accepted: bool,
}

/// What the runs so far give reason to check.
pub(super) enum Doubt {
    /// They have all ended alike, the latest under these conditions.
    NeverWorked(Conditions),
    /// The latest were all rejected.
    StoppedWorking,
    /// All those with this alternative were.
    Refused(Alternative),
}

impl State {
    fn seems_broken(&self, now: Instant) -> bool {
        let rejections = self.rejections_in_a_row;
        rejections >= SUSPICIOUS_REJECTIONS
            && rejections.is_power_of_two()
            && self.trusted_until.is_none_or(|until| now >= until)
    }

    /// Whether an earlier run with these options ended otherwise.
    fn is_second_error(&mut self, options: &[String], symptom: Symptom) -> bool {
        if let Some(first) = self.first_errors.get(options) {
            return *first != symptom;
        }
        if self.first_errors.len() < MOST_FIRST_ERRORS {
            self.first_errors.insert(options.to_vec(), symptom);
        }
        false
    }
}

impl<'a> Health<'a> {
    pub(super) fn new(plan: &'a Plan, progress: &'a Progress) -> Self {
        let (hints, refusals) =
            (Hints::new(&plan.subject, progress), Refusals::new(plan, progress));
        Self { plan, progress, state: Mutex::default(), hints, refusals }
    }

    /// Tells of what triage has given up since a worker's last run.
    pub(super) fn conclude(&self, tester: &Tester) {
        self.hints.tell_losses(tester);
    }

    /// Takes note of one of the tester's latest verdicts.
    pub(super) fn observe(&self, case: &Case, verdict: &Verdict, tester: &Tester) -> Option<Doubt> {
        self.hints.give(verdict, tester);
        let is_crash = matches!(verdict.outcome, Outcome::Crash(_));
        // A sample may well be of another kind than the model's files.
        if verdict.outcome == Outcome::Cut
            || matches!(case.purpose, Purpose::Again(_))
            || (case.purpose == Purpose::Replay && !is_crash)
        {
            return None;
        }
        let state = &mut *lock(&self.state);
        state.tries += 1;
        let is_accepted = verdict.outcome == Outcome::Accepted;
        let is_rejected = matches!(verdict.outcome, Outcome::Rejected(_));
        state.rejections_in_a_row = if is_rejected { state.rejections_in_a_row + 1 } else { 0 };
        if state.reference.as_ref().is_none_or(|known| is_accepted && !known.is_accepted) {
            let (input, symptom) = (case.input().to_vec(), tester.symptom(verdict));
            let conditions = case.conditions.clone();
            state.reference = Some(Reference { input, conditions, symptom, is_accepted });
        }
        state.is_varied = state.is_varied
            || is_accepted
            || state.is_second_error(&case.conditions.options, tester.symptom(verdict));
        if let Some(alternative) = self.refusals.observe(case, verdict) {
            return Some(Doubt::Refused(alternative));
        }
        if state.is_varied {
            return state.seems_broken(Instant::now()).then_some(Doubt::StoppedWorking);
        }
        // The first crash may be the campaign's last run.
        let is_due = state.tries >= SUSPICIOUS_RUNS || is_crash || verdict.looks_unloadable();
        (is_due && !mem::replace(&mut state.is_probed, true))
            .then(|| Doubt::NeverWorked(case.conditions.clone()))
    }

    /// Makes the runs that a doubt about a verdict calls for. Fails if the target cannot be tested.
    pub(super) fn resolve(
        &self,
        doubt: Option<(Doubt, Verdict)>,
        tester: &mut Tester,
        timeout: Duration,
    ) -> Result<(), Error> {
        let Some((doubt, verdict)) = doubt else { return Ok(()) };
        match doubt {
            Doubt::NeverWorked(conditions) => {
                self.try_controls(&verdict, &conditions, tester, timeout)
            }
            Doubt::Refused(alternative) => Ok(self.refusals.check(alternative, tester, timeout)?),
            Doubt::StoppedWorking => {
                let started = Instant::now();
                let mut is_broken = self.is_broken(tester, timeout)?;
                lock(&self.state).trusted_until = Some(started + started.elapsed() * TIMES_AS_LONG);
                while is_broken && started.elapsed() < REPAIR_PATIENCE {
                    thread::sleep(REPAIR_CHECK);
                    is_broken = self.is_broken(tester, timeout)?;
                }
                self.breakage()
            }
        }
    }

    /// Fails if the campaign, which has ended, tested nothing or lost its target on the way.
    pub(super) fn check(&self, timeout: Duration) -> Result<(), Error> {
        let (is_varied, runs, rejections) = {
            let state = lock(&self.state);
            (state.is_varied, state.tries, state.rejections_in_a_row)
        };
        if !is_varied && runs >= CONCLUSIVE_RUNS && !self.plan.allow_same_error {
            return Err(Error::NothingTested { runs });
        }
        if is_varied && rejections > 0 && self.breakage().is_ok() {
            // The workers' flag has been raised, and would end this run too.
            let tester = &mut Tester::new(&self.plan.subject, None, Default::default())?;
            self.is_broken(tester, timeout.min(ALLOWANCE))?;
        }
        self.breakage()
    }

    fn breakage(&self) -> Result<(), Error> {
        lock(&self.state).breakage.clone().map_or(Ok(()), |output| Err(Error::Broke(output)))
    }

    fn try_controls(
        &self,
        verdict: &Verdict,
        conditions: &Conditions,
        tester: &mut Tester,
        timeout: Duration,
    ) -> Result<(), Error> {
        let valid = self.plan.recipe.controls.files();
        // A real bug may hit most valid files, but hardly an empty one as well.
        let empty = matches!(verdict.outcome, Outcome::Crash(_)).then(Vec::new);
        if !tester.fare_alike(verdict, conditions, empty.iter().chain(valid), timeout)?
            || self.refusals.works_otherwise(conditions, tester, timeout)?
        {
            lock(&self.state).is_varied = true;
            return Ok(());
        }
        let control = valid.first().map(|file| Stimulus::new(file, conditions));
        if let Some(control) = control.filter(|_| verdict.run.is_watched) {
            let plain = tester.run_as(Mode::Unwatched, control, timeout)?;
            if plain.outcome == Outcome::Accepted && plain.run.ending != verdict.run.ending {
                tester.lessons().give_up(Shortcut::Watching);
                return Ok(());
            }
        }
        if let Some(control) = control.filter(|_| verdict.outcome.is_sanitizers_signal())
            && tester.run_as(Mode::Traced, control, timeout + ALLOWANCE)?.outcome.is_clean()
        {
            tester.lessons().give_up(Shortcut::SanitizerHandlers);
            return Ok(());
        }
        if verdict.looks_unloadable()
            && !(self.plan.allow_same_error && verdict.run.output.is_empty())
        {
            return Err(Error::CannotLoad(verdict.account()));
        }
        self.progress.warn(wrong_command(verdict, !valid.is_empty()));
        Ok(())
    }

    /// Whether the reference has come to be rejected, and valid files with it.
    fn is_broken(&self, tester: &mut Tester, timeout: Duration) -> Result<bool, Error> {
        let copy = |known: &Reference| (known.input.clone(), known.conditions.clone());
        let (input, conditions) =
            &lock(&self.state).reference.as_ref().map(copy).unwrap_or_default();
        let now = tester.run(Stimulus::new(input, conditions), timeout)?;
        let controls = &self.plan.recipe.controls;
        let symptom = tester.symptom(&now);
        let has_changed =
            lock(&self.state).reference.as_ref().is_some_and(|it| it.symptom != symptom);
        let is_broken = has_changed
            && matches!(now.outcome, Outcome::Rejected(_))
            && tester.fare_alike(&now, conditions, controls.files(), timeout)?;
        lock(&self.state).breakage = is_broken.then(|| now.account());
        Ok(is_broken)
    }
}

fn wrong_command(verdict: &Verdict, has_controls: bool) -> String {
    if !has_controls {
        let account = verdict.account();
        return format!(
            "all cases have ended alike; give -i a few files that the target takes. {account}"
        );
    }
    let what = match verdict.outcome {
        Outcome::Crash(_) => "the target crashes on any input, valid and empty files too",
        _ => "the target gives the same error for every case, valid files too",
    };
    format!("the command is probably wrong: {what}. {}", verdict.account())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rejections_give_doubt_at_each_doubling_unless_the_target_was_just_checked() {
        let now = Instant::now();
        let doubts = |trusted_until| {
            let state =
                |count| State { rejections_in_a_row: count, trusted_until, ..State::default() };
            Vec::from_iter((0..200).filter(|&count| state(count).seems_broken(now)))
        };
        assert_eq!(doubts(None), [32, 64, 128]);
        assert_eq!(doubts(Some(now)), [32, 64, 128]);
        assert_eq!(doubts(Some(now + Duration::from_secs(1))), [0; 0]);
    }
}
