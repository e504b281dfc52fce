//! Decides one case up to its mutation, which may have to wait for a batch.

use std::path::PathBuf;
use std::sync::Arc;

use quickfuzz_formats::{EncodeError, Tape};
use quickfuzz_fuzzers::{Dictionary, Missing};
use rand::{Rng, RngCore, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::{Action, Case, InputFile, Profile, Purpose, Recipe, Share, Source, modelless, quiet};
use crate::input::{Conditions, Input, Structure};

/// A short campaign tries the engines on fewer files, so that this adds little to its runs.
const CALIBRATION_FILES: u64 = 16;
const TRIES_A_FILE: u64 = 10;

/// So does one that has only large samples.
const LARGE_SAMPLE: usize = 1 << 20;
const LARGE_CALIBRATION_FILES: u64 = 3;

pub(crate) struct Draft {
    pub case: Case,
    /// What is still to be done to it.
    pub action: Action,
    /// Another file for the mutator to borrow from.
    pub donor: Option<Arc<[u8]>>,
    /// The tokens for the mutator, if not the recipe's.
    pub dictionary: Option<Arc<Dictionary>>,
    pub(super) mutation_seed: u64,
}

/// The random decisions about one case.
#[derive(Debug, PartialEq)]
pub(crate) struct Draw {
    index: u64,
    pub value_seed: u64,
    mutation_seed: u64,
    action: usize,
    /// For what only samples and guidance leave to decide.
    pub spare: u64,
    options_seed: u64,
}

impl Recipe {
    /// Whether any bytes may be mutated.
    pub(crate) fn has_mutator(&self) -> bool {
        !self.corpus_actions.is_empty()
    }

    pub(crate) fn has_model(&self) -> bool {
        modelless::has_model(self.format)
    }

    /// What its files are called in a sentence, as in "100 png files".
    pub(crate) fn name(&self) -> &str {
        if self.has_model() { self.format.name() } else { &self.extension }
    }

    /// Fails if a mutator is not installed.
    pub(crate) fn check_mutators(&self) -> Result<(), Missing> {
        let mut kinds = self.actions.iter().filter_map(|action| action.mutator());
        kinds.try_for_each(|kind| kind.locate().map(drop))
    }

    /// A few unmutated cases, for trying the engines on. If options vary, there is at least one
    /// case, and each has some.
    pub(crate) fn calibration_cases(&self, share: Share) -> Vec<Case> {
        let count = CALIBRATION_FILES.min(share.count().unwrap_or(u64::MAX) / TRIES_A_FILE);
        let alternatives = self.variation.alternatives();
        let samples = if self.has_model() { &[] } else { self.controls.files() };
        // Each case is a copy.
        let is_large = samples.iter().any(|sample| sample.len() > LARGE_SAMPLE);
        let count = if is_large { count.min(LARGE_CALIBRATION_FILES) } else { count };
        let case = |index| {
            let draw = &Draw::new(self.seed, index, 1);
            let control = samples.iter().cycle().nth(index as usize).cloned();
            let input = control.map(Input::unstructured);
            let mut case =
                Draft::new(draw, input.or_else(|| self.generate(draw.value_seed).ok())?).case;
            if let Some(&turn) = alternatives.iter().cycle().nth(index as usize) {
                case.conditions.options = self.variation.with(&self.options(draw, None), turn);
            }
            Some(case)
        };
        (0..count.max(u64::from(!alternatives.is_empty()))).filter_map(case).collect()
    }

    /// Those of a case, which may be made from one that had the `parent` options.
    pub(crate) fn options(&self, draw: &Draw, parent: Option<&[String]>) -> Vec<String> {
        match parent {
            Some(parent) => self.variation.breed(parent, draw.options_seed),
            None => self.variation.draw(draw.options_seed),
        }
    }

    /// A sample or a file of the corpus, with those of its `options` that can still be drawn.
    pub(crate) fn input_file(&self, path: PathBuf, options: &[String]) -> InputFile {
        let options = self.variation.nearest(options);
        InputFile { path, conditions: Conditions { options, ..Conditions::default() } }
    }

    /// A new value of the model, or a few random bytes.
    pub(crate) fn generate(&self, seed: u64) -> Result<Input, EncodeError> {
        if let Some(model) = self.steering.model_for(seed) {
            let bytes = quiet::generate(&model, seed)?;
            return Ok(Input { bytes, structure: Some(Structure::Steered(model, seed)) });
        }
        let bytes = quiet::generate(&self.model, seed)?;
        Ok(Input { bytes, structure: self.has_model().then_some(Structure::Seed(seed)) })
    }

    pub(crate) fn makes_valid_files(&self) -> bool {
        self.has_model()
            && self.actions.contains(&Action::None)
            && !matches!(self.settings.profile, Profile::Hostile)
    }

    /// Whether `case` is a file of the model that strains no rule. A literal may break any.
    pub(super) fn is_valid(&self, case: &Case) -> bool {
        let is_plain = |tape: Tape| !tape.has_literals() && self.model.lies(&tape).is_empty();
        match (&case.original.structure, self.settings.profile) {
            _ if !case.is_value() => false,
            (Some(Structure::Seed(_) | Structure::Steered(..)), Profile::Valid) => true,
            _ => case.original.tape(&self.model).is_some_and(is_plain),
        }
    }

    /// A new file for a mutator to take parts from, if there is a model.
    pub(crate) fn fresh_donor(&self, seed: u64) -> Option<Arc<[u8]>> {
        self.has_model().then(|| Some(self.generate(seed).ok()?.bytes.into()))?
    }
}

impl Source for Recipe {
    /// Half of what a mutator gets are samples, if there are any. Without a model, all cases are.
    fn draft(&self, draw: &Draw) -> Result<Draft, EncodeError> {
        let action = self.actions[draw.action];
        let rng = &mut SplitMix64::seed_from_u64(draw.spare);
        let takes_sample = !self.has_model() || (action != Action::None && rng.random());
        let sample = takes_sample.then(|| self.samples.draw(rng.next_u64())).flatten();
        let to_splice = sample.as_ref().filter(|_| action == Action::Structure);
        let (original, action) = match (to_splice.and_then(|it| self.splice(it.0, rng)), &sample) {
            (Some(value), _) => (value, Action::None),
            (None, Some((_, bytes))) => (Input::unstructured(bytes.to_vec()), action),
            (None, None) => (self.generate(draw.value_seed)?, action),
        };
        let mut draft = Draft::new(draw, original);
        draft.case.sample = sample.map(|(sample, _)| sample.path.clone());
        draft.case.conditions.options = self.options(draw, None);
        draft.action = action;
        if action != Action::None {
            let is_fresh = action == Action::Structure && rng.random();
            let fresh = is_fresh.then(|| self.fresh_donor(rng.next_u64())).flatten();
            draft.donor = fresh.or_else(|| Some(self.samples.draw(rng.next_u64())?.1));
        }
        Ok(draft)
    }
}

impl Draft {
    /// A case that is complete.
    pub(crate) fn new(draw: &Draw, original: Input) -> Self {
        let case = Case::new(Purpose::Try(draw.index), original);
        Self {
            case,
            action: Action::None,
            donor: None,
            dictionary: None,
            mutation_seed: draw.mutation_seed,
        }
    }
}

impl Draw {
    pub(super) fn new(seed: u64, index: u64, actions: usize) -> Self {
        // Scrambling the seed keeps neighbouring seeds from sharing their cases.
        let start = SplitMix64::seed_from_u64(seed).next_u64();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(start.wrapping_add(index));
        Self {
            index,
            value_seed: rng.next_u64(),
            mutation_seed: rng.next_u64(),
            action: rng.random_range(0..actions as u64) as usize,
            spare: rng.next_u64(),
            options_seed: rng.next_u64(),
        }
    }

    /// Other decisions about the same case, but for its mutator.
    pub(crate) fn another(&self) -> Self {
        Self { action: self.action, ..Self::new(self.spare, self.index, 1) }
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
