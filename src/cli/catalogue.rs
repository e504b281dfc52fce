//! The formats that this program knows, by name.

use std::iter;

use quickfuzz_formats::Format;

use super::UsageError;

/// The user's own formats, then the built-in ones that they do not replace.
pub(super) struct Catalogue(Vec<&'static Format>);

impl Catalogue {
    pub(super) fn new(own: &'static [Format]) -> Self {
        let is_replaced = |built_in: &Format| own.iter().any(|own| is_called(own, built_in.name()));
        let built_in = quickfuzz_formats::all().filter(|format| !is_replaced(format));
        Self(own.iter().chain(built_in).collect())
    }

    pub(super) fn formats(&self) -> &[&'static Format] {
        &self.0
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
        let found = self.0.iter().find(|format| is_called(format, name));
        found.copied().ok_or_else(|| {
            let known = self.0.iter().flat_map(|format| names(format));
            UsageError::UnknownFormat {
                name: name.to_owned(),
                suggestion: nearest(name, known.chain(others.iter().copied())).map(str::to_owned),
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

/// The candidate that one slip, or two in a longer word, would turn into `typed`.
pub(super) fn nearest<'a>(
    typed: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = typed.to_ascii_lowercase();
    let slips = if typed.len() > 4 { 2 } else { 1 };
    candidates
        .map(|name| (strsim::osa_distance(&typed, &name.to_ascii_lowercase()), name))
        .filter(|&(distance, _)| distance <= slips)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn only_near_names_are_suggested() {
        let suggest = |typed| nearest(typed, ["gif", "zip", "python"].into_iter());
        assert_eq!(["GFI", ".gif", "giff"].map(suggest), [Some("gif"); 3]);
        assert_eq!(suggest("phyton"), Some("python"));
        assert_eq!(["mp3", "giffix @@", ""].map(suggest), [None; 3]);
    }
}
