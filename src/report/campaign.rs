//! A campaign's first line, its running status and its summary.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use console::{StyledObject, style};

use super::text::{self, counted};
use crate::campaign::{Ending, Finding, Plan, Summary, Totals};
use crate::cases::{Action, Skips};
use crate::outdir::SCRIPT;
use crate::triage::Repeats;

pub(crate) fn heading(plan: &Plan) -> String {
    let actions: Vec<_> = plan.recipe.actions.iter().map(Action::to_string).collect();
    format!(
        "Fuzzing {} with {} files: seed {}, -a {}, {}{}",
        style(text::safe(&plan.command)).for_stderr().bold(),
        plan.recipe.format.name(),
        plan.recipe.seed,
        actions.join(","),
        counted(plan.jobs.get() as u64, "job"),
        if plan.target.sandbox { ", sandboxed" } else { "" },
    )
}

pub(crate) fn status(plan: &Plan, summary: &Summary) -> String {
    let Totals { runs, accepted } = summary.totals;
    let findings = style(tally(&summary.findings)).for_stderr();
    let mut parts = vec![
        text::duration(elapsed(summary)),
        counted(runs, "run"),
        format!("{}/s", rate(summary)),
        format!("{} accepted", text::percent(accepted, runs)),
        match summary.findings.is_empty() {
            true => findings.to_string(),
            false => alarm(findings, summary.has_failing_finding()).to_string(),
        },
    ];
    parts.extend(time_left(plan, summary).map(|left| format!("{} left", text::duration(left))));
    parts.join(" | ")
}

/// The line that tells of a finding as it is saved.
pub(crate) fn announcement(finding: &Finding) -> String {
    format!(
        "{} {}, saved in {}",
        alarm(style(format!("New {}:", finding.kind)).for_stderr(), finding.failing),
        text::safe(&finding.outcome),
        text::path(&finding.path),
    )
}

pub(crate) fn summary(plan: &Plan, summary: &Summary) -> String {
    let Totals { runs, accepted } = summary.totals;
    let mut lines: Vec<_> = summary.findings.iter().map(|found| details(plan, found)).collect();
    lines.push(format!(
        "\n{}: {} in {} ({}/s), {} accepted, seed {}",
        style(capitalised(&tally(&summary.findings))).bold(),
        counted(runs, "run"),
        text::duration(elapsed(summary)),
        rate(summary),
        text::percent(accepted, runs),
        summary.seed,
    ));
    lines.extend(skips(&summary.skips));
    if summary.slow_runs > 0 {
        let slow = counted(summary.slow_runs, "run");
        lines.push(format!("{slow} passed the timeout, but ended when given longer."));
    }
    if summary.unsaved_findings > 0 {
        let unsaved = counted(summary.unsaved_findings, "run");
        lines.push(format!("{unsaved} gave findings past the limit, which were not saved."));
    }
    if !summary.warnings.is_empty() {
        lines.push(format!("See {} above.", counted(summary.warnings.len() as u64, "warning")));
    }
    lines.extend(match summary.stopped_by {
        Some(Ending::Finding) => {
            Some("Stopped at the first failing finding; -k keeps going.".into())
        }
        Some(Ending::Signal) => Some("Stopped by a signal.".into()),
        _ => None,
    });
    lines.join("\n")
}

/// A line for each way in which cases were lost or left unmutated.
pub(crate) fn skips(skips: &Skips) -> impl Iterator<Item = String> {
    let counts = [
        (skips.encoder_panics, "case", "the encoder failed"),
        (skips.oversized_cases, "case", "too large at this --size"),
        (skips.skipped_mutations, "mutation", "the mutator failed"),
    ];
    let happened = counts.into_iter().filter(|&(count, ..)| count > 0);
    happened.map(|(count, what, why)| format!("{} skipped: {why}.", counted(count, what)))
}

fn details(plan: &Plan, finding: &Finding) -> String {
    let title = format!("{}: {}", capitalised(finding.kind.name()), text::safe(&finding.outcome));
    let mut lines = vec![format!("\n{}", alarm(style(title), finding.failing))];
    if !finding.excerpt.is_empty() {
        lines.push(finding.excerpt.clone());
    }
    let mut field = |name: &str, value: String| lines.push(format!("  {name:<9}{value}"));
    field("seen", sightings(finding));
    if !finding.failing {
        field("note", format!("fails the campaign only with --fail-on {}", finding.kind));
    }
    field("saved", text::path(&finding.path));
    field("repeat", script_command(&finding.path));
    // Outside the script there is no scratch folder, no --name and no warning.
    if !plan.target.sandbox && finding.input.ends_with(&plan.target.input_name) {
        field("or", text::safe(&plan.target.command.shell_line(&finding.input)));
    }
    lines.join("\n")
}

fn sightings(finding: &Finding) -> String {
    let mutator = match finding.action {
        Action::None => "unmutated".to_owned(),
        action => format!("mutated by {action}"),
    };
    let Repeats { reruns, reproduced } = finding.repeats;
    let repeats = match reruns {
        0 => "not run again".to_owned(),
        _ => format!(
            "{}repeats in {reproduced} of {}",
            if reproduced < reruns { "flaky: " } else { "" },
            counted(reruns.into(), "rerun")
        ),
    };
    let times = counted(finding.count, "time");
    format!("{times}, first in case {} ({mutator}); {repeats}", finding.case)
}

fn script_command(folder: &Path) -> String {
    // Joining leaves an absolute path as it is, and keeps a relative one from passing for an option.
    text::path(&Path::new(".").join(folder).join(SCRIPT))
}

/// `no findings`, or `2 crashes, 1 hang`.
fn tally(findings: &[Finding]) -> String {
    let mut kinds = BTreeMap::new();
    for finding in findings {
        *kinds.entry(finding.kind).or_default() += 1;
    }
    let parts: Vec<_> = kinds.iter().map(|(kind, &count)| counted(count, kind.name())).collect();
    if parts.is_empty() { "no findings".to_owned() } else { parts.join(", ") }
}

fn alarm(text: StyledObject<String>, is_failing: bool) -> StyledObject<String> {
    if is_failing { text.red().bold() } else { text.yellow().bold() }
}

fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    let first = characters.next().map(|first| first.to_ascii_uppercase());
    first.into_iter().chain(characters).collect()
}

fn elapsed(summary: &Summary) -> Duration {
    Duration::from_secs_f64(summary.elapsed_seconds)
}

fn rate(summary: &Summary) -> String {
    match summary.totals.runs as f64 / summary.elapsed_seconds.max(1e-6) {
        rate if rate < 10.0 => format!("{rate:.1}"),
        rate => text::number(rate as u64),
    }
}

fn time_left(plan: &Plan, summary: &Summary) -> Option<Duration> {
    let by_clock = plan.duration.map(|limit| limit.saturating_sub(elapsed(summary)));
    let done = summary.totals.runs + summary.skips.cases();
    let by_tries = plan.tries.and_then(|tries| {
        let left = tries.saturating_sub(done) as f64;
        Duration::try_from_secs_f64(summary.elapsed_seconds * left / done as f64).ok()
    });
    by_clock.into_iter().chain(by_tries).min()
}
