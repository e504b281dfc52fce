//! The inputs that are kept in memory, and which of them is changed next.
//!
//! Each feature belongs to the best entry that has it, and an entry lasts while it owns any.

use std::collections::HashMap;
use std::sync::Arc;

use quickfuzz_formats::Model;
use rand::Rng;

use super::features::{self, Feature};
use crate::cases::{Case, Strategy};
use crate::exec::Hit;
use crate::input::{Input, Structure};

/// Of a longer file only the tape is held, if it has one, and its comparisons are not recorded.
const LONG: usize = 64 << 10;

/// Long files without a tape are no longer taken once those that are held have so many bytes.
const MOST_LONG_BYTES: usize = 512 << 20;

/// The least share of the edited trees whose parent the target has accepted. Most of a corpus is
/// refused, each file in its own way, and so would be nearly all of its children.
const ACCEPTED_SHARE: f64 = 0.6;

/// After this many children, an entry's weight has halved.
const PATIENCE: f64 = 64.0;

pub(super) struct Entry {
    /// Its name in the output folder.
    pub name: u64,
    /// `None` if they are too many to hold.
    pub bytes: Option<Arc<[u8]>>,
    /// As a file, which takes a tenth of the memory.
    pub tape: Option<Arc<[u8]>>,
    /// Those with which it reached its features.
    pub options: Vec<String>,
    pub is_accepted: bool,
}

#[derive(Default)]
pub(super) struct Corpus {
    members: HashMap<u64, Member>,
    owners: HashMap<Feature, u64>,
    /// How many of the tallied runs passed each edge.
    visits: Vec<u32>,
    /// The entries with a tape, those with bytes, and those of them that the target has accepted.
    /// Each has the sum of the weights up to it.
    lots: [Vec<(f64, Arc<Entry>)>; 3],
    draws_until_weighing: usize,
}

struct Member {
    entry: Arc<Entry>,
    features: Vec<Feature>,
    /// Its own run and those of its children.
    runs: f64,
    seconds: f64,
    /// Whether its comparisons have been recorded.
    is_recorded: bool,
}

impl Entry {
    pub(super) fn new(name: u64, bytes: &[u8], tape: Option<Vec<u8>>) -> Self {
        let bytes = (bytes.len() <= LONG || tape.is_none()).then(|| bytes.into());
        Self { name, bytes, tape: tape.map(Arc::from), options: Vec::new(), is_accepted: false }
    }

    /// That of a case which is not in the corpus, and so has no name.
    pub(super) fn unkept(case: &Case, model: &Model) -> Self {
        let tape = case.is_value().then(|| case.original.tape(model)).flatten();
        let options = case.conditions.options.clone();
        Self { options, ..Self::new(0, case.input(), tape.map(|tape| tape.to_bytes())) }
    }

    /// Its bytes, unless they are too many to search for operands.
    pub(super) fn short_bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref().filter(|bytes| bytes.len() <= LONG)
    }

    pub(super) fn input(&self) -> Input {
        let bytes = self.bytes.as_deref().unwrap_or_default().to_vec();
        Input { bytes, structure: self.tape.clone().map(Structure::Packed) }
    }
}

impl Corpus {
    pub(super) fn len(&self) -> u64 {
        self.members.len() as u64
    }

    /// Whether it can take this file, which has no tape.
    pub(super) fn has_room(&self, file: &[u8]) -> bool {
        let held = self.members.values().filter_map(|it| Some(it.entry.bytes.as_ref()?.len()));
        file.len() <= LONG || held.filter(|&len| len > LONG).sum::<usize>() < MOST_LONG_BYTES
    }

    /// Adds an entry whose run took this long, as the owner of `features`. Gives the names of the
    /// entries that are left with none.
    pub(super) fn add(
        &mut self,
        entry: Entry,
        mut features: Vec<Feature>,
        seconds: f64,
    ) -> Vec<u64> {
        let (name, mut losers) = (entry.name, Vec::new());
        features.retain(|&feature| {
            let before = self.owners.insert(feature, name);
            losers.extend(before.filter(|&owner| owner != name));
            before != Some(name)
        });
        // A target that varies can give one file new features twice.
        let entry = Arc::new(entry);
        let new = || Member {
            entry: Arc::clone(&entry),
            features: Vec::new(),
            runs: 1.0,
            seconds,
            is_recorded: false,
        };
        self.members.entry(name).or_insert_with(new).features.extend(features);

        losers.sort_unstable();
        losers.dedup();
        losers.retain(|loser| {
            let Some(Member { features, .. }) = self.members.get_mut(loser) else { return false };
            features.retain(|feature| self.owners.get(feature) == Some(loser));
            features.is_empty() && self.members.remove(loser).is_some()
        });
        losers
    }

    /// Books the time of one of an entry's children.
    pub(super) fn charge(&mut self, parent: u64, seconds: f64) {
        if let Some(member) = self.members.get_mut(&parent) {
            member.runs += 1.0;
            member.seconds += seconds;
        }
    }

    pub(super) fn tally(&mut self, hits: &[Hit]) {
        self.visits.resize(self.visits.len().max(features::span(hits)), 0);
        for hit in hits {
            let visits = &mut self.visits[hit.edge as usize];
            *visits = visits.saturating_add(1);
        }
    }

    /// The best entry whose comparisons have not been recorded. It counts as recorded from now on.
    pub(super) fn take_unrecorded(&mut self) -> Option<Arc<Entry>> {
        let open = self
            .members
            .values_mut()
            .filter(|it| !it.is_recorded && it.entry.short_bytes().is_some());
        let weighed = open.map(|member| (member.weight(&self.visits), member));
        let (_, best) = weighed.max_by(|one, other| one.0.total_cmp(&other.0))?;
        best.is_recorded = true;
        Some(Arc::clone(&best.entry))
    }

    /// A parent and a donor, if the strategy needs them and some entry suits it.
    pub(super) fn draw(
        &mut self,
        strategy: Strategy,
        rng: &mut impl Rng,
    ) -> Option<[Arc<Entry>; 2]> {
        if matches!(strategy, Strategy::Generate | Strategy::PutOperands | Strategy::Blind) {
            return None;
        }
        if self.draws_until_weighing == 0 {
            self.weigh();
        }
        self.draws_until_weighing -= 1;
        let [tapes, files, accepted] = &self.lots;
        let lots = match strategy {
            Strategy::MutateTape => tapes,
            Strategy::MutateTree if !accepted.is_empty() && rng.random_bool(ACCEPTED_SHARE) => {
                accepted
            }
            _ => files,
        };
        let (total, last) = lots.last()?;
        Some([(); 2].map(|()| {
            let point = rng.random::<f64>() * total;
            let lot = lots.get(lots.partition_point(|&(sum, _)| sum <= point));
            Arc::clone(lot.map_or(last, |(_, entry)| entry))
        }))
    }

    /// Weighing takes time in proportion to the members, and so is done that much more rarely.
    fn weigh(&mut self) {
        self.draws_until_weighing = 1 + self.members.len() / 8;
        self.lots.iter_mut().for_each(Vec::clear);
        for member in self.members.values() {
            let (entry, weight) = (&member.entry, member.weight(&self.visits));
            let has_bytes = entry.bytes.is_some();
            let suits = [entry.tape.is_some(), has_bytes, has_bytes && entry.is_accepted];
            for (lots, _) in self.lots.iter_mut().zip(suits).filter(|&(_, suits)| suits) {
                lots.push((lots.last().map_or(0.0, |&(sum, _)| sum) + weight, Arc::clone(entry)));
            }
        }
    }
}

impl Member {
    /// High for an entry whose edges are rare, that is quick, and that has had few children.
    fn weight(&self, visits: &[u32]) -> f64 {
        let visits = |feature: &Feature| visits.get(feature.edge as usize).copied().unwrap_or(0);
        let rarity: f64 = self.features.iter().map(|it| 1.0 / (1.0 + f64::from(visits(it)))).sum();
        let pace = self.runs / self.seconds.max(1e-6);
        rarity.sqrt() * pace / (1.0 + self.runs / PATIENCE)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::exec::Feedback;
    use crate::guide::features::{Rank, Seen};

    fn features(hits: &[u8]) -> Vec<Feature> {
        let mut features = Vec::new();
        Seen::default().absorb(&Feedback::of(hits).hits, Rank::new(1, true), |feature, _| {
            features.push(feature)
        });
        features
    }

    fn value(name: u64) -> Entry {
        Entry::new(name, b"file", Some(Vec::new()))
    }

    /// How often each of the first three names is the parent, in 1,000 draws.
    fn parents(corpus: &mut Corpus, strategy: Strategy) -> [u32; 3] {
        let (mut rng, mut counts) = (Xoshiro256PlusPlus::seed_from_u64(1), [0; 3]);
        (0..1000)
            .for_each(|_| counts[corpus.draw(strategy, &mut rng).unwrap()[0].name as usize] += 1);
        counts
    }

    #[test]
    fn rare_and_quick_entries_are_preferred() {
        let mut corpus = Corpus::default();
        corpus.add(value(0), features(&[1, 0, 0]), 0.001);
        corpus.add(value(1), features(&[0, 1, 0]), 0.001);
        corpus.add(value(2), features(&[0, 0, 1]), 0.01);
        (0..99).for_each(|_| corpus.tally(&Feedback::of(&[0, 1, 0]).hits));
        let [best, common, slow] = parents(&mut corpus, Strategy::MutateTape);
        assert!(best > 5 * common.max(slow) && common.min(slow) > 0);
    }

    #[test]
    fn an_entry_is_drawn_only_for_a_strategy_that_suits_it() {
        let mut corpus = Corpus::default();
        corpus.add(Entry::new(0, b"file", None), features(&[1]), 0.001);
        corpus.add(Entry::new(1, &[0; LONG + 1], Some(Vec::new())), features(&[2]), 0.001);
        assert_eq!(parents(&mut corpus, Strategy::MutateTape), [0, 1000, 0]);
        assert_eq!(parents(&mut corpus, Strategy::MutateBytes), [1000, 0, 0]);
    }

    #[test]
    fn an_entry_lasts_until_its_last_feature_is_taken() {
        let mut corpus = Corpus::default();
        corpus.add(value(0), features(&[1, 1]), 0.001);
        assert_eq!(corpus.add(value(1), features(&[1, 0]), 0.001), [0; 0]);
        assert_eq!(corpus.add(value(1), features(&[1, 1]), 0.001), [0]);
        assert_eq!(corpus.add(value(2), features(&[1, 1]), 0.001), [1]);
        assert_eq!(parents(&mut corpus, Strategy::MutateTape), [0, 0, 1000]);
    }
}
