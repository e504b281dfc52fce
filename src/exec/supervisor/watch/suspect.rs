//! Chooses the thread that is to blame when a run passes a limit.

use std::io;
use std::time::Duration;

use rustix::process::Pid;

use crate::exec::supervisor::tree;
use crate::linux::task::{self, Task};

/// How long threads are observed for who is busy.
pub(super) const MOMENT: Duration = Duration::from_millis(20);

/// A thread that runs for less than this in a moment, and has fewer turns, only does chores.
const LEAST_BUSY: Duration = Duration::from_millis(2);
const LEAST_TURNS: u64 = 5;

/// The reasons to suspect a thread, the weightiest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Suspicion {
    /// For how long it ran, or was ready to, if it was busy.
    busy: Option<Duration>,
    /// It is stopped, or waits for a lock.
    is_trapped: bool,
    /// Its process has no children to wait for.
    is_leaf: bool,
    /// It waits neither for a pipe nor for the end of another thread.
    is_independent: bool,
}

/// The thread that keeps `processes` from ending. `pause` must let a [`MOMENT`] pass.
pub(super) fn stuck(
    processes: &[Pid],
    pause: impl FnOnce() -> io::Result<()>,
) -> io::Result<Option<Task>> {
    let tasks: Vec<_> = processes.iter().copied().flat_map(Task::all_of).collect();
    let is_ready = |task: Task| task.state().is_some_and(|state| state.letter == 'R');
    let before: Vec<_> = tasks.iter().map(|&it| (it.usage(), is_ready(it))).collect();
    pause()?;
    let suspects = tasks.iter().zip(before).filter_map(|(&task, (before, was_ready))| {
        let letter = task.state().map(|it| it.letter).filter(|it| !matches!(it, 'Z' | 'X'))?;
        let (before, after) = (before.unwrap_or_default(), task.usage().unwrap_or_default());
        let ran = after.running.saturating_sub(before.running);
        // On a loaded machine a busy thread may not have had a turn.
        let ready = if was_ready && letter == 'R' { MOMENT } else { Duration::ZERO };
        let is_busy = ran + ready >= LEAST_BUSY || after.turns >= before.turns + LEAST_TURNS;
        let wait = Wait::of(task, &tasks);
        let suspicion = Suspicion {
            busy: is_busy.then_some(ran + ready),
            is_trapped: letter == 'T' || wait == Wait::Lock,
            is_leaf: !tree::subtree(task.process).into_iter().skip(1).any(is_alive),
            is_independent: wait != Wait::Peer,
        };
        Some((task, suspicion))
    });
    // Of equals the oldest is taken, so that the choice is the same in every run.
    Ok(suspects.rev().max_by(|a, b| a.1.cmp(&b.1)).map(|(task, _)| task))
}

/// The thread that has touched most pages, in the process that has most.
pub(super) fn growing(processes: &[Pid]) -> Option<Task> {
    let largest = processes.iter().copied().max_by_key(|&it| task::resident_memory(it))?;
    Task::all_of(largest).max_by_key(|task| task.state().map(|state| state.page_faults))
}

fn is_alive(process: Pid) -> bool {
    Task::all_of(process).any(|task| task.state().is_some_and(|state| state.letter != 'Z'))
}

/// What a thread sleeps for.
#[derive(PartialEq, Eq)]
enum Wait {
    Lock,
    /// Another thread or process of the run, most likely.
    Peer,
    Other,
}

impl Wait {
    fn of(task: Task, all: &[Task]) -> Self {
        /// The value of a mutex that is held and wanted, in glibc and in Rust.
        const CONTENDED: u64 = 2;
        const PRIVATE_WAIT: u64 = (libc::FUTEX_WAIT | libc::FUTEX_PRIVATE_FLAG) as u64;
        let Some(call) = task.system_call() else { return Self::Other };
        // `pthread_join` waits for a word that holds the other thread's id.
        let is_thread = |value| all.iter().any(|it| it.id.as_raw_pid() as u64 == value);
        match (call.number, call.arguments) {
            (libc::SYS_futex, [_, PRIVATE_WAIT, CONTENDED]) => Self::Lock,
            (libc::SYS_futex, [_, _, value]) if is_thread(value) => Self::Peer,
            (libc::SYS_read | libc::SYS_write | libc::SYS_splice, _) => Self::Peer,
            _ => Self::Other,
        }
    }
}
