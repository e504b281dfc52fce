//! Notices a campaign that tests nothing, misses the crashes that it causes, or has lost its engine.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, Once};
use std::time::Duration;

use super::{Error, Plan};
use crate::cases::Purpose;
use crate::oracle::{Language, Outcome, Symptom, Tester, Verdict};
use crate::progress::Progress;
use crate::text;
use crate::workers::lock;

/// After this many runs with one and the same error, valid files are tried.
const SUSPICIOUS_RUNS: u64 = 10;

/// A campaign this long, with nothing but that error, has failed.
const CONCLUSIVE_RUNS: u64 = 100;

const NO_SERVER: &str = "the fork server keeps failing, so runs are spawned, which is slower and \
    gives no coverage; if the target was rebuilt in another way, start quickfuzz again";

pub(super) struct Health<'a> {
    plan: &'a Plan,
    progress: &'a Progress,
    /// Set for good by the first accepted run, or the first two that differ.
    is_varied: AtomicBool,
    streak: Mutex<Option<Streak>>,
    hint: Once,
    outage: Once,
}

/// The runs so far, while they have all ended alike.
struct Streak {
    symptom: Symptom,
    runs: u64,
    is_probed: bool,
}

impl<'a> Health<'a> {
    pub(super) fn new(plan: &'a Plan, progress: &'a Progress) -> Self {
        Self {
            plan,
            progress,
            is_varied: AtomicBool::new(false),
            streak: Mutex::default(),
            hint: Once::new(),
            outage: Once::new(),
        }
    }

    pub(super) fn observe(
        &self,
        purpose: Purpose,
        verdict: &Verdict,
        tester: &mut Tester,
        timeout: Duration,
    ) -> Result<(), Error> {
        if purpose == Purpose::Replay {
            return Ok(());
        }
        if let Some(language) = verdict.uncaught_exception {
            self.hint.call_once(|| self.hint_at_crash_output(language, verdict));
        }
        if tester.lacks_its_server() {
            self.outage.call_once(|| self.progress.warn(NO_SERVER.to_owned()));
        }
        if self.is_varied.load(Relaxed) || !self.extend_streak(verdict, tester) {
            return Ok(());
        }
        if self.valid_files_fare_alike(tester, verdict, timeout)? {
            self.progress.warn(wrong_command(verdict));
        } else {
            self.is_varied.store(true, Relaxed);
        }
        Ok(())
    }

    /// Fails if the campaign was long enough to tell that it tested nothing.
    pub(super) fn check(&self) -> Result<(), Error> {
        match *lock(&self.streak) {
            Some(Streak { runs, .. })
                if runs >= CONCLUSIVE_RUNS && !self.is_varied.load(Relaxed) =>
            {
                Err(Error::NothingTested { runs })
            }
            _ => Ok(()),
        }
    }

    /// Says, once, that the streak is long enough to try valid files.
    fn extend_streak(&self, verdict: &Verdict, tester: &Tester) -> bool {
        let mut streak = lock(&self.streak);
        let streak = streak.get_or_insert_with(|| Streak {
            symptom: symptom(verdict, tester),
            runs: 0,
            is_probed: false,
        });
        if verdict.outcome == Outcome::Accepted || streak.symptom != symptom(verdict, tester) {
            self.is_varied.store(true, Relaxed);
            return false;
        }
        streak.runs += 1;
        // The first crash may be the campaign's last run.
        let is_due = streak.runs >= SUSPICIOUS_RUNS || matches!(verdict.outcome, Outcome::Crash(_));
        is_due && !std::mem::replace(&mut streak.is_probed, true)
    }

    fn valid_files_fare_alike(
        &self,
        tester: &mut Tester,
        verdict: &Verdict,
        timeout: Duration,
    ) -> Result<bool, Error> {
        let expected = symptom(verdict, tester);
        let valid = self.plan.recipe.valid_files();
        // A real bug may hit most valid files, but hardly an empty one as well.
        let empty = matches!(verdict.outcome, Outcome::Crash(_)).then(Vec::new);
        for input in empty.into_iter().chain(valid) {
            let probe = tester.run(&input, timeout)?;
            if symptom(&probe, tester) != expected {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn hint_at_crash_output(&self, language: Language, verdict: &Verdict) {
        if self.plan.subject.rules.crash_output.is_none() {
            self.progress.warn(format!(
                "the target died of an uncaught {language} exception, which is no crash by default; \
                 to make it one, add --crash-output {}\n{}",
                shell_words::quote(language.crash_output()),
                text::excerpt(&verdict.run.output)
            ));
        }
    }
}

/// A crash's output names addresses and threads, so only that of a rejection counts.
fn symptom(verdict: &Verdict, tester: &Tester) -> Symptom {
    match verdict.outcome {
        Outcome::Rejected(_) => tester.symptom(verdict),
        _ => Symptom::of_outcome(verdict.outcome.clone()),
    }
}

fn wrong_command(verdict: &Verdict) -> String {
    let what = match verdict.outcome {
        Outcome::Crash(_) => "the target crashes on any input, valid and empty files too",
        _ => "the target gives the same error for every case, valid files too",
    };
    let output = match text::excerpt(&verdict.run.output) {
        excerpt if excerpt.is_empty() => "It printed nothing".to_owned(),
        excerpt => format!("It printed:\n{excerpt}"),
    };
    format!("the command is probably wrong: {what} ({}). {output}", verdict.outcome)
}
