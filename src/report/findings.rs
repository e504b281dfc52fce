//! Findings in words, as every kind of report has them, and their table for the terminal.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use console::style;

use super::{evidence, groups};
use crate::cases::Action;
use crate::exec::Engine;
use crate::outdir::schema::{Kind, Listing, Repeats, Standing, Totals};
use crate::outdir::{self, Contents, PAGE, SCRIPT};
use crate::stack::Frame;
use crate::text::{self, counted};

const NEW: &str = "new";

/// The table shows this much of a finding's options.
const OPTIONS_WIDTH: usize = 40;

/// `no findings`, `2 crashes, 1 hang`, or `3 crashes (1 new, 1 fixed)`.
pub(super) fn tally(findings: &[Listing]) -> String {
    let (mut kinds, mut states) = (BTreeMap::new(), BTreeMap::new());
    for finding in findings {
        *kinds.entry(finding.kind).or_default() += 1;
        *states.entry(state(finding)).or_default() += 1;
    }
    let kinds: Vec<_> = kinds.iter().map(|(kind, &count)| counted(count, kind.name())).collect();
    let told = [NEW, "ignored", "fixed", "damaged"].into_iter();
    let told =
        told.filter_map(|state| Some(format!("{} {state}", text::number(*states.get(state)?))));
    match told.collect::<Vec<_>>().join(", ") {
        _ if kinds.is_empty() => "no findings".to_owned(),
        _ if states.keys().eq([&NEW]) => kinds.join(", "),
        told if told.is_empty() => format!("{} (none new)", kinds.join(", ")),
        told => format!("{} ({told})", kinds.join(", ")),
    }
}

/// The same for a campaign that has ended. One that has failed does not show that there are none.
pub(super) fn verdict(findings: &[Listing], totals: &Totals) -> String {
    if findings.is_empty() && totals.error.is_some() {
        "no verdict".to_owned()
    } else {
        tally(findings)
    }
}

/// `new`, `known`, `ignored`, `fixed` or `damaged`.
pub(super) fn state(finding: &Listing) -> &'static str {
    match finding.standing {
        _ if !finding.damage.is_empty() => "damaged",
        Standing { fixed_at: Some(_), .. } => "fixed",
        Standing { ignored: true, .. } => "ignored",
        Standing { new: true, .. } => NEW,
        Standing { .. } => "known",
    }
}

/// Such as `in case 12, mutated by havoc`.
pub(super) fn origin(finding: &Listing) -> String {
    let sample = finding.sample.as_ref().map(|path| text::path(path.as_ref()));
    let mutator = match finding.action == Action::None.to_string() {
        true => "unmutated".to_owned(),
        false => format!("mutated by {}", text::safe(&finding.action)),
    };
    match (finding.case, sample) {
        (Some(case), Some(sample)) => format!("in case {case}: {sample}, {mutator}"),
        (Some(case), None) => format!("in case {case}, {mutator}"),
        (None, sample) => format!("in {}", sample.as_deref().unwrap_or("a file of the corpus")),
    }
}

/// Such as `SIGSEGV in draw_frame`.
pub(super) fn title(finding: &Listing) -> String {
    let outcome = &finding.outcome;
    let signal = outcome.split_once(" (").filter(|_| outcome.starts_with("SIG"));
    let outcome = signal.map_or(&**outcome, |(signal, _)| signal);
    text::safe(&match outdir::culprit(&finding.stack) {
        _ if finding.signature.starts_with("stack overflow") => finding.signature.clone(),
        _ if finding.kind == Kind::Mismatch => finding.signature.clone(),
        _ if outcome.contains("--crash-") && finding.signature.contains(" [") => {
            finding.signature.clone()
        }
        Some(frame) if outcome.contains("--crash-") => {
            format!(
                "{} in {}",
                finding.signature.split(' ').next().unwrap_or_default(),
                frame.routine()
            )
        }
        Some(Frame { function: Some(function), .. }) => format!("{outcome} in {function}"),
        Some(frame) => format!("{outcome} in {}", frame.place()),
        None => outcome.to_owned(),
    })
}

pub(super) fn repeats(finding: &Listing) -> String {
    let Repeats { reruns, reproduced } = finding.repeats;
    let mark = caveat(finding).map(|caveat| format!("{caveat}: ")).unwrap_or_default();
    let rerun = if finding.engine_only { "fresh run" } else { "rerun" };
    match reruns {
        0 => "not run again".to_owned(),
        _ => format!("{mark}repeats in {reproduced} of {}", counted(reruns.into(), rerun)),
    }
}

/// Why it may not repeat for the reader.
pub(super) fn caveat(finding: &Listing) -> Option<String> {
    if finding.engine_only {
        let is_persistent = [Engine::Libfuzzer, Engine::Call].map(|it| it.to_string());
        return Some(match is_persistent.contains(&finding.engine) {
            true => "needs earlier inputs in the same process".to_owned(),
            false => format!("only under the {} engine", text::safe(&finding.engine)),
        });
    }
    finding.repeats.is_flaky().then(|| "flaky".to_owned())
}

/// Such as `35 bytes, down from 1,204`.
pub(super) fn size(finding: &Listing) -> String {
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

/// The options that it needs, if it needs any.
pub(super) fn options(finding: &Listing) -> Option<String> {
    (!finding.options.is_empty()).then(|| text::words(&finding.options))
}

/// The minimized file, or else the input.
pub(super) fn best_input(finding: &Listing) -> &Path {
    finding.minimized.as_deref().map_or(&finding.input, Path::new)
}

/// A shell command that runs the target on the first input.
pub(super) fn script_command(folder: &Path) -> String {
    // Joining leaves an absolute path as it is, and keeps a relative one from passing for an option.
    text::path(&Path::new(".").join(folder).join(SCRIPT))
}

/// All that a CI service should show of a finding, as plain text.
pub(super) fn account(finding: &Listing) -> String {
    let mut lines = vec![text::safe(&finding.signature)];
    lines.extend(evidence::stack_lines(&finding.stack).iter().map(|line| format!("    {line}")));
    lines.extend(Some(text::excerpt(finding.message.as_bytes())).filter(|it| !it.is_empty()));
    lines.push(format!("Seen {}; {}", counted(finding.count, "time"), repeats(finding)));
    lines.push(format!("Input: {} ({})", text::path(best_input(finding)), size(finding)));
    lines.extend(options(finding).map(|options| format!("Options: {options}")));
    lines.push(format!("Repeat: {}", script_command(&finding.path)));
    lines.join("\n")
}

/// What `quickfuzz report` prints.
pub(crate) fn overview(root: &Path, contents: &Contents) -> String {
    let (options, totals) = (&contents.campaign.options, &contents.campaign.totals);
    let findings: Vec<_> = contents.findings.iter().map(Listing::from).collect();
    let elapsed = Duration::try_from_secs_f64(totals.elapsed_seconds).unwrap_or_default();
    let mut lines = vec![
        style(text::capitalised(&verdict(&findings, totals))).bold().to_string(),
        text::safe(&format!(
            "Latest campaign: {}{}, {} in {}, seed {}{}",
            options.command,
            if options.format.is_empty() {
                String::new()
            } else {
                format!(" on {} files", options.format)
            },
            counted(totals.runs, "run"),
            text::duration(elapsed),
            totals.seed,
            if totals.stopped_by.is_some() { "" } else { " (still running, or killed)" },
        )),
    ];
    lines.extend(totals.error.iter().map(|error| format!("It failed: {}", text::safe(error))));
    if !findings.is_empty() {
        lines.push(format!("\n{}\n", table(&findings)));
    }
    if !contents.unreadable.is_empty() {
        let more = counted(contents.unreadable.len() as u64, "damaged folder");
        lines.push(format!("Not listed: {more}, named above."));
    }
    lines.push(format!("Details: {}", text::path(&root.join(PAGE))));
    lines.join("\n")
}

/// What `replay -o` has saved.
pub(crate) fn imported(root: &Path, findings: &[Listing]) -> String {
    let mut lines = vec![format!("\nImported: {}", tally(findings))];
    if !findings.is_empty() {
        lines.push(format!("\n{}\n", table(findings)));
    }
    lines.push(format!("Details: {}", text::path(&root.join(PAGE))));
    lines.join("\n")
}

/// The findings of a group follow each other.
pub(super) fn table(findings: &[Listing]) -> String {
    let heading = ["KIND", "STATE", "SEEN", "BYTES", "WHAT", "WHERE", "FOLDER"];
    let mut rows = vec![heading.map(|name| style(name).dim().to_string())];
    for group in groups::indices(findings) {
        for (number, finding) in group.iter().map(|&index| &findings[index]).enumerate() {
            let place = if number == 0 { short_location(finding) } else { "same place".into() };
            let caller = groups::caller(finding).filter(|_| group.len() > 1);
            rows.push(row(finding, caller.map_or(place.clone(), |it| format!("{place}, {it}"))));
        }
    }
    let remark = groups::remark(findings).map(|remark| format!("\n\n{remark}"));
    text::table(&rows) + &remark.unwrap_or_default()
}

fn row(finding: &Listing, place: String) -> [String; 7] {
    let caveat = caveat(finding).map(|caveat| format!(" ({caveat})")).unwrap_or_default();
    let options = options(finding).map(|it| format!(" with {}", text::clipped(&it, OPTIONS_WIDTH)));
    let state = style(state(finding));
    [
        finding.kind.to_string(),
        if finding.standing.new { state.bold() } else { state }.to_string(),
        text::number(finding.count),
        text::number(finding.shrinking.as_ref().map_or(finding.input_bytes, |it| it.bytes)),
        title(finding) + &options.unwrap_or_default() + &caveat,
        place,
        text::path(&finding.path),
    ]
}

/// Such as `reader.c:57`, or nothing.
pub(super) fn short_location(finding: &Listing) -> String {
    let location =
        outdir::culprit(&finding.stack).map(|frame| frame.location()).unwrap_or_default();
    text::safe(text::file_name(&location))
}
