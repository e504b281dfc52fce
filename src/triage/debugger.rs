//! Has gdb read a core file, for a stack with arguments and with the help of separate debug files.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::exec::{Command, Mode, Runner, Target, Trace};
use crate::input::Stimulus;

/// Reading the debug information of a large program is slow.
const PATIENCE: Duration = Duration::from_secs(60);

/// gdb is to load no scripts, and to ask no server for debug files.
const WORDS: [&str; 8] = [
    "DEBUGINFOD_URLS=",
    "gdb",
    "--nx",
    "--batch",
    "--init-eval-command=set auto-load off",
    "--init-eval-command=set print frame-info location",
    "--eval-command=echo \\n--\\n",
    "--eval-command=backtrace 40",
];

pub(super) fn is_installed() -> bool {
    Command::parse("gdb", &[], None).is_ok()
}

/// A line for each frame, or `None` if gdb fails, which costs a finding nothing else.
pub(super) fn backtrace(trace: &Trace, stop: Arc<AtomicBool>) -> Option<Vec<String>> {
    let words = WORDS.into_iter().chain([trace.program.as_str(), "@@"]).map(str::to_owned);
    let command = Command::from_words(&words.collect::<Vec<_>>(), &[], None).ok()?;
    let mut runner = Runner::new(&Target::new(command, "core"), Vec::new(), None, stop).ok()?;
    let output = runner.run(Mode::Quick, Stimulus::plain(&trace.core), PATIENCE).ok()?.output;
    let output = String::from_utf8_lossy(&output);
    // Before the mark, gdb greets with the innermost frame.
    let frames = output.split_once("\n--\n")?.1.lines().filter(|line| line.starts_with('#'));
    Some(frames.map(str::to_owned).collect())
}
