use std::{fs, process};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::*;

/// A user's folder with `tool.py`, `lib/a.jar` and an empty `test/` in it.
fn user_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in ["lib", "test"] {
        fs::create_dir(folder.path().join(name)).unwrap();
    }
    for name in ["tool.py", "lib/a.jar"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    folder
}

fn resolve(line: &str, folder: &TempDir) -> Command {
    Command::resolve(&syntax::split(line).unwrap(), &[], None, folder.path()).unwrap()
}

#[test]
fn shell_operators_are_refused_unless_quoted() {
    for line in ["a | b", "a>b", "a && b", "a; b", "a 2>&1", "a &", "a $(b)", "a `b`", "a < b"] {
        let message = syntax::split(line).unwrap_err().to_string();
        assert!(message.ends_with(&format!("bash -o pipefail -c '{line}'")), "{message}");
    }
    assert_eq!(syntax::split(r#"a '|' ">;" \& "\"|""#).unwrap(), ["a", "|", ">;", "&", "\"|"]);
    assert!(matches!(syntax::split("a < @@"), Err(CommandError::InputRedirection)));
    assert!(matches!(syntax::split("a 'b"), Err(CommandError::UnclosedQuote)));
    assert!(matches!(Command::parse("A=1", &[], None), Err(CommandError::Empty)));
}

#[test]
fn arguments_become_absolute_only_where_they_name_files() {
    let folder = user_folder();
    let here = folder.path().to_str().unwrap();
    for (given, expected) in [
        ("tool.py ./lib --load=lib/a.jar", "HERE/tool.py HERE/lib --load=HERE/lib/a.jar"),
        ("-cp .:lib/*", "-cp HERE:HERE/lib/*"),
        ("test . .. / missing.py @@ a=b", "test . .. / missing.py @@ a=b"),
        (
            "sh -c 'cat<tool.py|test lib/a.jar \"a tool.py b\"'",
            "sh -c cat<HERE/tool.py|test HERE/lib/a.jar \"a tool.py b\"",
        ),
    ] {
        let command = resolve(&format!("env {given}"), &folder);
        assert_eq!(command.args.join(" ").replace(here, "HERE"), expected);
    }
}

#[test]
fn search_paths_become_absolute() {
    let folder = user_folder();
    let command = resolve("LD_LIBRARY_PATH='lib::/usr/lib:$ORIGIN/x' sh A=1", &folder);
    let here = folder.path().display();
    assert_eq!(command.env["LD_LIBRARY_PATH"], format!("{here}/lib:{here}:/usr/lib:$ORIGIN/x"));
    assert_eq!(command.args, ["A=1"]);
}

#[test]
fn no_sanitizer_option_of_ours_overrides_the_users() {
    let command = resolve("ASAN_OPTIONS=abort_on_error=0 sh", &user_folder());
    assert_eq!(command.env["ASAN_OPTIONS"], "disable_coredump=0:abort_on_error=0");
    assert!(!command.env["UBSAN_OPTIONS"].contains("abort_on_error=1"));
}

#[test]
fn paths_in_the_options_of_tools_become_absolute() {
    let folder = user_folder();
    let here = folder.path().to_str().unwrap();
    fs::write(folder.path().join("flags"), "a=1\nsuppressions=tool.py\n").unwrap();
    fs::write(folder.path().join("loop"), "include=loop").unwrap();
    let user = UserFolder::new(folder.path(), true).unwrap();
    for (name, given, expected) in [
        ("LSAN_OPTIONS", "a=b,suppressions=tool.py c=d", r#"a=b,suppressions="HERE/tool.py" c=d"#),
        ("TSAN_OPTIONS", "log_path='a b:c':x=1", r#"log_path="HERE/a b:c":x=1"#),
        ("ASAN_OPTIONS", "log_path=stderr:suppressions=no", "log_path=stderr:suppressions=no"),
        ("ASAN_OPTIONS", "x='suppressions=tool.py'", "x='suppressions=tool.py'"),
        ("ASAN_OPTIONS", "log_path=@out@", "log_path=@out@"),
        ("MSAN_OPTIONS", "include=tool.py", r#"include="HERE/tool.py""#),
        ("MSAN_OPTIONS", "include=flags:b=2", r#"a=1 suppressions="HERE/tool.py":b=2"#),
        ("MSAN_OPTIONS", "include=loop", r#"include="HERE/loop""#),
        ("VALGRIND_OPTS", "-q '--suppressions=tool.py'", r#"-q --suppressions="HERE/tool.py""#),
        ("VALGRIND_OPTS", "--log-file='a b'", r#"--log-file="HERE/a b""#),
    ] {
        let resolved = tool_options::resolve(name, given, &user).unwrap();
        assert_eq!(resolved.replace(here, "HERE"), expected);
    }
}

#[test]
fn only_paths_below_a_folder_are_rebased() {
    let rebased = |args: &[&str]| {
        let args = args.iter().map(|&arg| arg.to_owned()).collect();
        Command { program: "/bin/sh".into(), args, ..Command::default() }.rebased("/p", "/q r").args
    };
    assert_eq!(
        rebased(&["/p", "/p/a:/p", "-I/p/a", "x=/p/a", "/pp", "/p 2/a", "/mnt/p/a", "a/p"]),
        ["/q r", "/q r/a:/q r", "-I/q r/a", "x=/q r/a", "/pp", "/p 2/a", "/mnt/p/a", "a/p"]
    );
    let script = &rebased(&["-c", r#"/p/t '/p/a b' "/p/c" /p"#])[1];
    assert_eq!(shell_words::split(script).unwrap(), ["/q r/t", "/q r/a b", "/q r/c", "/q r"]);
}

#[test]
fn a_shell_is_a_wrapper_unless_it_runs_the_input() {
    let folder = user_folder();
    for line in
        ["sh -c 'a @@'", "bash -o pipefail -c a", "sh -ec a", "sh wrap.sh @@", "env A=1 sh -c a"]
    {
        assert!(resolve(line, &folder).is_wrapped_in_shell(), "{line}");
    }
    for line in
        ["sh", "sh @@", "bash -o posix -n @@", "bash --norc -s a", "env sh @@", "cat sh -c a"]
    {
        assert!(!resolve(line, &folder).is_wrapped_in_shell(), "{line}");
    }
}

#[test]
fn a_changed_file_is_reported_once() {
    let folder = user_folder();
    let mut watch = resolve("cat tool.py lib/a.jar ./lib /dev/null", &folder).watch_files();
    assert!(watch.changed().is_empty());
    fs::write(folder.path().join("tool.py"), "changed").unwrap();
    assert_eq!(watch.changed(), [folder.path().join("tool.py")]);
    fs::remove_file(folder.path().join("lib/a.jar")).unwrap();
    assert_eq!(watch.changed(), [folder.path().join("lib/a.jar")]);
}

fn output_of(line: &str, scratch: &Path) -> String {
    let mut shell = process::Command::new("sh");
    let output =
        shell.args(["-c", line]).env("scratch", scratch).current_dir(scratch).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_escaped_path_has_no_placeholder(path in "(@|@@|out|at|/){0,10}") {
        let escaped = placeholder::escape(&path);
        prop_assert!(!placeholder::has_placeholder(&escaped));
        prop_assert_eq!(placeholder::unescape(&escaped), path);
    }

    #[test]
    fn a_real_shell_reads_rendered_lines_as_meant(
        word in "[ab '\"\\\\$`;*#~!\n\t\x1b\u{9b}é]{0,8}",
        name in "x[ab '\"\\\\$`;*#\n\x1bé]{0,8}",
    ) {
        let scratch = TempDir::with_prefix("a \"b$").unwrap();
        let input = scratch.path().join(&name);
        fs::write(&input, "in").unwrap();
        let script = r#"printf '[%s]' "$0" "$V"; cat @@ "@@" '@@'"#;
        for (words, expected) in [
            (["sh", "-c", script, &word], format!("[{word}][{word}]ininin")),
            (["printf", "[%s]", &word, "-i@@"], format!("[{word}][-i{}]", input.display())),
        ] {
            let env = [("V".to_owned(), word.clone())];
            let command = Command::from_words(&words.map(str::to_owned), &env, None).unwrap();
            for line in [command.shell_line(&input), command.script_line("scratch", &name)] {
                prop_assert!(!line.contains(|c: char| c.is_control() && c != '\n'));
                prop_assert_eq!(&output_of(&line, scratch.path()), &expected, "{}", line);
            }
        }
    }
}
