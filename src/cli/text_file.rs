//! Reads the files that people type, however their editor saved them.

use std::path::Path;

use super::Error;
use super::UsageError;
use crate::files;

/// UTF-8, or what a byte order mark says. Every line of the result ends in a line feed.
pub(super) fn read(path: &Path) -> Result<String, Error> {
    let bytes = files::read(path)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // UTF-16 without its mark passes for UTF-8 with many NULs.
    match text.find(|letter| letter == '\0' || (is_malformed && letter == '\u{fffd}')) {
        Some(at) => Err(UsageError::NotText(path.to_owned(), line_of(&text, at)).into()),
        None => Ok(text),
    }
}

/// The line, from 1, of the byte at `offset`.
pub(super) fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
