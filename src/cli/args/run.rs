//! The arguments of a campaign and of its target.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::{InputArgs, ModelArgs};
use crate::cases::Shard;
use crate::cli::values;
use crate::exec::call::Pass;
use crate::exec::{Engine, HeapGuard};
use crate::oracle::AgreeOn;
use crate::outdir::schema::Kind;

#[derive(Debug, Args)]
pub(in crate::cli) struct RunArgs {
    #[command(flatten)]
    pub model: ModelArgs,

    #[command(flatten)]
    pub command: CommandArgs,

    #[command(flatten)]
    pub inputs: InputArgs,

    #[command(flatten)]
    pub campaign: CampaignArgs,

    #[command(flatten)]
    pub target: TargetArgs,
}

#[derive(Debug, Args)]
pub(in crate::cli) struct CommandArgs {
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
pub(in crate::cli) struct CampaignArgs {
    /// Stop after this many cases [default: never]
    #[arg(short, long, value_name = "N")]
    pub tries: Option<NonZeroU64>,

    /// Stop after this long, such as 90s or 8h [default: never]
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pub duration: Option<Duration>,

    /// Give each case one of these alternatives, as in '-x|-y 1|', at `@vary@` or else
    /// after the program's name; may be repeated. `auto` takes switches from the target's --help
    #[arg(long, value_name = "A|B|", allow_hyphen_values = true)]
    pub vary: Vec<String>,

    /// Do not stop at the first failing finding
    #[arg(short, long)]
    pub keep_going: bool,

    /// The kinds of finding that fail the campaign. The others are still saved. A mismatch always does
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    #[arg(default_value = "crash")]
    pub fail_on: Vec<Kind>,

    /// Fail only on findings that are not in the output folder yet, or were fixed and are back
    #[arg(long)]
    pub fail_on_new: bool,

    /// Never fail on the findings in this list, as `quickfuzz report --ignore-list` writes it
    #[arg(long, value_name = "FILE")]
    pub ignore: Option<PathBuf>,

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

    /// Carry on in the output folder although the command has changed
    #[arg(long)]
    pub same_target: bool,

    /// Take only the Ith of N shares of the seed's cases; --tries counts over all N
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,

    /// How many targets run at once [default: all cores]
    #[arg(short, long, value_name = "N", value_parser = values::jobs)]
    pub jobs: Option<NonZeroUsize>,

    /// How runs are started [default: the fastest way that can be trusted with the target]
    #[arg(long, value_enum, ignore_case = true)]
    pub engine: Option<Engine>,

    /// Do not follow the target's coverage
    #[arg(long, overrides_with = "guided")]
    pub blind: bool,

    /// Follow a stock program's coverage even with --seed or --shard, or behind a script
    #[arg(long)]
    pub guided: bool,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Target")]
pub(in crate::cli) struct TargetArgs {
    /// Call this function on each input. COMMAND is then its runtime: python3, node, or
    /// 'java -cp lib.jar' with CLASS:METHOD
    #[arg(long, value_name = "MODULE:FUNCTION")]
    pub call: Option<String>,

    /// How that function gets the input [default: bytes]
    #[arg(long, value_name = "HOW", value_enum, ignore_case = true)]
    pub pass: Option<Pass>,

    /// The exceptions by which it rejects an input, with their subclasses. Any other is a crash
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub expect: Vec<String>,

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

    /// Output that counts as a crash. What its group (?P<key>...) matches tells findings apart
    #[arg(long, value_name = "REGEX")]
    pub crash_output: Option<String>,

    /// A second command, which must agree with the first on each file
    #[arg(long, value_name = "COMMAND")]
    pub compare: Option<String>,

    /// What the two must agree on [default: status]
    #[arg(long, value_name = "WHAT", value_enum, ignore_case = true)]
    pub agree_on: Option<AgreeOn>,

    /// The target's output, given back to it, must be accepted and come out the same
    #[arg(long)]
    pub round_trip: bool,

    /// The target must accept each valid file that is not mutated
    #[arg(long)]
    pub must_accept: bool,

    /// Leave the functions that match out of signatures; * is any text. May be repeated
    #[arg(long, value_name = "GLOB")]
    pub skip_frame: Vec<String>,

    /// Run the target under Valgrind, whose memory errors then count as crashes
    #[arg(long)]
    pub valgrind: bool,

    /// Which runs catch heap errors, in a program with no sanitizer [default: auto]
    #[arg(long, value_name = "WHEN", value_enum, ignore_case = true)]
    pub heap_guard: Option<HeapGuard>,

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
