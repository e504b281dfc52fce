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
    static SEAT: Cell<Option<Seat>> = const { Cell::new(None) };
}

#[derive(Clone, Copy)]
struct Seat {
    core: usize,
    /// The cores that the thread had before.
    allowed: CpuSet,
    taken_at: Instant,
}

/// Keeps this thread on a core of the kernel's choice, and tells which.
///
/// Threads and processes inherit that, so [`leave`] must come before any is started.
pub(super) fn take() -> Option<usize> {
    match SEAT.get() {
        Some(seat) if seat.taken_at.elapsed() < LEASE => return Some(seat.core),
        Some(_) => {
            leave();
            thread::sleep(NAP);
        }
        None => {}
    }
    move_to(sched_getcpu());
    core()
}

/// Keeps this thread on `core`.
pub(super) fn move_to(core: usize) {
    if self::core() != Some(core)
        && let Some(allowed) = allowed().or_else(|| sched_getaffinity(None).ok())
        && confine(None, core)
    {
        SEAT.set(Some(Seat { core, allowed, taken_at: Instant::now() }));
    }
}

/// Gives this thread its cores back.
pub(super) fn leave() {
    if let Some(seat) = SEAT.take() {
        let _ = sched_setaffinity(None, &seat.allowed);
    }
}

/// The core that this thread is kept on.
pub(super) fn core() -> Option<usize> {
    SEAT.get().map(|seat| seat.core)
}

/// The cores that this thread has given up for its seat.
pub(super) fn allowed() -> Option<CpuSet> {
    SEAT.get().map(|seat| seat.allowed)
}

/// Keeps a process, or else this thread, on `core`. Says whether that worked.
pub(super) fn confine(process: Option<Pid>, core: usize) -> bool {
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
        let first = take().unwrap();
        assert!(cores().is_set(first) && cores().count() == 1);
        for core in (0..CpuSet::MAX_CPU).filter(|&core| all.is_set(core)) {
            move_to(core);
            assert_eq!((sched_getcpu(), take().is_some()), (core, true));
        }
        leave();
        assert!(cores() == all && core().is_none());
    }
}
