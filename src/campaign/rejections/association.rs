//! Finds the constructions that go with a complaint.
//!
//! A large file has many constructions and is seldom accepted, so most of them go with some
//! rejection. A culprit is hardly ever in an accepted file, and explains what others leave open.

/// Fewer files than this tell nothing.
const LEAST_FILES: usize = 4;
const LEAST_FILES_FOR_CERTAINTY: usize = 15;

/// A culprit's files are accepted at most this often, compared with the others.
const MOST_ACCEPTANCE: f64 = 0.25;
/// And they get its complaint at least this many times as often.
const LEAST_LIFT: f64 = 2.0;
/// It is in at least this share of the complaint's files that no other culprit explains.
const LEAST_COVER: f64 = 0.1;
const MOST_CULPRITS: usize = 5;

/// One file, and what came of it.
#[derive(Clone)]
pub(super) struct Sample {
    /// In order, and each once.
    constructions: Box<[u32]>,
    /// `None` if it was accepted.
    complaint: Option<usize>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Culprit {
    pub construction: usize,
    /// Whether no file with it was accepted, and most got this complaint.
    pub is_certain: bool,
}

pub(super) struct Association<'a> {
    samples: &'a [Sample],
    all: Tally,
    accepted: Tally,
}

/// How many files there are, and how many of them have each construction.
struct Tally {
    files: usize,
    with: Vec<usize>,
}

impl Sample {
    pub(super) fn new(mut constructions: Vec<usize>, complaint: Option<usize>) -> Self {
        constructions.sort_unstable();
        constructions.dedup();
        Self { constructions: constructions.into_iter().map(|it| it as u32).collect(), complaint }
    }
}

impl Tally {
    fn of<'a>(samples: impl IntoIterator<Item = &'a Sample>, constructions: usize) -> Self {
        let mut tally = Self { files: 0, with: vec![0; constructions] };
        for sample in samples {
            tally.files += 1;
            sample.constructions.iter().for_each(|&it| tally.with[it as usize] += 1);
        }
        tally
    }

    /// The share of the files with a construction, and of those without, that are among `part`.
    fn shares(&self, part: &Self, construction: usize) -> [f64; 2] {
        let (with, both) = (self.with[construction], part.with[construction]);
        [(both, with), (part.files - both, self.files - with)]
            .map(|(part, all)| part as f64 / all as f64)
    }
}

impl<'a> Association<'a> {
    pub(super) fn of(samples: &'a [Sample]) -> Self {
        let last = samples.iter().filter_map(|sample| sample.constructions.last()).max();
        let count = last.map_or(0, |&last| last as usize + 1);
        let accepted = Tally::of(samples.iter().filter(|it| it.complaint.is_none()), count);
        Self { samples, all: Tally::of(samples, count), accepted }
    }

    /// The one that explains most comes first.
    pub(super) fn culprits(&self, complaint: usize) -> Vec<Culprit> {
        let count = self.all.with.len();
        let mut open: Vec<_> =
            self.samples.iter().filter(|it| it.complaint == Some(complaint)).collect();
        let own = Tally::of(open.iter().copied(), count);
        let is_suspect = |&construction: &usize| {
            let [accepted, others_accepted] = self.all.shares(&self.accepted, construction);
            let [complained, others_complained] = self.all.shares(&own, construction);
            accepted <= MOST_ACCEPTANCE * others_accepted
                && complained >= LEAST_LIFT * others_complained
        };
        let suspects: Vec<_> = (0..count).filter(is_suspect).collect();
        let least = LEAST_FILES.max((LEAST_COVER * own.files as f64) as usize);
        let mut culprits = Vec::new();
        while culprits.len() < MOST_CULPRITS {
            let left = Tally::of(open.iter().copied(), count);
            let precision = |construction| self.all.shares(&own, construction)[0];
            let score = |&it: &usize| left.with[it] as f64 * precision(it);
            // Of equals, the first in the model holds the others.
            let fit = suspects.iter().copied().filter(|&it| left.with[it] >= least).rev();
            let Some(construction) = fit.max_by(|a, b| score(a).total_cmp(&score(b))) else {
                break;
            };
            let is_certain = self.accepted.with[construction] == 0
                && own.with[construction] >= LEAST_FILES_FOR_CERTAINTY
                && precision(construction) >= 0.5;
            culprits.push(Culprit { construction, is_certain });
            open.retain(|it| it.constructions.binary_search(&(construction as u32)).is_err());
        }
        culprits
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::SplitMix64;

    use super::*;

    #[test]
    fn culprits_are_told_from_what_large_files_merely_have() {
        for seed in 0..20 {
            let rng = &mut SplitMix64::seed_from_u64(seed);
            let draw = |_| {
                let density = [0.02, 0.1, 0.5][rng.random_range(0..3)];
                let mut present: Vec<_> = (1..60).filter(|_| rng.random_bool(density)).collect();
                present.push(0);
                let has = |construction| present.contains(&construction);
                let complaint = (has(7) || has(30)).then_some(0).or(has(12).then_some(1));
                Sample::new(present, complaint)
            };
            let samples: Vec<_> = (0..1000).map(draw).collect();
            let found = [0, 1].map(|complaint| {
                let culprits = Association::of(&samples).culprits(complaint);
                let mut found: Vec<_> = culprits.iter().map(|it| it.construction).collect();
                found.sort();
                found
            });
            assert_eq!(found, [vec![7, 30], vec![12]], "seed {seed}");
        }
    }
}
