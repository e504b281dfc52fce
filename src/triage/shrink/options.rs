//! Finds the options that a finding needs, among those that its case happened to draw.

use std::time::{Duration, Instant};

use super::CONFIRMATIONS;
use crate::exec::{self, Error};
use crate::input::{Conditions, Stimulus};
use crate::outdir::Saved;
use crate::triage::{Diagnosis, Examiner};

/// One job of leaving out options. It comes before the bytes, which are then shrunk under the rest.
pub(crate) struct OptionShrinker<'a> {
    pub saved: &'a Saved,
    pub goal: &'a Diagnosis,
    /// The time limit of a run, and the end of the whole job.
    pub timeout: Duration,
    pub deadline: Instant,
}

impl OptionShrinker<'_> {
    /// Fewer options under which the input and the minimized file still fail alike, if there are.
    pub(crate) fn run(&self, examiner: &mut Examiner<'_>) -> Result<Option<Vec<String>>, Error> {
        let Self { saved, goal, .. } = *self;
        let drawn = saved.conditions();
        let paths = [saved.file("input")].into_iter().chain(saved.minimized());
        let files: Result<Vec<_>, _> = paths.map(|path| saved.read(&path)).collect();
        let Ok(files) = files else { return Ok(None) };
        let needs_proof = !saved.record.repeats.is_flaky() && goal.can_be_confirmed();
        let times = if needs_proof { CONFIRMATIONS } else { 1 };
        let mut still_fails = |options: Vec<String>| {
            let conditions = &Conditions { options, ..drawn.clone() };
            for file in (0..times).flat_map(|_| &files) {
                let input = Stimulus::new(file, conditions);
                if Instant::now() >= self.deadline
                    || !examiner.matches(input, goal, self.timeout)?
                {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let needed = needed(parts(&drawn.options, &saved.record.vary), &mut still_fails)?;
        Ok((needed != drawn.options).then_some(needed))
    }
}

/// Splits options into what can be left out by itself: a switch together with its values. Without
/// its value, a switch would take the next word, and might write to a file of that name.
fn parts<'a>(options: &'a [String], lines: &[String]) -> Vec<&'a [String]> {
    let alternatives = lines.iter().flat_map(|line| exec::split_alternatives(line)).flatten();
    let first_words: Vec<_> = alternatives.filter_map(|words| words.into_iter().next()).collect();
    let is_switch = |word: &str| {
        word.strip_prefix('-')
            .is_some_and(|it| it.starts_with(|c: char| c == '-' || c.is_alphabetic()))
    };
    options.chunk_by(|_, next| !is_switch(next) && !first_words.contains(next)).collect()
}

/// Leaves out all the parts, or else one after another for as long as that works.
fn needed(
    mut parts: Vec<&[String]>,
    still_fails: &mut impl FnMut(Vec<String>) -> Result<bool, Error>,
) -> Result<Vec<String>, Error> {
    if parts.len() > 1 && still_fails(Vec::new())? {
        return Ok(Vec::new());
    }
    // One part may be needed only to undo another, so each success gives the rest a new turn.
    let mut untried = parts.len();
    while untried > 0 {
        let mut fewer = parts.clone();
        fewer.remove(untried - 1);
        untried -= 1;
        if still_fails(fewer.concat())? {
            (untried, parts) = (fewer.len(), fewer);
        }
    }
    Ok(parts.concat())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn words(text: &str) -> Vec<String> {
        text.split_whitespace().map(String::from).collect()
    }

    #[test]
    fn a_switch_keeps_its_values_and_an_alternative_starts_a_part() {
        let options = words("list -o @out@ --shift -5 -x - -9 deep");
        let lines = ["list|test", "-o @out@ --shift -5|", "-x -", "-9|", "deep|"].map(String::from);
        let parts: Vec<_> = parts(&options, &lines).iter().map(|part| part.join(" ")).collect();
        assert_eq!(parts, ["list", "-o @out@", "--shift -5", "-x -", "-9", "deep"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn just_the_options_that_matter_are_left(matter in prop::collection::vec(any::<bool>(), 0..8)) {
            let options: Vec<_> = (0..matter.len()).map(|number| format!("--{number}")).collect();
            let wanted = options.iter().zip(&matter).filter(|(_, matters)| **matters);
            let wanted: Vec<_> = wanted.map(|(option, _)| option.clone()).collect();
            let mut still_fails = |tried: Vec<String>| Ok(wanted.iter().all(|it| tried.contains(it)));
            prop_assert_eq!(&needed(parts(&options, &[]), &mut still_fails).unwrap(), &wanted);
        }
    }
}
