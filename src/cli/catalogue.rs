//! The formats that this program knows, by name.

use std::ffi::OsStr;
use std::iter;

use quickfuzz_formats::Format;

use super::UsageError;
use super::spelling::nearest_format;
use crate::cases::modelless::BYTES;

/// The user's own formats, then the built-in ones that they do not replace.
pub(super) struct Catalogue(Vec<&'static Format>);

impl Catalogue {
    pub(super) fn new(own: &'static [Format]) -> Self {
        let is_replaced = |built_in: &Format| own.iter().any(|own| is_called(own, built_in.name()));
        let built_in = quickfuzz_formats::all().filter(|format| !is_replaced(format));
        Self(own.iter().chain(built_in).collect())
    }

    /// Those with a model.
    pub(super) fn formats(&self) -> &[&'static Format] {
        &self.0
    }

    /// Those, and `bytes`.
    pub(super) fn all(&self) -> impl Iterator<Item = &'static Format> {
        self.0.iter().copied().chain([&BYTES])
    }

    /// Those whose files have this extension.
    pub(super) fn with_extension(&self, extension: &OsStr) -> Vec<&'static Format> {
        let has_it = |format: &&Format| extension.eq_ignore_ascii_case(format.extension());
        self.0.iter().copied().filter(has_it).collect()
    }

    pub(super) fn find(&self, name: &str) -> Result<&'static Format, UsageError> {
        self.find_or_suggest(name, &[])
    }

    /// `others` are further words that the user may have meant.
    pub(super) fn find_or_suggest(
        &self,
        name: &str,
        others: &[&str],
    ) -> Result<&'static Format, UsageError> {
        self.all().find(|format| is_called(format, name)).ok_or_else(|| {
            let known = self.all().flat_map(|format| names(format));
            UsageError::UnknownFormat {
                name: name.to_owned(),
                suggestion: nearest_format(name, known.chain(others.iter().copied()))
                    .map(str::to_owned),
            }
        })
    }
}

fn names(format: &Format) -> impl Iterator<Item = &str> {
    iter::once(format.name()).chain(format.aliases().iter().copied())
}

fn is_called(format: &Format, name: &str) -> bool {
    names(format).any(|known| known.eq_ignore_ascii_case(name))
}
