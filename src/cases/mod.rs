//! Where inputs come from: generate a value, encode it, mutate the bytes.
//!
//! Case *i* of seed *s* depends on *s*, *i* and the [`Recipe`] alone, so it does not matter which
//! worker makes it, or when.

mod action;
pub(crate) mod quiet;
mod settings;
mod share;
mod supply;

use quickfuzz_formats::{Format, Model, Tape};
use rand::{Rng, RngCore, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

pub(crate) use action::Action;
pub(crate) use settings::{Profile, Settings};
pub(crate) use share::Share;
pub(crate) use supply::{Skips, Supply};

const CALIBRATION_FILES: u64 = 16;

/// All that decides the cases of a campaign.
pub(crate) struct Recipe {
    pub format: &'static Format,
    pub settings: Settings,
    pub model: Model,
    /// Never empty. One is drawn for each case, so listing one twice doubles its share.
    pub actions: Vec<Action>,
    pub seed: u64,
}

/// One input for the target.
pub(crate) struct Case {
    pub index: u64,
    /// What the model made the original from.
    pub value_seed: u64,
    pub original: Vec<u8>,
    /// The mutator and what it made, unless there was none or it failed.
    pub mutant: Option<(Action, Vec<u8>)>,
}

/// The random decisions about one case.
#[derive(Debug, PartialEq)]
struct Draw {
    value_seed: u64,
    mutation_seed: u64,
    /// An index into the recipe's actions.
    action: usize,
}

impl Recipe {
    /// A few unmutated files, for trying the engines on.
    pub(crate) fn calibration_files(&self) -> Vec<Vec<u8>> {
        let seeds = (0..CALIBRATION_FILES).map(|index| Draw::new(self.seed, index, 1).value_seed);
        seeds.filter_map(|seed| quiet::generate(&self.model, seed).ok()).collect()
    }
}

impl Case {
    /// The choices that made the original, if the model did.
    pub(crate) fn tape(&self, model: &Model) -> Option<Tape> {
        Some(model.record(self.value_seed))
    }

    pub(crate) fn input(&self) -> &[u8] {
        self.mutant.as_ref().map_or(&self.original, |(_, bytes)| bytes)
    }

    pub(crate) fn action(&self) -> Action {
        self.mutant.as_ref().map_or(Action::None, |&(action, _)| action)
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
