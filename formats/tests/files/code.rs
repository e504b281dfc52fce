//! What the models of programming languages promise besides running.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::process::{Command, Stdio};

use quickfuzz_formats::Profile;

use crate::support::Files;

fn programs(format: &str, profile: Profile, without: &[&str], count: u64) -> Vec<String> {
    let files = Files::of(format).profile(profile).budget(50_000).without(without).first(count);
    files.map(|file| String::from_utf8_lossy(&file).into_owned()).collect()
}

/// Fails if a hostile program has one of `forbidden` as a word, or lacks `usual` altogether.
fn assert_lacks(format: &str, in_word: &str, usual: &str, forbidden: &str) {
    // A slip only parts or joins the words that are there.
    let programs = programs(format, Profile::Hostile, &["Slipped"], 300);
    let ends_word = |char: char| !char.is_alphanumeric() && !in_word.contains(char);
    // The last word may be the start of one that was cut, as `sh` is of `shift`.
    let words: HashSet<_> =
        programs.iter().flat_map(|text| text.rsplit(ends_word).skip(1)).collect();
    assert!(words.contains(usual));
    let found: Vec<_> = forbidden.split_whitespace().filter(|it| words.contains(it)).collect();
    assert!(found.is_empty(), "{format} programs have {found:?}");
}

#[test]
fn no_program_has_a_word_for_reaching_outside() {
    let lua = "os.execute os.remove os.rename os.tmpname io.popen package.loadlib debug.debug _G";
    assert_lacks("lua", "._", "os.date", lua);
    let sh = "kill eval source enable suspend disown fc pushd rm sh bash env tcp udp @P";
    assert_lacks("sh", "_@/", "printf", sh);
    let lisp = "eval load open shell run-program delete-file rename-file require ext compile";
    assert_lacks("lisp", "-", "defparameter", lisp);
    let sql = "ATTACH VACUUM load_extension readfile writefile edit fsdir temp_store_directory";
    assert_lacks("sql", "_", "SELECT", sql);
}

#[test]
fn no_line_of_sql_is_a_command_of_the_shell() {
    for script in programs("sql", Profile::Hostile, &[], 500) {
        let is_command = |line: &&str| line.trim_start().starts_with('.');
        assert_eq!(script.lines().find(is_command), None);
    }
}

#[test]
fn ten_in_ten_thousand_js_files_end_inside_an_escape_of_a_string() {
    let ends_in_escape = |file: &Vec<u8>| {
        let line = file.rsplit(|&byte| byte == b'\n').next().unwrap();
        let [b'\'' | b'"', b'\\', escape @ ..] = line else { return false };
        matches!(escape, [] | [b'x' | b'u'] | [b'x' | b'u', _] | [b'u', _, _] | [b'u', _, _, _])
    };
    assert_eq!(Files::of("js").first(10_000).filter(ends_in_escape).take(10).count(), 10);
}

#[test]
fn programs_end_inside_tokens_and_inside_a_budget_of_levels() {
    for (format, tokens) in [
        ("glsl", &["\\", "/*"][..]),
        ("js", &["'\\", "\n`", "/*"]),
        ("lisp", &["\\", "\n\"", "#|"]),
        ("lua", &["'\\", "\n'", "--[["]),
        ("python", &["'\\", "\n'"]),
        ("sh", &["\\", "$'", "&"]),
        ("sql", &["\n'", "/*"]),
    ] {
        let (mut missing, mut is_deep) = (tokens.to_vec(), false);
        let is_complete = Files::of(format).first(10_000).any(|file| {
            missing.retain(|token| !file.ends_with(token.as_bytes()));
            // Only levels that are never closed reach from the middle of a file to its end.
            is_deep |= file.len() > 900_000 && {
                let (middle, end) = (&file[file.len() / 4..][..100], &file[file.len() - 30..]);
                middle.windows(end.len()).any(|it| it == end)
            };
            is_deep && missing.is_empty()
        });
        assert!(is_complete, "{format}: no file ends with {missing:?}; one is deep: {is_deep}");
    }
}

#[test]
fn a_shrunk_program_has_no_handler_or_statement_that_it_can_do_without() {
    for (format, needed, most_lines) in
        [("js", "show(", 2), ("python", "print(", 1), ("lua", "local ", 1), ("lisp", "(print ", 1)]
    {
        let model = Files::of(format).profile(Profile::Valid).model();
        let text = |file: Vec<u8>| String::from_utf8_lossy(&file).into_owned();
        let fails = |file| text(file).lines().any(|line| line.trim_start().starts_with(needed));
        let seeds = (0..).filter(|&seed| fails(model.generate(seed).unwrap())).take(5);
        let shrunk: Vec<_> = seeds
            .map(|seed| {
                model.shrink(&model.record(seed), |file| ControlFlow::Continue(fails(file)))
            })
            .map(|tape| text(model.replay(&tape).unwrap()))
            .collect();
        let has_handler = |it: &&String| it.lines().any(|line| line.starts_with("try"));
        assert_eq!(shrunk.iter().find(has_handler), None);
        assert!(shrunk.iter().any(|it| it.lines().count() <= most_lines), "{shrunk:#?}");
    }
}

#[test]
fn what_a_hostile_script_runs_is_well_formed() {
    // Extremes overflow the parser's stack, and the exotic pattern needs an option.
    let scripts = programs("sh", Profile::Hostile, &["Enormous", "CaseItem::Extended"], 200);
    let broken: Vec<_> = scripts.iter().filter_map(|text| text.split_once("\nset -n\n")).collect();
    assert!(broken.len() >= 50);
    for (run, _) in broken {
        assert!(succeeds("/bin/bash", &["-n"], &format!("{run}\n")), "{run}");
    }
}

#[test]
fn bash_reads_escapes_in_arrays_inside_substitutions() {
    let favoured = ["Expansion::OutputOfList", "BashDeclaration::Array", "Piece::Escaped"];
    let files = Files::of("sh").profile(Profile::Valid).favouring(&favoured, 30.0).first(200);
    let scripts = files.map(|file| String::from_utf8(file).unwrap());
    let scripts: String = scripts.filter(|script| script.ends_with('\n')).collect();
    assert!(scripts.matches(r#" "'""#).count() >= 5);
    assert!(succeeds("/bin/bash", &["-n"], &scripts));
}

#[test]
fn scripts_without_bash_run_in_a_posix_shell() {
    let scripts = programs("sh", Profile::Valid, &["Bash"], 100);
    let failed: Vec<_> = scripts.iter().filter(|text| !succeeds("/bin/dash", &[], text)).collect();
    assert!(failed.len() <= 2, "{} of 100 fail, such as:\n{}", failed.len(), failed[0]);
}

#[test]
fn special_forms_can_be_excluded() {
    let bindings = |without| {
        let programs = programs("lisp", Profile::Valid, without, 200);
        programs.iter().filter(|text| text.contains("(let* ((v")).count()
    };
    assert!(bindings(&[]) >= 30);
    assert!(bindings(&["SpecialForms"]) <= 2);
}

fn succeeds(shell: &str, options: &[&str], script: &str) -> bool {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("script"), script).unwrap();
    let mut command = Command::new(shell);
    command.args(options).arg("script").current_dir(folder.path()).env("PATH", "");
    command.stdin(Stdio::null()).output().unwrap().status.success()
}
