//! The list that `--ignore` reads.

use std::collections::BTreeSet;

use crate::outdir::Contents;
use crate::text;
use crate::triage::ignore_entries;

const HEADING: &str = "\
# Known findings, for `quickfuzz --ignore FILE`: an ID or a signature on each line, in which * stands
# for any text. Delete a line when its bug is fixed.
";

/// Sorted, so that a committed list changes little.
pub(crate) fn write(contents: &Contents) -> String {
    let open = contents.findings.iter().filter(|saved| saved.record.standing.fixed_at.is_none());
    let lines = open.flat_map(|saved| {
        let target = saved.target.as_ref().map(|name| format!(" # {}", text::safe(name)));
        let target = target.unwrap_or_default();
        ignore_entries(&saved.record).into_iter().map(move |entry| format!("{entry}{target}\n"))
    });
    HEADING.to_owned() + &lines.collect::<BTreeSet<_>>().into_iter().collect::<String>()
}
