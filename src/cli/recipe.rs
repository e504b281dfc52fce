//! Where the arguments about files become a checked recipe.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use quickfuzz_fuzzers::Dictionary;
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::UsageError;
use super::args::{InputArgs, MaterialArgs, ModelArgs, RunAction};
use super::catalogue::Catalogue;
use super::{Error, described, values};
use crate::cases::modelless::{self, BYTES};
use crate::cases::{Action, Controls, Recipe, Samples, Settings, Steering, Variation};
use crate::input::RESERVED_EXTENSIONS;
use crate::{files, terminal, text};

/// The built-in ones, which samples and a corpus get by default.
const MUTATORS: [Action; 2] = [Action::Havoc, Action::Structure];

pub(super) fn for_campaign(
    model: ModelArgs,
    inputs: &InputArgs,
    catalogue: &Catalogue,
) -> Result<Recipe, Error> {
    let mutators = inputs.action.iter().filter_map(|action| match action {
        RunAction::Mutate(mutator) => Some(*mutator),
        RunAction::Valgrind => None,
    });
    let usual = &[Action::None, Action::Havoc];
    with_actions(model, mutators.collect(), usual, &inputs.material, catalogue)
}

/// If no actions are `chosen`, they are the `usual` ones, unless there are samples to mutate.
pub(super) fn with_actions(
    args: ModelArgs,
    chosen: Vec<Action>,
    usual: &[Action],
    material: &MaterialArgs,
    catalogue: &Catalogue,
) -> Result<Recipe, Error> {
    let dictionary = material.dict.as_deref().map(dictionary).transpose()?.unwrap_or_default();
    let (format, description, warnings) = match (catalogue.find(&args.format), args.start) {
        (Ok(format), None) => (format, None, Vec::new()),
        (Ok(format), Some(_)) => {
            return Err(UsageError::StartWithoutDescription(format.name()).into());
        }
        (Err(error), _) if !described::is_path(&args.format) => return Err(error.into()),
        (Err(_), start) => {
            let imported = described::import(args.format.as_ref(), start, &dictionary)?;
            (imported.format, Some(imported.description), imported.warnings)
        }
    };
    let has_model = modelless::has_model(format);
    let ModelArgs { size, profile, only, without, weight: weights, seed, .. } = args;
    let (only, without) = (values::names(&only), values::names(&without));
    if !has_model && only.len() + without.len() + weights.len() > 0 {
        return Err(UsageError::NoModel("choosing constructions").into());
    }
    let settings = Settings { size, profile, only, without, weights };

    let actions = match material.indir {
        _ if !chosen.is_empty() => chosen.clone(),
        _ if !has_model => MUTATORS.into(),
        Some(_) => [&[Action::None], &MUTATORS[..]].concat(),
        None => usual.into(),
    };
    let mut corpus_actions = if chosen.is_empty() { MUTATORS.into() } else { chosen };
    corpus_actions.retain(|&action| action != Action::None);
    if material.indir.is_some() && corpus_actions.is_empty() {
        return Err(UsageError::SamplesWithoutMutator.into());
    }
    let takes_words = description.is_some() || actions.iter().any(|it| MUTATORS.contains(it));
    if material.dict.is_some() && !takes_words {
        return Err(UsageError::DictionaryWithoutHavoc.into());
    }

    let mut samples = material.indir.as_deref().map(Samples::find).transpose()?.unwrap_or_default();
    let controls = Controls::new(format, &samples);
    let (extension, needs_sandbox) = match has_model {
        true if RESERVED_EXTENSIONS.contains(&format.extension()) => {
            ("txt".into(), format.needs_sandbox())
        }
        true => (format.extension().to_owned(), format.needs_sandbox()),
        false => (extension(&mut samples), are_dangerous(&samples, &controls, catalogue)),
    };
    Ok(Recipe {
        format,
        description,
        warnings: warnings
            .iter()
            .map(ToString::to_string)
            .chain(samples.warnings.drain(..))
            .collect(),
        extension,
        needs_sandbox,
        model: format.model(&settings.to_options())?,
        settings,
        actions,
        corpus_actions,
        samples,
        controls,
        dictionary,
        variation: Variation::default(),
        seed: seed.unwrap_or_else(random_seed),
        marks_valid: false,
        steering: Steering::default(),
    })
}

/// The samples' commonest, with a warning if they have others.
fn extension(samples: &mut Samples) -> String {
    let mut all = samples.extensions();
    all.retain(|it| !RESERVED_EXTENSIONS.contains(it));
    let chosen = all.first().map_or(BYTES.extension(), |it| it).to_owned();
    if let Some(other) = all.iter().find(|it| !it.eq_ignore_ascii_case(&chosen)) {
        samples.warnings.push(format!(
            "all files get the samples' commonest extension, .{chosen}, though some have others \
             such as .{other}; if the target minds, give each kind a campaign of its own"
        ));
    }
    chosen
}

/// Whether a reader may run or unpack the samples: by their names, or by what the smallest hold.
fn are_dangerous(samples: &Samples, smallest: &Controls, catalogue: &Catalogue) -> bool {
    let mut formats =
        samples.extensions().into_iter().flat_map(|it| catalogue.with_extension(it.as_ref()));
    let is_dangerous = |file: &Vec<u8>| {
        let starts: [&[u8]; 3] = [b"#!", b"PK\x03\x04", b"\x1f\x8b"];
        starts.iter().any(|start| file.starts_with(start)) || file.get(257..262) == Some(b"ustar")
    };
    formats.any(|format| format.needs_sandbox()) || smallest.files().iter().any(is_dangerous)
}

/// Reads a dictionary's file, or a folder with a token in each file.
fn dictionary(path: &Path) -> Result<Dictionary, Error> {
    if path.is_dir() {
        let Samples { files, warnings, .. } = Samples::find(path)?;
        warnings.iter().for_each(|warning| terminal::warning(warning));
        return Ok(files.iter().map(|file| files::read(&file.path)).collect::<Result<_, _>>()?);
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

/// 32 bits are short to type, and survive JSON readers that keep numbers as floats.
pub(super) fn random_seed() -> u64 {
    SplitMix64::from_os_rng().random::<u32>().into()
}
