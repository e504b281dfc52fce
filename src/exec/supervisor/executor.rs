//! The seam between supervising a run and the way in which it is started.

use std::io;
use std::os::fd::BorrowedFd;

use rustix::process::Pid;

use crate::exec::{Comparison, Status};
use crate::input::Stimulus;
use crate::linux::Ended;

/// A way of starting runs. Time, memory, output and the scratch folder are the supervisor's job.
pub(super) trait Executor {
    /// Starts a run on `input`, whose bytes are also in the scratch folder. A fork has the `stdio` that
    /// its server was started with.
    fn start(&mut self, input: Stimulus<'_>, stdio: [BorrowedFd<'_>; 3]) -> io::Result<()>;

    /// Takes note of a process that the supervisor has reaped, and tells if that ends the run.
    fn bury(&mut self, _ended: Ended) -> io::Result<Option<Exit>> {
        Ok(None)
    }

    /// Where a server tells of the run's end, if one does.
    fn pipe(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    /// Reads from the [pipe](Executor::pipe), and tells if the run has ended.
    fn hear(&mut self) -> io::Result<Option<Exit>> {
        Ok(None)
    }

    /// The latest run's first process, once that is known. It may have ended.
    fn leader(&mut self) -> io::Result<Option<Pid>>;

    /// The processes that count against the run's limits.
    fn processes(&self) -> Vec<Pid>;

    /// Kills what is left of the run, and returns once it is gone.
    fn finish(&mut self) -> io::Result<()>;

    /// How many hit counts each run leaves in the runner's map.
    fn edges(&self) -> Option<usize> {
        None
    }

    /// Whether the next run has the address space of the latest, and so its recorded peak.
    fn reuses_memory(&self) -> bool {
        false
    }

    /// Whether the next run is an old process that takes its input from shared memory.
    fn resumes_from_memory(&self) -> bool {
        false
    }

    /// Whether the latest run has taken its server with it.
    fn is_spent(&self) -> bool {
        false
    }

    /// Whether it takes a fresh process to judge the latest run.
    fn is_inconclusive(&self) -> bool {
        false
    }

    /// Has the next run record its comparisons, if this executor can.
    fn record_next(&mut self) {}

    /// Those that the latest run has recorded.
    fn take_comparisons(&mut self) -> Vec<Comparison> {
        Vec::new()
    }
}

/// The end of a run's first process.
pub(super) struct Exit {
    pub(super) status: Status,
    /// Bytes resident at the peak, in it or in a child that it waited for. Zero if unknown.
    pub(super) peak_memory: u64,
}

impl From<Ended> for Exit {
    fn from(ended: Ended) -> Self {
        Self { status: ended.status.into(), peak_memory: ended.peak_memory }
    }
}
