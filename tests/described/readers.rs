//! Independent readers take the valid files, and refuse many of those with a lie.

use regex::bytes::Regex;

use crate::common::{Finished, Folder, project};
use crate::described;

const COUNT: usize = 150;

/// Fills `valid/` and `hostile/`, and checks the numbers of their files that `accepted` gives.
#[track_caller]
fn check(folder: &Folder, format: &str, accepted: impl Fn(&str) -> usize) {
    for profile in ["valid", "hostile"] {
        let without = "--without DeepNesting,LongList";
        let line = format!(
            "gen {format} {without} -s 20 -c {COUNT} --seed 1 --profile {profile} -o {profile}"
        );
        folder.quickfuzz(&line).exits(0).never_says("warning");
    }
    assert_eq!(accepted("valid"), COUNT, "{format}");
    let hostile = accepted("hostile");
    assert!(hostile < COUNT * 3 / 4, "{format}: {hostile}");
}

fn number(folder: &Folder, script: &str) -> usize {
    let finished = Finished::of(folder.program("bash").args(["-ec", script])).exits(0);
    eprintln!("{}", finished.stderr);
    finished.stdout.trim().parse().unwrap()
}

#[test]
fn antlrs_own_parser_takes_the_files_of_a_combined_and_a_split_grammar() {
    let (folder, runtime) = (described(), "/usr/share/java/antlr4-runtime.jar");
    let judge = project().join("scripts/Accepts.java");
    let build = format!(
        "antlr4 -no-listener Calc.g4 PageLexer.g4 PageParser.g4 >&2; javac -cp {runtime} -d . *.java {judge:?}; echo 0"
    );
    number(&folder, &build);
    for (format, parser) in [("Calc.g4", "Calc program"), ("PageLexer.g4", "Page page")] {
        check(&folder, format, |files| {
            number(&folder, &format!("java -cp {runtime}:. Accepts {parser} {files}"))
        });
        ["valid", "hostile"]
            .into_iter()
            .for_each(|it| std::fs::remove_dir_all(folder.path(it)).unwrap());
    }
}

#[test]
fn an_expression_written_from_the_same_rules_takes_the_files_of_abnf() {
    let option = r"[a-z]+(=\([a-z]+)*(=[0-9]+)?\)*";
    let target = "(/([A-Za-z0-9]|%[0-9A-Fa-f]{2}){1,8})+";
    let route = format!(
        r"(?-u)\A(GET|PUT|(?i:trace)) {target}( {option}(, ?{option})*)?\r\n(>>[\x80-\xff]*\r\n)*\z"
    );
    let (folder, route) = (described(), Regex::new(&route).unwrap());
    check(&folder, "route.abnf", |files| {
        folder
            .list(files)
            .iter()
            .filter(|it| route.is_match(&folder.read(format!("{files}/{it}"))))
            .count()
    });
}

#[test]
fn a_validator_takes_the_files_of_a_schema() {
    let folder = described();
    check(&folder, "service.json", |files| {
        let validate = "/usr/bin/python3 -m jsonschema -o pretty service.json";
        number(
            &folder,
            &format!(
                "printf -- '-i\\n%s\\n' $(LC_ALL=C.UTF-8 grep -Laxv '.*' {files}/*) | xargs {validate} | grep -c SUCCESS"
            ),
        )
    });
}

#[test]
fn protoc_decodes_the_messages() {
    let folder = described();
    check(&folder, "shop/order.proto", |files| {
        let decode =
            "protoc --decode shop.Order shop/order.proto <$file 2>&1 >/dev/null || echo failed";
        number(
            &folder,
            &format!("for file in {files}/*; do [ -n \"$({decode})\" ] || echo; done | wc -l"),
        )
    });
}
