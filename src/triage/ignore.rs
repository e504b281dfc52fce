//! The ignore list: findings that are known, on a machine whose output folder starts empty.

use std::sync::LazyLock;

use regex::Regex;

use crate::outdir::schema::Record;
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
        let mut names = [&record.id, &record.signature].into_iter().chain(&record.aliases);
        names.any(|name| self.0.iter().any(|entry| matches(entry, &text::safe(name))))
    }
}

/// The entry for a finding. It outlasts a rebuild if function names can stand in for places.
pub(crate) fn ignore_entry(record: &Record) -> String {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(:)[0-9]+(?::[0-9]+)?|(\+)0x[0-9a-f]+").expect("the pattern is valid")
    });
    let latest = text::safe(record.aliases.last().unwrap_or(&record.signature));
    if record.is_named() { PLACE.replace_all(&latest, "$1$2*").into_owned() } else { latest }
}

fn matches(entry: &str, name: &str) -> bool {
    let Some((start, pattern)) = entry.split_once('*') else { return entry == name };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let inside = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let after = |rest, part| str::split_once(rest, part).map(|(_, after)| after);
    inside.and_then(|inside| middle.split('*').try_fold(inside, after)).is_some()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn comments_and_blank_lines_are_no_entries() {
        let list = IgnoreList::parse("# why\n\n  timeout # slow disks\nf{closure#0} \n");
        assert_eq!(list.0, ["timeout", "f{closure#0}"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 1000,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_star_is_any_text(entry in "[ab*]{0,5}", name in "[ab]{0,6}") {
            let regex = Regex::new(&format!("^{}$", entry.replace('*', ".*"))).unwrap();
            prop_assert_eq!(matches(&entry, &name), regex.is_match(&name));
        }
    }
}
