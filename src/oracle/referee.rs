//! Checks a clean run's result: against a second program, a second pass, or the input's validity.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::lessons::Oddity;
use super::{
    ALLOWANCE, AgreeOn, Audit, Checks, Complaint, Contrast, Lessons, Mismatch, Outcome, Priority,
    Subject, Tester, Timing, Verdict,
};
use crate::exec::{BlockMap, Error, Feedback, Method, Product};
use crate::input::{Conditions, Stimulus};
use crate::workers::lock;

/// How often each side must give its output again in a fresh process, for a difference to count.
/// Once any output has been seen to vary, it takes more to rule out chance.
const REPEATS: usize = 2;
const REPEATS_IF_UNSTEADY: usize = 16;

/// After so many accepted inputs, all with no output, the user is told.
const SUSPICIOUS_SILENCE: u64 = 100;

/// How the second program's runs are made. By default each is a fresh process.
#[derive(Clone)]
pub(crate) struct Service {
    pub method: Option<Method>,
    pub blocks: Option<Arc<BlockMap>>,
    pub timing: Arc<Mutex<Timing>>,
    pub lessons: Arc<Lessons>,
}

/// How the further runs of a check are made.
#[derive(Clone, Copy)]
pub(crate) enum Pace {
    /// By the engines, as a case of a campaign. The first program has this limit.
    Case(Duration),
    /// By the engines, and each only once.
    Trial(Duration),
    Fresh(Duration),
}

/// Does nothing unless the user has asked for a check.
pub(crate) struct Referee {
    checks: Checks,
    writes_file: bool,
    second: Option<Second>,
    /// The accepted inputs so far, while none has had any output.
    silent_runs: Option<u64>,
}

struct Second {
    subject: Subject,
    shares_options: bool,
    service: Service,
    stop: Arc<AtomicBool>,
    audit: Audit,
    /// Started when it is first needed.
    tester: Option<Tester>,
}

type Finding = Option<(Mismatch, Contrast)>;

impl Default for Service {
    fn default() -> Self {
        let timing = Arc::new(Mutex::new(Timing::new(None)));
        Self { method: None, blocks: None, timing, lessons: Arc::default() }
    }
}

impl Referee {
    pub(crate) fn new(subject: &Subject, service: Service, stop: Arc<AtomicBool>) -> Self {
        let (checks, target) = (subject.rules.checks, &subject.target);
        let second = subject.second().map(|subject| Second {
            subject,
            shares_options: target.shares_options(),
            audit: Audit::new(service.method),
            service,
            stop,
            tester: None,
        });
        let silent_runs = checks.need_product().then_some(0);
        Self { checks, writes_file: target.command.writes_file(), second, silent_runs }
    }

    /// Gives `verdict`, which is the latest of `first`, as a mismatch if it is one. It then has the
    /// feedback of both programs.
    pub(crate) fn check(
        &mut self,
        first: &mut Tester,
        input: Stimulus<'_>,
        mut verdict: Verdict,
        pace: Pace,
    ) -> Result<Verdict, Error> {
        if !verdict.outcome.is_clean() {
            return Ok(verdict);
        }
        let is_accepted = verdict.outcome == Outcome::Accepted;
        let mut finding = self.compare(first, input, &mut verdict, pace)?;
        if finding.is_none() && is_accepted && self.checks.round_trip {
            finding = self.round_trip(first, input, &verdict, pace)?;
        } else if finding.is_none()
            && !is_accepted
            && self.checks.must_accept
            && input.conditions.is_valid
        {
            let Complaint { line, template } = Complaint::of(&verdict.run, input.bytes);
            finding =
                Some((Mismatch::ValidRefused(template), Contrast { message: line, outputs: None }));
        }
        if is_accepted {
            self.note_product(&verdict.run.product, first.lessons());
        }
        if let Some((mismatch, contrast)) = finding {
            (verdict.outcome, verdict.contrast) =
                (Outcome::Mismatch(mismatch), Some(contrast.into()));
        }
        Ok(verdict)
    }

    fn compare(
        &mut self,
        first: &mut Tester,
        input: Stimulus<'_>,
        ours: &mut Verdict,
        pace: Pace,
    ) -> Result<Finding, Error> {
        let Some(second) = &mut self.second else { return Ok(None) };
        let mut theirs = second.run(input, pace)?;
        ours.run.feedback =
            Feedback::of_both([ours.run.feedback.take(), theirs.run.feedback.take()]);
        let refusal = |mismatch: fn(String) -> Mismatch, who: &str, verdict: &Verdict| {
            let Complaint { line, template } = complaint(verdict, input.bytes);
            let outputs = Some([ours.run.output.clone(), theirs.run.output.clone()]);
            Some((
                mismatch(template),
                Contrast { message: format!("The {who} says: {line}"), outputs },
            ))
        };
        Ok(match (&ours.outcome, &theirs.outcome) {
            (_, Outcome::Hang) => {
                first.lessons().note(Oddity::Hang);
                None
            }
            (_, Outcome::Cut) | (Outcome::Rejected(_), Outcome::Rejected(_)) => None,
            (_, Outcome::Crash(_) | Outcome::Oom(_)) => {
                refusal(Mismatch::SecondFails, "second", &theirs)
            }
            (Outcome::Accepted, Outcome::Rejected(_)) => {
                refusal(Mismatch::OnlyFirstAccepts, "second", &theirs)
            }
            (Outcome::Rejected(_), Outcome::Accepted) => {
                refusal(Mismatch::OnlySecondAccepts, "first", ours)
            }
            (Outcome::Accepted, Outcome::Accepted)
                if self.checks.agree_on == AgreeOn::Output
                    && ours.run.product != theirs.run.product =>
            {
                let is_steady = is_steady(first, pace, |first| {
                    Ok(pace.run(first, input)?.run.product == ours.run.product
                        && second.run(input, pace)?.run.product == theirs.run.product)
                })?;
                let has_other_file = ours.run.product.file != theirs.run.product.file;
                let outputs =
                    [&*ours, &theirs].map(|it| part(&it.run.product, has_other_file).to_vec());
                is_steady.then(|| (Mismatch::Output, Contrast::of_outputs(outputs)))
            }
            _ => None,
        })
    }

    fn round_trip(
        &self,
        tester: &mut Tester,
        input: Stimulus<'_>,
        verdict: &Verdict,
        pace: Pace,
    ) -> Result<Finding, Error> {
        let once = part(&verdict.run.product, self.writes_file);
        let output = Stimulus { bytes: once, ..input };
        let again = pace.run(tester, output)?;
        let twice = part(&again.run.product, self.writes_file);
        Ok(match again.outcome {
            Outcome::Accepted | Outcome::Leak if once == twice => None,
            Outcome::Accepted | Outcome::Leak => {
                let is_steady = is_steady(tester, pace, |tester| {
                    Ok(pace.run(tester, input)?.run.product == verdict.run.product
                        && pace.run(tester, output)?.run.product == again.run.product)
                })?;
                let outputs = [once, twice].map(<[u8]>::to_vec);
                is_steady.then(|| (Mismatch::RoundTrip, Contrast::of_outputs(outputs)))
            }
            Outcome::Hang => {
                tester.lessons().note(Oddity::Hang);
                None
            }
            _ => {
                let Complaint { line, template } = complaint(&again, once);
                let outputs = Some([once.to_vec(), again.run.output.clone()]);
                let message = format!("Of its own output it says: {line}");
                Some((Mismatch::OwnOutputRefused(template), Contrast { message, outputs }))
            }
        })
    }

    fn note_product(&mut self, product: &Product, lessons: &Lessons) {
        self.silent_runs =
            self.silent_runs.filter(|_| *product == Product::default()).map(|it| it + 1);
        if self.silent_runs == Some(SUSPICIOUS_SILENCE) {
            lessons.note(Oddity::Silence);
        }
    }
}

impl Second {
    fn run(&mut self, input: Stimulus<'_>, pace: Pace) -> Result<Verdict, Error> {
        let Service { method, blocks, timing, lessons } = &self.service;
        let tester = match &mut self.tester {
            Some(tester) => tester,
            None => {
                let mut tester = Tester::new(&self.subject, *method, Arc::clone(&self.stop))?;
                tester.share(lessons);
                blocks.iter().for_each(|blocks| tester.find_blocks(blocks));
                self.tester.insert(tester)
            }
        };
        let options =
            if self.shares_options { input.conditions.options.clone() } else { Vec::new() };
        let conditions = &Conditions { options, ..Conditions::default() };
        let (input, limit) = (Stimulus { conditions, ..input }, lock(timing).limit());
        match pace {
            Pace::Case(_) => {
                let verdict = tester.test(input, timing, Priority::Rationed)?;
                self.audit.check(tester, input, verdict, limit)
            }
            Pace::Trial(_) => tester.fuzz(input, limit),
            // The first program's limit says nothing of this one.
            Pace::Fresh(first) => tester.run(input, first.max(limit) + ALLOWANCE),
        }
    }
}

impl Pace {
    /// A further run of the first program, without the heap guard.
    fn run(self, tester: &mut Tester, input: Stimulus<'_>) -> Result<Verdict, Error> {
        let input = Stimulus { conditions: &input.conditions.guarded(false), ..input };
        match self {
            Self::Case(limit) | Self::Trial(limit) => tester.fuzz(input, limit),
            Self::Fresh(limit) => tester.run(input, limit),
        }
    }
}

/// Whether both outputs come out the same each time. A server's runs may share a random seed or
/// their addresses, so only fresh processes can tell for sure.
fn is_steady(
    first: &mut Tester,
    pace: Pace,
    mut repeats: impl FnMut(&mut Tester) -> Result<bool, Error>,
) -> Result<bool, Error> {
    let count = match pace {
        Pace::Trial(_) => 0,
        Pace::Case(_) => 1,
        Pace::Fresh(_) if first.lessons().has_noted(Oddity::Unsteady) => REPEATS_IF_UNSTEADY,
        Pace::Fresh(_) => REPEATS,
    };
    for _ in 0..count {
        if !repeats(first)? {
            first.lessons().note(Oddity::Unsteady);
            return Ok(false);
        }
    }
    Ok(true)
}

/// Of a crash or an oom, that is its name.
fn complaint(verdict: &Verdict, input: &[u8]) -> Complaint {
    match &verdict.outcome {
        Outcome::Rejected(_) => Complaint::of(&verdict.run, input),
        failure => Complaint { line: failure.to_string(), template: failure.to_string() },
    }
}

fn part(product: &Product, is_file: bool) -> &[u8] {
    if is_file { &product.file } else { &product.stdout }
}
