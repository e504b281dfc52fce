//! Valid programs must run, and not only parse.
//!
//! Each language has a line in [`LANGUAGES`], and a probe beside this file. With `PROGRAMS=1000`
//! and `--nocapture`, a test is a measurement, and names the seeds that fall short.

mod vocabulary;

use std::path::Path;
use std::process::{Command, Output, Stdio};

use libtest_mimic::{Arguments, Trial};
use quickfuzz_formats::{Options, Profile};

struct Language {
    format: &'static str,
    /// A shell command that runs the program `$1` as a user would.
    run: &'static str,
    /// A shell command that runs it under a probe from the folder `$PROBES`, and prints its
    /// [`Tally`] on standard error: `tally WRITTEN STARTED RAISED UNDEFINED`.
    probe: &'static str,
}

const LANGUAGES: &[Language] = &[
    Language {
        format: "js",
        run: r#"node "$1""#,
        probe: r#"node --expose-internals "$PROBES/probe.js" "$1""#,
    },
    Language {
        format: "lisp",
        run: r#"clisp -q -norc "$1""#,
        probe: r#"clisp -q -norc "$PROBES/probe.lisp" "$1""#,
    },
    Language { format: "lua", run: r#"lua5.4 "$1""#, probe: r#"lua5.4 "$PROBES/probe.lua" "$1""# },
    Language {
        format: "python",
        run: r#"/usr/bin/python3 -IS "$1""#,
        probe: r#"/usr/bin/python3 -IS "$PROBES/probe.py" "$1""#,
    },
    Language {
        format: "sh",
        run: r#"PATH= /bin/bash "$1""#,
        probe: r#"PATH= /bin/bash "$PROBES/probe.sh" "$1""#,
    },
];

/// Only so that a program which never ends cannot stop the tests.
const SECONDS: &str = "20";

/// Counts of statements. They leave out what an encoder adds to catch errors and to end loops.
#[derive(Default)]
struct Tally {
    written: u64,
    started: u64,
    /// Those that an error left at least once, even if it was then caught.
    raised: u64,
    /// Those that met an undefined name.
    undefined: u64,
}

fn main() {
    let is_built = |it: &&Language| quickfuzz_formats::all().any(|known| known.name() == it.format);
    let trials = LANGUAGES.iter().filter(is_built).map(|language| {
        Trial::test(format!("{}::valid_programs_run", language.format), || {
            valid_programs_run(language);
            Ok(())
        })
    });
    let guards = quickfuzz_formats::all().filter(|it| vocabulary::is_listed(it)).map(|format| {
        Trial::test(format!("{}::programs_cannot_reach_the_host", format.name()), || {
            vocabulary::programs_cannot_reach_the_host(format);
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.chain(guards).collect()).exit();
}

fn valid_programs_run(language: &Language) {
    let count = std::env::var("PROGRAMS").map_or(100, |count| count.parse().unwrap());
    let format = quickfuzz_formats::all().find(|it| it.name() == language.format).unwrap();
    let mut options = Options::default();
    options.profile = Profile::Valid;
    let model = format.model(&options).unwrap();

    let (mut total, mut failed, mut undefined) = (Tally::default(), Vec::new(), Vec::new());
    for seed in 0..count {
        let folder = tempfile::tempdir().unwrap();
        let name = format!("program.{}", format.extension());
        std::fs::write(folder.path().join(&name), model.generate(seed).unwrap()).unwrap();
        let succeeds = shell(language.run, folder.path(), &name).status.success();
        let tally = Tally::printed_in(&shell(language.probe, folder.path(), &name));
        if !succeeds || tally.is_none() {
            failed.push(seed);
        }
        let tally = tally.unwrap_or_default();
        if tally.undefined > 0 {
            undefined.push(seed);
        }
        total.written += tally.written;
        total.started += tally.started;
        total.raised += tally.raised;
    }

    let Tally { written, started, raised, .. } = total;
    let summary = format!(
        "of {count} {} programs, seeds {failed:?} fail and seeds {undefined:?} meet an undefined \
         name; of {written} statements, {started} start and {raised} raise",
        language.format
    );
    println!("{summary}");
    assert!(failed.len() as u64 * 5 <= count, "over 20% fail: {summary}");
    assert!((undefined.len() as u64) * 100 < count, "1% or more are incoherent: {summary}");
    assert!(started > 0 && raised * 5 <= started, "over 20% of statements raise: {summary}");
    assert!(written >= 15 * count, "the mean is under 15 statements: {summary}");
}

fn shell(command: &str, folder: &Path, name: &str) -> Output {
    let output = Command::new("timeout")
        .args(["--kill-after=1", SECONDS, "sh", "-c", command, "runner", name])
        .env("PROBES", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs"))
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .output()
        .unwrap();
    let code = output.status.code();
    assert_ne!(code, Some(127), "a program of `{command}` is missing; run scripts/setup");
    output
}

impl Tally {
    fn printed_in(output: &Output) -> Option<Self> {
        let stderr = String::from_utf8_lossy(&output.stderr);
        let line = stderr.lines().rev().find_map(|line| line.strip_prefix("tally "))?;
        let counts: Result<Vec<u64>, _> = line.split_whitespace().map(str::parse).collect();
        let [written, started, raised, undefined] = counts.ok()?.try_into().ok()?;
        Some(Self { written, started, raised, undefined })
    }
}
