//! Worker threads, and the flag that stops them.

use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, io, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

const TICK: Duration = Duration::from_millis(100);

/// Generators and encoders recurse, and a user's own may be wasteful. Untouched pages cost nothing.
const STACK_SIZE: usize = 64 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot start a worker: {0}; try fewer with -j")]
    Thread(io::Error),
    #[error("cannot handle signals: {0}")]
    Signals(io::Error),
}

/// Once raised, ends all work, that in progress too.
#[derive(Clone)]
pub(crate) struct Stop(Arc<AtomicBool>);

impl Stop {
    /// A flag that SIGINT, SIGTERM and SIGHUP raise. Under `nohup`, SIGHUP stays ignored.
    pub(crate) fn on_signals() -> Result<Self, Error> {
        let stop = Self(Arc::default());
        let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup) {
            signal_hook::flag::register(signal, stop.flag()).map_err(Error::Signals)?;
        }
        Ok(stop)
    }

    /// A flag for one part of the work, which can be raised without raising this one.
    pub(crate) fn part(&self) -> Result<Self, Error> {
        let part = Self::on_signals()?;
        if self.is_raised() {
            part.raise();
        }
        Ok(part)
    }

    pub(crate) fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
    }
}

/// proc_pid_status(5) lists the ignored signals as a mask, which saves an unsafe `sigaction`.
fn is_ignored(signal: i32) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|digits| u128::from_str_radix(digits.trim(), 16).ok());
    mask.is_some_and(|mask| mask & (1 << (signal - 1)) != 0)
}

/// Runs `work` on `jobs` threads, and `tick` on this one until they have all ended.
///
/// The first error from either raises `stop`, and is the result.
pub(crate) fn run<E: From<Error> + Send>(
    jobs: NonZeroUsize,
    stop: &Stop,
    work: impl Fn() -> Result<(), E> + Sync,
    mut tick: impl FnMut() -> Result<(), E>,
) -> Result<(), E> {
    let mut first_error = None;
    let mut check = |result: Result<(), E>| {
        if let Err(error) = result {
            stop.raise();
            first_error.get_or_insert(error);
        }
    };
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..jobs.get() {
            let (sender, work) = (sender.clone(), &work);
            let worker = move || sender.send(panic::catch_unwind(AssertUnwindSafe(work))).ok();
            let spawned = thread().spawn_scoped(scope, worker);
            check(spawned.map(drop).map_err(|error| Error::Thread(error).into()));
        }
        drop(sender);
        loop {
            match results.recv_timeout(TICK) {
                Ok(Ok(result)) => check(result),
                Ok(Err(panic)) => {
                    stop.raise();
                    panic::resume_unwind(panic);
                }
                Err(RecvTimeoutError::Timeout) => check(tick()),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    });
    first_error.map_or(Ok(()), Err)
}

/// A thread that can generate files.
pub(crate) fn thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_SIZE)
}

/// Locks even after a worker's panic, which [`run`] is already passing on.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
