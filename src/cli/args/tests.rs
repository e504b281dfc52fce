use std::collections::BTreeSet;

use clap::{Arg, CommandFactory};

use super::Cli;
use pinned::check;

#[path = "../../../tests/released/pinned.rs"]
mod pinned;

#[test]
fn the_definition_is_consistent() {
    Cli::command().debug_assert();
}

/// The long flags of `run` are also the keys of a campaign file.
#[test]
fn no_subcommand_flag_value_or_format_is_removed() {
    let mut cli = Cli::command();
    cli.build();
    let mut lines = BTreeSet::new();
    for subcommand in cli.get_subcommands() {
        let name = subcommand.get_name();
        let spellings = subcommand.get_arguments().flat_map(spellings);
        lines.extend(spellings.map(|spelling| format!("{name} {spelling}")));
    }
    for format in quickfuzz_formats::all().chain([&crate::cases::modelless::BYTES]) {
        let names = [format.name()].into_iter().chain(format.aliases().iter().copied());
        lines.extend(names.map(|name| format!("format {name} .{}", format.extension())));
    }
    check("flags.txt", &lines);
}

/// Each way of writing an argument, and each word that it takes.
fn spellings(argument: &Arg) -> Vec<String> {
    let long =
        argument.get_long().into_iter().chain(argument.get_all_aliases().unwrap_or_default());
    let mut names: Vec<_> = long.map(|long| format!("--{long}")).collect();
    names.extend(argument.get_short().map(|short| format!("-{short}")));
    names.extend(argument.get_index().map(|index| format!("argument {index}")));
    if !argument.get_action().takes_values() {
        return names;
    }
    let values = argument.get_possible_values();
    let words = values.iter().flat_map(|value| value.get_name_and_aliases()).chain(["VALUE"]);
    words.flat_map(|word| names.iter().map(move |name| format!("{name} {word}"))).collect()
}
