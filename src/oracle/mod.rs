//! Turns runs into verdicts: what a run's ending and output amount to, how long it may take, and
//! whether an engine's runs can be trusted.
//!
//! A [`Tester`] joins a runner with a judge. The campaign's loop, triage and the shrinker all get
//! their verdicts from one.

mod blocks;
mod calibration;
mod drift;
mod heap;
mod judge;
mod lessons;
mod mapping;
mod novelty;
mod outcome;
mod reports;
mod runtimes;
mod tester;
#[cfg(test)]
mod tests;
mod timing;
mod valgrind;

use std::path::Path;

use regex::bytes::{Regex, RegexBuilder};

use crate::exec::{Run, Status, Target};
use crate::text;
pub(crate) use blocks::try_breakpoints;
pub(crate) use calibration::choose_engine;
pub(crate) use drift::find_drift;
pub(crate) use heap::HeapError;
pub(crate) use lessons::Lessons;
pub(crate) use outcome::{Cause, Exhaustion, Language, Outcome};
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

impl Rules {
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
    /// Leaves out the name of the `scratch` folder, and times, process ids and addresses. What a
    /// crash prints varies too much to count.
    fn of(verdict: &Verdict, scratch: &Path) -> Self {
        if !verdict.outcome.is_clean() {
            return Self { outcome: verdict.outcome.clone(), output: String::new() };
        }
        let output = String::from_utf8_lossy(&verdict.run.output);
        let output = output.replace(&*scratch.to_string_lossy(), "");
        let is_number = |word: &str| word.contains(|letter: char| letter.is_ascii_digit());
        let words = output.split_inclusive(|letter: char| !letter.is_ascii_hexdigit());
        let words = words.map(|word| match is_number(word) {
            true => word.trim_start_matches(|letter: char| letter.is_ascii_hexdigit()),
            false => word,
        });
        Self { outcome: verdict.outcome.clone(), output: words.collect() }
    }
}
