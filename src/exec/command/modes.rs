//! The variables that depend on what a run is for. They are no part of the stored command.

use super::Command;
use super::environment::{Variables, all_sanitizer_options, lookup, sanitizer_variables};
use crate::exec::{Mode, Target};

impl Target {
    /// The command as a run in `mode` has it.
    pub(in crate::exec) fn command_for(&self, mode: Mode, bare_addresses: bool) -> Command {
        let mut command = self.command.clone();
        if mode == Mode::Verbose {
            ask_for_backtraces(&mut command.env);
        } else if bare_addresses {
            leave_addresses_bare(&mut command.env);
        }
        if mode.is_traced() {
            // A tracer would see Valgrind's stack, and not the program's.
            command.valgrind.clear();
        }
        command
    }
}

/// Turns the sanitizers' symbolizer off, unless the user has chosen, or suppresses errors by name.
fn leave_addresses_bare(variables: &mut Variables) {
    let chosen = all_sanitizer_options(variables);
    if chosen.contains("symbolize=") || chosen.contains("suppressions=") {
        return;
    }
    for name in sanitizer_variables() {
        let others = lookup(variables, name).unwrap_or_default();
        variables.insert(name.to_owned(), format!("symbolize=0:{others}"));
    }
}

fn ask_for_backtraces(variables: &mut Variables) {
    variables.entry("RUST_BACKTRACE".into()).or_insert_with(|| "full".into());
}
