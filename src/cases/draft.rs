//! Decides one case up to its mutation, which may have to wait for a batch.

use std::time::Instant;

use quickfuzz_formats::{EncodeError, Tape};
use quickfuzz_fuzzers::{Missing, Request};
use rand::{Rng, RngCore, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::{Action, Case, Origin, Recipe, Share, quiet};
use crate::guide::{Entry, Guide, Lineage, Way};

/// A short campaign tries the engines on fewer files, so that this adds little to its runs.
const CALIBRATION_FILES: u64 = 16;
const TRIES_A_FILE: u64 = 10;

/// How often a kept value is edited anew, while that gives its own file again or none.
const RESHAPINGS: u64 = 4;

pub(super) struct Draft {
    pub case: Case,
    /// An index into the recipe's actions, or `None` if the case is complete.
    pub action: Option<usize>,
    mutation_seed: u64,
}

/// The random decisions about one case.
#[derive(Debug, PartialEq)]
struct Draw {
    value_seed: u64,
    mutation_seed: u64,
    action: usize,
    /// For what only samples and guidance leave to decide.
    spare: u64,
}

impl Recipe {
    /// Fails if a mutator is not installed.
    pub(crate) fn check_mutators(&self) -> Result<(), Missing> {
        let mut kinds = self.actions.iter().filter_map(|action| action.mutator());
        kinds.try_for_each(|kind| kind.locate().map(drop))
    }

    /// A few unmutated files, for trying the engines on.
    pub(crate) fn calibration_files(&self, share: Share) -> Vec<Vec<u8>> {
        let count = CALIBRATION_FILES.min(share.count().unwrap_or(u64::MAX) / TRIES_A_FILE);
        let seeds = (0..count).map(|index| Draw::new(self.seed, index, 1).value_seed);
        seeds.filter_map(|seed| quiet::generate(&self.model, seed).ok()).collect()
    }

    pub(super) fn draft(
        &self,
        index: u64,
        guide: Option<&Guide<'_>>,
    ) -> Result<Draft, EncodeError> {
        let (started, draw) = (Instant::now(), Draw::new(self.seed, index, self.actions.len()));
        let lineage = guide.and_then(|guide| guide.choose(draw.spare));
        let ((origin, original), action) = match &lineage {
            None => (self.blind(&draw)?, Some(draw.action)),
            Some(Lineage { parents: None, .. }) => (self.generated(&draw)?, None),
            Some(Lineage { way: Way::Reshape, parents: Some([parent, donor]) }) => {
                (self.reshaped(parent, donor, draw.value_seed)?, None)
            }
            Some(Lineage { parents: Some([parent, _]), .. }) => {
                let mutators =
                    (0..self.actions.len()).filter(|&at| self.actions[at] != Action::None);
                let turn = draw.value_seed % mutators.clone().count().max(1) as u64;
                let origin = Origin::Kept(parent.clone());
                ((origin, parent.bytes().to_vec()), mutators.clone().nth(turn as usize))
            }
        };
        let making = started.elapsed();
        let case = Case { index: Some(index), origin, original, mutant: None, lineage, making };
        Ok(Draft { case, action, mutation_seed: draw.mutation_seed })
    }

    /// Half of what a mutator gets are samples, if there are any.
    fn blind(&self, draw: &Draw) -> Result<(Origin, Vec<u8>), EncodeError> {
        let samples = &self.samples.files;
        let turn = draw.spare.checked_rem(2 * samples.len() as u64);
        match turn.and_then(|turn| samples.get(turn as usize)) {
            Some(sample) if self.actions[draw.action] != Action::None => {
                Ok((Origin::File(sample.path.clone()), sample.bytes.clone()))
            }
            _ => self.generated(draw),
        }
    }

    fn generated(&self, draw: &Draw) -> Result<(Origin, Vec<u8>), EncodeError> {
        Ok((Origin::Seed(draw.value_seed), quiet::generate(&self.model, draw.value_seed)?))
    }

    fn reshaped(
        &self,
        parent: &Entry,
        donor: &Entry,
        seed: u64,
    ) -> Result<(Origin, Vec<u8>), EncodeError> {
        let [tape, donor]: [Tape; 2] =
            [parent, donor].map(|entry| entry.tape().unwrap_or_default());
        let mut attempt = 0;
        loop {
            attempt += 1;
            match quiet::hushed(true, || self.model.mutate(&tape, &donor, seed ^ attempt)) {
                Ok((file, _)) if file == parent.bytes() && attempt < RESHAPINGS => {}
                Err(EncodeError::OverBudget(_)) if attempt < RESHAPINGS => {}
                result => return result.map(|(file, tape)| (Origin::Tape(tape), file)),
            }
        }
    }
}

impl Draft {
    pub(super) fn request<'a>(&'a self, recipe: &'a Recipe) -> Request<'a> {
        let parents = self.case.lineage.as_ref().and_then(|lineage| lineage.parents.as_ref());
        Request::new(&self.case.original, self.mutation_seed)
            .with_dictionary(&recipe.dictionary)
            .with_donor(parents.map_or(&[], |[_, donor]| donor.bytes()))
    }
}

impl Draw {
    fn new(seed: u64, index: u64, actions: usize) -> Self {
        // Scrambling the seed keeps neighbouring seeds from sharing their cases.
        let start = SplitMix64::seed_from_u64(seed).next_u64();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(start.wrapping_add(index));
        Self {
            value_seed: rng.next_u64(),
            mutation_seed: rng.next_u64(),
            action: rng.random_range(0..actions as u64) as usize,
            spare: rng.next_u64(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn neighbouring_seeds_share_no_case() {
        let draws = (0..100).flat_map(|seed| (0..100).map(move |index| Draw::new(seed, index, 2)));
        let values: HashSet<_> = draws.map(|draw| draw.value_seed).collect();
        assert_eq!(values.len(), 100 * 100);
    }

    #[test]
    fn the_actions_do_not_change_the_original() {
        assert_eq!(Draw::new(1, 2, 1).value_seed, Draw::new(1, 2, 5).value_seed);
    }
}
