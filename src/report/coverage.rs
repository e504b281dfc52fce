//! What a campaign has reached, in words for the terminal.

use std::time::Duration;

use crate::outdir::schema::{Coverage, Module};
use crate::text::{self, counted};

const MODULES_IN_LIVE_LINE: usize = 2;
const MODULES_IN_SUMMARY: usize = 5;
const FUNCTIONS_IN_SUMMARY: usize = 3;

/// A shorter time without anything new is not worth a word.
const LEAST_LULL: Duration = Duration::from_secs(5);

/// `lull` is the time since it last grew.
pub(super) fn total(coverage: &Coverage, lull: Duration) -> String {
    let total = counted(coverage.edges, coverage.source.unit());
    match lull {
        _ if lull < LEAST_LULL => total,
        lull => format!("{total}, none new for {}", text::duration(lull)),
    }
}

/// The share that is reached of each of the most used modules.
pub(super) fn shares(coverage: &Coverage) -> Option<String> {
    let share = |module: &Module| format!("{} {}", name(module), percent(module));
    let shares: Vec<_> = used(coverage).take(MODULES_IN_LIVE_LINE).map(share).collect();
    (!shares.is_empty()).then(|| shares.join(", "))
}

pub(super) fn summary(coverage: &Coverage) -> Vec<String> {
    let total = counted(coverage.edges, coverage.source.unit());
    let mut lines = vec![match coverage.guided {
        true => format!("Reached {total}, with {} kept.", counted(coverage.corpus, "input")),
        false => format!("Reached {total}."),
    }];
    for module in used(coverage).take(MODULES_IN_SUMMARY) {
        let mut line =
            format!("  {}: {} of {}", name(module), percent(module), text::number(module.blocks));
        let functions = module.unreached_functions.iter().take(FUNCTIONS_IN_SUMMARY);
        let names: Vec<_> = functions.map(|function| text::safe(&function.name)).collect();
        if !names.is_empty() {
            line += &format!("; never in {}", names.join(", "));
        }
        lines.push(line);
    }
    lines
}

pub(super) fn name(module: &Module) -> String {
    text::safe(text::file_name(&module.path))
}

pub(super) fn percent(module: &Module) -> String {
    text::percent(module.reached, module.blocks)
}

fn used(coverage: &Coverage) -> impl Iterator<Item = &Module> {
    coverage.modules.iter().filter(|module| module.reached > 0)
}
