//! `quickfuzz completions` and `quickfuzz man`: the command line, described for shells and for `man`.

use std::fs;

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command, CommandFactory};
use serde_json::json;

use super::Error;
use super::args::{Cli, CompletionsArgs, ManArgs, RunArgs};
use super::catalogue::Catalogue;
use crate::{files, terminal};

pub(super) fn completions(
    args: &CompletionsArgs,
    catalogue: &Catalogue,
    json: bool,
) -> Result<(), Error> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut described(catalogue), "quickfuzz", &mut script);
    print(&script, json)
}

pub(super) fn man(args: &ManArgs, catalogue: &Catalogue, json: bool) -> Result<(), Error> {
    let command = described(catalogue);
    let Some(folder) = &args.outdir else {
        let mut page = Vec::new();
        clap_mangen::Man::new(command).render(&mut page).map_err(terminal::Error)?;
        return print(&page, json);
    };
    let written =
        fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(command, folder));
    written.map_err(files::writing(folder))?;
    if json {
        terminal::print_json(&json!({ "folder": folder.to_string_lossy() }))?;
    }
    Ok(())
}

/// The command line with what clap is not told for parsing: the formats, and the short form.
fn described(catalogue: &Catalogue) -> Command {
    let names = || PossibleValuesParser::new(catalogue.all().map(|it| it.name()));
    let name_formats =
        |arg: Arg| if arg.get_id() == "format" { arg.value_parser(names()) } else { arg };
    let short_form = RunArgs::augment_args(Command::new("run"));
    let short_form =
        short_form.get_arguments().filter(|arg| !arg.is_hide_set() && !arg.is_last_set());
    Cli::command()
        .args(short_form.map(|arg| arg.clone().required(false)))
        .subcommand_required(false)
        .disable_help_subcommand(true)
        .mut_args(name_formats)
        .mut_subcommands(|subcommand| subcommand.mut_args(name_formats))
}

fn print(text: &[u8], json: bool) -> Result<(), Error> {
    let text = String::from_utf8_lossy(text);
    if json {
        Ok(terminal::print_json(&json!({ "text": text }))?)
    } else {
        Ok(terminal::print(text.trim_end())?)
    }
}
