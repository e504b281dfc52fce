//! The arguments that decide which files are made.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum, value_parser};

use crate::cases::{Action, Profile};
use crate::cli::values;

/// A word of `-a`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::cli) enum RunAction {
    Mutate(Action),
    /// The original QuickFuzz's spelling of `--valgrind`.
    Valgrind,
}

impl ValueEnum for RunAction {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<RunAction>> = LazyLock::new(|| {
            let mutators = Action::value_variants().iter().copied().map(RunAction::Mutate);
            mutators.chain([RunAction::Valgrind]).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Mutate(action) => action.to_possible_value(),
            Self::Valgrind => Some(PossibleValue::new("valgrind")),
        }
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Files")]
pub(in crate::cli) struct ModelArgs {
    /// The file format, as in `quickfuzz list`; the path of a grammar or a schema (.g4, .abnf,
    /// .json, .proto); or `bytes` for any other
    #[arg(help_heading = None)]
    pub format: String,

    /// The rule, definition or message of a whole file, in a grammar or a schema
    #[arg(long, value_name = "NAME")]
    pub start: Option<String>,

    /// The largest abstract size. Mean file size grows about linearly with it
    #[arg(short, long, value_name = "N", default_value_t = 50)]
    #[arg(value_parser = value_parser!(u32).range(1..=100_000))]
    pub size: u32,

    /// How far files may stray from the format's rules
    #[arg(long, value_enum, default_value = "mixed", ignore_case = true)]
    pub profile: Profile,

    /// Of their types, use only these constructions. `quickfuzz predict FORMAT` lists the names
    #[arg(long, value_name = "NAMES")]
    pub only: Vec<String>,

    /// Never use these constructions or types
    #[arg(long, value_name = "NAMES")]
    pub without: Vec<String>,

    /// Make a construction or a type about N times as frequent; may be repeated
    #[arg(long, value_name = "NAME=N", value_parser = values::weight)]
    pub weight: Vec<(String, f64)>,

    /// The seed from which every file follows [default: random, and printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Debug, Args)]
pub(in crate::cli) struct InputArgs {
    /// Mutators, of which one is drawn for each file [default: none,havoc, and structure for
    /// samples and the corpus]
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    #[arg(help_heading = "Files")]
    pub action: Vec<RunAction>,

    #[command(flatten)]
    pub material: MaterialArgs,
}

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Files")]
pub(in crate::cli) struct MaterialArgs {
    /// A folder of your own samples, which are mutated beside any generated files
    #[arg(short, long, value_name = "DIR")]
    pub indir: Option<PathBuf>,

    /// Tokens for havoc, structure and a grammar to put in, in AFL's dictionary format or as a folder of files
    #[arg(long, value_name = "FILE")]
    pub dict: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(in crate::cli) struct GenArgs {
    /// How many files to write
    #[arg(short, long, value_name = "N", default_value_t = 100)]
    pub count: u64,

    /// The folder to write them to
    #[arg(short, long, value_name = "DIR", default_value = "outdir")]
    pub outdir: PathBuf,

    /// How many files are made at once [default: all cores]
    #[arg(short, long, value_name = "N", value_parser = values::jobs)]
    pub jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    pub model: ModelArgs,

    /// Mutators, of which one is drawn for each file [default: none; with samples, also havoc and
    /// structure]
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    #[arg(help_heading = "Files")]
    pub action: Vec<Action>,

    #[command(flatten)]
    pub material: MaterialArgs,
}

#[derive(Debug, Args)]
pub(in crate::cli) struct PredictArgs {
    /// Also generate this many values, and show what they held
    #[arg(long, value_name = "N")]
    pub sample: Option<NonZeroU64>,

    #[command(flatten)]
    pub model: ModelArgs,
}
