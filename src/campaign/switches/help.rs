//! Finds the switches that take no value in a program's help.
//!
//! No standard says how that is laid out. A line that starts with a switch has its names, perhaps a
//! value, and then a description. A usage has switches in brackets.

use crate::text::pattern;

/// A switch's name. Nothing in it needs quotes, or could be a placeholder.
const NAME: &str = r"--?[[:alnum:]][[:alnum:]_+-]*";

/// Where one space parts a description from the names, it has at least this many words.
const LEAST_DESCRIPTION_WORDS: usize = 3;

/// A switch under all its names, of which there is at least one.
#[derive(Debug)]
pub(super) struct Switch(Vec<String>);

impl Switch {
    /// The longest, which says most in a finding.
    pub(super) fn name(&self) -> &str {
        self.0.iter().rev().max_by_key(|name| name.len()).map_or("", String::as_str)
    }

    pub(super) fn is_called(&self, word: &str) -> bool {
        self.0.iter().any(|name| name == word)
    }
}

/// In the order of the text, each once.
pub(super) fn switches(help: &str) -> Vec<Switch> {
    let mut entries: Vec<_> =
        help.lines().flat_map(spellings).filter_map(|it| entry(&it)).collect();
    // Doubling lets the two switches of `[-a|-b]` each have the bar.
    let usage = help.replace('|', "||");
    let in_brackets = pattern!(&format!(r"[\[|] ?({NAME})\b ?(?:\]|\|)"));
    let bracketed = in_brackets.captures_iter(&usage).map(|found| found[1].to_owned());
    entries.extend(bracketed.map(|name| (Switch(vec![name]), false)));

    let (with_value, plain): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| entry.1);
    let mut switches = Vec::new();
    for (switch, _) in plain {
        let mut known = with_value.iter().map(|(it, _)| it).chain(&switches);
        if !known.any(|other| switch.0.iter().any(|name| other.is_called(name))) {
            switches.push(switch);
        }
    }
    switches
}

/// A line with `--[no-]name` stands for two.
fn spellings(line: &str) -> Vec<String> {
    match line.split_once("--[no-]") {
        Some((before, after)) => vec![format!("{before}--{after}"), format!("--no-{after}")],
        None => vec![line.to_owned()],
    }
}

/// The switch that `line` starts with, and whether it takes a value.
fn entry(line: &str) -> Option<(Switch, bool)> {
    let names =
        pattern!(&format!(r"^\s*{NAME}(?:(?:\s*[,|/]\s*|\s+or\s+| +){NAME})*")).find(line)?;
    let rest = &line[names.end()..];
    let between = &rest[..pattern!(r"\t|  |:(?:\s|$)| - | -- |$").find(rest)?.start()];
    let takes_value = match between.split_whitespace().collect::<Vec<_>>()[..] {
        [] => false,
        // Prose that only happens to wrap before a switch.
        _ if between.starts_with(['.', ',', ';', ')', '\'', '"']) => return None,
        [first, ..] if !between.starts_with(' ') || is_placeholder(first) => true,
        ref words => between != rest || words.len() < LEAST_DESCRIPTION_WORDS,
    };
    let names = pattern!(NAME).find_iter(names.as_str()).map(|name| name.as_str().to_owned());
    Some((Switch(names.collect()), takes_value))
}

/// Such as `FILE`, `<file>` or `M/N`, which no description starts with.
fn is_placeholder(word: &str) -> bool {
    !word.starts_with(char::is_alphabetic) || !word.contains(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn names(help: &str) -> String {
        switches(help).iter().map(Switch::name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_switch_is_found_in_each_common_layout() {
        for (help, expected) in [
            ("\t--lax : go on after an error", "--lax"),
            ("\t--lax2: go on", "--lax2"),
            ("  -l, --lax      go on", "--lax"),
            ("  -l --lax       go on", "--lax"),
            (" -lax, -l        go on", "-lax"),
            ("  -lax  or  -ok   Go on", "-lax"),
            ("  -l\tgo on", "-l"),
            ("      --lax\n          Go on", "--lax"),
            ("  --a-very-long-name go on after an error", "--a-very-long-name"),
            ("  -l, --[no-]lax   go on", "--lax --no-lax"),
            ("usage: tool [-l] [-a|-b] [-o file] [--lax]", "-l -a -b --lax"),
            ("usage: tool [-l]\n  -l, --lax  go on", "--lax"),
        ] {
            assert_eq!(names(help), expected, "{help}");
        }
    }

    #[test]
    fn one_with_a_value_is_not() {
        for help in [
            "\t--into folder : write there",
            "\t--into file or -i file: write there",
            "\t--search 'folders': look there",
            "  -i, --into=FILE   write there",
            "      --paint[=WHEN]  use colours",
            "  -i FILE, --into FILE",
            " -into <file>, -i <file>   write there",
            "  -zoom M/N     Enlarge",
            "  -method quick  Be quick",
            "  -n int\n    \thow many",
            "  --a-very-long-name NAME write to that file",
            "  -D<name>   define",
            "usage: tool [-o] x\n  -o FILE   write there",
            "   and is the same as\n   --lax, but for errors",
            "  -------\n  - a point\n  --",
        ] {
            assert_eq!(names(help), "", "{help}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_text_gives_only_plain_words_and_each_once(help in r"([-ab \n,|:\[\]$@é]|--\[no-\]){0,60}") {
            let switches = switches(&help);
            for (index, switch) in switches.iter().enumerate() {
                let name = switch.name();
                prop_assert!(name.starts_with('-') && shell_words::quote(name) == name, "{}", name);
                prop_assert!(switches[..index].iter().all(|earlier| earlier.name() != name));
            }
        }
    }
}
