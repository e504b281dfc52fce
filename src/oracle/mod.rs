//! Turns runs into verdicts: what a run's ending and output amount to, how long it may take, and
//! whether an engine's runs can be trusted.
//!
//! A [`Tester`] joins a runner with a judge. The campaign's loop, triage and the shrinker all get
//! their verdicts from one. A [`Referee`] then checks the result of a run that has ended well.

mod audit;
mod blocks;
mod calibration;
pub(crate) mod chance;
pub(crate) mod complaint;
mod drift;
mod heap;
mod judge;
mod lessons;
mod mapping;
mod mismatch;
mod novelty;
mod outcome;
mod race;
mod referee;
mod reports;
mod runtimes;
mod tester;
#[cfg(test)]
mod tests;
mod timing;
mod valgrind;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use regex::bytes::{Regex, RegexBuilder};

use crate::exec::{Run, Status, Target};
use crate::text;
pub(crate) use audit::Audit;
pub(crate) use blocks::try_breakpoints;
pub(crate) use calibration::choose_engine;
pub(crate) use complaint::Complaint;
pub(crate) use heap::HeapError;
pub(crate) use lessons::{Lessons, Oddity};
pub(crate) use mismatch::{AgreeOn, Checks, Contrast, Mismatch};
pub(crate) use outcome::{Cause, Exhaustion, Language, Outcome};
pub(crate) use referee::{Pace, Referee, Service};
pub(crate) use runtimes::without_group_margins;
pub(crate) use tester::Tester;
pub(crate) use timing::{ALLOWANCE, Priority, Rationing, Timing};

/// The target under test, and the rules that it is judged by.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    pub target: Target,
    pub rules: Rules,
}

/// What the user counts as a crash, besides what always is one, and as the same crash.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub crash_exit: Vec<u8>,
    pub crash_output: Option<Regex>,
    /// The functions that signatures leave out, with `*` for any text.
    pub skip_frames: Vec<String>,
    pub checks: Checks,
}

#[derive(Debug, thiserror::Error)]
#[error("--crash-output is not a valid regular expression: {0}")]
pub(crate) struct BadPattern(regex::Error);

/// A run, judged.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub outcome: Outcome,
    /// Where in the output the report that decided the outcome begins.
    pub report_at: Option<usize>,
    /// Set when a rejection looks like an uncaught exception, which `--crash-output` could catch.
    pub uncaught_exception: Option<Language>,
    pub run: Run,
    /// The time of all the runs that it took to come to this.
    pub cost: Duration,
    /// Only a mismatch has one.
    pub contrast: Option<Arc<Contrast>>,
    /// How many shortcuts had been given up when the run began.
    shortcuts_given_up: usize,
}

/// How a run ended, without what differs between two runs with the same result.
#[derive(Debug, PartialEq)]
pub(crate) struct Symptom {
    outcome: Outcome,
    output: String,
}

impl From<Target> for Subject {
    fn from(target: Target) -> Self {
        Self { target, rules: Rules::default() }
    }
}

impl Subject {
    /// The program that it is compared with. The user's rules for crashes are not about that.
    pub(crate) fn second(&self) -> Option<Self> {
        self.target.second_target().map(Self::from)
    }

    /// Whether any of its results can be a mismatch.
    pub(crate) fn has_checks(&self) -> bool {
        let Checks { round_trip, must_accept, .. } = self.rules.checks;
        self.target.second.is_some() || round_trip || must_accept
    }
}

impl Rules {
    /// What the group `key` of `--crash-output` matches in `output`.
    pub(crate) fn key_in(&self, output: &[u8]) -> Option<String> {
        let found = self.crash_output.as_ref()?.captures(output)?;
        Some(text::plain(found.name("key")?.as_bytes()))
    }

    /// Compiles a value of `--crash-output`.
    pub(crate) fn pattern(text: &str) -> Result<Regex, BadPattern> {
        RegexBuilder::new(text).multi_line(true).build().map_err(BadPattern)
    }

    /// The patterns that must be seen wherever in the output they stand.
    fn landmarks(&self) -> Vec<String> {
        let patterns = [&*reports::REPORT].into_iter().chain(&self.crash_output);
        let mut landmarks: Vec<_> = patterns.map(|pattern| pattern.as_str().to_owned()).collect();
        let others = runtimes::landmarks().filter(|&other| landmarks.iter().all(|it| it != other));
        landmarks.extend(others.map(str::to_owned).collect::<Vec<_>>());
        landmarks
    }
}

impl Verdict {
    /// How the run ended and what it printed, as a sentence.
    pub(crate) fn account(&self) -> String {
        match text::excerpt(&self.run.output) {
            excerpt if excerpt.is_empty() => {
                format!("It ended with {}, and printed nothing", self.outcome)
            }
            excerpt => format!("It ended with {}, and printed:\n{excerpt}", self.outcome),
        }
    }

    /// Whether it was rejected in the way of a program that cannot start: with a loader's message,
    /// or with the status that shells and loaders give for that.
    pub(crate) fn looks_unloadable(&self) -> bool {
        match self.outcome {
            Outcome::Rejected(Status::Exit(126 | 127)) => true,
            Outcome::Rejected(_) => runtimes::mentions_load_failure(&self.run.output),
            _ => false,
        }
    }
}

impl Symptom {
    /// Leaves out the name of the `scratch` folder, and numbers with their signs: times, process ids,
    /// addresses and uninitialized values. What a crash prints varies too much to count.
    fn of(verdict: &Verdict, scratch: &Path) -> Self {
        if !verdict.outcome.is_clean() {
            return Self { outcome: verdict.outcome.clone(), output: String::new() };
        }
        let output = String::from_utf8_lossy(&verdict.run.output);
        let output = output.replace(&*scratch.to_string_lossy(), "");
        let is_number = |word: &str| word.contains(|letter: char| letter.is_ascii_digit());
        let is_of_number = |letter: char| letter.is_ascii_hexdigit() || letter == '-';
        let words = output.split_inclusive(|letter| !is_of_number(letter));
        let words = words.map(|word| match is_number(word) {
            true => word.trim_start_matches(is_of_number),
            false => word,
        });
        Self { outcome: verdict.outcome.clone(), output: words.collect() }
    }
}
