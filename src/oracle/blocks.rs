//! Tries breakpoints on a stock program, before a campaign relies on them for its coverage.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::race::Race;
use super::{Outcome, Subject, Symptom, Tester, Verdict, chance};
use crate::exec::{BlockMap, Error, Method};
use crate::input::Stimulus;

const MOST_SAMPLES: usize = 3;

/// A sample that takes longer is passed over.
const LONGEST_RUN: Duration = Duration::from_secs(1);

/// A program that is not forked gets its breakpoints anew in each run, which costs a large one dear.
const MOST_SLOWDOWN: f64 = 3.0;

/// The reason why runs by this `method` cannot be trusted to tell their blocks, if there is one.
/// If coverage `is_forced`, it is taken even where it is likely not to pay.
pub(crate) fn try_breakpoints(
    subject: &Subject,
    method: Option<Method>,
    samples: &[Stimulus<'_>],
    is_forced: bool,
    stop: Arc<AtomicBool>,
) -> Result<Option<&'static str>, Error> {
    if let Some(obstacle) = BlockMap::obstacle(&subject.target.command, is_forced) {
        return Ok(Some(obstacle));
    }
    if samples.len() < MOST_SAMPLES && !is_forced {
        return Ok(Some("too few runs to gain from it"));
    }
    let (tester, blocks) = (&mut Tester::new(subject, method, stop)?, BlockMap::new(1));
    tester.find_blocks(&blocks);
    let mut races = Vec::new();
    for &sample in samples.iter().take(MOST_SAMPLES) {
        let (plain, fresh) = timed(|| tester.run(sample, LONGEST_RUN))?;
        if plain.outcome == Outcome::Hang {
            continue;
        }
        let mut probed = tester.fuzz(sample, 2 * LONGEST_RUN)?;
        if !probed.run.is_watched {
            return Ok(Some(
                "it is sanitized or cannot be traced; a build with AFL++ has coverage",
            ));
        }
        if blocks.reach().is_empty() {
            return Ok(Some("it has no x86-64 code with unwinding tables, or too much"));
        }
        let expected = tester.symptom(&plain);
        if tester.symptom(&probed) != expected {
            if keeps_differing(tester, sample, &expected)? {
                return Ok(Some("its results differ with breakpoints in its code"));
            }
            continue;
        }
        if probed.outcome.is_clean() {
            tester.keep_blocks(&mut probed);
            let (_, shortcut) = timed(|| tester.fuzz(sample, 2 * LONGEST_RUN))?;
            races.push((sample, Race { fresh, shortcut }));
        }
    }
    let best = races.into_iter().min_by(|(_, a), (_, b)| a.slowdown().total_cmp(&b.slowdown()));
    let is_slow = |race: Race| !is_forced && race.slowdown() > MOST_SLOWDOWN;
    let Some((sample, race)) = best.filter(|&(_, race)| is_slow(race)) else { return Ok(None) };
    let race = race.repeated(|| {
        let (_, fresh) = timed(|| tester.run(sample, LONGEST_RUN))?;
        let (_, shortcut) = timed(|| tester.fuzz(sample, 2 * LONGEST_RUN))?;
        Ok(Some(Race { fresh, shortcut }))
    })?;
    Ok(is_slow(race).then_some("breakpoints slow it too much; --guided sets them anyway"))
}

/// A run's own time leaves out the setting of its breakpoints.
fn timed(run: impl FnOnce() -> Result<Verdict, Error>) -> Result<(Verdict, Duration), Error> {
    let started = Instant::now();
    Ok((run()?, started.elapsed()))
}

/// Whether runs with breakpoints never fare as `expected`, and fresh processes always do.
fn keeps_differing(
    tester: &mut Tester,
    sample: Stimulus<'_>,
    expected: &Symptom,
) -> Result<bool, Error> {
    chance::always(|| {
        let runs = [tester.run(sample, LONGEST_RUN)?, tester.fuzz(sample, 2 * LONGEST_RUN)?];
        Ok(runs.map(|run| tester.symptom(&run) == *expected) == [true, false])
    })
}
