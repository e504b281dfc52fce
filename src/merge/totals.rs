//! Adds up the campaigns of merged folders, and notices a shard that is missing or repeated.

use std::collections::{BTreeMap, BTreeSet};

use super::Source;
use crate::cases::Shard;
use crate::outdir::schema::{Campaign, Options, Part, Totals, Versions};
use crate::text;

/// Further missing shards are not named.
const MOST_NAMED: usize = 20;

/// The campaign that stands for them all, and the warnings.
pub(super) fn join(own: Campaign, sources: &[Source]) -> (Campaign, Vec<String>) {
    let campaigns = || sources.iter().map(|source| &source.contents.campaign);
    let mut parts: Vec<_> = campaigns().flat_map(parts_of).collect();
    // The shards of another seed are an earlier night's.
    let seeds: BTreeSet<_> = parts.iter().map(|part| part.totals.seed).collect();
    let is_current = |part: &Part| part.shard.is_none() || seeds.contains(&part.totals.seed);
    parts.extend(parts_of(&own).into_iter().filter(is_current));
    let mut ids = BTreeSet::new();
    parts.retain(|part| ids.insert(part.id.clone()));

    let first = campaigns().next().unwrap_or(&own);
    let mut warnings = gaps(&parts);
    for Source { root, contents } in sources {
        let (root, totals) = (text::path(root), &contents.campaign.totals);
        warnings.extend(match (&totals.error, &totals.stopped_by) {
            (Some(error), _) => Some(format!("the campaign in {root} failed: {error}")),
            (_, None) => Some(format!("the campaign in {root} is still running, or was killed")),
            _ => None,
        });
    }
    let campaign = Campaign {
        id: String::new(),
        versions: Versions::current(),
        started_at: campaigns().map(|it| it.started_at.clone()).min().unwrap_or_default(),
        options: Options { shard: None, ..first.options.clone() },
        totals: sum(&parts, &first.totals, &warnings),
        timeline: Vec::new(),
        parts,
    };
    (campaign, warnings)
}

fn parts_of(campaign: &Campaign) -> Vec<Part> {
    if campaign.id.is_empty() {
        return campaign.parts.clone();
    }
    let Campaign { id, options, totals, .. } = campaign;
    vec![Part { id: id.clone(), shard: options.shard.clone(), totals: totals.clone() }]
}

fn sum(parts: &[Part], first: &Totals, warnings: &[String]) -> Totals {
    let totals = || parts.iter().map(|part| &part.totals);
    let mut said = BTreeSet::new();
    let warnings = warnings.iter().chain(totals().flat_map(|totals| &totals.warnings));
    Totals {
        runs: totals().map(|it| it.runs).fold(0, u64::saturating_add),
        accepted: totals().map(|it| it.accepted).fold(0, u64::saturating_add),
        elapsed_seconds: totals().map(|it| it.elapsed_seconds).fold(0.0, f64::max),
        stopped_by: first.stopped_by.filter(|_| totals().all(|it| it.stopped_by.is_some())),
        error: totals().find_map(|it| it.error.clone()),
        warnings: warnings.filter(|&warning| said.insert(warning)).cloned().collect(),
        coverage: None,
        ..first.clone()
    }
}

fn gaps(parts: &[Part]) -> Vec<String> {
    let (mut splits, mut warnings) = (BTreeMap::<_, BTreeSet<_>>::new(), Vec::new());
    for Part { shard, totals: Totals { seed, .. }, .. } in parts {
        let Some(shard) = shard.as_ref().and_then(|it| it.parse::<Shard>().ok()) else { continue };
        if !splits.entry((seed, shard.count)).or_default().insert(shard.number) {
            warnings.push(format!("shard {shard} of seed {seed} was run twice, and both count"));
        }
    }
    for ((seed, count), present) in splits {
        let missing = (1..=count).filter(|number| !present.contains(number)).take(MOST_NAMED);
        let missing: Vec<_> = missing.map(|number| Shard { number, count }.to_string()).collect();
        if !missing.is_empty() {
            warnings.push(format!("shards of seed {seed} are missing: {}", missing.join(", ")));
        }
    }
    warnings
}
