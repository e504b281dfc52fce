//! The command line as clap reads it. The doc comments here are the text of `--help`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use clap::builder::PossibleValue;
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

use super::values;
use crate::cases::{Action, Profile};
use crate::triage::Kind;

const EXAMPLES: &str = "\
Examples:
  quickfuzz gif 'giffix @@'                      fuzz until the first crash
  quickfuzz png 'pngcheck @@' -k --duration 8h   fuzz all night, past crashes
  quickfuzz replay outdir                        see which findings are still there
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

const REPLAY_EXAMPLES: &str = "\
Examples:
  quickfuzz replay outdir                        which findings are still there?
  quickfuzz replay outdir './asan/reader @@'     the same, with another build
  quickfuzz replay crash.gif 'giffix @@'         judge any file

Exit status: 0 nothing fails any more, 1 something still does, 2 quickfuzz could not do its job.";

const SHRINK_EXAMPLES: &str = "\
Examples:
  quickfuzz shrink outdir/crashes/ID             go on where the campaign left off
  quickfuzz shrink outdir/crashes/ID --bytes     smaller yet, but no longer well-formed
  quickfuzz shrink crash.gif 'giffix @@'         any file; writes crash.min.gif";

const REPORT_EXAMPLES: &str = "\
Examples:
  quickfuzz report outdir                                      a table, and a fresh report.html
  quickfuzz report outdir --junit fuzz.xml --sarif fuzz.sarif  for a CI service";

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
    /// Run saved findings again, and exit 1 if any still crashes
    #[command(after_help = REPLAY_EXAMPLES)]
    Replay(Box<ReplayArgs>),
    /// Find a smaller input that fails in the same way
    #[command(after_help = SHRINK_EXAMPLES)]
    Shrink(Box<ShrinkArgs>),
    /// List an output folder's findings, or export them for CI
    #[command(after_help = REPORT_EXAMPLES)]
    Report(ReportArgs),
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

/// A word of `-a`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum RunAction {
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
    pub profile: Profile,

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

    #[command(flatten)]
    pub command: CommandArgs,

    /// Mutators, of which one is drawn for each file
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    #[arg(default_value = "none,havoc", help_heading = "Files")]
    pub action: Vec<RunAction>,

    #[command(flatten)]
    pub campaign: CampaignArgs,

    #[command(flatten)]
    pub target: TargetArgs,
}

#[derive(Debug, Args)]
pub(super) struct CommandArgs {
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

    /// How long each new finding may be shrunk
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = values::duration)]
    pub shrink_time: Duration,

    /// Save findings as they are; `quickfuzz shrink` can do it later
    #[arg(long)]
    pub no_shrink: bool,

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

    /// The limit of one run's resident memory, its children included [default: 2G]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    pub memory: Option<u64>,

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

    /// Run the target under Valgrind, whose memory errors then count as crashes
    #[arg(long)]
    pub valgrind: bool,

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
pub(super) struct SubjectArgs {
    /// A finding's folder, an output folder, or any file if a command is given
    pub path: PathBuf,

    #[command(flatten)]
    pub command: CommandArgs,

    #[command(flatten)]
    pub target: TargetArgs,
}

#[derive(Debug, Args)]
pub(super) struct ReplayArgs {
    /// The kinds of finding that give exit status 1 [default: crash, and what failed the campaign]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    pub fail_on: Option<Vec<Kind>>,

    #[command(flatten)]
    pub subject: SubjectArgs,
}

#[derive(Debug, Args)]
pub(super) struct ShrinkArgs {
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
pub(super) struct ReportArgs {
    /// The output folder
    #[arg(default_value = "outdir")]
    pub outdir: PathBuf,

    /// Also write JUnit XML, with a test case for each finding
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,

    /// Also write SARIF 2.1.0, for code scanning
    #[arg(long, value_name = "FILE")]
    pub sarif: Option<PathBuf>,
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
