//! The variables that depend on what a run is for. They are no part of the stored command.

use std::env;

use super::Command;
use super::environment::{Variables, lookup, sanitizer_variables};
use super::user_options::UserOptions;
use crate::exec::{Mode, Shortcut, Target};

/// The sanitizers whose allocators take a limit.
const ALLOCATORS: [&str; 3] = ["ASAN_OPTIONS", "MSAN_OPTIONS", "TSAN_OPTIONS"];

impl Target {
    /// The command as a run in `mode` has it.
    pub(in crate::exec) fn command_for(&self, mode: Mode, given_up: &[Shortcut]) -> Command {
        let mut command = self.command.clone();
        let variables = &mut command.env;
        let chosen = UserOptions::of(variables);
        variables.extend(self.reproduction_variables());
        // Outside a fork server, AFL++'s runtime prints advice if the program has many edges.
        set_default(variables, "AFL_QUIET", "1");
        choose_backtraces(variables, mode);

        // Suppressions go by name, so they need the symbolizer.
        let needs_names = mode == Mode::Verbose || chosen.has("suppressions");
        if !given_up.contains(&Shortcut::BareAddresses) && !needs_names && !chosen.has("symbolize")
        {
            append(variables, sanitizer_variables(), "symbolize=0");
        }
        // The fast unwinder loses its way in code without frame pointers.
        if (mode == Mode::Verbose || mode.is_traced()) && !chosen.has("fast_unwind_on_malloc") {
            append(variables, sanitizer_variables(), "fast_unwind_on_malloc=0");
        }
        if mode.is_traced() {
            // LeakSanitizer traces the process itself, and dies if it already has a tracer.
            append(variables, sanitizer_variables(), "detect_leaks=0");
            // A tracer would see Valgrind's stack, and not the program's.
            command.valgrind.clear();
        } else if !given_up.contains(&Shortcut::SanitizerHandlers)
            && !chosen.has("allow_user_segv_handler")
        {
            // With no tracer, a handler that exits would hide the fault.
            append(variables, ["ASAN_OPTIONS"], "allow_user_segv_handler=0");
        }
        command
    }

    /// The variables that every run has beyond the command's own, and without which a finding may
    /// not repeat by hand. Each replaces the command's variable of the same name.
    pub(crate) fn reproduction_variables(&self) -> Variables {
        let mut variables = self.command.env.clone();
        // Or else AFL++'s runtime aborts when an instrumented library is opened after `main` began.
        set_default(&mut variables, "AFL_IGNORE_PROBLEMS", "1");
        if !UserOptions::of(&variables).govern_allocation(self.command.program()) {
            let mebibytes = self.memory_limit.div_ceil(1 << 20);
            append(&mut variables, ALLOCATORS, &format!("max_allocation_size_mb={mebibytes}"));
        }
        variables.retain(|name, value| self.command.env.get(name) != Some(value));
        variables
    }
}

/// Overrides inherited settings that would slow every panic down, or hide its stack. Those that the
/// user gave for this target stay.
fn choose_backtraces(variables: &mut Variables, mode: Mode) {
    let mut set = |name: &str, value: &str| {
        variables.entry(name.to_owned()).or_insert_with(|| value.to_owned());
    };
    let rust = if mode == Mode::Verbose { "full" } else { "0" };
    if mode == Mode::Verbose {
        set("RUST_BACKTRACE", rust);
    }
    for name in ["RUST_BACKTRACE", "RUST_LIB_BACKTRACE"] {
        if env::var_os(name).is_some() {
            set(name, rust);
        }
    }
    if env::var("GOTRACEBACK").is_ok_and(|level| level == "none" || level == "0") {
        set("GOTRACEBACK", "single");
    }
}

fn set_default(variables: &mut Variables, name: &str, default: &str) {
    let value = lookup(variables, name).unwrap_or_else(|| default.to_owned());
    variables.insert(name.to_owned(), value);
}

/// Adds a sanitizer's option to each of these variables, at the end, where it overrides the rest.
fn append(variables: &mut Variables, names: impl IntoIterator<Item = &'static str>, option: &str) {
    for name in names {
        let others = lookup(variables, name).filter(|others| !others.is_empty());
        let options = others.map_or_else(|| option.to_owned(), |it| format!("{it}:{option}"));
        variables.insert(name.to_owned(), options);
    }
}
