//! `quickfuzz doctor`: what this machine offers. Nothing that it lacks is an error.

use std::time::Duration;

use console::style;
use quickfuzz_fuzzers::{Kind, Request};
use serde::Serialize;
use serde_json::json;

use crate::exec::{Command, Engine, Mode, Target, probe};
use crate::input::Stimulus;
use crate::oracle::{self, Tester};
use crate::{terminal, text};

#[derive(Serialize)]
struct Check {
    name: &'static str,
    ok: bool,
    detail: String,
}

pub(super) fn run(json: bool) -> Result<(), terminal::Error> {
    let mutators = Kind::ALL.iter().map(|&kind| mutator(kind));
    let checks: Vec<_> = mutators
        .chain([preload(), stacks(), gdb(), valgrind(), sandbox(), core_dumps(), scratch()])
        .collect();
    if json {
        let version = env!("CARGO_PKG_VERSION");
        return terminal::print_json(&json!({ "version": version, "checks": checks }));
    }
    let row = |check: &Check| {
        let verdict = if check.ok { style("ok").green() } else { style("no").yellow().bold() };
        [verdict.to_string(), check.name.to_owned(), text::safe(&check.detail)]
    };
    terminal::print(&text::table(&checks.iter().map(row).collect::<Vec<_>>()))
}

impl Check {
    fn new(name: &'static str, ok: bool, detail: impl Into<String>) -> Self {
        let detail = detail.into();
        Self { name, ok, detail }
    }
}

/// Being installed is not enough: honggfuzz, for one, needs `ptrace`, which containers may forbid.
fn mutator(kind: Kind) -> Check {
    let found = kind.locate().and_then(|path| Ok((path, kind.mutator(Default::default())?)));
    let (path, mutator) = match found {
        Ok(found) => found,
        Err(missing) => {
            let detail = format!("not on PATH; {}", missing.how_to_install());
            return Check::new(kind.name(), false, detail);
        }
    };
    let place = path.map_or("built in".to_owned(), |path| path.display().to_string());
    match mutator.mutate(&[Request::new(b"quickfuzz doctor 1\n", 1)]).pop() {
        Some(Err(failure)) => Check::new(kind.name(), false, format!("{place} failed: {failure}")),
        _ => Check::new(kind.name(), true, place),
    }
}

/// It needs glibc, `/proc`, and a kernel that tells a thread where its id is kept.
fn preload() -> Check {
    let works = |command| {
        let (target, limit) = (Target::new(command, "input"), Duration::from_secs(60));
        oracle::choose_engine(&target.into(), Some(Engine::Preload), &[], limit, Default::default())
            .is_ok()
    };
    if Command::parse("sh -c :", &[], None).is_ok_and(works) {
        Check::new("preload", true, "stock programs can be forked")
    } else {
        Check::new("preload", false, "sh cannot be forked here, so runs may all be spawned")
    }
}

/// Containers may forbid `ptrace`.
fn stacks() -> Check {
    let trace = || {
        let command = Command::parse("sh -c 'kill -SEGV $$'", &[], None).ok()?;
        let mut tester =
            Tester::new(&Target::new(command, "input").into(), None, Default::default()).ok()?;
        tester.run_as(Mode::Traced, Stimulus::plain(&[]), Duration::from_secs(60)).ok()?.run.trace
    };
    match trace() {
        Some(_) => Check::new("stacks", true, "read through ptrace"),
        None => Check::new("stacks", false, "no tracing here, so crashes group by signal alone"),
    }
}

fn gdb() -> Check {
    program("gdb", "findings have quickfuzz's own stack only")
}

fn valgrind() -> Check {
    program("valgrind", "--valgrind needs it")
}

fn program(name: &'static str, consequence: &str) -> Check {
    match Command::parse(name, &[], None) {
        Ok(command) => Check::new(name, true, command.program().to_string_lossy()),
        Err(_) => Check::new(name, false, format!("not on PATH; {consequence}")),
    }
}

fn sandbox() -> Check {
    match (probe::landlock_abi(), probe::sandbox_gap()) {
        (Some(version), None) => Check::new("sandbox", true, format!("Landlock version {version}")),
        (_, gap) => Check::new("sandbox", false, gap.unwrap_or_default()),
    }
}

fn core_dumps() -> Check {
    let detail = match probe::core_pattern() {
        Some(pattern) if pattern.starts_with('|') => "turned off for targets, the handler too",
        _ => "turned off for targets",
    };
    Check::new("core-dumps", true, detail)
}

fn scratch() -> Check {
    let parent = probe::scratch_parent();
    match tempfile::tempdir_in(&parent) {
        Ok(_) => Check::new("scratch", true, parent.to_string_lossy()),
        Err(error) => Check::new("scratch", false, format!("{error}; set TMPDIR to another place")),
    }
}
