//! The part of a mismatch's `reproduce.sh` that makes its runs and compares their results.

use super::schema::{AgreeOn, Record};
use crate::exec::OUTPUT_NAME;

/// `lines` run the first program and the second, if there is one, on `$scratch/NAME`.
pub(super) fn write(record: &Record, name: &str, lines: &[String], writes_file: bool) -> String {
    let functions = ["first", "second"].iter().zip(lines);
    let mut script: String =
        functions.map(|(side, line)| format!("{side}() (\n    {line}\n)\n")).collect();
    script += &format!(
        r#"
kept=$(mktemp -d) || exit 2
trap 'rm -rf -- "$scratch" "$kept"' EXIT

# run PROGRAM FILE RESULT: keeps the standard output and the file that it writes, and sets $status.
run() {{
    rm -rf -- "$scratch"/{OUTPUT_NAME}
    cp -- "$2" "$scratch"/{name} || exit 2
    mkdir "$kept/$3" && : >"$kept/$3/file"
    "$1" >"$kept/$3/stdout"
    status=$?
    [ ! -f "$scratch"/{OUTPUT_NAME} ] || cp -- "$scratch"/{OUTPUT_NAME} "$kept/$3/file"
    echo "$3: exit status $status" >&2
}}

run first "$input" first
accepts=$((status == 0))
"#
    );
    let target = &record.target;
    if target.compare.is_some() {
        script += "run second \"$input\" second\n\
            [ \"$accepts\" = $((status == 0)) ] && [ \"$status\" -le 128 ] || exit 1\n";
    }
    if target.agree_on == AgreeOn::Output {
        script += "[ \"$accepts\" = 0 ] || (cd \"$kept\" && diff -ru first second) || exit 1\n";
    }
    if target.round_trip {
        let part = if writes_file { "file" } else { "stdout" };
        script += &format!(
            "if [ \"$accepts\" = 1 ]; then\n    run first \"$kept\"/first/{part} again\n    \
             [ \"$status\" = 0 ] && (cd \"$kept\" && diff -u first/{part} again/{part}) || exit 1\nfi\n"
        );
    }
    if record.conditions.valid {
        script += "[ \"$accepts\" = 1 ] || exit 1\n";
    }
    script + "exit 0"
}
