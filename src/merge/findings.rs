//! Joins the findings that share a signature.

use std::collections::BTreeMap;

use super::Source;
use crate::input::Stimulus;
use crate::outdir::schema::Record;
use crate::outdir::{Error, Locator, Outdir, Parcel, Saved};
use crate::triage::is_same_finding;

/// Gives a message for each damaged file, whose finding is left out. The findings of a folder's
/// targets are left to the merge of each target.
pub(super) fn join(
    outdir: &Outdir,
    mut own: Vec<Saved>,
    sources: &[Source],
) -> Result<Vec<String>, Error> {
    own.retain(|saved| saved.target.is_none());
    for saved in own.iter_mut().filter(|saved| saved.record.standing.new) {
        saved.record.standing.new = false;
        outdir.update(saved)?;
    }
    let was_fixed =
        own.iter().map(|it| (it.record.id.clone(), it.record.standing.fixed_at.is_some()));
    let was_fixed: BTreeMap<_, _> = was_fixed.collect();
    let others = sources.iter().flat_map(|source| &source.contents.findings);
    let (mut locator, mut damaged) = (Locator::default(), Vec::new());
    for other in others.filter(|saved| saved.target.is_none()) {
        let mut other = match Parcel::read(other, &mut locator) {
            Ok(other) => other,
            Err(faults) => {
                damaged.extend(faults);
                continue;
            }
        };
        match own.iter_mut().find(|saved| is_same_finding(&saved.record, &other.record)) {
            Some(saved) => {
                let was_open = was_fixed.get(&saved.record.id) == Some(&false);
                absorb(outdir, saved, &other, was_open)?;
            }
            None => {
                let standing = &mut other.record.standing;
                standing.new = !standing.ignored && standing.fixed_at.is_none();
                own.push(outdir.adopt(other)?);
            }
        }
    }
    Ok(damaged)
}

/// `was_open` tells that the finding was in the folder before this merge, and not fixed.
fn absorb(outdir: &Outdir, saved: &mut Saved, other: &Parcel, was_open: bool) -> Result<(), Error> {
    if !saved.damage.is_empty() {
        outdir.mend_from(saved, other.clone())?;
    }
    let (ours, theirs) = (&mut saved.record, &other.record);
    theirs.signatures().for_each(|signature| ours.add_alias(signature));
    ours.add_synonyms(&theirs.synonyms);
    let grown = theirs.counts.iter().filter(|&(campaign, &count)| ours.count_for(campaign, count));
    let has_news = grown.count() > 0;
    let is_back =
        has_news && ours.standing.fixed_at.is_some() && theirs.standing.fixed_at.is_none();
    // A copy that lacks some of our sightings knows nothing of how the finding stands now.
    if has_news || theirs.count == ours.count {
        let standing = &mut ours.standing;
        standing.ignored = theirs.standing.ignored;
        if has_news || theirs.standing.fixed_at.is_some() {
            standing.fixed_at.clone_from(&theirs.standing.fixed_at);
        }
        let is_new = standing.new || (has_news && !was_open);
        standing.new = is_new && !standing.ignored && standing.fixed_at.is_none();
    }
    let length = |record: &Record| record.shrinking.as_ref().map_or(u64::MAX, |it| it.bytes);
    let is_alike = ours.format == theirs.format
        && ours.input == theirs.input
        && ours.conditions == theirs.conditions;
    if is_alike && length(theirs) < length(ours) {
        outdir.adopt_minimized(saved, other)?;
    }
    match other.last_input().filter(|_| is_back) {
        Some((bytes, conditions)) => outdir.set_latest(saved, Stimulus::new(bytes, &conditions)),
        None => outdir.update(saved),
    }
}
