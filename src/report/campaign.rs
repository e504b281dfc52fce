//! A campaign's running status, its news and its summary.

use std::path::Path;
use std::time::Duration;

use console::{StyledObject, style};

use super::findings::{self, tally};
use super::{coverage, groups, rejections};
use crate::cases::modelless::BYTES;
use crate::exec::{Command, Target};
use crate::outdir::schema::{Kind, Listing, Runs, Skips, StopReason, Summary, Totals};
use crate::outdir::{self, PAGE};
use crate::stack;
use crate::text::{self, capitalised, counted};

const SHOWN_FRAMES: usize = 5;
const SHOWN_FAULTS: usize = 3;

/// What a summary refers to, and does not hold.
pub(crate) struct Setting<'a> {
    pub outdir: &'a Path,
    pub target: &'a Target,
    pub fail_on: &'a [Kind],
}

/// `lull` is the time since the coverage last grew.
pub(crate) fn status(summary: &Summary, time_left: Option<Duration>, lull: Duration) -> String {
    let Totals { runs, accepted, ref coverage, .. } = summary.totals;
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
    parts.extend(coverage.as_ref().map(|coverage| coverage::total(coverage, lull)));
    parts.extend(time_left.map(|left| format!("{} left", text::duration(left))));
    // Last, since a narrow terminal cuts the line.
    parts.extend(coverage.as_ref().and_then(coverage::shares));
    parts.join(" | ")
}

/// The line that tells of a finding when a campaign first meets it.
pub(crate) fn announcement(finding: &Listing) -> String {
    let state = capitalised(findings::state(finding));
    format!(
        "{} {}, saved in {}",
        alarm(style(format!("{state} {}:", finding.kind)).for_stderr(), finding.failing),
        findings::title(finding),
        text::path(&finding.path),
    )
}

/// The line that tells of a known finding whose files now pass.
pub(crate) fn fixed(finding: &Listing) -> String {
    let label = style(format!("Fixed {}:", finding.kind)).for_stderr().green().bold();
    format!("{label} {}, kept in {}", findings::title(finding), text::path(&finding.path))
}

pub(crate) fn summary(setting: &Setting<'_>, summary: &Summary) -> String {
    let Totals { runs, accepted, .. } = summary.totals;
    let mut lines = Vec::new();
    for group in groups::indices(&summary.findings) {
        let members = (1..).zip(&group).map(|(number, &index)| (number, &summary.findings[index]));
        lines.extend(members.map(|(number, found)| details(setting, found, number, group.len())));
    }
    lines.push(format!(
        "\n{}: {} in {} ({}/s), {} accepted, seed {}",
        style(capitalised(&findings::verdict(&summary.findings, &summary.totals))).bold(),
        counted(runs, "run"),
        text::duration(elapsed(summary)),
        rate(summary),
        text::percent(accepted, runs),
        summary.totals.seed,
    ));
    if let Runs { runs: runs @ 1.., accepted } = summary.replayed {
        let (files, share) = (counted(runs, "file"), text::percent(accepted, runs));
        lines.push(format!(
            "Of the samples and the corpus, {files} ran unchanged: {share} accepted."
        ));
    }
    lines.extend(groups::remark(&summary.findings));
    lines.extend(summary.totals.coverage.iter().flat_map(coverage::summary));
    let has_model = summary.format != BYTES.name();
    lines
        .extend(summary.totals.rejections.iter().flat_map(|it| rejections::summary(it, has_model)));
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
    if !summary.totals.warnings.is_empty() {
        lines.push(format!(
            "See {} above.",
            counted(summary.totals.warnings.len() as u64, "warning")
        ));
    }
    lines.extend(match summary.totals.stopped_by {
        Some(StopReason::Finding) => {
            Some("Stopped at the first failing finding; -k keeps going.".into())
        }
        Some(StopReason::Signal) => Some("Stopped by a signal.".into()),
        _ => None,
    });
    if !summary.findings.is_empty() {
        lines.push(format!("Details: {}", text::path(&setting.outdir.join(PAGE))));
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

/// It is the one with this `number` of the `count` in its group.
fn details(setting: &Setting<'_>, finding: &Listing, number: usize, count: usize) -> String {
    let title = format!("{}: {}", capitalised(finding.kind.name()), findings::title(finding));
    let mut lines = vec![format!("\n{}", alarm(style(title), finding.failing))];
    if !finding.message.is_empty() {
        lines.push(text::excerpt(finding.message.as_bytes()));
    }
    let mut field = |name: &str, value: String| lines.push(format!("  {name:<9}{value}"));
    let frames = outdir::frames(&finding.stack);
    for (depth, frame) in stack::own_frames(&frames).take(SHOWN_FRAMES).enumerate() {
        field(if depth == 0 { "stack" } else { "" }, text::safe(&frame.to_string()));
    }
    if count > 1 {
        field("group", format!("{number} of {count} at the same place"));
    }
    field("seen", sightings(finding));
    field("input", findings::size(finding));
    for (index, fault) in
        finding.shrinking.iter().flat_map(|it| &it.faults).take(SHOWN_FAULTS).enumerate()
    {
        field(if index == 0 { "needs" } else { "" }, text::safe(fault));
    }
    findings::options(finding).into_iter().for_each(|options| field("options", options));
    if !setting.fail_on.contains(&finding.kind) {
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
    // Outside the script there is no scratch folder, no --name, no heap guard, no driver and no warning.
    if !setting.target.sandbox
        && !finding.guarded
        && finding.kind != Kind::Mismatch
        && setting.target.command.call.is_none()
        && finding.input.ends_with(&setting.target.input_name)
    {
        let command =
            Command { options: finding.options.clone(), ..setting.target.command.clone() };
        field("or", text::safe(&command.shell_line(findings::best_input(finding))));
    }
    lines.join("\n")
}

fn sightings(finding: &Listing) -> String {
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
    Duration::from_secs_f64(summary.totals.elapsed_seconds)
}

fn rate(summary: &Summary) -> String {
    text::rate(summary.totals.runs, summary.totals.elapsed_seconds)
}
