//! Where the arguments about files become a checked recipe.

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::args::{InputArgs, ModelArgs, RunAction};
use super::catalogue::Catalogue;
use crate::cases::{Action, Recipe, Settings};
use crate::error::Error;

pub(super) fn for_campaign(
    model: ModelArgs,
    inputs: &InputArgs,
    catalogue: &Catalogue,
) -> Result<Recipe, Error> {
    with_actions(model, mutators(&inputs.action), catalogue)
}

pub(super) fn with_actions(
    args: ModelArgs,
    actions: Vec<Action>,
    catalogue: &Catalogue,
) -> Result<Recipe, Error> {
    let format = catalogue.find(&args.format)?;
    let ModelArgs { size, profile, only, without, weight: weights, seed, .. } = args;
    let settings = Settings { size, profile, only, without, weights };
    Ok(Recipe {
        format,
        model: format.model(&settings.to_options())?,
        settings,
        actions,
        seed: seed.unwrap_or_else(random_seed),
    })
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
fn random_seed() -> u64 {
    SplitMix64::from_os_rng().random::<u32>().into()
}
