//! A campaign of several targets: they take turns, and share its time and its report.

use std::iter;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::json;

use super::ledger::Heading;
use super::{Ending, Plan, Summary, Totals};
use crate::error::Error;
use crate::outdir::{Finding, Outdir, Owner};
use crate::report::{self, terminal};
use crate::workers::Stop;

/// A target whose turn comes when the time has run out is still tried.
const SHORTEST_TURN: Duration = Duration::from_millis(500);

/// A campaign file, once it has been checked.
pub(crate) struct Series {
    pub file: PathBuf,
    pub folder: String,
    pub outdir: PathBuf,
    pub duration: Option<Duration>,
    /// That of each target that has none of its own.
    pub seed: u64,
    pub members: Vec<Member>,
}

pub(crate) struct Member {
    pub name: String,
    /// Its part of the time, against the others'.
    pub share: f64,
    /// One for each format, or why the target cannot be run on this machine.
    pub plans: Result<(Plan, Vec<Plan>), Error>,
}

/// The object that `--json` prints.
#[derive(Default, Serialize)]
pub(crate) struct Outcome {
    pub seed: u64,
    #[serde(flatten)]
    pub totals: Totals,
    pub elapsed_seconds: f64,
    /// `None` while the campaign lasts.
    pub stopped_by: Option<Ending>,
    /// A line for each target that failed.
    pub error: Option<String>,
    pub warnings: Vec<String>,
    pub findings: Vec<Finding>,
    pub targets: Vec<Turn>,
}

#[derive(Serialize)]
pub(crate) struct Turn {
    pub name: String,
    #[serde(flatten)]
    pub result: TurnResult,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum TurnResult {
    Ran(Box<Summary>),
    Failed { error: String },
}

/// One target's failure does not keep the others from their turns.
pub(crate) fn run(series: Series, stop: &Stop) -> Result<Outcome, Error> {
    let outdir = &Outdir::open(&series.outdir)?;
    Owner::Several.claim(outdir.root(), &outdir.contents()?, false)?;
    let names: Vec<_> = series.members.iter().map(|member| &member.name).collect();
    let heading = Heading::new(json!({
        "command": format!("quickfuzz campaign {}", report::text::path(&series.file)),
        "folder": series.folder,
        "targets": names,
        "duration_seconds": series.duration.map(|limit| limit.as_secs_f64()),
    }));
    let publish = |outcome: &Outcome| {
        heading.save(outdir, outcome, Vec::new()).and_then(|()| report::html::refresh(outdir))
    };
    let mut outcome = Outcome { seed: series.seed, ..Outcome::default() };
    let mut ready = Vec::new();
    for Member { name, share, plans } in series.members {
        match plans {
            Ok(plans) => ready.push((name, share, plans)),
            Err(error) => outcome.add(name, Err(error)),
        }
    }
    publish(&outcome)?;

    let (started, count) = (Instant::now(), ready.len());
    let mut shares_left: f64 = ready.iter().map(|&(_, share, _)| share).sum();
    for (number, (name, share, (mut first, mut others))) in (1..).zip(ready) {
        if stop.is_raised() || outcome.stopped_at_finding() {
            break;
        }
        if let Some(limit) = series.duration {
            let part = (share / shares_left).clamp(0.0, 1.0) / (1 + others.len()) as f64;
            let turn = limit.saturating_sub(started.elapsed()).mul_f64(part).max(SHORTEST_TURN);
            iter::once(&mut first).chain(&mut others).for_each(|plan| plan.duration = Some(turn));
        }
        shares_left -= share;
        terminal::note(&report::series::turn(&name, number, count));
        outcome.add(name, super::run(&first, &others, stop));
        outcome.elapsed_seconds = started.elapsed().as_secs_f64();
        // What stands in the way is told at the end, if it still does.
        let _ = publish(&outcome);
    }
    outcome.stopped_by = Some(match outcome.summaries().last() {
        _ if stop.is_raised() => Ending::Signal,
        last => last.and_then(|summary| summary.stopped_by).unwrap_or(Ending::Error),
    });
    if let Err(error) = publish(&outcome) {
        outcome.fail(error.to_string());
    }
    Ok(outcome)
}

impl Outcome {
    fn add(&mut self, name: String, result: Result<Summary, Error>) {
        let (error, result) = match result {
            Ok(mut summary) => {
                self.totals = self.totals + summary.totals;
                self.warnings.extend(summary.warnings.iter().map(|text| format!("{name}: {text}")));
                summary.findings.iter_mut().for_each(|found| found.target = Some(name.clone()));
                self.findings.extend(summary.findings.iter().cloned());
                self.findings.sort_by_key(|finding| finding.kind);
                (summary.error.clone(), TurnResult::Ran(Box::new(summary)))
            }
            Err(error) => {
                (Some(error.to_string()), TurnResult::Failed { error: error.to_string() })
            }
        };
        if let Some(error) = error {
            terminal::warning(&format!("{name} failed, and the others go on: {error}"));
            self.fail(format!("{name}: {error}"));
        }
        self.targets.push(Turn { name, result });
    }

    fn fail(&mut self, line: String) {
        self.error =
            Some(self.error.take().into_iter().chain([line]).collect::<Vec<_>>().join("\n"));
    }

    fn summaries(&self) -> impl Iterator<Item = &Summary> {
        self.targets.iter().filter_map(|turn| match &turn.result {
            TurnResult::Ran(summary) => Some(&**summary),
            TurnResult::Failed { .. } => None,
        })
    }

    fn stopped_at_finding(&self) -> bool {
        self.summaries().any(|summary| summary.stopped_by == Some(Ending::Finding))
    }
}
