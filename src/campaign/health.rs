//! Notices a campaign that tests nothing, misses the crashes that it causes, or has lost its engine.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, Once};
use std::time::Duration;

use quickfuzz_formats::{Options, Profile};

use super::Plan;
use crate::cases::quiet;
use crate::error::Error;
use crate::report::{Live, text};
use crate::target::{Language, Outcome, Run, Runner};
use crate::workers::lock;

/// After this many runs with one and the same error, valid files are tried.
const SUSPICIOUS_RUNS: u64 = 10;
const VALID_FILES: u64 = 8;

/// A campaign this long, with nothing but that error, has failed.
const CONCLUSIVE_RUNS: u64 = 100;

const NO_SERVER: &str = "the fork server keeps failing, so runs are spawned, which is slower and \
    gives no coverage; if the target was rebuilt in another way, start quickfuzz again";

pub(super) struct Health<'a> {
    plan: &'a Plan,
    live: &'a Live,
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

/// How a run ended, without what differs between two runs with the same error.
#[derive(Debug, PartialEq)]
struct Symptom {
    outcome: Outcome,
    message: String,
}

impl<'a> Health<'a> {
    pub(super) fn new(plan: &'a Plan, live: &'a Live) -> Self {
        Self {
            plan,
            live,
            is_varied: AtomicBool::new(false),
            streak: Mutex::default(),
            hint: Once::new(),
            outage: Once::new(),
        }
    }

    pub(super) fn observe(
        &self,
        runner: &mut Runner,
        run: &Run,
        timeout: Duration,
    ) -> Result<(), Error> {
        if let Some(language) = run.uncaught_exception {
            self.hint.call_once(|| self.hint_at_crash_output(language, run));
        }
        if runner.lacks_its_server() {
            self.outage.call_once(|| self.live.warn(NO_SERVER.to_owned()));
        }
        if self.is_varied.load(Relaxed) || !self.extend_streak(run, runner.scratch()) {
            return Ok(());
        }
        if self.valid_files_fare_alike(runner, run, timeout)? {
            self.live.warn(wrong_command(run));
        } else {
            self.is_varied.store(true, Relaxed);
        }
        Ok(())
    }

    /// Fails if the campaign was long enough to tell that it tested nothing.
    pub(super) fn verdict(&self) -> Result<(), Error> {
        match *lock(&self.streak) {
            Some(Streak { runs, .. })
                if runs >= CONCLUSIVE_RUNS && !self.is_varied.load(Relaxed) =>
            {
                Err(Error::NothingTested { runs })
            }
            _ => Ok(()),
        }
    }

    /// Says, once, that the streak is long enough to look into.
    fn extend_streak(&self, run: &Run, scratch: &Path) -> bool {
        let mut streak = lock(&self.streak);
        let streak = streak.get_or_insert_with(|| Streak {
            symptom: Symptom::of(run, scratch),
            runs: 0,
            is_probed: false,
        });
        if run.outcome == Outcome::Accepted || streak.symptom != Symptom::of(run, scratch) {
            self.is_varied.store(true, Relaxed);
            return false;
        }
        streak.runs += 1;
        // The first crash may be the campaign's last run.
        let is_due = streak.runs >= SUSPICIOUS_RUNS || matches!(run.outcome, Outcome::Crash(_));
        is_due && !std::mem::replace(&mut streak.is_probed, true)
    }

    fn valid_files_fare_alike(
        &self,
        runner: &mut Runner,
        run: &Run,
        timeout: Duration,
    ) -> Result<bool, Error> {
        let symptom = Symptom::of(run, runner.scratch());
        let mut options = Options::default();
        options.profile = Profile::Valid;
        options.size = 10;
        let model = self.plan.recipe.format.model(&options)?;
        let valid = (0..VALID_FILES).filter_map(|seed| quiet::generate(&model, seed).ok());
        // A real bug may hit most valid files, but hardly an empty one as well.
        let empty = matches!(run.outcome, Outcome::Crash(_)).then(Vec::new);
        for input in empty.into_iter().chain(valid) {
            let probe = runner.run(&input, timeout)?;
            if Symptom::of(&probe, runner.scratch()) != symptom {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn hint_at_crash_output(&self, language: Language, run: &Run) {
        if self.plan.target.crash_output.is_none() {
            self.live.warn(format!(
                "the target died of an uncaught {language} exception, which is no crash by default; \
                 to make it one, add --crash-output {}\n{}",
                shell_words::quote(language.crash_output()),
                text::excerpt(&run.output)
            ));
        }
    }
}

impl Symptom {
    fn of(run: &Run, scratch: &Path) -> Self {
        let mut message = String::new();
        if let Outcome::Rejected(_) = run.outcome {
            message = String::from_utf8_lossy(&run.output).replace(&*scratch.to_string_lossy(), "");
            // Times and process ids.
            message.retain(|character| !character.is_ascii_digit());
        }
        Self { outcome: run.outcome.clone(), message }
    }
}

fn wrong_command(run: &Run) -> String {
    let what = match run.outcome {
        Outcome::Crash(_) => "the target crashes on any input, valid and empty files too",
        _ => "the target gives the same error for every case, valid files too",
    };
    let output = match text::excerpt(&run.output) {
        excerpt if excerpt.is_empty() => "It printed nothing".to_owned(),
        excerpt => format!("It printed:\n{excerpt}"),
    };
    format!("the command is probably wrong: {what} ({}). {output}", run.outcome)
}
