//! Runs the known findings on the target as it is now: which are fixed, and what the others'
//! signatures have become.
//!
//! This is done at every start, since a rebuilt library or script leaves the program unchanged.

use std::sync::Mutex;
use std::time::Duration;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::SplitMix64;

use super::findings::{Findings, Key};
use super::{Diagnosis, Error, Examiner, record};
use crate::cases::InputFile;
use crate::cases::Recipe;
use crate::exec::{self, Target};
use crate::input::Stimulus;
use crate::oracle::{ALLOWANCE, Subject, Verdict};
use crate::outdir::schema::{self, Kind, Listing, Record};
use crate::outdir::{Locator, Saved};
use crate::workers::{Stop, lock};

/// One lucky pass must not make a finding fixed, and then new when it shows again.
const LEAST_TRIES: u32 = 3;

/// The replay of a folder's findings, which any number of workers can share.
pub(crate) struct Review<'a> {
    subject: &'a Subject,
    findings: &'a Findings<'a>,
    recipes: Vec<&'a Recipe>,
    /// The next one is the last.
    waiting: Mutex<Vec<(Key, Saved)>>,
    total: usize,
    news: Mutex<News>,
}

/// What a review hands on to the campaign.
#[derive(Default)]
pub(crate) struct News {
    /// How many findings were replayed.
    pub reviewed: usize,
    pub suspects: Vec<Suspect>,
    pub unfinished: Vec<Unfinished>,
    /// How many pass only because the target refuses every file.
    pub untested: usize,
}

/// A known finding's file that has news to tell: it was fixed, or now fails in another way.
pub(crate) struct Suspect {
    file: InputFile,
    input_name: String,
}

/// A known finding that still fails, and that may have work left.
pub(crate) struct Unfinished {
    pub(super) key: Key,
    pub(super) goal: Diagnosis,
}

/// How a known finding's file fares now.
pub(super) enum Trial {
    Fails(Box<Diagnosis>),
    /// With this verdict, the last time.
    Passes(Box<Verdict>),
}

impl Suspect {
    /// The file, if `target` is given files of that name.
    pub(crate) fn file_for(&self, target: &Target) -> Option<InputFile> {
        (target.input_name == self.input_name).then(|| self.file.clone())
    }
}

impl<'a> Review<'a> {
    /// `recipes` are those of the campaign.
    pub(crate) fn new(
        subject: &'a Subject,
        findings: &'a Findings<'a>,
        recipes: Vec<&'a Recipe>,
    ) -> Self {
        let mut locator = Locator::default();
        let waiting = findings.all().into_iter();
        let mut waiting: Vec<_> =
            waiting.map(|(key, saved)| (key, locator.with_options_here(saved))).collect();
        // If time runs out, it is not for the same findings every night.
        waiting.shuffle(&mut SplitMix64::from_os_rng());
        waiting.sort_by_key(|(_, saved)| std::cmp::Reverse(cost(&saved.record)));
        let (total, waiting) = (waiting.len(), Mutex::new(waiting));
        Self { subject, findings, recipes, waiting, total, news: Mutex::default() }
    }

    /// How many findings have been replayed, and how many there are.
    pub(crate) fn progress(&self) -> (usize, usize) {
        (lock(&self.news).reviewed, self.total)
    }

    pub(crate) fn into_news(self) -> News {
        std::mem::take(&mut lock(&self.news))
    }

    /// One worker's part. `on_fixed` hears of each finding that is marked as fixed.
    pub(crate) fn work(&self, stop: &Stop, on_fixed: impl Fn(&Listing)) -> Result<(), Error> {
        let next = || lock(&self.waiting).pop();
        let mut finding = next();
        while let Some((_, first)) = &finding {
            // Findings whose files are given in the same way share a supervisor.
            let subject = &self.subject_for(&first.record);
            let examiner = &mut Examiner::new(subject, None, stop.flag())?;
            let is_alike = |(_, saved): &mut (Key, Saved)| {
                self.subject_for(&saved.record).target == subject.target
            };
            while let Some((key, saved)) = finding.take_if(is_alike) {
                if self.review(examiner, key, &saved)? {
                    self.findings.set_fixed(key)?;
                    on_fixed(&self.findings.listing(key));
                }
                lock(&self.news).reviewed += 1;
                finding = next();
            }
        }
        Ok(())
    }

    fn subject_for(&self, record: &Record) -> Subject {
        let target = Target {
            input_name: record.target.input_name.clone(),
            sandbox: self.subject.target.sandbox || record.target.sandbox,
            ..self.subject.target.clone()
        };
        Subject { target, rules: self.subject.rules.clone() }
    }

    /// Says whether the finding has been fixed.
    fn review(&self, examiner: &mut Examiner<'_>, key: Key, saved: &Saved) -> Result<bool, Error> {
        let record = &saved.record;
        let recipe = self.recipes.iter().find(|it| it.format.name() == record.format);
        examiner.set_controls(&recipe.map(|it| it.controls.clone()).unwrap_or_default());
        let was_fixed = record.standing.fixed_at.is_some();
        let tries = if was_fixed { 1 } else { record.repeats.tries_to_clear().max(LEAST_TRIES) };
        let (mut passes, mut is_clear) = (Vec::new(), saved.damage.is_empty());
        for (number, read) in saved.read_inputs().into_iter().enumerate() {
            let Ok((file, bytes)) = read else {
                is_clear = false;
                continue;
            };
            let conditions = saved.conditions_of(&file);
            let input = Stimulus::new(&bytes, &conditions);
            let now = match try_file(examiner, input, record, tries)? {
                Trial::Fails(now) => *now,
                Trial::Passes(verdict) => {
                    passes.push((*verdict, conditions));
                    continue;
                }
            };
            is_clear = false;
            let is_own = now.resembles(record);
            if is_own {
                self.findings.add_alias(key, &now)?;
                // Else a quieter input would make a new finding of the same bug.
                let twin = examiner.twin_of(input, &now, record.timeout())?;
                if let Some(twin) = twin.filter(|twin| !self.findings.knows(&twin.signature)) {
                    self.findings.add_alias(key, &twin)?;
                }
            }
            let news = &mut *lock(&self.news);
            if was_fixed || !is_own {
                let input_name = record.target.input_name.clone();
                news.suspects
                    .push(Suspect { file: InputFile { path: file, conditions }, input_name });
            } else if number == 0 {
                news.unfinished.push(Unfinished { key, goal: now });
            }
            if !matches!(record.kind, Kind::Crash | Kind::Mismatch) {
                // These take long, and their signatures hardly depend on the file.
                break;
            }
        }
        let is_judged_alike = judges_alike(&record.target, &record::target(examiner.subject))
            && (!record.needs_guard() || examiner.subject.target.shows_heap_errors());
        if !is_clear || was_fixed || record.repeats.is_never() || !is_judged_alike {
            return Ok(false);
        }
        let is_untested = match &passes[..] {
            [(first, conditions), ..] => {
                examiner.refuses_everything(first, conditions, record.timeout() + ALLOWANCE)?
            }
            [] => true,
        };
        lock(&self.news).untested += usize::from(is_untested);
        Ok(!is_untested)
    }
}

/// Puts the findings that are quick to replay first.
fn cost(record: &Record) -> (bool, bool) {
    (matches!(record.kind, Kind::Hang | Kind::Oom), record.repeats.is_flaky())
}

pub(super) fn try_file(
    examiner: &mut Examiner<'_>,
    input: Stimulus<'_>,
    record: &Record,
    mut tries: u32,
) -> Result<Trial, exec::Error> {
    let timeout =
        record.timeout() + if record.kind == Kind::Hang { Duration::ZERO } else { ALLOWANCE };
    loop {
        let verdict = examiner.tester.run(input, timeout)?;
        let verdict = examiner.check(input, verdict, timeout)?;
        tries -= 1;
        match examiner.diagnose(input, &verdict, timeout)? {
            Some(diagnosis) => return Ok(Trial::Fails(Box::new(diagnosis))),
            None if tries == 0 => return Ok(Trial::Passes(Box::new(verdict))),
            None => {}
        }
    }
}

/// Under other rules, a file may pass although nothing was fixed.
fn judges_alike(then: &schema::Target, now: &schema::Target) -> bool {
    then.command.valgrind.is_empty() == now.command.valgrind.is_empty()
        && then.command.call.iter().zip(&now.command.call).all(|(then, now)| {
            then.pass == now.pass && now.expect.iter().all(|name| then.expect.contains(name))
        })
        && (then.compare.is_none() || (now.compare.is_some() && then.agree_on == now.agree_on))
        && (now.round_trip || !then.round_trip)
        && (now.must_accept || !then.must_accept)
        && then.memory_limit >= now.memory_limit
        && then.crash_exit.iter().all(|code| now.crash_exit.contains(code))
        && (then.crash_output.is_none() || then.crash_output == now.crash_output)
}
