//! Finds the constructions that go with a complaint.
//!
//! A large file has many constructions and is seldom accepted, so most of them go with some
//! rejection. A culprit is hardly ever in an accepted file, and explains what others leave open.

/// Fewer files than this tell nothing.
const LEAST_FILES: usize = 4;
const LEAST_FILES_FOR_CERTAINTY: usize = 15;

/// What it takes to be a culprit, first by the strict rule and then by the lax one.
const RULES: [Rule; 2] = [
    Rule { most_acceptance: 0.03, least_cover: 0.05 },
    Rule { most_acceptance: 0.25, least_cover: 0.4 },
];

/// A culprit's files get its complaint at least this many times as often as the others, or
/// escape it so many times as seldom: nothing can double what half of all files get.
const LEAST_LIFT: f64 = 2.0;
const MOST_CULPRITS: usize = 5;

struct Rule {
    /// How often its files are accepted, compared with the others.
    most_acceptance: f64,
    /// The share of the complaint's files that have it, and no earlier culprit.
    least_cover: f64,
}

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
        let mut culprits = Vec::new();
        while culprits.len() < MOST_CULPRITS {
            let left = Tally::of(open.iter().copied(), count);
            let Some(construction) = RULES.iter().find_map(|rule| self.best(rule, &own, &left))
            else {
                break;
            };
            let is_certain = self.accepted.with[construction] == 0
                && own.with[construction] >= LEAST_FILES_FOR_CERTAINTY
                && 2 * own.with[construction] >= self.all.with[construction];
            culprits.push(Culprit { construction, is_certain });
            open.retain(|it| it.constructions.binary_search(&(construction as u32)).is_err());
        }
        culprits
    }

    /// The construction that best explains what is `left` of a complaint's `own` files.
    fn best(&self, rule: &Rule, own: &Tally, left: &Tally) -> Option<usize> {
        let least = LEAST_FILES.max((rule.least_cover * own.files as f64) as usize);
        let is_suspect = |&construction: &usize| {
            let [accepted, others_accepted] = self.all.shares(&self.accepted, construction);
            let [complained, others_complained] = self.all.shares(own, construction);
            left.with[construction] >= least
                && accepted <= rule.most_acceptance * others_accepted
                && complained > others_complained
                && (complained >= LEAST_LIFT * others_complained
                    || LEAST_LIFT * (1.0 - complained) <= 1.0 - others_complained)
        };
        let score = |&it: &usize| left.with[it] as f64 * self.all.shares(own, it)[0];
        // Of equals, the first in the model holds the others.
        (0..self.all.with.len())
            .rev()
            .filter(is_suspect)
            .max_by(|a, b| score(a).total_cmp(&score(b)))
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

    #[test]
    fn a_complaint_that_all_files_get_has_no_culprit() {
        let samples: Vec<_> = (0..100).map(|it| Sample::new(vec![it % 5], Some(0))).collect();
        assert_eq!(Association::of(&samples).culprits(0), []);
    }

    #[test]
    fn a_complaint_that_most_files_get_has_culprits_too() {
        let draw = |it: usize| Sample::new(vec![it % 5], (!it.is_multiple_of(5)).then_some(0));
        let samples: Vec<_> = (0..100).map(draw).collect();
        assert_eq!(Association::of(&samples).culprits(0).len(), 4);
    }
}
