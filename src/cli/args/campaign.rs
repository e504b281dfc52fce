//! The arguments of `quickfuzz campaign`. Each takes the place of its key in the file.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::cases::Shard;
use crate::cli::values;

#[derive(Debug, Args)]
pub(in crate::cli) struct FileArgs {
    /// The campaign file, in TOML. Relative paths in it start from its folder
    pub file: PathBuf,

    /// Fuzz only these of its targets
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub target: Vec<String>,

    /// The time that the targets share
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pub duration: Option<Duration>,

    /// The most cases for each format of each target
    #[arg(short, long, value_name = "N")]
    pub tries: Option<NonZeroU64>,

    /// Where findings are saved [default: outdir, beside the file]
    #[arg(short, long, value_name = "DIR")]
    pub outdir: Option<PathBuf>,

    /// How many runs are made at once [default: all cores]
    #[arg(short, long, value_name = "N", value_parser = values::jobs)]
    pub jobs: Option<NonZeroUsize>,

    /// The seed from which every file follows [default: random, and printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Take only the Ith of N shares of the seed's cases
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,

    /// Fail only on findings that are not in the output folder yet, or were fixed and are back
    #[arg(long)]
    pub fail_on_new: bool,

    /// Carry on in the targets' folders although their commands have changed
    #[arg(long)]
    pub same_target: bool,
}
