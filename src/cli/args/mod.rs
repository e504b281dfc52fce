//! The command line as clap reads it. The doc comments here are the text of `--help`.

mod campaign;
mod examples;
mod files;
mod findings;
mod manual;
mod run;

use clap::{Parser, Subcommand};

pub(super) use campaign::FileArgs;
pub(super) use files::{GenArgs, InputArgs, MaterialArgs, ModelArgs, PredictArgs, RunAction};
pub(super) use findings::{MergeArgs, ReplayArgs, ReportArgs, ShrinkArgs, SubjectArgs};
pub(super) use manual::{CompletionsArgs, ManArgs};
pub(super) use run::{CommandArgs, RunArgs, TargetArgs};

/// Finds crashes in programs that read files. Name a format and a command: it needs no sample
/// files, no grammar and no rebuild of the program.
#[derive(Debug, Parser)]
#[command(
    name = "quickfuzz",
    version,
    max_term_width = 100,
    override_usage = "quickfuzz FORMAT 'COMMAND' [OPTIONS]\n       quickfuzz SUBCOMMAND ...",
    subcommand_help_heading = "Subcommands",
    after_help = examples::MAIN
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub subcommand: Sub,

    /// Print one JSON object on standard output, and nothing else there
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Debug, Subcommand)]
pub(super) enum Sub {
    /// Run a command on generated files and save what crashes it. The word `run` is optional
    #[command(
        override_usage = "quickfuzz [run] FORMAT 'COMMAND' [OPTIONS]\n       \
                          quickfuzz [run] FORMAT [OPTIONS] -- PROGRAM [ARGS]...",
        after_help = examples::RUN
    )]
    Run(Box<RunArgs>),
    /// Fuzz the targets of a campaign file in turn, with one time budget and one report
    #[command(after_help = examples::CAMPAIGN)]
    Campaign(FileArgs),
    /// Run saved findings again, and exit 1 if any still crashes
    #[command(after_help = examples::REPLAY)]
    Replay(Box<ReplayArgs>),
    /// Find a smaller input that fails in the same way
    #[command(after_help = examples::SHRINK)]
    Shrink(Box<ShrinkArgs>),
    /// List an output folder's findings, or export them for CI
    #[command(after_help = examples::REPORT)]
    Report(ReportArgs),
    /// Join output folders, such as those of a campaign's shards
    #[command(after_help = examples::MERGE)]
    Merge(MergeArgs),
    /// Only write the files, as DIR/000000.EXT and so on
    #[command(after_help = examples::GEN)]
    Gen(GenArgs),
    /// List the formats
    List,
    /// Show how often each construction of a format is expected in a file
    #[command(after_help = examples::PREDICT)]
    Predict(PredictArgs),
    /// Show which outside programs and kernel features are here
    Doctor,
    /// Print the script that completes quickfuzz's arguments in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions(CompletionsArgs),
    /// Print the man page
    #[command(after_help = examples::MAN)]
    Man(ManArgs),
}

#[cfg(test)]
mod tests;
