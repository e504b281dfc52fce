//! Progress on standard error: a line that is redrawn on a terminal, a plain one now and then
//! anywhere else.

use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::terminal;
use crate::workers::lock;

/// Plain lines come at doubling intervals between these two, so a night's log stays short.
const FIRST_LINE: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

pub(crate) struct Progress {
    bar: ProgressBar,
    next_line: Mutex<Duration>,
    warnings: Mutex<Vec<String>>,
}

impl Progress {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner:.cyan} {wide_msg}")
            .expect("the template is valid");
        Self {
            bar: ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear),
            next_line: Mutex::new(FIRST_LINE),
            warnings: Mutex::default(),
        }
    }

    /// Offers the current state. Call it often.
    pub(crate) fn show(&self, status: &str) {
        if !self.bar.is_hidden() {
            self.bar.set_message(status.to_owned());
            return self.bar.tick();
        }
        let elapsed = self.bar.elapsed();
        let mut next_line = lock(&self.next_line);
        if elapsed >= *next_line {
            *next_line = elapsed + elapsed.min(LONGEST_SILENCE);
            terminal::note(status);
        }
    }

    /// Prints a line that stays.
    pub(crate) fn note(&self, text: &str) {
        self.bar.suspend(|| terminal::note(text));
    }

    /// Takes the line off the screen while `print` runs.
    pub(crate) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    /// Prints a warning, and keeps it for the summary.
    pub(crate) fn warn(&self, message: String) {
        self.bar.suspend(|| terminal::warning(&message));
        lock(&self.warnings).push(message);
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        lock(&self.warnings).clone()
    }
}
