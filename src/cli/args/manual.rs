//! The arguments of the subcommands that describe the command line.

use std::path::PathBuf;

use clap::Args;
use clap_complete::Shell;

#[derive(Debug, Args)]
pub(in crate::cli) struct CompletionsArgs {
    /// The shell
    pub shell: Shell,
}

#[derive(Debug, Args)]
pub(in crate::cli) struct ManArgs {
    /// Write it to this folder instead, with a page for each subcommand
    #[arg(short, long, value_name = "DIR")]
    pub outdir: Option<PathBuf>,
}
