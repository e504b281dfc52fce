//! The arguments of the subcommands that work on saved findings.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::{CommandArgs, TargetArgs};
use crate::cli::values;
use crate::outdir::schema::Kind;

#[derive(Debug, Args)]
pub(in crate::cli) struct SubjectArgs {
    /// A finding's folder, an output folder, or with a command any file (for replay, any folder too)
    pub path: PathBuf,

    #[command(flatten)]
    pub command: CommandArgs,

    #[command(flatten)]
    pub target: TargetArgs,
}

#[derive(Debug, Args)]
pub(in crate::cli) struct ReplayArgs {
    /// The kinds of finding that give exit status 1 [default: crash, mismatch, and what failed the campaign]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    pub fail_on: Option<Vec<Kind>>,

    /// Let a file pass although the target gives the same error for valid files
    #[arg(long)]
    pub allow_same_error: bool,

    /// Save the files that fail in this output folder, as one finding for each signature
    #[arg(short, long, value_name = "DIR")]
    pub outdir: Option<PathBuf>,

    /// Add to that folder although its command is another
    #[arg(long, requires = "outdir")]
    pub same_target: bool,

    #[command(flatten)]
    pub subject: SubjectArgs,
}

#[derive(Debug, Args)]
pub(in crate::cli) struct ShrinkArgs {
    /// Settle for the best so far after this long on each input
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = values::duration)]
    pub duration: Duration,

    /// Also cut bytes out of a generated file, which is then no longer well-formed
    #[arg(long)]
    pub bytes: bool,

    /// Where the result goes [default: the finding's minimized.EXT, or NAME.min.EXT by the file]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    #[command(flatten)]
    pub subject: SubjectArgs,
}

#[derive(Debug, Args)]
pub(in crate::cli) struct ReportArgs {
    /// The output folder
    #[arg(default_value = "outdir")]
    pub outdir: PathBuf,

    /// Also write JUnit XML, with a test case for each finding
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,

    /// Also write SARIF 2.1.0, for code scanning
    #[arg(long, value_name = "FILE")]
    pub sarif: Option<PathBuf>,

    /// Also write a bug report for each finding into this folder, as ID.md
    #[arg(long, value_name = "DIR")]
    pub markdown: Option<PathBuf>,

    /// Also write the findings that are not fixed as a list for --ignore
    #[arg(long, value_name = "FILE")]
    pub ignore_list: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(in crate::cli) struct MergeArgs {
    /// The output folders to take from
    #[arg(required = true, value_name = "OUTDIR")]
    pub sources: Vec<PathBuf>,

    /// The output folder to add them to, which may be new
    #[arg(short, long, value_name = "DIR")]
    pub outdir: PathBuf,

    /// Exit 1 if that brings it a finding that failed its campaign, and that it lacked
    #[arg(long)]
    pub fail_on_new: bool,

    /// Join the folders although their commands differ
    #[arg(long)]
    pub same_target: bool,
}
