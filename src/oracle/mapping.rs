//! Decides which of a stock program's runs are *mapped*: made again to see all their blocks, and
//! not only the new ones.

use std::time::{Duration, Instant};

use super::ALLOWANCE;
use crate::exec::{Error, Run, Runner};
use crate::input::Stimulus;

/// Some runs with nothing new are mapped too, to tell the rare blocks from the common ones and to
/// find shorter inputs for them. The time between two is this many times that of one.
const TIMES_AS_LONG: u32 = 100;

#[derive(Default)]
pub(super) struct Mapping {
    /// `None` before the first.
    sample_due: Option<Instant>,
}

impl Mapping {
    /// Keeps the blocks of a clean `run` of `input`, which is the runner's latest. Gives it its
    /// whole feedback, if it has a new block or a sample is due.
    pub(super) fn complete(
        &mut self,
        runner: &mut Runner,
        input: Stimulus<'_>,
        run: &mut Run,
    ) -> Result<(), Error> {
        let Some(feedback) = &mut run.feedback else { return Ok(()) };
        let Some(is_new) = runner.keep_blocks(feedback) else { return Ok(()) };
        let started = Instant::now();
        if !is_new && self.sample_due.is_some_and(|due| started < due) {
            return Ok(());
        }
        match runner.map_blocks(input, limit(run.elapsed)) {
            Ok(known) => *feedback = feedback.with_blocks(&known),
            // The run still has to be counted.
            Err(Error::Stopped) => {}
            Err(error) => return Err(error),
        }
        self.sample_due = Some(Instant::now() + started.elapsed() * TIMES_AS_LONG);
        Ok(())
    }
}

fn limit(elapsed: Duration) -> Duration {
    2 * elapsed + ALLOWANCE
}
