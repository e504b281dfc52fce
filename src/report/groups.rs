//! Findings that fail at one place but have other callers or targets. They are often one bug.

use std::collections::BTreeMap;

use crate::outdir::schema::Listing;

use crate::{outdir, stack, text};

/// A longer list of a finding's relatives ends in their number.
pub(super) const SHOWN_RELATIVES: usize = 8;

/// The findings' indices by group, in the order in which each group first comes.
pub(super) fn indices(findings: &[Listing]) -> Vec<Vec<usize>> {
    let (mut groups, mut by_key) = (Vec::<Vec<_>>::new(), BTreeMap::new());
    for (index, finding) in findings.iter().enumerate() {
        let next = groups.len();
        let at = finding.group.as_ref().map_or(next, |key| *by_key.entry(key).or_insert(next));
        groups.resize_with(next.max(at + 1), Vec::new);
        groups[at].push(index);
    }
    groups
}

/// Such as `from read_frame reader.c:81`: what tells a finding from the others of its group.
pub(super) fn caller(finding: &Listing) -> Option<String> {
    let (frames, culprit) = (outdir::frames(&finding.stack), outdir::culprit(&finding.stack)?);
    let mut outer = stack::own_frames(&frames).skip_while(|&frame| *frame != culprit);
    Some(format!("from {}", text::safe(&outer.find(|&frame| *frame != culprit)?.place())))
}

/// A sentence on the groups, if any has several findings.
pub(super) fn remark(findings: &[Listing]) -> Option<String> {
    let sizes: Vec<_> =
        indices(findings).iter().map(|it| it.len() as u64).filter(|&it| it > 1).collect();
    (!sizes.is_empty()).then(|| {
        format!(
            "{} share {}; those at one place may be one bug.",
            text::counted(sizes.iter().sum(), "finding"),
            text::counted(sizes.len() as u64, "place"),
        )
    })
}
