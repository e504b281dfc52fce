//! Where the arguments about files become a checked recipe.

use std::path::Path;

use quickfuzz_fuzzers::Dictionary;
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::Error;
use super::UsageError;
use super::args::{InputArgs, MaterialArgs, ModelArgs, RunAction};
use super::catalogue::Catalogue;
use crate::cases::{Action, Recipe, Samples, Settings};
use crate::files;

pub(super) fn for_campaign(
    model: ModelArgs,
    inputs: &InputArgs,
    catalogue: &Catalogue,
) -> Result<Recipe, Error> {
    with_actions(model, mutators(&inputs.action), &inputs.material, catalogue)
}

pub(super) fn with_actions(
    args: ModelArgs,
    actions: Vec<Action>,
    material: &MaterialArgs,
    catalogue: &Catalogue,
) -> Result<Recipe, Error> {
    let format = catalogue.find(&args.format)?;
    let ModelArgs { size, profile, only, without, weight: weights, seed, .. } = args;
    let settings = Settings { size, profile, only, without, weights };
    if material.indir.is_some() && actions.iter().all(|&action| action == Action::None) {
        return Err(UsageError::SamplesWithoutMutator.into());
    }
    if material.dict.is_some() && !actions.contains(&Action::Havoc) {
        return Err(UsageError::DictionaryWithoutHavoc.into());
    }
    Ok(Recipe {
        format,
        model: format.model(&settings.to_options())?,
        settings,
        actions,
        samples: material.indir.as_deref().map(Samples::read).transpose()?.unwrap_or_default(),
        dictionary: material.dict.as_deref().map(dictionary).transpose()?.unwrap_or_default(),
        seed: seed.unwrap_or_else(random_seed),
    })
}

fn dictionary(path: &Path) -> Result<Dictionary, Error> {
    match Dictionary::parse(&files::read(path)?) {
        Ok(dictionary) if !dictionary.is_empty() => Ok(dictionary),
        Ok(_) => Err(UsageError::EmptyDictionary(path.to_owned()).into()),
        Err(entry) => Err(UsageError::BadDictionary(path.to_owned(), entry).into()),
    }
}

/// The mutators among the words of `-a`. With none but `valgrind`, the usual ones.
fn mutators(actions: &[RunAction]) -> Vec<Action> {
    let mutators = actions.iter().filter_map(|action| match action {
        RunAction::Mutate(mutator) => Some(*mutator),
        RunAction::Valgrind => None,
    });
    let mutators: Vec<_> = mutators.collect();
    if mutators.is_empty() { vec![Action::None, Action::Havoc] } else { mutators }
}

/// 32 bits are short to type, and survive JSON readers that keep numbers as floats.
pub(super) fn random_seed() -> u64 {
    SplitMix64::from_os_rng().random::<u32>().into()
}
