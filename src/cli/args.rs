//! The command line as clap reads it. The doc comments here are the text of `--help`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

use super::values;
use crate::cases::Action;
use crate::triage::Kind;

const EXAMPLES: &str = "\
Examples:
  quickfuzz gif 'giffix @@'                      fuzz until the first crash
  quickfuzz png 'pngcheck @@' -k --duration 8h   fuzz all night, past crashes
  quickfuzz gen zip -c 1000 -o samples           only write the files

Exit status: 0 no failing finding, 1 a failing finding, 2 quickfuzz could not do its job.";

const RUN_EXAMPLES: &str = "\
Examples:
  quickfuzz gif 'giffix @@' -a radamsa           mutate each file with radamsa
  quickfuzz xml 'xmllint -' -t 10000             give the file on standard input
  quickfuzz png -k -- convert @@ png:@out@       give the command as separate words
  quickfuzz zip 'python3 read.py @@' --crash-output 'Traceback'
                                                 count uncaught exceptions as crashes

Exit status: 0 no failing finding, 1 a failing finding, 2 quickfuzz could not do its job.";

const GEN_EXAMPLES: &str = "\
Examples:
  quickfuzz gen png -c 500 -o seeds --profile valid    a seed corpus for another fuzzer
  quickfuzz gen xml -o samples -a havoc --seed 7       mutated files, the same every time";

const PREDICT_EXAMPLES: &str = "\
Examples:
  quickfuzz predict gif                                what a file holds on average
  quickfuzz predict xml --profile valid --sample 5000  the same, beside a measurement";

/// Finds crashes in programs that read files. Name a format and a command: it needs no sample
/// files, no grammar and no rebuild of the program.
#[derive(Debug, Parser)]
#[command(
    name = "quickfuzz",
    version,
    max_term_width = 100,
    override_usage = "quickfuzz FORMAT 'COMMAND' [OPTIONS]\n       quickfuzz SUBCOMMAND ...",
    subcommand_help_heading = "Subcommands",
    after_help = EXAMPLES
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
        after_help = RUN_EXAMPLES
    )]
    Run(Box<RunArgs>),
    /// Only write the files, as DIR/000000.EXT and so on
    #[command(after_help = GEN_EXAMPLES)]
    Gen(GenArgs),
    /// List the formats
    List,
    /// Show how often each construction of a format is expected in a file
    #[command(after_help = PREDICT_EXAMPLES)]
    Predict(PredictArgs),
    /// Show which outside programs and kernel features are here
    Doctor,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub(super) enum ProfileArg {
    /// Files that a strict reader accepts
    Valid,
    /// Valid files with one to three false lengths, counts or checksums, or extreme values
    Hostile,
    /// Some of each, with constructions that are legal but rare
    Mixed,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Files")]
pub(super) struct ModelArgs {
    /// The file format, as in `quickfuzz list`
    #[arg(help_heading = None)]
    pub format: String,

    /// The largest abstract size. Mean file size grows about linearly with it
    #[arg(short, long, value_name = "N", default_value_t = 50)]
    #[arg(value_parser = value_parser!(u32).range(1..=100_000))]
    pub size: u32,

    /// How far files may stray from the format's rules
    #[arg(long, value_enum, default_value = "mixed", ignore_case = true)]
    pub profile: ProfileArg,

    /// Of their types, use only these constructions. `quickfuzz predict FORMAT` lists the names
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub only: Vec<String>,

    /// Never use these constructions or types
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub without: Vec<String>,

    /// Make a construction or a type about N times as frequent; may be repeated
    #[arg(long, value_name = "NAME=N", value_parser = values::weight)]
    pub weight: Vec<(String, f64)>,

    /// The seed from which every file follows [default: random, and printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Debug, Args)]
pub(super) struct RunArgs {
    #[command(flatten)]
    pub model: ModelArgs,

    /// The program and its arguments, as one quoted string. `@@` becomes the input's path; without
    /// it, the input arrives on standard input. `@out@` becomes a scratch path for output
    #[arg(help_heading = None)]
    pub command: Option<String>,

    /// Words after COMMAND, kept to explain that it needs quotes
    #[arg(hide = true)]
    pub stray: Vec<String>,

    /// The program and its arguments, as separate words
    #[arg(last = true, value_name = "PROGRAM", help_heading = None)]
    pub words: Vec<String>,

    /// Mutators, of which one is drawn for each file
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    #[arg(default_value = "none,havoc", help_heading = "Files")]
    pub action: Vec<Action>,

    #[command(flatten)]
    pub campaign: CampaignArgs,

    #[command(flatten)]
    pub target: TargetArgs,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Campaign")]
pub(super) struct CampaignArgs {
    /// Stop after this many cases [default: never]
    #[arg(short, long, value_name = "N")]
    pub tries: Option<NonZeroU64>,

    /// Stop after this long, such as 90s or 8h [default: never]
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pub duration: Option<Duration>,

    /// Do not stop at the first failing finding
    #[arg(short, long)]
    pub keep_going: bool,

    /// The kinds of finding that fail the campaign. The others are still saved
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    #[arg(default_value = "crash")]
    pub fail_on: Vec<Kind>,

    /// Do not exit 2 when every run ends with the same error
    #[arg(long)]
    pub allow_same_error: bool,

    /// Where findings are saved
    #[arg(short, long, value_name = "DIR", default_value = "outdir")]
    pub outdir: PathBuf,

    /// How many targets run at once [default: all cores]
    #[arg(short, long, value_name = "N", value_parser = values::jobs)]
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Target")]
pub(super) struct TargetArgs {
    /// The input's file name [default: input.EXT]
    #[arg(short, long)]
    pub name: Option<String>,

    /// The time limit of one run, such as 500ms [default: from the first runs, at least 1s]
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pub timeout: Option<Duration>,

    /// The limit of one run's resident memory, its children included
    #[arg(long, value_name = "SIZE", default_value = "2G", value_parser = values::memory)]
    pub memory: u64,

    /// The target's working folder [default: a scratch folder]
    #[arg(long, value_name = "DIR")]
    pub cwd: Option<PathBuf>,

    /// Set a variable in the target's environment; may be repeated
    #[arg(long, value_name = "VAR=VALUE", value_parser = values::variable)]
    pub env: Vec<(String, String)>,

    /// Exit codes that count as a crash
    #[arg(long, value_name = "CODES", value_delimiter = ',')]
    pub crash_exit: Vec<u8>,

    /// Output that counts as a crash
    #[arg(long, value_name = "REGEX")]
    pub crash_output: Option<String>,

    /// Keep the target from writing outside its scratch folder [default: for code and archives]
    #[arg(long, overrides_with = "no_sandbox")]
    pub sandbox: bool,

    /// Run the target without the sandbox, whatever the format
    #[arg(long)]
    pub no_sandbox: bool,

    /// Let a sandboxed target write to this folder too; may be repeated
    #[arg(long, value_name = "DIR")]
    pub allow_write: Vec<PathBuf>,
}

#[derive(Debug, Args)]
pub(super) struct GenArgs {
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

    /// Mutators, of which one is drawn for each file
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    #[arg(default_value = "none", help_heading = "Files")]
    pub action: Vec<Action>,
}

#[derive(Debug, Args)]
pub(super) struct PredictArgs {
    /// Also generate this many values, and show what they held
    #[arg(long, value_name = "N")]
    pub sample: Option<NonZeroU64>,

    #[command(flatten)]
    pub model: ModelArgs,
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_definition_is_consistent() {
        super::Cli::command().debug_assert();
    }
}
