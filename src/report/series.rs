//! What a campaign of several targets prints.

use std::path::Path;
use std::time::Duration;

use console::style;

use super::findings;
use super::text::{self, counted};
use crate::campaign::Ending;
use crate::campaign::series::{Outcome, Turn, TurnResult};
use crate::outdir::PAGE;

/// The line before a target's turn.
pub(crate) fn turn(name: &str, number: usize, count: usize) -> String {
    format!("\n{}", style(format!("[{number}/{count}] {name}")).for_stderr().bold())
}

pub(crate) fn summary(outdir: &Path, outcome: &Outcome) -> String {
    let heading = ["TARGET", "FORMATS", "ENGINE", "RUNS", "SPEED", "ACCEPTED", "FINDINGS"];
    let mut rows = vec![heading.map(|name| style(name).dim().to_string())];
    rows.extend(outcome.targets.iter().map(row));
    let mut lines = vec![format!("\n{}", text::table(&rows))];
    if !outcome.findings.is_empty() {
        lines.push(format!("\n{}", findings::table(&outcome.findings)));
    }
    lines.push(format!(
        "\n{}: {} on {} in {}, seed {}",
        style(text::capitalised(&findings::tally(&outcome.findings))).bold(),
        counted(outcome.totals.runs, "run"),
        counted(outcome.targets.len() as u64, "target"),
        text::duration(Duration::from_secs_f64(outcome.elapsed_seconds)),
        outcome.seed,
    ));
    if !outcome.warnings.is_empty() {
        lines.push(format!("See {} above.", counted(outcome.warnings.len() as u64, "warning")));
    }
    if outcome.stopped_by == Some(Ending::Signal) {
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
        summary.engine.to_string(),
        text::number(runs),
        format!("{}/s", text::rate(runs, summary.elapsed_seconds)),
        text::percent(summary.totals.accepted, runs),
        if summary.error.is_some() { failed() } else { findings::tally(&summary.findings) },
    ]
}
