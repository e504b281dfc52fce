//! The one place where arguments become checked options.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::{env, thread};

use quickfuzz_formats::{Format, Options, Profile};
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::args::{ModelArgs, ProfileArg, RunArgs, TargetArgs};
use super::catalogue::Catalogue;
use crate::campaign::Plan;
use crate::cases::{Action, Recipe};
use crate::error::Error;
use crate::target::{self, Command, Target};

/// A mistake that clap cannot see.
#[derive(Debug, thiserror::Error)]
pub(crate) enum UsageError {
    #[error(
        "there is no format {name:?}; {}`quickfuzz list` shows them all",
        .suggestion.as_ref().map_or(String::new(), |name| format!("did you mean `{name}`? "))
    )]
    UnknownFormat { name: String, suggestion: Option<String> },
    #[error(
        "no command was given; try `quickfuzz {0} 'PROGRAM @@'`, \
         or `quickfuzz gen {0}` to only write the files"
    )]
    NoCommand(&'static str),
    #[error("the command must be one quoted argument, as in {0}, or come after `--`")]
    UnquotedCommand(String),
    #[error("there is a command both before and after `--`; give only one")]
    TwoCommands,
}

pub(super) fn plan(args: RunArgs, catalogue: &Catalogue) -> Result<Plan, Error> {
    let format = catalogue.find(&args.model.format)?;
    let (typed, command) = command(&args, format)?;
    let campaign = args.campaign;
    Ok(Plan {
        timeout: args.target.timeout,
        target: target(args.target, command, format)?,
        recipe: recipe(args.model, args.action, catalogue)?,
        command: typed,
        folder: env::current_dir().unwrap_or_default().to_string_lossy().into_owned(),
        outdir: campaign.outdir,
        jobs: jobs(campaign.jobs, campaign.tries.map(NonZeroU64::get)),
        tries: campaign.tries.map(NonZeroU64::get),
        duration: campaign.duration,
        keep_going: campaign.keep_going,
        fail_on: campaign.fail_on,
        allow_same_error: campaign.allow_same_error,
    })
}

pub(super) fn recipe(
    args: ModelArgs,
    actions: Vec<Action>,
    catalogue: &Catalogue,
) -> Result<Recipe, Error> {
    let format = catalogue.find(&args.format)?;
    let mut options = Options::default();
    options.size = args.size;
    options.profile = match args.profile {
        ProfileArg::Valid => Profile::Valid,
        ProfileArg::Hostile => Profile::Hostile,
        ProfileArg::Mixed => Profile::Mixed,
    };
    options.only = args.only;
    options.without = args.without;
    options.weights = args.weight;
    Ok(Recipe {
        format,
        model: format.model(&options)?,
        options,
        actions,
        seed: args.seed.unwrap_or_else(random_seed),
    })
}

/// All cores unless chosen, but no more workers than there are cases.
pub(super) fn jobs(chosen: Option<NonZeroUsize>, cases: Option<u64>) -> NonZeroUsize {
    let jobs = chosen.or_else(|| thread::available_parallelism().ok());
    let cases = cases.and_then(|cases| usize::try_from(cases).ok()).unwrap_or(usize::MAX);
    NonZeroUsize::new(jobs.map_or(1, usize::from).min(cases)).unwrap_or(NonZeroUsize::MIN)
}

/// 32 bits are short to type, and survive JSON readers that keep numbers as floats.
fn random_seed() -> u64 {
    SplitMix64::from_os_rng().random::<u32>().into()
}

/// The command as it was typed, and as it is run.
fn command(args: &RunArgs, format: &Format) -> Result<(String, Command), Error> {
    let (env, cwd) = (&args.target.env, args.target.cwd.as_deref());
    match (&args.command, &args.words[..]) {
        (None, []) => Err(UsageError::NoCommand(format.name()).into()),
        (None, words) => Ok((shell_words::join(words), Command::from_words(words, env, cwd)?)),
        (Some(line), []) if args.stray.is_empty() => {
            Ok((line.clone(), Command::parse(line, env, cwd)?))
        }
        (Some(line), []) => {
            let whole = format!("{line} {}", shell_words::join(&args.stray));
            Err(UsageError::UnquotedCommand(shell_words::quote(&whole).into_owned()).into())
        }
        (Some(_), _) => Err(UsageError::TwoCommands.into()),
    }
}

fn target(args: TargetArgs, command: Command, format: &Format) -> Result<Target, Error> {
    let name = args.name.unwrap_or_else(|| format!("input.{}", format.extension()));
    let mut target = Target::new(command, name);
    target.memory_limit = args.memory;
    target.sandbox = args.sandbox || (format.needs_sandbox() && !args.no_sandbox);
    target.allow_write = args.allow_write.into_iter().map(absolute).collect::<Result<_, _>>()?;
    target.crash_exit = args.crash_exit;
    target.crash_output = args.crash_output;
    target.check()?;
    Ok(target)
}

fn absolute(path: PathBuf) -> Result<PathBuf, target::Error> {
    std::path::absolute(&path).map_err(|source| target::Error::AllowWrite { path, source })
}
