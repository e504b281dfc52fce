//! SARIF 2.1.0, for code-scanning services. Section numbers are those of the OASIS standard.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use serde_json::{Value, json};

use super::findings;
use crate::outdir::schema::{Kind, Listing};
use crate::outdir::{self, Contents, Saved};
use crate::stack::{self, Frame};
use crate::text;

/// The name for the folder that the campaign was started in, which is mostly the checkout (§3.4.4).
const ROOT: &str = "SRCROOT";

pub(crate) fn log(contents: &Contents) -> Value {
    let kinds: BTreeSet<_> = contents.findings.iter().map(|saved| saved.record.kind).collect();
    let root = &normalised(Path::new(&contents.campaign.options.folder));
    let open = contents.findings.iter().filter(|saved| saved.record.standing.fixed_at.is_none());
    // GitHub makes an alert of every result, even of one that has `suppressions`.
    let (ignored, reported): (Vec<_>, _) = open.partition(|saved| saved.record.standing.ignored);
    let results =
        |findings: Vec<&Saved>| Vec::from_iter(findings.into_iter().map(|it| result(it, root)));
    let root_uri = format!("file://{}/", uri(root).trim_end_matches('/'));
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "quickfuzz",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": kinds.into_iter().map(rule).collect::<Vec<_>>(),
            } },
            "invocations": [{ "executionSuccessful": contents.campaign.totals.error.is_none() }],
            "originalUriBaseIds": { ROOT: { "uri": root_uri } },
            "results": results(reported),
            "properties": { "ignoredResults": results(ignored) },
        }],
    })
}

/// GitHub requires all three texts.
fn rule(kind: Kind) -> Value {
    let (short, full) = match kind {
        Kind::Crash => (
            "An input crashes the program",
            "The program died of a signal, or reported a memory error, a panic or another failure.",
        ),
        Kind::Hang => (
            "An input keeps the program from ending",
            "The program was still running at the timeout, and again with a longer one.",
        ),
        Kind::Oom => (
            "An input makes the program run out of memory",
            "The program passed the limit on memory or on processes, or an allocation failed.",
        ),
        Kind::Mismatch => (
            "An input makes the program give a wrong result",
            "The program disagreed with another, changed its own output, or rejected a valid file.",
        ),
        Kind::Leak => (
            "An input makes the program lose memory",
            "A leak checker found memory that the program could no longer free.",
        ),
    };
    let help = "The finding's folder holds the input and the program's output. To repeat the \
        failure, run reproduce.sh in that folder. To check a fix, run `quickfuzz replay` on it.";
    json!({
        "id": kind,
        "shortDescription": { "text": short },
        "fullDescription": { "text": full },
        "help": { "text": help },
    })
}

fn result(saved: &Saved, root: &Path) -> Value {
    let finding = &Listing::from(saved);
    let input = findings::best_input(finding);
    let input = artifact(&std::path::absolute(input).unwrap_or_else(|_| input.into()), root);
    // Services drop a result that has no file, so without a source file the input stands in.
    let frames = outdir::frames(&finding.stack);
    let source = stack::own_frames(&frames).find(|frame| frame.file.is_some());
    let place = match source {
        Some(frame) => location(frame, root),
        None => {
            json!({ "physicalLocation": { "artifactLocation": input, "region": { "startLine": 1 } } })
        }
    };
    let code_flow = code_flow(&frames, root);
    let frames = frames.iter().map(|frame| json!({ "location": location(frame, root) }));
    let stack = json!({ "frames": frames.collect::<Vec<_>>() });
    let target: String = finding.target.iter().map(|name| format!("{name}/")).collect();
    json!({
        "ruleId": finding.kind,
        "level": if finding.failing { "error" } else { "warning" },
        "message": message(&format!("{}\n{}", findings::title(finding), findings::account(finding))),
        "locations": [place],
        "stacks": Vec::from_iter((!finding.stack.is_empty()).then_some(stack)),
        "codeFlows": Vec::from_iter(code_flow),
        "attachments": [{ "artifactLocation": input }],
        "occurrenceCount": finding.count.max(1),
        "baselineState": if finding.standing.new { "new" } else { "unchanged" },
        "suppressions": Vec::from_iter(finding.standing.ignored.then(|| json!({ "kind": "external" }))),
        "partialFingerprints": { "quickfuzzId/v1": format!("{target}{}", finding.id) },
    })
}

/// The stack in the order of the calls (§3.36), since GitHub shows no `stacks`. It takes only steps
/// that have a file.
fn code_flow(frames: &[Frame], root: &Path) -> Option<Value> {
    let calls = frames.iter().rev().filter(|frame| frame.file.is_some());
    let steps: Vec<_> = calls.map(|frame| json!({ "location": location(frame, root) })).collect();
    (!steps.is_empty()).then(|| json!({ "threadFlows": [{ "locations": steps }] }))
}

fn location(frame: &Frame, root: &Path) -> Value {
    let mut location = json!({ "message": message(&text::safe(&frame.to_string())) });
    if let Some(file) = &frame.file {
        let mut physical = json!({ "artifactLocation": artifact(file.as_ref(), root) });
        if let Some(line @ 1..) = frame.line {
            physical["region"] = json!({ "startLine": line });
        }
        location["physicalLocation"] = physical;
    }
    location
}

fn artifact(path: &Path, root: &Path) -> Value {
    let path = normalised(&root.join(path));
    match path.strip_prefix(root).unwrap_or(&path) {
        outside if outside.is_absolute() => json!({ "uri": format!("file://{}", uri(outside)) }),
        inside => json!({ "uri": uri(inside), "uriBaseId": ROOT }),
    }
}

/// Without `.`, `..` or doubled slashes, as services match paths by their text. The disk is not
/// asked, since the sources may be on another machine.
fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}

fn uri(path: &Path) -> String {
    text::percent_encoded(path.as_os_str().as_encoded_bytes())
}

/// Braces would be placeholders (§3.11.5), and brackets could make a link (§3.11.6).
fn message(plain: &str) -> Value {
    let text = plain.replace('{', "{{").replace('}', "}}").replace("](", "] (");
    json!({ "text": text })
}
