//! Chooses, of all that happened in a run, the one trace that explains it.

use super::faults::Origin;
use crate::exec::{Ending, Event, Status, Trace};
use crate::linux::Signal;

/// A shell exits with this plus the signal that its command died of.
const SHELL_SIGNAL_BASE: i32 = 128;

#[derive(Default)]
pub(super) struct Incidents {
    /// The first of each kind, in order. A wrapper that passes a signal on dies of it second.
    crashes: Vec<(Trace, Origin)>,
    pub(super) limit: Option<Trace>,
    /// Whether a program of the run was let go, so that its death would not have been seen.
    pub(super) has_blind_spot: bool,
    /// Whether the run has been tampered with, so that further crashes may be our doing.
    pub(super) is_closed: bool,
}

impl Incidents {
    /// Whether such a crash is worth a trace.
    pub(super) fn lacks(&self, event: Event, origin: Origin) -> bool {
        !self.is_closed && self.crashes.iter().all(|it| (it.0.event, it.1) != (event, origin))
    }

    pub(super) fn add(&mut self, trace: Trace, origin: Origin) {
        self.crashes.push((trace, origin));
    }

    pub(super) fn explain(mut self, ending: Ending) -> Option<Trace> {
        let signal = match ending {
            Ending::Ended(status) | Ending::EndedOverLimit(status) => signal_of(status),
            _ => None,
        };
        let death = signal.map(Event::Death);
        if let Some((trace, origin)) = self.take(|event| Some(event) == death) {
            // This may be a wrapper that passes on a death which we have not seen.
            return (!self.has_blind_spot || origin == Origin::Kernel).then_some(trace);
        }
        if !matches!(ending, Ending::Ended(_)) && self.limit.is_some() {
            return self.limit;
        }
        self.crashes.retain(|(_, origin)| *origin != Origin::OtherProcess);
        if let Some((trace, _)) = self.take(|event| matches!(event, Event::ExitInHandler(_))) {
            return Some(trace);
        }
        self.crashes.into_iter().find_map(|(trace, _)| match trace.event {
            Event::Death(signal) if signal.0 != libc::SIGKILL => {
                Some(Trace { event: Event::ChildDeath(signal), ..trace })
            }
            _ => None,
        })
    }

    fn take(&mut self, is_wanted: impl Fn(Event) -> bool) -> Option<(Trace, Origin)> {
        let index = self.crashes.iter().position(|(trace, _)| is_wanted(trace.event))?;
        Some(self.crashes.remove(index))
    }
}

fn signal_of(status: Status) -> Option<Signal> {
    match status {
        Status::Signal(signal) => Some(signal),
        Status::Exit(code) => Some(Signal(i32::from(code) - SHELL_SIGNAL_BASE)),
        Status::ScratchFull | Status::KilledParent => None,
    }
}
