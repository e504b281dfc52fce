//! What the models of Lua, the shell and Lisp promise besides running.
#![cfg(feature = "code")]

use std::collections::HashSet;
use std::process::{Command, Stdio};

use quickfuzz_formats::{Options, Profile};

fn programs(format: &str, profile: Profile, without: &[&str], count: u64) -> Vec<String> {
    let mut options = Options::default();
    (options.profile, options.budget) = (profile, 50_000);
    options.without = without.iter().map(|&name| name.to_owned()).collect();
    let format = quickfuzz_formats::all().find(|it| it.name() == format).unwrap();
    let model = format.model(&options).unwrap();
    let text = |seed| String::from_utf8_lossy(&model.generate(seed).unwrap()).into_owned();
    (0..count).map(text).collect()
}

/// Fails if a hostile program has one of `forbidden` as a word, or lacks `usual` altogether.
fn assert_lacks(format: &str, in_word: &str, usual: &str, forbidden: &str) {
    // A slip only parts or joins the words that are there.
    let programs = programs(format, Profile::Hostile, &["Slipped"], 300);
    let ends_word = |char: char| !char.is_alphanumeric() && !in_word.contains(char);
    let words: HashSet<_> = programs.iter().flat_map(|text| text.split(ends_word)).collect();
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
