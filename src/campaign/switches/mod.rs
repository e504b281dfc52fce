//! `--vary auto`: takes the switches from the target's help, and keeps those that it works under.

mod help;
mod reads;
mod survey;

use std::collections::BTreeMap;

use super::Plan;
use crate::exec::Error;
use crate::progress::Progress;
use crate::text::{self, counted};
use crate::workers::Stop;
use help::Switch;
use survey::{Flaw, Survey};

/// A program that knows none of these mostly answers with its usage all the same.
const HELP_SWITCHES: [&str; 3] = ["--help", "-help", "-h"];

/// A short usage may name a few switches, and refer to the real help for the rest.
const ENOUGH_SWITCHES: usize = 5;

/// Adds a line to the plan's variation for each switch that is kept, and tells the user of them.
pub(super) fn add_to(plan: &mut Plan, stop: &Stop, progress: &Progress) -> Result<(), Error> {
    let kept = match find(plan, stop, progress) {
        // The campaign will see the flag, and end in good order.
        Err(Error::Stopped) => return Ok(()),
        kept => kept?,
    };
    for name in kept {
        plan.recipe.variation.add(line(&name), vec![vec![name], Vec::new()]);
    }
    Ok(())
}

fn find(plan: &Plan, stop: &Stop, progress: &Progress) -> Result<Vec<String>, Error> {
    let mut survey = Survey::new(plan, stop)?;
    let mut switches = listed(&mut survey)?;
    if switches.is_empty() {
        progress.warn(format!(
            "--vary auto found no switch without a value in what the target prints for {}; if \
             they belong after another word of the command, write @vary@ there",
            HELP_SWITCHES.join(", ")
        ));
        return Ok(Vec::new());
    }
    switches.retain(|switch| !is_given(switch, plan));
    let (mut kept, mut flaws) = (Vec::new(), BTreeMap::<Flaw, u64>::new());
    for (number, switch) in (1..).zip(&switches) {
        progress.show(&format!("Trying switch {number} of {}", switches.len()));
        match survey.flaw(switch.name())? {
            Some(flaw) => *flaws.entry(flaw).or_default() += 1,
            None => kept.push(switch.name().to_owned()),
        }
    }
    let reasons: Vec<_> =
        flaws.iter().map(|(flaw, count)| format!("{flaw} with {count}")).collect();
    let mut account =
        format!("kept {} of {}", kept.len(), counted(switches.len() as u64, "switch"));
    if !reasons.is_empty() {
        account += &format!(" (the target {})", reasons.join(", "));
    }
    let words = kept.iter().flat_map(|name| ["--vary".to_owned(), line(name)]);
    match kept.is_empty() {
        true => progress.warn(format!("--vary auto {account}")),
        false => {
            progress.note(&format!("From the target's help, {account}:\n{}", text::words(words)))
        }
    }
    Ok(kept)
}

/// Those of the help that lists the most.
fn listed(survey: &mut Survey) -> Result<Vec<Switch>, Error> {
    let mut most = Vec::new();
    for request in HELP_SWITCHES {
        let switches = help::switches(&survey.answer_to(request)?);
        if switches.len() > most.len() {
            most = switches;
        }
        if most.len() >= ENOUGH_SWITCHES {
            break;
        }
    }
    Ok(most)
}

/// Whether the user has put it in the command, or in a line of their own.
fn is_given(switch: &Switch, plan: &Plan) -> bool {
    let variation = &plan.recipe.variation;
    let varied = variation.alternatives().iter().flat_map(|&it| variation.words(it));
    // An argument may be a shell's script.
    let given = plan.subject.target.command.args.iter().chain(varied);
    given.flat_map(|word| word.split_whitespace()).any(|word| switch.is_called(word))
}

fn line(name: &str) -> String {
    format!("{name}|")
}
