//! Carries out the actions of `-a`.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use quickfuzz_fuzzers::{Failure, Kind, Missing, Request};

use super::structure::{self, Material};
use super::{Action, Draft, Recipe};

/// One action, ready for the drafts that have drawn it.
pub(super) struct Mutator {
    pub action: Action,
    /// The mutator of bytes. `-a structure` has havoc, for the innermost parts.
    bytes: Box<dyn quickfuzz_fuzzers::Mutator>,
}

impl Mutator {
    /// One for each action that any of the recipe's cases may get.
    pub(super) fn all(recipe: &Recipe, cancel: &Arc<AtomicBool>) -> Result<Vec<Self>, Missing> {
        let mut all = Vec::<Self>::new();
        for &action in &recipe.corpus_actions {
            if all.iter().all(|known| known.action != action) {
                let bytes = action.mutator().unwrap_or(Kind::Havoc).mutator(Arc::clone(cancel))?;
                all.push(Self { action, bytes });
            }
        }
        Ok(all)
    }

    /// How many drafts are worth collecting for one call of [`Mutator::mutate`].
    pub(super) fn batch_size(&self) -> usize {
        self.bytes.batch_size()
    }

    /// Gives one answer for each draft.
    pub(super) fn mutate(
        &self,
        recipe: &Recipe,
        drafts: &[Draft],
    ) -> Vec<Result<Vec<u8>, Failure>> {
        let jobs = drafts.iter().map(|draft| {
            let material = Material {
                original: &draft.case.original.bytes,
                donor: draft.donor.as_deref().unwrap_or_default(),
                dictionary: draft.dictionary.as_deref().unwrap_or(&recipe.dictionary),
                havoc: &*self.bytes,
            };
            (material, draft.mutation_seed)
        });
        if self.action == Action::Structure {
            return jobs.map(|(material, seed)| Ok(structure::mutate(&material, seed))).collect();
        }
        let requests = jobs.map(|(Material { original, donor, dictionary, .. }, seed)| {
            Request::new(original, seed).with_dictionary(dictionary).with_donor(donor)
        });
        self.bytes.mutate(&requests.collect::<Vec<_>>())
    }
}
