//! Help, and bad usage.

use crate::common::Folder;

/// Each command line, with what its error must say.
const MISTAKES: &[(&str, &str)] = &[
    ("gfi true", "did you mean `gif`?"),
    ("gen giff", "did you mean `gif`?"),
    ("gne gif -c 3", "did you mean `gen`?"),
    ("'giffix @@'", "`quickfuzz list`"),
    ("gif", "no command was given"),
    ("gif giffix @@", "'giffix @@'"),
    ("gif true -- true", "only one"),
    ("gif ''", "names no program"),
    ("gif 'no-such-program @@'", "not found"),
    ("gif 'cat @@ | wc'", "bash -o pipefail -c"),
    ("gif true --keep-goin", "--keep-going"),
    ("gif true -a radamza", "radamsa"),
    ("gif true -a ''", "--action"),
    ("gif true -s 0", "--size"),
    ("gif true -s 99999999", "--size"),
    ("gif true -t 0", "--tries"),
    ("gif true -j 0", "from 1 to"),
    ("gif true -j 100000", "from 1 to"),
    ("gif true --seed x", "--seed"),
    ("gif true --duration 10", "with its unit"),
    ("gif true --timeout 0s", "with its unit"),
    ("gif true --memory 512", "with its unit"),
    ("gif true --profile nice", "hostile"),
    ("gif true --weight Frame", "NAME=N"),
    ("gif true --env HOME", "VAR=VALUE"),
    ("gif true --fail-on crashes", "crash"),
    ("gif true --crash-exit 256", "--crash-exit"),
    ("gif true --crash-output '('", "regular expression"),
    ("gif true --name a/b", "not a file name"),
    ("gif true --cwd nowhere", "working folder"),
    ("gif true --sandbox --allow-write nowhere", "--allow-write"),
    ("gif true -o /dev/null", "output folder"),
    ("gen gif -o /dev/null", "cannot write"),
    ("predict gif --sample 0", "--sample"),
];

#[test]
fn each_mistake_is_exit_2_names_its_cause_and_leaves_nothing() {
    let folder = Folder::new();
    for (line, cause) in MISTAKES {
        let finished = folder.quickfuzz(line).exits(2).says(cause).never_says("panicked");
        assert_eq!(finished.stdout, "", "{line}");
        assert_eq!(folder.list("."), ["tmp"], "{line}");

        let object = folder.quickfuzz(&format!("--json {line}")).exits(2).json();
        assert!(object["error"].as_str().unwrap().len() > 10, "{line}");
    }
}

#[test]
fn help_has_examples_and_no_arguments_are_bad_usage() {
    let folder = Folder::new();
    for line in ["--help", "gif --help", "help run", "gen -h", "predict --help"] {
        folder.quickfuzz(line).exits(0).says("Examples:");
    }
    folder.quickfuzz("--version").exits(0).says(env!("CARGO_PKG_VERSION"));
    folder.quickfuzz("").exits(2).says("Usage:");
}

#[test]
fn options_may_stand_anywhere_before_the_double_dash() {
    for line in [
        "-t 2 --json gif true",
        "--json run gif -t 2 true",
        "gif -t 2 --json -- true --help -t 9 @@",
    ] {
        assert_eq!(Folder::new().quickfuzz(line).exits(0).json()["runs"], 2, "{line}");
    }
    let finished = Folder::new().quickfuzz("gif -t 2 -- true --json").exits(0);
    assert!(!finished.stdout.contains('{'), "{finished}");
}

#[test]
fn every_option_is_in_the_manual() {
    let manual = include_str!("../../docs/options.md");
    let option = regex::Regex::new("--[a-z-]+").unwrap();
    for subcommand in
        ["run", "replay", "shrink", "report", "gen", "predict", "campaign", "merge", "man"]
    {
        let help = Folder::new().quickfuzz(&format!("{subcommand} --help")).stdout;
        assert!(option.is_match(&help));
        for name in option.find_iter(&help) {
            assert!(manual.contains(name.as_str()), "{}", name.as_str());
        }
    }
}
