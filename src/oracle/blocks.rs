//! Tries breakpoints on a stock program, before a campaign relies on them for its coverage.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::{Outcome, Subject, Tester};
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
    let (tester, blocks) = (&mut Tester::new(subject, method, stop)?, Arc::default());
    tester.find_blocks(&blocks);
    let mut slowdowns = Vec::new();
    for &sample in samples.iter().take(MOST_SAMPLES) {
        let plain = tester.run(sample, LONGEST_RUN)?;
        if plain.outcome == Outcome::Hang {
            continue;
        }
        let probed = tester.fuzz(sample, 2 * LONGEST_RUN)?;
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
            // A target that disagrees with itself tells nothing.
            let again = tester.run(sample, LONGEST_RUN)?;
            if tester.symptom(&again) == expected {
                return Ok(Some("its results differ with breakpoints in its code"));
            }
        }
        if probed.outcome.is_clean() {
            tester.keep_blocks(&probed);
            let started = Instant::now();
            tester.fuzz(sample, 2 * LONGEST_RUN)?;
            slowdowns.push(started.elapsed().div_duration_f64(plain.run.elapsed));
        }
    }
    let is_slow = slowdowns.into_iter().reduce(f64::min).is_some_and(|it| it > MOST_SLOWDOWN);
    Ok((is_slow && !is_forced).then_some("breakpoints slow it too much; --guided sets them anyway"))
}
