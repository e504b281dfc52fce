//! SARIF 2.1.0, for code-scanning services. Section numbers are those of the OASIS standard.

use std::collections::BTreeSet;
use std::path::Path;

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
    let root = Path::new(&contents.campaign.options.folder);
    let open = contents.findings.iter().filter(|saved| saved.record.standing.fixed_at.is_none());
    let results = open.map(|saved| result(saved, root));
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
            "results": results.collect::<Vec<_>>(),
        }],
    })
}

fn rule(kind: Kind) -> Value {
    let description = match kind {
        Kind::Crash => "An input crashes the program",
        Kind::Hang => "An input keeps the program from ending",
        Kind::Oom => "An input makes the program run out of memory",
        Kind::Leak => "An input makes the program lose memory",
    };
    json!({ "id": kind, "shortDescription": { "text": description } })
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
        None => json!({ "physicalLocation": { "artifactLocation": input } }),
    };
    let frames = frames.iter().map(|frame| json!({ "location": location(frame, root) }));
    let stack = json!({ "frames": frames.collect::<Vec<_>>() });
    let target: String = finding.target.iter().map(|name| format!("{name}/")).collect();
    json!({
        "ruleId": finding.kind,
        "level": if finding.failing { "error" } else { "warning" },
        "message": message(&format!("{}\n{}", findings::title(finding), findings::account(finding))),
        "locations": [place],
        "stacks": Vec::from_iter((!finding.stack.is_empty()).then_some(stack)),
        "attachments": [{ "artifactLocation": input }],
        "occurrenceCount": finding.count.max(1),
        "baselineState": if finding.standing.new { "new" } else { "unchanged" },
        "suppressions": Vec::from_iter(finding.standing.ignored.then(|| json!({ "kind": "external" }))),
        "partialFingerprints": { "quickfuzzId/v1": format!("{target}{}", finding.id) },
    })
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
    match path.strip_prefix(root).unwrap_or(path) {
        outside if outside.is_absolute() => json!({ "uri": format!("file://{}", uri(outside)) }),
        inside => json!({ "uri": uri(inside), "uriBaseId": ROOT }),
    }
}

fn uri(path: &Path) -> String {
    text::percent_encoded(path.as_os_str().as_encoded_bytes())
}

/// Braces would be placeholders (§3.11.5), and brackets could make a link (§3.11.6).
fn message(plain: &str) -> Value {
    let text = plain.replace('{', "{{").replace('}', "}}").replace("](", "] (");
    json!({ "text": text })
}
