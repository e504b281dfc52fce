//! The ignore list: findings that are known, on a machine whose output folder starts empty.

use std::sync::LazyLock;

use regex::Regex;

use super::Diagnosis;
use super::signature::names_a_block;
use crate::outdir;
use crate::outdir::schema::{Kind, Record};
use crate::text;

/// IDs and signatures, in which `*` stands for any text.
#[derive(Clone, Debug, Default)]
pub(crate) struct IgnoreList(Vec<String>);

impl IgnoreList {
    /// An entry on each line. `#` starts a comment, at the start of a line or between spaces.
    pub(crate) fn parse(text: &str) -> Self {
        let entries = text.lines().map(|line| line.split(" # ").next().unwrap_or_default().trim());
        Self(entries.filter(|it| !it.is_empty() && !it.starts_with('#')).map(Into::into).collect())
    }

    pub(super) fn has(&self, record: &Record) -> bool {
        let others = record.synonyms.iter().chain(record.former_signatures.iter().flatten());
        self.has_any(record.signatures().chain(others.map(String::as_str)))
    }

    /// Whether it would have the finding of `diagnosis`.
    pub(super) fn covers(&self, diagnosis: &Diagnosis) -> bool {
        let others = diagnosis.synonyms.iter().chain(&diagnosis.former);
        self.has_any([&diagnosis.signature.key].into_iter().chain(others).map(String::as_str))
    }

    /// Whether an entry matches one of these signatures, or the ID that it gives.
    fn has_any<'a>(&self, signatures: impl Iterator<Item = &'a str>) -> bool {
        let mut names = signatures.flat_map(|key| [text::safe(key), outdir::identify(key)]);
        names.any(|name| self.0.iter().any(|entry| text::glob_matches(entry, &name)))
    }
}

/// The entries for a finding. They outlast a rebuild if function names can stand in for places.
pub(crate) fn ignore_entries(record: &Record) -> Vec<String> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(:)[0-9]+(?::[0-9]+)?|(\+)0x[0-9a-f]+").expect("the pattern is valid")
    });
    // A heap error may also be known by the crash that it ends in.
    let latest = |is_block| record.signatures().filter(|it| names_a_block(it) == is_block).last();
    let keys: Vec<_> = match &record.synonyms[..] {
        [] => [true, false].into_iter().filter_map(latest).collect(),
        // A mismatch may come back with any of its constructions, and with another difference.
        synonyms if record.kind == Kind::Mismatch => {
            record.signatures().chain(synonyms.iter().map(String::as_str)).collect()
        }
        synonyms => synonyms.iter().map(String::as_str).collect(),
    };
    let entry = |key: &str| match text::safe(key) {
        key if record.has_names() && key.contains(" in ") => {
            PLACE.replace_all(&key, "$1$2*").into_owned()
        }
        key => key,
    };
    keys.into_iter().map(entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_blank_lines_are_no_entries() {
        let list = IgnoreList::parse("# why\n\n  timeout # slow disks\nf{closure#0} \n");
        assert_eq!(list.0, ["timeout", "f{closure#0}"]);
    }
}
