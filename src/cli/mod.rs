//! The command line: reads the arguments, runs a subcommand, and gives the exit status.

mod args;
mod campaign_file;
mod catalogue;
mod checks;
mod described;
mod doctor;
mod error;
mod generate;
mod items;
mod list;
mod manual;
mod merge;
mod options;
mod pile;
mod predict;
mod recipe;
mod replay;
mod report;
mod shrink;
mod spelling;
mod text_file;
mod values;
mod vary;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use quickfuzz_formats::Format;
use serde_json::json;

use crate::campaign;
use crate::outdir::schema::Listing;
use crate::report::campaign::Setting;
use crate::terminal;
use crate::workers::Stop;
use args::{Cli, FileArgs, RunArgs, Sub};
use catalogue::Catalogue;
use error::Error;
use options::UsageError;

/// The exit statuses, which scripts depend on.
#[derive(Clone, Copy)]
enum Status {
    Success = 0,
    FailingFinding = 1,
    CouldNotWork = 2,
}

pub(crate) fn main(own_formats: &'static [Format]) -> ExitCode {
    let catalogue = Catalogue::new(own_formats);
    let words: Vec<_> = std::env::args_os().collect();
    // Known before parsing, so that bad usage gets its JSON too.
    let json = words.iter().take_while(|word| *word != "--").any(|word| word == "--json");
    let result =
        expand_short_form(words, &catalogue).and_then(|words| match Cli::try_parse_from(words) {
            Ok(cli) => dispatch(cli, &catalogue),
            Err(error) => Ok(explain(&error, json)),
        });
    let status = result.unwrap_or_else(|error| {
        terminal::error(&error.to_string());
        fail(&error.to_string(), json)
    });
    ExitCode::from(status as u8)
}

/// Puts in the `run` that the short form leaves out.
fn expand_short_form(
    mut words: Vec<OsString>,
    catalogue: &Catalogue,
) -> Result<Vec<OsString>, Error> {
    let Some(first) = words.iter().skip(1).find(|word| *word != "--json") else {
        return Ok(words);
    };
    let first = first.to_string_lossy();
    let cli = Cli::command();
    let subcommands: Vec<_> = cli.get_subcommands().map(clap::Command::get_name).collect();
    if subcommands.contains(&&*first)
        || matches!(&*first, "help" | "-h" | "--help" | "-V" | "--version")
    {
        return Ok(words);
    }
    if !first.starts_with('-') && !described::is_path(&first) {
        // Otherwise a mistyped subcommand would be told off for its options.
        catalogue.find_or_suggest(&first, &subcommands)?;
    }
    words.insert(1, "run".into());
    Ok(words)
}

fn dispatch(Cli { subcommand, json }: Cli, catalogue: &Catalogue) -> Result<Status, Error> {
    match subcommand {
        Sub::Run(args) => return run(*args, catalogue, json),
        Sub::Replay(args) => return replay::run(&args, catalogue, json),
        Sub::Campaign(args) => return run_file(&args, catalogue, json),
        Sub::Merge(args) => return merge::run(&args, json),
        Sub::Shrink(args) => shrink::run(&args, catalogue, json)?,
        Sub::Report(args) => report::run(&args, json)?,
        Sub::Gen(args) => generate::run(args, catalogue, json)?,
        Sub::List => list::run(catalogue, json)?,
        Sub::Predict(args) => predict::run(args, catalogue, json)?,
        Sub::Doctor => doctor::run(json)?,
        Sub::Completions(args) => manual::completions(&args, catalogue, json)?,
        Sub::Man(args) => manual::man(&args, catalogue, json)?,
    }
    Ok(Status::Success)
}

fn run(args: RunArgs, catalogue: &Catalogue, json: bool) -> Result<Status, Error> {
    let stop = Stop::on_signals()?;
    let mut plan = options::plan(args, recipe::random_seed(), catalogue)?;
    let summary = campaign::run(&mut plan, &mut [], &stop)?;
    if json {
        terminal::print_json(&summary)?;
    } else if summary.totals.runs > 0 || summary.totals.error.is_none() {
        let (outdir, target) = (&*plan.outdir, &plan.subject.target);
        let setting = Setting { outdir, target, fail_on: &plan.policy.fail_on };
        terminal::print(&crate::report::campaign::summary(&setting, &summary))?;
    }
    Ok(verdict(summary.totals.error.as_deref(), &summary.findings))
}

fn run_file(args: &FileArgs, catalogue: &Catalogue, json: bool) -> Result<Status, Error> {
    let stop = Stop::on_signals()?;
    let series = campaign_file::read(args, catalogue)?;
    let outdir = series.outdir.clone();
    let summary = campaign::series::run(series, &stop)?;
    if json {
        terminal::print_json(&summary)?;
    } else {
        terminal::print(&crate::report::series::summary(&outdir, &summary))?;
    }
    Ok(verdict(summary.totals.error.as_deref(), &summary.findings))
}

fn verdict(error: Option<&str>, findings: &[Listing]) -> Status {
    match error {
        Some(message) => {
            terminal::error(message);
            Status::CouldNotWork
        }
        None if findings.iter().any(|finding| finding.failing) => Status::FailingFinding,
        None => Status::Success,
    }
}

/// Prints what clap has to say, which may be the help that was asked for.
fn explain(error: &clap::Error, json: bool) -> Status {
    // A closed pipe must not change the status.
    let _ = error.print();
    if !error.use_stderr() {
        return Status::Success;
    }
    let text = error.to_string();
    let cause = text.split("\n\n").next().unwrap_or_default();
    fail(cause.trim_start_matches("error: "), json)
}

fn fail(message: &str, json: bool) -> Status {
    if json {
        // Standard error has the message already, and the status is 2 either way.
        let _ = terminal::print_json(&json!({ "error": message }));
    }
    Status::CouldNotWork
}
