//! Keeps a worker, its supervisor and its fork server on one core.
//!
//! They take turns, so one core does for all three. Left alone, the kernel wakes each on another
//! core that is idle and has cold caches, and a quick target then makes a third fewer runs.
//!
//! This only saves time, so a call that fails is ignored.

use std::cell::Cell;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// After this long the kernel chooses again, in case other work has come to the core.
const LEASE: Duration = Duration::from_millis(250);

/// The kernel looks for an idle core when a thread wakes.
const NAP: Duration = Duration::from_micros(50);

thread_local! {
    static PINNED: Cell<Option<Pinned>> = const { Cell::new(None) };
}

#[derive(Clone, Copy)]
struct Pinned {
    core: usize,
    /// The cores that the thread had before.
    allowed: CpuSet,
    since: Instant,
}

/// Keeps this thread on a core of the kernel's choice, and tells which.
///
/// Threads and processes inherit that, so [`unpin`] must come before any is started.
pub(crate) fn pin() -> Option<usize> {
    match PINNED.get() {
        Some(pinned) if pinned.since.elapsed() < LEASE => return Some(pinned.core),
        Some(_) => {
            unpin();
            thread::sleep(NAP);
        }
        None => {}
    }
    pin_to(sched_getcpu());
    core()
}

/// Keeps this thread on `core`.
pub(crate) fn pin_to(core: usize) {
    if self::core() != Some(core)
        && let Some(allowed) = allowed().or_else(|| sched_getaffinity(None).ok())
        && confine(None, core)
    {
        PINNED.set(Some(Pinned { core, allowed, since: Instant::now() }));
    }
}

/// Gives this thread its cores back.
pub(crate) fn unpin() {
    if let Some(pinned) = PINNED.take() {
        let _ = sched_setaffinity(None, &pinned.allowed);
    }
}

/// The core that this thread is kept on.
pub(crate) fn core() -> Option<usize> {
    PINNED.get().map(|pinned| pinned.core)
}

/// The cores that this thread has given up while it is pinned.
pub(crate) fn allowed() -> Option<CpuSet> {
    PINNED.get().map(|pinned| pinned.allowed)
}

/// Keeps a process, or else this thread, on `core`. Says whether that worked.
pub(crate) fn confine(process: Option<Pid>, core: usize) -> bool {
    let mut only = CpuSet::new();
    core < CpuSet::MAX_CPU && {
        only.set(core);
        sched_setaffinity(process, &only).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_gets_all_its_cores_back_however_often_it_has_moved() {
        let cores = || sched_getaffinity(None).unwrap();
        let all = cores();
        let first = pin().unwrap();
        assert!(cores().is_set(first) && cores().count() == 1);
        for core in (0..CpuSet::MAX_CPU).filter(|&core| all.is_set(core)) {
            pin_to(core);
            assert_eq!((sched_getcpu(), pin().is_some()), (core, true));
        }
        unpin();
        assert!(cores() == all && core().is_none());
    }
}
