//! Runs the target on a few files under one switch, to see whether it still does its job.

use std::fmt;
use std::time::Duration;

use super::reads::Reads;
use crate::campaign::Plan;
use crate::exec::Error;
use crate::input::{Conditions, Stimulus};
use crate::oracle::{Outcome, Tester, Timing, Verdict};
use crate::text;
use crate::workers::Stop;

/// A run with a switch may take this many times as long as one without, and at least this long.
const TIMES_AS_LONG: u32 = 20;
const LEAST_PATIENCE: Duration = Duration::from_millis(500);

/// One file on which the target hangs may show a bug. The first two show a switch that waits.
const CONCLUSIVE_HANGS: usize = 2;

pub(super) struct Survey {
    tester: Tester,
    /// Valid ones, and then two that are not.
    files: Vec<Vec<u8>>,
    /// The options that every case has at least.
    least_options: Vec<String>,
    timeout: Duration,
    /// `None` if no read shows, even without a switch.
    reads: Option<Reads>,
    /// Whether files make a difference to how the target ends, without a switch.
    is_responsive: bool,
}

/// Why a switch is of no use.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Flaw {
    IgnoresInput,
    AlwaysFails,
    Stalls,
}

/// What the files have shown under some options.
enum Conduct {
    /// They made a difference, or the target crashed, which is for the campaign to report.
    Responds,
    /// They all ended like this one, or were not even read.
    Indifferent {
        first: Box<Verdict>,
        was_read: bool,
    },
    Stalls,
}

impl Survey {
    pub(super) fn new(plan: &Plan, stop: &Stop) -> Result<Self, Error> {
        let mut files = plan.recipe.controls.files().to_vec();
        files.extend([b"\x01 This is no file of any format (\n".to_vec(), Vec::new()]);
        let tester = Tester::new(&plan.subject, None, stop.flag())?;
        let mut survey = Self {
            reads: Reads::watch(tester.scratch(), &plan.subject.target).ok(),
            tester,
            files,
            least_options: plan.recipe.variation.nearest(&[]),
            timeout: Timing::new(plan.timeout).longer_limit(),
            is_responsive: false,
        };
        let conditions = &survey.conditions(None);
        let first =
            survey.tester.run(Stimulus::new(&survey.files[0], conditions), survey.timeout)?;
        survey.reads = survey.reads.filter(Reads::take);
        survey.timeout = survey.timeout.min(LEAST_PATIENCE.max(first.run.elapsed * TIMES_AS_LONG));
        survey.is_responsive = matches!(survey.conduct(conditions)?, Conduct::Responds);
        Ok(survey)
    }

    /// What the target prints for `switch`. The input is empty, so none of it is mistaken for help.
    pub(super) fn answer_to(&mut self, switch: &str) -> Result<String, Error> {
        let conditions = &self.conditions(Some(switch));
        let verdict = self.tester.run(Stimulus::new(&[], conditions), self.timeout)?;
        Ok(text::plain(&verdict.run.output))
    }

    pub(super) fn flaw(&mut self, switch: &str) -> Result<Option<Flaw>, Error> {
        Ok(match self.conduct(&self.conditions(Some(switch)))? {
            Conduct::Responds => None,
            Conduct::Stalls => Some(Flaw::Stalls),
            Conduct::Indifferent { first, .. } if first.outcome != Outcome::Accepted => {
                Some(Flaw::AlwaysFails)
            }
            Conduct::Indifferent { first, was_read } => {
                // A switch for silence leaves nothing to tell the files apart by.
                let has_own_answer = self.is_responsive && !first.run.output.is_empty();
                (!was_read || has_own_answer).then_some(Flaw::IgnoresInput)
            }
        })
    }

    fn conditions(&self, switch: Option<&str>) -> Conditions {
        let options = self.least_options.iter().map(String::as_str).chain(switch);
        Conditions { options: options.map(String::from).collect(), ..Conditions::default() }
    }

    fn conduct(&mut self, conditions: &Conditions) -> Result<Conduct, Error> {
        let (mut first, mut hangs) = (None::<Verdict>, 0);
        self.reads.iter().for_each(|reads| _ = reads.take());
        let mut was_read = self.reads.is_none();
        for file in &self.files {
            let verdict = self.tester.run(Stimulus::new(file, conditions), self.timeout)?;
            was_read |= self.reads.as_ref().is_some_and(Reads::take);
            match (&verdict.outcome, &first) {
                (Outcome::Hang, None) if hangs + 1 == CONCLUSIVE_HANGS => break,
                (Outcome::Hang, None) => hangs += 1,
                (Outcome::Crash(_), _) => return Ok(Conduct::Responds),
                (_, None) => first = Some(verdict),
                (_, Some(first)) if was_read && self.differ(first, &verdict) => {
                    return Ok(Conduct::Responds);
                }
                _ => {}
            }
        }
        Ok(first.map_or(Conduct::Stalls, |it| Conduct::Indifferent { first: it.into(), was_read }))
    }

    /// A number is a result in what an accepted run prints, and a process id or a time in an error.
    fn differ(&self, one: &Verdict, other: &Verdict) -> bool {
        self.tester.symptom(one) != self.tester.symptom(other)
            || (one.outcome == Outcome::Accepted && one.run.output != other.run.output)
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::IgnoresInput => "ignores its input",
            Self::AlwaysFails => "always fails",
            Self::Stalls => "hangs or waits",
        })
    }
}
