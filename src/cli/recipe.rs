//! Where the arguments about files become a checked recipe.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use quickfuzz_fuzzers::Dictionary;
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::UsageError;
use super::args::{InputArgs, MaterialArgs, ModelArgs, RunAction};
use super::catalogue::Catalogue;
use super::{Error, values};
use crate::cases::{Action, Recipe, Samples, Settings, Variation};
use crate::{files, terminal, text};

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
    let (only, without) = (values::names(&only), values::names(&without));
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
        variation: Variation::default(),
        seed: seed.unwrap_or_else(random_seed),
    })
}

/// Reads a dictionary's file, or a folder with a token in each file.
fn dictionary(path: &Path) -> Result<Dictionary, Error> {
    if path.is_dir() {
        let Samples { files, warnings } = Samples::read(path)?;
        warnings.iter().for_each(|warning| terminal::warning(warning));
        return Ok(files.into_iter().map(|file| file.bytes).collect());
    }
    let mut bytes = files::read(path)?;
    if let Some((encoding, _)) = Encoding::for_bom(&bytes).filter(|&(it, _)| it != UTF_8) {
        bytes = encoding.decode(&bytes).0.into_owned().into_bytes();
    }
    let (dictionary, faults) = Dictionary::parse_leniently(&bytes);
    let bad_lines = text::counted(faults.len() as u64, "bad line");
    let first = faults.into_iter().next().map(|it| UsageError::BadDictionary(path.to_owned(), it));
    if dictionary.is_empty() {
        return Err(first.unwrap_or_else(|| UsageError::EmptyDictionary(path.to_owned())).into());
    }
    if let Some(first) = first {
        terminal::warning(&format!("{first} ({bad_lines} in all; the rest is used)"));
    }
    Ok(dictionary)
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
