//! The only writer of standard output and standard error. Unlike `println!`, it never panics.

use std::io::{self, Write};

use console::style;
use rustix::fs::{FileType, fstat};
use serde::Serialize;

use crate::text;

#[derive(Debug, thiserror::Error)]
#[error("cannot write to standard output: {0}")]
pub(crate) struct Error(pub(crate) io::Error);

/// Prints a result. A reader that has gone, as in `quickfuzz list | head`, is no error.
pub(crate) fn print(text: &str) -> Result<(), Error> {
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if !reader_has_gone(&error) => Err(Error(error)),
        _ => Ok(()),
    }
}

/// A terminal that has hung up gives EIO, as a failing disk does.
fn reader_has_gone(error: &io::Error) -> bool {
    let kind = fstat(io::stdout()).map(|found| FileType::from_raw_mode(found.st_mode));
    error.kind() == io::ErrorKind::BrokenPipe
        || (error.raw_os_error() == Some(libc::EIO) && kind == Ok(FileType::CharacterDevice))
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<(), Error> {
    print(&serde_json::to_string_pretty(value).map_err(|error| Error(error.into()))?)
}

/// Tells of progress. The work goes on if nobody listens.
pub(crate) fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

pub(crate) fn warning(message: &str) {
    let label = style("warning:").for_stderr().yellow().bold();
    note(&format!("{label} {}", text::safe_lines(message)));
}

pub(crate) fn error(message: &str) {
    let label = style("error:").for_stderr().red().bold();
    note(&format!("{label} {}", text::safe_lines(message)));
}
