//! The formats that this program knows, by name.

use std::ffi::OsStr;
use std::iter;
use std::sync::Mutex;

use quickfuzz_formats::Format;
use quickfuzz_grammars::Description;

use super::spelling::nearest_format;
use super::{UsageError, described};
use crate::cases::modelless::BYTES;
use crate::outdir::Saved;
use crate::workers::lock;
use crate::{terminal, text};

pub(super) struct Catalogue {
    /// The user's own formats, then the built-in ones that they do not replace.
    named: Vec<&'static Format>,
    /// What has been made of the descriptions that findings hold.
    imported: Mutex<Vec<(Description, Option<&'static Format>)>>,
}

impl Catalogue {
    pub(super) fn new(own: &'static [Format]) -> Self {
        let is_replaced = |built_in: &Format| own.iter().any(|own| is_called(own, built_in.name()));
        let built_in = quickfuzz_formats::all().filter(|format| !is_replaced(format));
        Self { named: own.iter().chain(built_in).collect(), imported: Mutex::default() }
    }

    /// Those with a model.
    pub(super) fn formats(&self) -> &[&'static Format] {
        &self.named
    }

    /// Those, and `bytes`.
    pub(super) fn all(&self) -> impl Iterator<Item = &'static Format> {
        self.named.iter().copied().chain([&BYTES])
    }

    /// Those whose files have this extension.
    pub(super) fn with_extension(&self, extension: &OsStr) -> Vec<&'static Format> {
        let has_it = |format: &&Format| extension.eq_ignore_ascii_case(format.extension());
        self.named.iter().copied().filter(has_it).collect()
    }

    pub(super) fn find(&self, name: &str) -> Result<&'static Format, UsageError> {
        self.find_or_suggest(name, &[])
    }

    /// A format's proper name, or else the word itself if it is a path.
    pub(super) fn spelling<'a>(&self, word: &'a str) -> Result<&'a str, UsageError> {
        self.find(word)
            .map(Format::name)
            .or_else(|error| described::is_path(word).then_some(word).ok_or(error))
    }

    /// That of a finding's files, if it is known or the finding has its description.
    pub(super) fn of_finding(&self, saved: &Saved) -> Option<&'static Format> {
        let without = |cause: &dyn std::fmt::Display| {
            let folder = text::path(&saved.folder);
            terminal::warning(&format!("{folder} is taken without its grammar or schema: {cause}"));
        };
        let name = &saved.record.format;
        if self.find(name).is_ok() || !described::is_path(name) {
            return self.find(name).ok();
        }
        let description = saved.description().inspect_err(|error| without(error)).ok()?;
        let mut imported = lock(&self.imported);
        if let Some(&(_, format)) = imported.iter().find(|it| it.0 == description) {
            return format;
        }
        let format = description.clone().import(&mut |_| None).inspect_err(|error| without(error));
        imported.push_mut((description, format.ok().map(|it| it.format))).1
    }

    /// `others` are further words that the user may have meant.
    pub(super) fn find_or_suggest(
        &self,
        name: &str,
        others: &[&str],
    ) -> Result<&'static Format, UsageError> {
        self.all().find(|format| is_called(format, name)).ok_or_else(|| {
            let known = self.all().flat_map(names);
            UsageError::UnknownFormat {
                name: name.to_owned(),
                suggestion: nearest_format(name, known.chain(others.iter().copied()))
                    .map(str::to_owned),
            }
        })
    }
}

fn names<'a>(format: &Format) -> impl Iterator<Item = &'a str> + use<'a> {
    iter::once(format.name()).chain(format.aliases().iter().copied())
}

fn is_called(format: &Format, name: &str) -> bool {
    names(format).any(|known| known.eq_ignore_ascii_case(name))
}
