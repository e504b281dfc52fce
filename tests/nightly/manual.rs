//! The README's commands, the manual's links, the completions and the man page.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use regex::Regex;
use walkdir::WalkDir;

use crate::common::{Finished, Folder, project};

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = WalkDir::new(project().join("docs")).into_iter().map(|it| it.unwrap().into_path());
    docs.filter(|path| path.is_file())
        .chain([project().join("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

fn captures(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

/// Installing and testing are left out, since this runs within them. Hours become a second.
#[test]
fn the_commands_of_the_readme_run_in_its_order() {
    let folder = Folder::new();
    fs::create_dir(folder.path("bin")).unwrap();
    symlink(env!("CARGO_BIN_EXE_quickfuzz"), folder.path("bin/quickfuzz")).unwrap();
    for name in ["tests", "examples"] {
        symlink(project().join(name), folder.path(name)).unwrap();
    }
    let readme = fs::read_to_string(project().join("README.md")).unwrap();
    let commands = captures(r"(?m)^    +((?:quickfuzz|cc) .*)", &readme);
    assert!(commands.len() >= 8, "{commands:?}");
    let (duration, mut crashes) = (Regex::new(r"--duration \w+").unwrap(), 0);
    for command in commands {
        let brief = duration.replace(&command, "--duration 1s");
        let finished = Finished::of(folder.program("sh").args(["-c", &brief]));
        assert!(matches!(finished.code, Some(0 | 1)), "{command}\n{finished}");
        crashes += usize::from(finished.stdout.contains("Crash: "));
    }
    assert!(crashes > 0);
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let anchor = |heading: &String| {
        let letters = heading.chars().filter(|&c| c.is_alphanumeric() || c == ' ' || c == '-');
        letters.collect::<String>().to_lowercase().replace(' ', "-")
    };
    for (page, text) in pages() {
        for link in captures(r"\]\(([^):]+)\)", &text) {
            let (file, part) = link.split_once('#').unwrap_or((&link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(file.exists(), "{link} in {page:?}");
            let headings = || captures(r"(?m)^#+ (.*)", &fs::read_to_string(&file).unwrap());
            assert!(
                part.is_empty() || headings().iter().any(|it| anchor(it) == part),
                "{link} in {page:?}"
            );
        }
    }
}

#[test]
fn bash_completes_subcommands_formats_and_options() {
    let folder = Folder::new();
    folder.write("completions", folder.quickfuzz("completions bash").exits(0).stdout);
    for (words, expected) in [
        ("camp", "campaign"),
        ("jp", "jpeg"),
        ("gen jp", "jpeg"),
        ("gif --keep", "--keep-going"),
        ("run gif --profile ho", "hostile"),
    ] {
        let script = format!(
            r#". ./completions; COMP_WORDS=(quickfuzz {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _quickfuzz quickfuzz "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}""#
        );
        assert_eq!(
            Finished::of(folder.program("bash").args(["-c", &script])).stdout.trim(),
            expected
        );
    }
    for shell in ["zsh", "fish"] {
        folder.quickfuzz(&format!("completions {shell}")).exits(0).says("fail-on-new");
    }
}

#[test]
fn man_shows_the_pages() {
    let folder = Folder::new();
    folder.write("main.1", folder.quickfuzz("man").exits(0).stdout);
    folder.quickfuzz("man -o pages").exits(0);
    for (page, text) in [("./main.1", "--keep-going"), ("pages/quickfuzz-merge.1", "--same-target")]
    {
        let mut man = folder.program("man");
        let shown = Finished::of(man.args(["--warnings", "-l", page]).env("LC_ALL", "C")).exits(0);
        assert_eq!(shown.says(text).says("Examples").stderr, "");
    }
}
