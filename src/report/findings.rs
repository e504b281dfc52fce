//! Findings in words, as every kind of report has them, and their table for the terminal.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use console::style;

use super::text::{self, counted};
use crate::outdir::{Contents, Finding, PAGE, SCRIPT};
use crate::stack::{self, Frame};
use crate::triage::{Kind, Repeats};

/// `no findings`, or `2 crashes, 1 hang`.
pub(super) fn tally(kinds: impl Iterator<Item = Kind>) -> String {
    let mut counts = BTreeMap::new();
    for kind in kinds {
        *counts.entry(kind).or_default() += 1;
    }
    let parts: Vec<_> = counts.iter().map(|(kind, &count)| counted(count, kind.name())).collect();
    if parts.is_empty() { "no findings".to_owned() } else { parts.join(", ") }
}

/// Such as `SIGSEGV in draw_frame`.
pub(super) fn title(finding: &Finding) -> String {
    let outcome = &finding.outcome;
    let outcome = outcome.split_once(" (inferred").map_or(&**outcome, |(signal, _)| signal);
    text::safe(&match culprit(finding) {
        _ if finding.signature.starts_with("stack overflow") => finding.signature.clone(),
        Some(frame) if outcome.contains("--crash-") => {
            format!(
                "{} in {}",
                finding.signature.split(' ').next().unwrap_or_default(),
                frame.routine()
            )
        }
        Some(frame) => format!("{outcome} in {}", frame.routine()),
        None => outcome.to_owned(),
    })
}

/// The innermost frame of the target's own code.
pub(super) fn culprit(finding: &Finding) -> Option<&Frame> {
    stack::own_frames(&finding.stack).next()
}

pub(super) fn repeats(repeats: Repeats) -> String {
    let Repeats { reruns, reproduced } = repeats;
    let mark = if repeats.is_flaky() { "flaky: " } else { "" };
    match reruns {
        0 => "not run again".to_owned(),
        _ => format!("{mark}repeats in {reproduced} of {}", counted(reruns.into(), "rerun")),
    }
}

/// Such as `35 bytes, down from 1,204`.
pub(super) fn size(finding: &Finding) -> String {
    match &finding.shrinking {
        None => format!("{}, not shrunk", counted(finding.input_bytes, "byte")),
        Some(shrinking) => format!(
            "{}, down from {}{}",
            counted(shrinking.bytes, "byte"),
            text::number(finding.input_bytes),
            if shrinking.complete { "" } else { "; `quickfuzz shrink` goes on from there" },
        ),
    }
}

/// The minimized file, or else the input.
pub(super) fn best_input(finding: &Finding) -> &Path {
    finding.minimized.as_deref().map_or(&finding.input, Path::new)
}

/// A shell command that runs the target on the first input.
pub(super) fn script_command(folder: &Path) -> String {
    // Joining leaves an absolute path as it is, and keeps a relative one from passing for an option.
    text::path(&Path::new(".").join(folder).join(SCRIPT))
}

/// All that a CI service should show of a finding, as plain text.
pub(super) fn account(finding: &Finding) -> String {
    let mut lines = vec![text::safe(&finding.signature)];
    lines.extend(
        finding.stack.iter().map(|frame| format!("    {}", text::safe(&frame.to_string()))),
    );
    lines.extend(Some(text::excerpt(finding.message.as_bytes())).filter(|it| !it.is_empty()));
    lines.push(format!("Seen {}; {}", counted(finding.count, "time"), repeats(finding.repeats)));
    lines.push(format!("Input: {} ({})", text::path(best_input(finding)), size(finding)));
    lines.push(format!("Repeat: {}", script_command(&finding.path)));
    lines.join("\n")
}

/// What `quickfuzz report` prints.
pub(crate) fn overview(root: &Path, contents: &Contents) -> String {
    let (options, totals) = (&contents.campaign.options, &contents.campaign.totals);
    let findings: Vec<_> = contents.findings.iter().map(Finding::from).collect();
    let elapsed = Duration::try_from_secs_f64(totals.elapsed_seconds).unwrap_or_default();
    let mut lines = vec![
        style(text::capitalised(&tally(findings.iter().map(|it| it.kind)))).bold().to_string(),
        text::safe(&format!(
            "Latest campaign: {} on {} files, {} in {}, seed {}{}",
            options.command,
            options.format,
            counted(totals.runs, "run"),
            text::duration(elapsed),
            totals.seed,
            if totals.stopped_by.is_some() { "" } else { " (still running, or killed)" },
        )),
    ];
    lines.extend(totals.error.iter().map(|error| format!("It failed: {}", text::safe(error))));
    if !findings.is_empty() {
        let heading = ["KIND", "SEEN", "BYTES", "WHAT", "WHERE", "FOLDER"];
        let mut rows = vec![heading.map(|name| style(name).dim().to_string())];
        rows.extend(findings.iter().map(row));
        lines.push(format!("\n{}\n", text::table(&rows)));
    }
    lines.push(format!("Details: {}", text::path(&root.join(PAGE))));
    lines.join("\n")
}

fn row(finding: &Finding) -> [String; 6] {
    let flaky = if finding.repeats.is_flaky() { " (flaky)" } else { "" };
    [
        finding.kind.to_string(),
        text::number(finding.count),
        text::number(finding.shrinking.as_ref().map_or(finding.input_bytes, |it| it.bytes)),
        title(finding) + flaky,
        short_location(finding),
        text::path(&finding.path),
    ]
}

/// Such as `reader.c:57`, or nothing.
pub(super) fn short_location(finding: &Finding) -> String {
    let location = culprit(finding).map(Frame::location).unwrap_or_default();
    text::safe(stack::file_name(&location))
}
