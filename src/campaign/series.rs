//! A campaign of several targets: they take turns, and share its time and its report.

use std::iter;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{Error, Plan, journal};
use crate::outdir::schema::{Options, SeriesSummary, StopReason, Summary, Turn, TurnResult};
use crate::outdir::{Outdir, Owner};
use crate::workers::Stop;
use crate::{report, terminal, text};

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
    pub plans: Result<(Plan, Vec<Plan>), String>,
}

/// One target's failure does not keep the others from their turns.
pub(crate) fn run(series: Series, stop: &Stop) -> Result<SeriesSummary, Error> {
    let outdir = &Outdir::open(&series.outdir)?;
    Owner::Several.claim(outdir.root(), &outdir.contents()?, false)?;
    let options = Options {
        command: format!("quickfuzz campaign {}", text::path(&series.file)),
        folder: series.folder,
        targets: Some(series.members.iter().map(|member| member.name.clone()).collect()),
        duration_seconds: series.duration.map(|limit| limit.as_secs_f64()),
        ..Options::default()
    };
    let heading = journal::heading(options, series.seed);
    let publish = |whole: &SeriesSummary| {
        outdir.write_campaign(&heading.with(whole, Vec::new()))?;
        report::html::refresh(outdir)
    };
    let mut whole = SeriesSummary { totals: heading.totals.clone(), ..SeriesSummary::default() };
    let mut ready = Vec::new();
    for Member { name, share, plans } in series.members {
        match plans {
            Ok(plans) => ready.push((name, share, plans)),
            Err(error) => add(&mut whole, name, Err(error)),
        }
    }
    publish(&whole)?;

    let (started, count) = (Instant::now(), ready.len());
    let mut shares_left: f64 = ready.iter().map(|&(_, share, _)| share).sum();
    for (number, (name, share, (mut first, mut others))) in (1..).zip(ready) {
        if stop.is_raised() || latest_reason(&whole) == Some(StopReason::Finding) {
            break;
        }
        if let Some(limit) = series.duration {
            let part = (share / shares_left).clamp(0.0, 1.0) / (1 + others.len()) as f64;
            let turn = limit.saturating_sub(started.elapsed()).mul_f64(part).max(SHORTEST_TURN);
            iter::once(&mut first).chain(&mut others).for_each(|plan| plan.duration = Some(turn));
        }
        shares_left -= share;
        terminal::note(&report::series::turn(&name, number, count));
        add(
            &mut whole,
            name,
            super::run(&mut first, &mut others, stop).map_err(|it| it.to_string()),
        );
        whole.totals.elapsed_seconds = started.elapsed().as_secs_f64();
        // What stands in the way is told at the end, if it still does.
        let _ = publish(&whole);
    }
    whole.totals.stopped_by = Some(match stop.is_raised() {
        true => StopReason::Signal,
        false => latest_reason(&whole).unwrap_or(StopReason::Error),
    });
    if let Err(error) = publish(&whole) {
        fail(&mut whole, error.to_string());
    }
    Ok(whole)
}

/// Adds one target's turn.
fn add(whole: &mut SeriesSummary, name: String, result: Result<Summary, String>) {
    let (error, result) = match result {
        Ok(mut summary) => {
            whole.totals.runs += summary.totals.runs;
            whole.totals.accepted += summary.totals.accepted;
            let warnings = summary.totals.warnings.iter().map(|text| format!("{name}: {text}"));
            whole.totals.warnings.extend(warnings);
            summary.findings.iter_mut().for_each(|found| found.target = Some(name.clone()));
            whole.findings.extend(summary.findings.iter().cloned());
            whole.findings.sort_by_key(|finding| finding.kind);
            (summary.totals.error.clone(), TurnResult::Ran(Box::new(summary)))
        }
        Err(error) => (Some(error.clone()), TurnResult::Failed { error }),
    };
    if let Some(error) = error {
        terminal::warning(&format!("{name} failed, and the others go on: {error}"));
        fail(whole, format!("{name}: {error}"));
    }
    whole.targets.push(Turn { name, result });
}

fn fail(whole: &mut SeriesSummary, line: String) {
    let lines: Vec<_> = whole.totals.error.take().into_iter().chain([line]).collect();
    whole.totals.error = Some(lines.join("\n"));
}

/// Why the latest target that ran has stopped.
fn latest_reason(whole: &SeriesSummary) -> Option<StopReason> {
    whole.targets.iter().rev().find_map(|turn| match &turn.result {
        TurnResult::Ran(summary) => summary.totals.stopped_by,
        TurnResult::Failed { .. } => None,
    })
}
