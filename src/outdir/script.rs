//! `reproduce.sh`.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use shell_words::quote;

use super::schema::{Anchor, Kind, Record};
use super::{checkout, checks};
use crate::exec::call::{Runtime, Source};
use crate::exec::guard::{self, REPORT_NAME};
use crate::exec::{Command, Target};
use crate::text;

pub(crate) const SCRIPT: &str = "reproduce.sh";

/// The variable in which `checkout.sh` leaves its result.
const PROJECT: &str = "QUICKFUZZ_PROJECT";

/// Base64 makes 96 letters of these.
const BYTES_A_LINE: usize = 72;

const DANGER: &str = "the input is code or an archive, and this script has no sandbox: \
    the target can do whatever you can";

/// A POSIX script that needs only the finding's folder and the target.
pub(super) fn write(record: &Record, is_dangerous: bool) -> String {
    let outcome = text::safe(&record.outcome);
    let warnings: String = warnings(record.kind, is_dangerous)
        .map(|warning| format!("echo {} >&2\n", quote(&format!("warning: {warning}"))))
        .collect();
    let input = quote(&record.input);
    let name = quote(&record.target.input_name);
    let (first, second) = commands(record);
    let anchor = record.anchor.as_ref().filter(|_| checkout::uses_project(record));
    let search =
        anchor.map(|it| search_for_checkout(it, record.folder.as_ref())).unwrap_or_default();
    let driver = first.call.as_ref().map(|it| write_driver(it.runtime)).unwrap_or_default();
    let line = |mut command: Command| {
        if anchor.is_some() {
            command = command.rebased_on_variable(&record.folder, PROJECT);
        }
        if record.conditions.guarded {
            command = command.guarded_by("guard", "report");
        }
        command.driven_by("driver").script_line("scratch", &record.target.input_name)
    };
    let (command, exits) = match record.kind {
        Kind::Mismatch => {
            let writes_file = first.writes_file();
            let lines: Vec<_> = [first].into_iter().chain(second).map(line).collect();
            (checks::write(record, &name, &lines, writes_file), "1 if its result is wrong")
        }
        _ if record.conditions.guarded => {
            (under_guard(&line(first), &record.message), "as the target does")
        }
        _ => (line(first), "as the target does"),
    };
    format!(
        r#"#!/bin/sh
# Runs the target on this finding's input, or on the file given, and exits {exits}.
# Expected: {outcome}
{warnings}{search}input=${{1:-$(dirname -- "$0")/{input}}}
scratch=$(mktemp -d) || exit 2
trap 'rm -rf -- "$scratch"' EXIT
trap 'exit 130' INT TERM
cp -- "$input" "$scratch"/{name} || exit 2
{driver}{command}
"#
    )
}

/// The lines that leave the driver of `--call` in a folder of its own.
fn write_driver(runtime: Runtime) -> String {
    let Source { name, text } = runtime.driver();
    format!(
        "\n# This program makes the call.\nmkdir \"$scratch\"/.driver || exit 2\n\
         driver=$scratch/.driver/{name}\ncat >\"$driver\" <<'DRIVER'\n{text}DRIVER\n\n"
    )
}

/// The lines that run `command` with the heap guard, and then the guard itself. In the script it
/// cannot be lost, as a `.so` file would be to most projects' `.gitignore`.
fn under_guard(command: &str, message: &str) -> String {
    let lines = guard::LIBRARY.chunks(BYTES_A_LINE).map(|it| format!("#{}", STANDARD.encode(it)));
    let lines: Vec<_> = lines.collect();
    let (count, library) = (lines.len(), lines.join("\n"));
    let expected = text::safe(message.lines().next().unwrap_or_default());
    let expected = quote(&format!("When this was found: {expected}")).into_owned();
    format!(
        r##"
# Only quickfuzz's heap guard shows this error. That is a library for x86-64, which the last lines
# hold in Base64. It is named by a descriptor, since the loader would split a path at its spaces.
tail -n {count} <"$0" | tr -d '#' | base64 -d >"$scratch"/.guard.so || exit 2
exec 9<"$scratch"/.guard.so
guard=/proc/$$/fd/9 report=$scratch/{REPORT_NAME}
{command}
status=$?
[ ! -f "$report" ] || {{ cat -- "$report"; printf '%s\n' {expected}; }} >&2
exit "$status"

{library}"##
    )
}

/// Whether `script` was written for a dangerous format.
pub(super) fn warns_of_danger(script: &[u8]) -> bool {
    String::from_utf8_lossy(script).contains(DANGER)
}

/// The stored command, with the variables that the finding needs to repeat, and the second one.
fn commands(record: &Record) -> (Command, Option<Command>) {
    let target = Target::from(record);
    let mut variables = target.reproduction_variables();
    // A sanitizer's options in the script would replace those of whoever runs it.
    variables.retain(|name, _| record.kind == Kind::Oom || name.starts_with("AFL_"));
    let mut command = target.command;
    command.env.extend(variables);
    (command, target.second)
}

fn search_for_checkout(anchor: &Anchor, first: &Path) -> String {
    let word = |path: &Path| quote(&path.to_string_lossy()).into_owned();
    let (up, down) = Anchor::route(&anchor.saved_in, first).unwrap_or(("".as_ref(), "".as_ref()));
    let down = if down.as_os_str().is_empty() { down.into() } else { Path::new("/").join(down) };
    let tests: Vec<_> =
        anchor.paths.iter().map(|it| format!(r#"[ -e "$1"/{} ]"#, word(it))).collect();
    let has_paths = if tests.is_empty() { "false".to_owned() } else { tests.join(" || ") };
    let folders = anchor.folders.iter().map(|folder| {
        format!("[ \"$found\" = \"$first\" ] || mkdir -p -- \"$found\"/{}\n", word(folder))
    });
    format!(
        "\n# Finds the checkout of the project that this finding is in, after a clone or a move.\n\
         first={}\nsaved_in={}\nup={}\ndown={}\nhas_paths() {{ {has_paths}; }}\n{}{}\n",
        word(first),
        word(&anchor.saved_in),
        word(up),
        word(&down),
        include_str!("checkout.sh"),
        folders.collect::<String>(),
    )
}

fn warnings(kind: Kind, is_dangerous: bool) -> impl Iterator<Item = &'static str> {
    let by_format = is_dangerous.then_some(DANGER);
    let by_kind = match kind {
        Kind::Hang => Some("this script has no time limit: stop it with Ctrl-C"),
        Kind::Oom => Some("this script has no memory limit: be ready to stop it with Ctrl-C"),
        Kind::Crash | Kind::Leak | Kind::Mismatch => None,
    };
    by_format.into_iter().chain(by_kind)
}
