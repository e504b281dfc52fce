//! Keeps the tapes of a test's failures, so that later runs try them first.
//!
//! A tape refers to types and variants by number, and adding one changes the numbers of others. So
//! a file says what each number was called, and the tape is renumbered as it is read.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::Location;
use std::path::{Path, PathBuf};
use std::{env, fs, io, thread};

use crate::Tape;
use crate::grammar::Grammar;
use crate::tape::{Choice, Span};

/// The environment variable that names the folder, or with no value, says to keep nothing.
const FOLDER_VARIABLE: &str = "QUICKFUZZ_REGRESSIONS";

const HEADING: &str = "# A value that failed a test, which tries it first. Commit this file.";

/// The folder of one test.
pub(super) struct Regressions(PathBuf);

impl Regressions {
    /// For the test that is running on this thread, and calls from `caller`.
    pub fn of(caller: &Location<'_>) -> Option<Self> {
        let usual = || {
            Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default())
                .join("quickfuzz-regressions")
        };
        let root = env::var_os(FOLDER_VARIABLE).map_or_else(usual, PathBuf::from);
        let file = Path::new(caller.file()).file_stem().unwrap_or_default().to_string_lossy();
        let name = format!("{file}-{}", thread::current().name().unwrap_or_default());
        let name =
            name.replace("::", "-").replace(|it: char| !it.is_alphanumeric() && it != '-', "_");
        (!root.as_os_str().is_empty()).then(|| Self(root.join(name)))
    }

    /// Each tape with its file, or else why it cannot be read.
    pub fn load(&self, grammar: &Grammar) -> Vec<(PathBuf, io::Result<Tape>)> {
        let paths = fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.path());
        let paths: BTreeSet<_> =
            paths.filter(|path| path.extension().is_some_and(|it| it == "tape")).collect();
        let read = |path: &Path| {
            parse(&fs::read_to_string(path)?, grammar).ok_or(io::ErrorKind::InvalidData.into())
        };
        paths.into_iter().map(|path| (read(&path), path)).map(|(tape, path)| (path, tape)).collect()
    }

    pub fn save(&self, tape: &Tape, grammar: &Grammar) -> io::Result<PathBuf> {
        let (text, mut hasher) = (print(tape, grammar), DefaultHasher::new());
        text.hash(&mut hasher);
        let path = self.0.join(format!("{:016x}.tape", hasher.finish()));
        fs::create_dir_all(&self.0).and_then(|()| fs::write(&path, text)).map(|()| path)
    }
}

/// Those of the rules and those of the constructions, by their ids. No two are the same.
fn names(grammar: &Grammar) -> [Vec<String>; 2] {
    let mut counts = HashMap::<String, usize>::new();
    let mut unique = |name: &str| {
        format!("{name} #{}", counts.entry(name.to_owned()).and_modify(|it| *it += 1).or_default())
    };
    let rules: Vec<_> = grammar.rules.iter().map(|rule| unique(&rule.name)).collect();
    let constructions = grammar.constructions.iter().map(|it| {
        unique(&format!(
            "{} in {}",
            it.row.map_or("", |row| &grammar.rows[row].name),
            rules[it.rule]
        ))
    });
    let constructions = constructions.collect();
    [rules, constructions]
}

fn print(tape: &Tape, grammar: &Grammar) -> String {
    let [rules, constructions] = names(grammar);
    let mut lines = BTreeSet::new();
    for choice in &tape.0 {
        if let &Choice::Span(Span { rule, construction, .. }) = choice {
            lines.insert(format!("type {rule} {}\n", rules[rule as usize]));
            let name = constructions.get(construction as usize);
            lines.extend(name.map(|name| format!("variant {construction} {name}\n")));
        }
    }
    format!("{HEADING}\n{}tape {}\n", String::from_iter(lines), hex::encode(tape.to_bytes()))
}

fn parse(text: &str, grammar: &Grammar) -> Option<Tape> {
    let lines =
        |word: &'static str| text.lines().filter_map(move |line| line.trim().strip_prefix(word));
    let renumbering = |word, names: &[String]| -> HashMap<u32, u32> {
        let ids: HashMap<_, _> = names.iter().map(|name| name.trim()).zip(0..).collect();
        let pairs = lines(word).filter_map(|line| line.split_once(' '));
        pairs.filter_map(|(old, name)| Some((old.parse().ok()?, *ids.get(name.trim())?))).collect()
    };
    let [rules, constructions] = names(grammar);
    let (rules, constructions) =
        (renumbering("type ", &rules), renumbering("variant ", &constructions));
    let mut tape = Tape::from_bytes(&hex::decode(lines("tape ").next()?).ok()?)?;
    for choice in &mut tape.0 {
        if let Choice::Span(span) = choice {
            // What is gone fits nowhere, and so is passed over.
            span.rule = rules.get(&span.rule).copied().unwrap_or(u32::MAX);
            span.construction =
                constructions.get(&span.construction).copied().unwrap_or(Span::LEAF);
        }
    }
    Some(tape)
}
