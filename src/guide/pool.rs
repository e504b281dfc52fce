//! The inputs that are kept in memory, and which of them is changed next.
//!
//! Each feature belongs to one entry: the first that had it, or a smaller one bred from that.

use std::collections::HashMap;
use std::sync::Arc;

use quickfuzz_formats::Tape;
use rand::Rng;

use super::Way;
use super::features::{self, Feature};

/// Of a longer file only the tape is held. An edit of its bytes would hardly hit what matters.
const LONGEST_HELD: usize = 64 << 10;

/// A child takes its parent's place if it has at most this part of its length.
const SMALLER: f64 = 0.8;

/// What an entry is worth for a new count of an edge, beside a new edge; and what any entry is.
const NEW_COUNT: f64 = 0.1;
const LEAST_WORTH: f64 = 1e-4;

/// After this many children, an entry's weight has halved.
const PATIENCE: f64 = 64.0;

pub(crate) struct Entry {
    name: u64,
    length: usize,
    bytes: Box<[u8]>,
    /// As a file, which takes a tenth of the memory.
    tape: Option<Box<[u8]>>,
    features: Box<[Feature]>,
}

#[derive(Default)]
pub(super) struct Pool {
    members: Vec<Member>,
    /// Where each entry is among the members, by its name.
    places: HashMap<u64, usize>,
    /// How many of the tallied runs passed each edge.
    visits: Vec<u32>,
    /// The running sums of the members' weights, for reshaping and for damaging.
    sums: [Vec<f64>; 2],
    draws_until_weighing: usize,
}

struct Member {
    entry: Arc<Entry>,
    /// Its own run and those of its children.
    runs: f64,
    seconds: f64,
}

impl Entry {
    pub(super) fn new(
        name: u64,
        bytes: &[u8],
        tape: Option<Vec<u8>>,
        features: Vec<Feature>,
    ) -> Self {
        Self {
            name,
            length: bytes.len(),
            bytes: if bytes.len() <= LONGEST_HELD { bytes.into() } else { Box::default() },
            tape: tape.map(Vec::into_boxed_slice),
            features: features.into(),
        }
    }

    /// Its name in the corpus.
    pub(crate) fn name(&self) -> u64 {
        self.name
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn tape(&self) -> Option<Tape> {
        Tape::from_bytes(self.tape.as_ref()?)
    }

    pub(super) fn features(&self) -> &[Feature] {
        &self.features
    }

    /// Whether a child is smaller, and loses neither a feature nor the tape.
    pub(super) fn gives_way_to(&self, child: &[u8], has_tape: bool, hits: &[u8]) -> bool {
        (child.len() as f64) < self.length as f64 * SMALLER
            && (has_tape || self.tape.is_none())
            && self.features.iter().all(|feature| feature.is_in(hits))
    }
}

impl Pool {
    pub(super) fn len(&self) -> u64 {
        self.members.len() as u64
    }

    /// Adds an entry whose run took this long. Gives the one that it has replaced, if any.
    pub(super) fn add(
        &mut self,
        entry: Entry,
        replaces: Option<&Arc<Entry>>,
        seconds: f64,
    ) -> Option<Arc<Entry>> {
        // A target that varies can give one file new features twice.
        if self.places.contains_key(&entry.name) {
            return None;
        }
        let (name, entry) = (entry.name, Arc::new(entry));
        let place = replaces.and_then(|old| self.places.remove(&old.name));
        self.places.insert(name, place.unwrap_or(self.members.len()));
        match place {
            Some(place) => Some(std::mem::replace(&mut self.members[place].entry, entry)),
            None => {
                self.members.push(Member { entry, runs: 1.0, seconds });
                None
            }
        }
    }

    /// Books the time of one of an entry's children.
    pub(super) fn charge(&mut self, parent: &Entry, seconds: f64) {
        if let Some(&place) = self.places.get(&parent.name) {
            self.members[place].runs += 1.0;
            self.members[place].seconds += seconds;
        }
    }

    pub(super) fn tally(&mut self, hits: &[u8]) {
        if self.visits.len() < hits.len() {
            self.visits.resize(hits.len(), 0);
        }
        features::for_each_hit(hits, |edge, _| {
            self.visits[edge] = self.visits[edge].saturating_add(1);
        });
    }

    /// A parent and a donor, if the way needs them and some entry suits it.
    pub(super) fn draw(&mut self, way: Way, rng: &mut impl Rng) -> Option<[Arc<Entry>; 2]> {
        let table = match way {
            Way::Generate => return None,
            Way::Reshape => 0,
            Way::Damage => 1,
        };
        if self.draws_until_weighing == 0 {
            self.weigh();
        }
        self.draws_until_weighing -= 1;
        let sums = &self.sums[table];
        let total = *sums.last().filter(|&&total| total > 0.0)?;
        Some([(); 2].map(|()| {
            let point = rng.random::<f64>() * total;
            let place = sums.partition_point(|&sum| sum <= point).min(sums.len() - 1);
            Arc::clone(&self.members[place].entry)
        }))
    }

    /// Weighing takes time in proportion to the members, and so is done that much more rarely.
    fn weigh(&mut self) {
        self.draws_until_weighing = 1 + self.members.len() / 8;
        self.sums.iter_mut().for_each(Vec::clear);
        for member in &self.members {
            let (entry, weight) = (&member.entry, member.weight(&self.visits));
            let suits = [entry.tape.is_some(), entry.length <= LONGEST_HELD];
            for (sums, suits) in self.sums.iter_mut().zip(suits) {
                sums.push(sums.last().unwrap_or(&0.0) + if suits { weight } else { 0.0 });
            }
        }
    }
}

impl Member {
    /// High for an entry whose edges are rare, that is quick, and that has had few children.
    fn weight(&self, visits: &[u32]) -> f64 {
        let worth = |feature: &Feature| {
            let visits = visits.get(feature.edge as usize).copied().unwrap_or(0);
            (if feature.is_new_edge { 1.0 } else { NEW_COUNT }) / (1.0 + f64::from(visits))
        };
        let worth = LEAST_WORTH + self.entry.features.iter().map(worth).sum::<f64>();
        let pace = self.runs / self.seconds.max(1e-6);
        worth.sqrt() * pace / (1.0 + self.runs / PATIENCE)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::guide::features::Seen;

    fn entry(name: u64, length: usize, has_tape: bool, hits: &[u8]) -> Entry {
        let mut features = Vec::new();
        Seen::default().absorb(hits, |feature| features.push(feature));
        Entry::new(name, &vec![0; length], has_tape.then(Vec::new), features)
    }

    /// How often each of the first three names is the parent, in 1,000 draws.
    fn parents(pool: &mut Pool, way: Way) -> [u32; 3] {
        let (mut rng, mut counts) = (Xoshiro256PlusPlus::seed_from_u64(1), [0; 3]);
        (0..1000).for_each(|_| counts[pool.draw(way, &mut rng).unwrap()[0].name as usize] += 1);
        counts
    }

    #[test]
    fn rare_and_quick_entries_are_preferred() {
        let mut pool = Pool::default();
        pool.add(entry(0, 9, true, &[1, 0, 0]), None, 0.001);
        pool.add(entry(1, 9, true, &[0, 1, 0]), None, 0.001);
        pool.add(entry(2, 9, true, &[0, 0, 1]), None, 0.01);
        (0..99).for_each(|_| pool.tally(&[0, 1, 0]));
        let [best, common, slow] = parents(&mut pool, Way::Reshape);
        assert!(best > 5 * common.max(slow) && common.min(slow) > 0);
    }

    #[test]
    fn an_entry_is_drawn_only_for_a_way_that_suits_it() {
        let mut pool = Pool::default();
        pool.add(entry(0, 9, false, &[1]), None, 0.001);
        pool.add(entry(1, LONGEST_HELD + 1, true, &[1]), None, 0.001);
        assert_eq!(parents(&mut pool, Way::Reshape), [0, 1000, 0]);
        assert_eq!(parents(&mut pool, Way::Damage), [1000, 0, 0]);
    }

    #[test]
    fn only_a_smaller_child_with_every_feature_and_a_tape_replaces_its_parent() {
        let parent = entry(0, 100, true, &[1, 5]);
        assert!(parent.gives_way_to(&[0; 50], true, &[1, 7, 1]));
        assert!(!parent.gives_way_to(&[0; 99], true, &[1, 5]));
        assert!(!parent.gives_way_to(&[0; 50], false, &[1, 5]));
        assert!(!parent.gives_way_to(&[0; 50], true, &[1, 1]));
    }
}
