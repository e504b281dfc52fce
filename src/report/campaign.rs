//! A campaign's first line, its running status and its summary.

use std::time::Duration;

use console::{StyledObject, style};

use super::findings::{self, tally};
use super::text::{self, capitalised, counted};
use crate::campaign::{Ending, Plan, Summary, Totals};
use crate::cases::{Action, Skips};
use crate::guide::Reach;
use crate::outdir::{Finding, PAGE};
use crate::stack;
use crate::target::Choice;

const SHOWN_FRAMES: usize = 5;

pub(crate) fn heading(plan: &Plan, choice: &Choice, is_guided: bool) -> String {
    let actions: Vec<_> = plan.recipe.actions.iter().map(Action::to_string).collect();
    format!(
        "Fuzzing {} with {} files: seed {}{}, -a {}, {}, {} engine{}{}{}",
        style(text::safe(&plan.command)).for_stderr().bold(),
        plan.recipe.format.name(),
        plan.recipe.seed,
        plan.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default(),
        actions.join(","),
        counted(plan.jobs.get() as u64, "job"),
        choice.engine,
        choice.remark.as_ref().map(|it| format!(" ({})", text::safe(it))).unwrap_or_default(),
        if is_guided { ", guided by coverage" } else { "" },
        if plan.target.sandbox { ", sandboxed" } else { "" },
    )
}

pub(crate) fn status(summary: &Summary, time_left: Option<Duration>) -> String {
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
    parts.extend(summary.reach.as_ref().map(|reach| counted(reach.edges, "edge")));
    parts.extend(time_left.map(|left| format!("{} left", text::duration(left))));
    parts.join(" | ")
}

/// The line that tells of a finding when a campaign first meets it.
pub(crate) fn announcement(finding: &Finding) -> String {
    let state = capitalised(findings::state(finding));
    format!(
        "{} {}, saved in {}",
        alarm(style(format!("{state} {}:", finding.kind)).for_stderr(), finding.failing),
        findings::title(finding),
        text::path(&finding.path),
    )
}

/// The line that tells of a known finding whose files now pass.
pub(crate) fn fixed(finding: &Finding) -> String {
    let label = style(format!("Fixed {}:", finding.kind)).for_stderr().green().bold();
    format!("{label} {}, kept in {}", findings::title(finding), text::path(&finding.path))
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
    lines.extend(summary.reach.map(|Reach { edges, guided, corpus }| {
        let corpus = if guided {
            format!(", with {} kept", counted(corpus, "input"))
        } else {
            String::new()
        };
        format!("Reached {}{corpus}.", counted(edges, "edge"))
    }));
    if !summary.fixed.is_empty() {
        lines.push(format!(
            "Fixed since the last campaign: {}.",
            counted(summary.fixed.len() as u64, "finding")
        ));
    }
    lines.extend(skips(&summary.skips));
    if summary.cut_runs > 0 {
        let cut = counted(summary.cut_runs, "slow run");
        lines.push(format!("{cut} cut short; with --timeout, every run gets that long."));
    }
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
    if !summary.findings.is_empty() {
        lines.push(format!("Details: {}", text::path(&plan.outdir.join(PAGE))));
    }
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
    let title = format!("{}: {}", capitalised(finding.kind.name()), findings::title(finding));
    let mut lines = vec![format!("\n{}", alarm(style(title), finding.failing))];
    if !finding.message.is_empty() {
        lines.push(text::excerpt(finding.message.as_bytes()));
    }
    let mut field = |name: &str, value: String| lines.push(format!("  {name:<9}{value}"));
    for (depth, frame) in stack::own_frames(&finding.stack).take(SHOWN_FRAMES).enumerate() {
        field(if depth == 0 { "stack" } else { "" }, text::safe(&frame.to_string()));
    }
    field("seen", sightings(finding));
    field("input", findings::size(finding));
    if !plan.fails_on(finding.kind) {
        field("note", format!("fails the campaign only with --fail-on {}", finding.kind));
    } else if !finding.standing.new {
        field(
            "note",
            if finding.standing.ignored {
                "on the ignore list"
            } else {
                "known from an earlier campaign"
            }
            .to_owned(),
        );
    }
    field("saved", text::path(&finding.path));
    field("repeat", findings::script_command(&finding.path));
    // Outside the script there is no scratch folder, no --name and no warning.
    if !plan.target.sandbox && finding.input.ends_with(&plan.target.input_name) {
        field("or", text::safe(&plan.target.command.shell_line(findings::best_input(finding))));
    }
    lines.join("\n")
}

fn sightings(finding: &Finding) -> String {
    let first = if finding.standing.new {
        format!(", first {}", findings::origin(finding))
    } else {
        String::new()
    };
    format!("{}{first}; {}", counted(finding.count, "time"), findings::repeats(finding))
}

fn alarm(text: StyledObject<String>, is_failing: bool) -> StyledObject<String> {
    if is_failing { text.red().bold() } else { text.yellow().bold() }
}

fn elapsed(summary: &Summary) -> Duration {
    Duration::from_secs_f64(summary.elapsed_seconds)
}

fn rate(summary: &Summary) -> String {
    text::rate(summary.totals.runs, summary.elapsed_seconds)
}
