//! `reproduce.sh`.

use shell_words::quote;

use super::schema::{Kind, Record};
use crate::exec::Target;
use crate::text;

pub(crate) const SCRIPT: &str = "reproduce.sh";

/// A POSIX script that needs only the finding's folder and the target.
pub(super) fn write(record: &Record, is_dangerous: bool) -> String {
    let outcome = text::safe(&record.outcome);
    let warnings: String = warnings(record.kind, is_dangerous)
        .map(|warning| format!("echo {} >&2\n", quote(&format!("warning: {warning}"))))
        .collect();
    let input = quote(&record.input);
    let name = quote(&record.target.input_name);
    let command =
        Target::from(&record.target).command.script_line("scratch", &record.target.input_name);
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

fn warnings(kind: Kind, is_dangerous: bool) -> impl Iterator<Item = &'static str> {
    let by_format = is_dangerous.then_some(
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
