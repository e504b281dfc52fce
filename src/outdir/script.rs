//! `reproduce.sh`.

use quickfuzz_formats::Format;
use shell_words::quote;

use super::Record;
use crate::report::text;
use crate::triage::Kind;

pub(crate) const SCRIPT: &str = "reproduce.sh";

/// A POSIX script that needs only the finding's folder and the target.
pub(super) fn write(record: &Record, format: &Format) -> String {
    let outcome = text::safe(&record.outcome);
    let warnings: String = warnings(record.kind, format)
        .map(|warning| format!("echo {} >&2\n", quote(&format!("warning: {warning}"))))
        .collect();
    let input = quote(&record.input);
    let name = quote(&record.target.input_name);
    let command = record.target.command.script_line("scratch", &record.target.input_name);
    format!(
        r#"#!/bin/sh
# Runs the target on this finding's input, or on the file given, and exits as the target does.
# Expected: {outcome}
{warnings}input=${{1:-$(dirname -- "$0")/{input}}}
scratch=$(mktemp -d) || exit 2
trap 'rm -rf -- "$scratch"' EXIT
trap 'exit 130' INT TERM
cp -- "$input" "$scratch"/{name} || exit 2
{command}
"#
    )
}

fn warnings(kind: Kind, format: &Format) -> impl Iterator<Item = &'static str> {
    let by_format = format.needs_sandbox().then_some(
        "the input is code or an archive, and this script has no sandbox: \
         the target can do whatever you can",
    );
    let by_kind = match kind {
        Kind::Hang => Some("this script has no time limit: stop it with Ctrl-C"),
        Kind::Oom => Some("this script has no memory limit: be ready to stop it with Ctrl-C"),
        Kind::Crash | Kind::Leak => None,
    };
    by_format.into_iter().chain(by_kind)
}
