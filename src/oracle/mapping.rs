//! Decides which of a stock program's runs are *mapped*: made again to see all their blocks, and
//! not only the new ones.

use std::time::{Duration, Instant};

use super::ALLOWANCE;
use crate::exec::{Error, Run, Runner};
use crate::input::Stimulus;

/// Some runs with nothing new are mapped too, to tell the rare blocks from the common ones and to
/// find shorter inputs for them. The time between two is this many times that of one.
const TIMES_AS_LONG: u32 = 100;

/// The same for the runs with a new block, on average. A map takes a stop for each block, which in
/// a large program is as long as a hundred runs, and at the start most inputs are new.
const NEW_TIMES_AS_LONG: u32 = 25;

/// Those may run ahead of their share by this long, so that a burst of quick maps is not held up.
const LEAD: Duration = Duration::from_secs(15);

pub(super) struct Mapping {
    sample_due: Instant,
    /// When the maps of new inputs so far will have been paid for.
    paid: Instant,
}

impl Default for Mapping {
    fn default() -> Self {
        Self { sample_due: Instant::now(), paid: Instant::now() }
    }
}

impl Mapping {
    /// Keeps the blocks of a clean `run` of `input`, which is the runner's latest. Gives it its
    /// whole feedback, if it has a new block and there is time, or if a sample is due.
    pub(super) fn complete(
        &mut self,
        runner: &mut Runner,
        input: Stimulus<'_>,
        run: &mut Run,
    ) -> Result<(), Error> {
        let Some(feedback) = &mut run.feedback else { return Ok(()) };
        let Some(is_new) = runner.keep_blocks(feedback) else { return Ok(()) };
        let started = Instant::now();
        let is_wanted = is_new && self.paid < started + LEAD;
        if !is_wanted && started < self.sample_due {
            return Ok(());
        }
        match runner.map_blocks(input, limit(run.elapsed)) {
            Ok(known) => *feedback = feedback.with_blocks(&known),
            // The run still has to be counted.
            Err(Error::Stopped) => {}
            Err(error) => return Err(error),
        }
        self.sample_due = started + started.elapsed() * TIMES_AS_LONG;
        if is_wanted {
            self.paid = self.paid.max(started) + started.elapsed() * NEW_TIMES_AS_LONG;
        }
        Ok(())
    }
}

fn limit(elapsed: Duration) -> Duration {
    2 * elapsed + ALLOWANCE
}
