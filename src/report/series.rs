//! What a campaign of several targets prints.

use std::path::Path;
use std::time::Duration;

use console::style;

use super::findings;
use crate::outdir::PAGE;
use crate::outdir::schema::{SeriesSummary, StopReason, Turn, TurnResult};
use crate::text::{self, counted};

/// The line before a target's turn.
pub(crate) fn turn(name: &str, number: usize, count: usize) -> String {
    format!("\n{}", style(format!("[{number}/{count}] {name}")).for_stderr().bold())
}

pub(crate) fn summary(outdir: &Path, series: &SeriesSummary) -> String {
    let heading = ["TARGET", "FORMATS", "ENGINE", "RUNS", "SPEED", "ACCEPTED", "FINDINGS"];
    let mut rows = vec![heading.map(|name| style(name).dim().to_string())];
    rows.extend(series.targets.iter().map(row));
    let mut lines = vec![format!("\n{}", text::table(&rows))];
    if !series.findings.is_empty() {
        lines.push(format!("\n{}", findings::table(&series.findings)));
    }
    lines.push(format!(
        "\n{}: {} on {} in {}, seed {}",
        style(text::capitalised(&findings::verdict(&series.findings, &series.totals))).bold(),
        counted(series.totals.runs, "run"),
        counted(series.targets.len() as u64, "target"),
        text::duration(Duration::from_secs_f64(series.totals.elapsed_seconds)),
        series.totals.seed,
    ));
    if !series.totals.warnings.is_empty() {
        lines.push(format!(
            "See {} above.",
            counted(series.totals.warnings.len() as u64, "warning")
        ));
    }
    if series.totals.stopped_by == Some(StopReason::Signal) {
        lines.push("Stopped by a signal.".to_owned());
    }
    lines.push(format!("Details: {}", text::path(&outdir.join(PAGE))));
    lines.join("\n")
}

fn row(Turn { name, result }: &Turn) -> [String; 7] {
    let failed = || style("failed").red().bold().to_string();
    let TurnResult::Ran(summary) = result else {
        return [&**name, "", "", "", "", "", &failed()].map(str::to_owned);
    };
    let runs = summary.totals.runs;
    [
        name.clone(),
        summary.format.clone(),
        summary.totals.engine.clone().unwrap_or_default(),
        text::number(runs),
        format!("{}/s", text::rate(runs, summary.totals.elapsed_seconds)),
        text::percent(summary.totals.accepted, runs),
        if summary.totals.error.is_some() { failed() } else { findings::tally(&summary.findings) },
    ]
}
