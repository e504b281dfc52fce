//! Formats that come from a grammar or a schema, whose path takes the place of a format's name.

use std::path::Path;

use quickfuzz_fuzzers::Dictionary;
use quickfuzz_grammars::{Description, Imported};

use super::{Error, UsageError, text_file};

/// Each word is tried on each token, so a huge dictionary would hold up the start.
const MOST_WORDS: usize = 2000;

/// Whether a word that names no format is meant as a path.
pub(super) fn is_path(word: &str) -> bool {
    word.contains('/') || quickfuzz_grammars::is_description(word.as_ref())
}

/// With the warnings' files named as the user would.
pub(super) fn import(
    path: &Path,
    start: Option<String>,
    words: &Dictionary,
) -> Result<Imported, Error> {
    let folder = path.parent().unwrap_or(path);
    let main = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if !quickfuzz_grammars::is_description(path) {
        return Err(UsageError::UnknownNotation(path.to_owned()).into());
    }
    let words = words.tokens().iter().filter_map(|token| String::from_utf8(token.clone()).ok());
    let files = [(main.clone(), text_file::read(path)?)].into();
    let description =
        Description { main, start, vocabulary: words.take(MOST_WORDS).collect(), files };
    let mut unreadable = None;
    let imported = description.import(&mut |name| {
        let path = Some(folder.join(name)).filter(|path| path.exists())?;
        text_file::read(&path).map_err(|error| unreadable = Some(error)).ok()
    });
    let mut imported =
        imported.map_err(|error| unreadable.unwrap_or(error.within(folder).into()))?;
    imported.warnings = imported.warnings.into_iter().map(|it| it.within(folder)).collect();
    Ok(imported)
}
