//! Where the arguments of a campaign become checked options.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::{env, thread};

use super::args::{CommandArgs, RunAction, RunArgs, TargetArgs};
use super::catalogue::Catalogue;
use super::{Error, checks, recipe, text_file, vary};
use crate::campaign::{Guidance, Plan};
use crate::cases::{Recipe, Share};
use crate::exec::guard::Obstacle;
use crate::exec::{self, Command, HeapGuard, Target};
use crate::oracle::{Rules, Subject};
use crate::outdir::schema::Kind;
use crate::triage::{IgnoreList, Invocation, Policy};

/// A mistake that clap cannot see.
#[derive(Debug, thiserror::Error)]
pub(crate) enum UsageError {
    #[error(
        "there is no format {name:?}; {}`quickfuzz list` shows them all. For any other, use a few \
         files of your own: `quickfuzz bytes 'PROGRAM @@' -i FOLDER`",
        .suggestion.as_ref().map_or(String::new(), |name| format!("did you mean `{name}`? "))
    )]
    UnknownFormat { name: String, suggestion: Option<String> },
    #[error(
        "{0:?} is no format's name, and as a path it must end in .g4 (ANTLR), .abnf, .json (JSON \
         Schema) or .proto; rename it, or if it is a sample, use \
         `quickfuzz bytes 'PROGRAM @@' -i FOLDER`"
    )]
    UnknownNotation(PathBuf),
    #[error("--start picks a rule of a grammar or a schema, and `{0}` is built in; leave it out")]
    StartWithoutDescription(&'static str),
    #[error(
        "no command was given; try `quickfuzz {0} 'PROGRAM @@'`, \
         or `quickfuzz gen {0}` to only write the files"
    )]
    NoCommand(String),
    #[error("the command must be one quoted argument, as in {0}, or come after `--`")]
    UnquotedCommand(String),
    #[error("there is a command both before and after `--`; give only one")]
    TwoCommands,
    #[error(
        "{0:?} is neither a finding's folder nor an output folder; \
         `replay` takes any other folder with a command, as in 'PROGRAM @@'"
    )]
    NoFindings(PathBuf),
    #[error("{0:?} holds no file but hidden ones, so there is nothing to run")]
    NoFiles(PathBuf),
    #[error("-o imports files as findings of a command; give one, as in 'PROGRAM @@'")]
    ImportWithoutCommand,
    #[error(
        "`shrink` takes no plain folder of files; import them with \
         `quickfuzz replay FOLDER 'COMMAND' -o OUTDIR`, and then shrink OUTDIR"
    )]
    ShrinkOfPile,
    #[error("{0:?} is not part of a finding, so it needs a command, as in 'PROGRAM @@'")]
    FileWithoutCommand(PathBuf),
    #[error("--shard splits the cases of one seed, so give every shard the same --seed")]
    ShardWithoutSeed,
    #[error("samples only join the mutators' input, and -a names none; add one, as in `-a havoc`")]
    SamplesWithoutMutator,
    #[error(
        "`bytes` has no model, so {0} does not apply; `quickfuzz list` shows the formats that do"
    )]
    NoModel(&'static str),
    #[error("only havoc and structure use a dictionary; add one to -a, as in `-a havoc`")]
    DictionaryWithoutHavoc,
    #[error("{0:?}, {1}")]
    BadDictionary(PathBuf, quickfuzz_fuzzers::BadEntry),
    #[error("{0:?} has no entry; write one on each line, as name=\"value\"")]
    EmptyDictionary(PathBuf),
    #[error("{0:?}, line {1}: this is not UTF-8; save the file as UTF-8")]
    NotText(PathBuf, usize),
    #[error(
        "--vary auto would take the switches of the shell or launcher that the command starts \
         with; write @vary@ after the name of the program under test"
    )]
    AutoOnWrapper,
    #[error(
        "--vary auto tries switches that may write anywhere, so it needs the sandbox; leave out \
         --no-sandbox, or name the switches, as in --vary '--fast|'"
    )]
    AutoWithoutSandbox,
    #[error(
        "--vary auto tries switches that may write anywhere, and this kernel has no sandbox \
         (Landlock, Linux 5.13); name the switches, as in --vary '--fast|'"
    )]
    AutoWithoutLandlock,
    #[error("--agree-on is about a second program; name one with --compare 'PROGRAM @@'")]
    NoSecondProgram,
    #[error(
        "--must-accept checks the valid, unmutated files of a model, and these options make none; \
         name a format, with --profile valid or mixed, and with `none` among the actions of -a"
    )]
    NoValidFiles,
    #[error("--pass and --expect are about a function; name one with --call MODULE:FUNCTION")]
    NoCall,
    #[error("--env, --cwd and --call are part of a command; give the command too")]
    PlaceWithoutCommand,
    #[error("a command or --output goes with one finding or file, and not with an output folder")]
    OneFindingOnly,
    #[error("--heap-guard always cannot serve this target: {0}; leave the option out")]
    CannotGuard(Obstacle),
    #[error(
        "only the heap guard shows this finding, and it cannot serve the target: {0}; \
         use a dynamically linked build with glibc's allocator, or one with AddressSanitizer"
    )]
    NeedsGuard(Obstacle),
}

/// `seed` is taken unless the arguments have one.
pub(super) fn plan(mut args: RunArgs, seed: u64, catalogue: &Catalogue) -> Result<Plan, Error> {
    let format = catalogue.spelling(&args.model.format)?;
    let no_command = UsageError::NoCommand(shell_words::quote(format).into_owned());
    let (typed, command) = command(&args.command, &args.target)?.ok_or(no_command)?;
    let campaign = args.campaign;
    if campaign.shard.is_some() && args.model.seed.is_none() {
        return Err(UsageError::ShardWithoutSeed.into());
    }
    let guidance = match args.model.seed {
        _ if campaign.blind => Guidance::Off,
        _ if campaign.guided => Guidance::Forced,
        Some(_) => Guidance::Seeded,
        None => Guidance::Auto,
    };
    let is_seeded = args.model.seed.is_some();
    args.model.seed.get_or_insert(seed);
    let tries = campaign.tries.map(NonZeroU64::get);
    let ignore = campaign.ignore.as_deref().map(text_file::read).transpose()?;
    args.target.valgrind |= args.inputs.action.contains(&RunAction::Valgrind);
    let recipe = recipe::for_campaign(args.model, &args.inputs, catalogue)?;
    let usual = Target::new(command, format!("input.{}", recipe.extension));
    let mut usual = Target { sandbox: recipe.needs_sandbox, heap_guard: HeapGuard::Auto, ..usual };
    let vary::Request { variation, is_auto } =
        vary::read(&campaign.vary, &args.target, &mut usual)?;
    let subject = subject(usual.into(), &args.target, campaign.fail_on.contains(&Kind::Leak))?;
    let (marks_valid, mut fail_on) = (args.target.must_accept, campaign.fail_on);
    if marks_valid && !recipe.makes_valid_files() {
        return Err(UsageError::NoValidFiles.into());
    }
    if subject.has_checks() && !fail_on.contains(&Kind::Mismatch) {
        fail_on.push(Kind::Mismatch);
    }
    Ok(Plan {
        timeout: args.target.timeout,
        subject,
        recipe: Recipe { variation, marks_valid, ..recipe },
        is_seeded,
        finds_switches: is_auto,
        invocation: Invocation { command: typed, folder: here() },
        outdir: campaign.outdir,
        jobs: jobs(campaign.jobs, Share::new(campaign.shard, tries).count()),
        tries,
        shard: campaign.shard,
        duration: campaign.duration,
        engine: campaign.engine,
        policy: Policy {
            fail_on,
            fail_on_new: campaign.fail_on_new,
            ignore: IgnoreList::parse(&ignore.unwrap_or_default()),
            shrink_time: (!campaign.no_shrink).then_some(campaign.shrink_time),
        },
        keep_going: campaign.keep_going,
        allow_same_error: campaign.allow_same_error,
        same_target: campaign.same_target,
        guidance,
    })
}

/// The folder that relative paths are in.
pub(super) fn here() -> String {
    env::current_dir().unwrap_or_default().to_string_lossy().into_owned()
}

/// All cores unless chosen, but no more workers than there are cases.
pub(super) fn jobs(chosen: Option<NonZeroUsize>, cases: Option<u64>) -> NonZeroUsize {
    let jobs = chosen.or_else(|| thread::available_parallelism().ok());
    let cases = cases.and_then(|cases| usize::try_from(cases).ok()).unwrap_or(usize::MAX);
    NonZeroUsize::new(jobs.map_or(1, usize::from).min(cases)).unwrap_or(NonZeroUsize::MIN)
}

/// The command as it was typed, and as it is run, if one was given.
pub(super) fn command(
    args: &CommandArgs,
    target: &TargetArgs,
) -> Result<Option<(String, Command)>, Error> {
    let Some((mut typed, mut command)) = plain_command(args, target)? else { return Ok(None) };
    if let Some(function) = &target.call {
        command.set_call(function, here().as_ref())?;
        // Another function is another target.
        typed = format!("{typed} --call {}", shell_words::quote(function));
    }
    Ok(Some((typed, command)))
}

fn plain_command(
    args: &CommandArgs,
    target: &TargetArgs,
) -> Result<Option<(String, Command)>, Error> {
    let (env, cwd) = (&target.env, target.cwd.as_deref());
    match (&args.command, &args.words[..]) {
        (None, []) => Ok(None),
        (None, words) => {
            Ok(Some((shell_words::join(words), Command::from_words(words, env, cwd)?)))
        }
        (Some(line), []) if args.stray.is_empty() => {
            Ok(Some((line.clone(), Command::parse(line, env, cwd)?)))
        }
        (Some(line), []) => {
            let whole = format!("{line} {}", shell_words::join(&args.stray));
            Err(UsageError::UnquotedCommand(shell_words::quote(&whole).into_owned()).into())
        }
        (Some(_), _) => Err(UsageError::TwoCommands.into()),
    }
}

/// Lays the options over a new or a stored subject, and checks the result.
pub(super) fn subject(
    Subject { mut target, mut rules }: Subject,
    args: &TargetArgs,
    finds_leaks: bool,
) -> Result<Subject, Error> {
    target.input_name = args.name.clone().unwrap_or(target.input_name);
    target.memory_limit = args.memory.unwrap_or(target.memory_limit);
    target.sandbox = args.sandbox || (target.sandbox && !args.no_sandbox);
    for folder in &args.allow_write {
        target.allow_write.push(absolute(folder.clone())?);
    }
    match &mut target.command.call {
        Some(call) => {
            call.pass = args.pass.unwrap_or(call.pass);
            call.expected.extend(args.expect.iter().map(|name| name.trim().to_owned()));
        }
        None if args.pass.is_none() && args.expect.is_empty() => {}
        None => return Err(UsageError::NoCall.into()),
    }
    rules.crash_exit.extend(&args.crash_exit);
    let pattern = args.crash_output.as_deref().map(Rules::pattern).transpose()?;
    rules.crash_output = pattern.or(rules.crash_output);
    rules.skip_frames.extend_from_slice(&args.skip_frame);
    checks::lay_over(&mut target, &mut rules.checks, args)?;
    if args.valgrind {
        target.command.use_valgrind(finds_leaks)?;
    }
    target.check()?;
    target.heap_guard = args.heap_guard.unwrap_or(target.heap_guard);
    target.find_guard_obstacle();
    if let (Some(HeapGuard::Always), Some(obstacle)) = (args.heap_guard, &target.guard_obstacle) {
        return Err(UsageError::CannotGuard(obstacle.clone()).into());
    }
    Ok(Subject { target, rules })
}

fn absolute(path: PathBuf) -> Result<PathBuf, exec::Error> {
    std::path::absolute(&path).map_err(|source| exec::Error::AllowWrite { path, source })
}
