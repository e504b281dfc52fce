//! Tells the crash signals that ended a thread from those that it recovered from.

use std::collections::VecDeque;

use rustix::process::Pid;

use crate::exec::Event;
use crate::linux::ptrace::{self, Cause};
use crate::linux::{self, Signal, Termination};
use crate::stack::{Registers, Thread, Unwinder, Walk};

/// A handler that prints a backtrace may probe memory, and so fault several times itself.
const MOST_KEPT: usize = 32;

/// The calls by which a handler can end its own process.
const ENDING_CALLS: [i64; 5] =
    [libc::SYS_exit_group, libc::SYS_exit, libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill];

/// The latest crash signals of one thread.
#[derive(Default)]
pub(super) struct Faults {
    /// The newest first.
    kept: VecDeque<Fault>,
    address: Option<u64>,
}

struct Fault {
    signal: Signal,
    origin: Origin,
    registers: Registers,
}

/// Who sent a signal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Kernel,
    OwnProcess,
    OtherProcess,
}

/// The end of a thread by a crash signal.
pub(super) struct Crash {
    /// A [death](Event::Death), whichever process it is in, or an exit in a handler.
    pub(super) event: Event,
    pub(super) origin: Origin,
    pub(super) thread: Thread,
    /// From where the first signal arrived.
    pub(super) walk: Walk,
}

impl Faults {
    pub(super) fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    /// The address that the thread last failed to access.
    pub(super) fn address(&self) -> Option<u64> {
        self.address
    }

    pub(super) fn note(&mut self, thread: Pid, signal: Signal, cause: Cause, registers: Registers) {
        let origin = match cause.sender {
            None => Origin::Kernel,
            Some(sender) if linux::signal_thread(sender, thread, 0).is_ok() => Origin::OwnProcess,
            Some(_) => Origin::OtherProcess,
        };
        self.address = cause.address.or(self.address);
        let position = registers.position();
        let earlier = self.kept.iter().position(|fault| fault.registers.position() == position);
        let earlier = earlier.and_then(|index| self.kept.remove(index));
        // A signal that a handler raises again arrives where the first did, once the handler returns.
        let origin = earlier.filter(|it| it.signal == signal).map_or(origin, |it| it.origin);
        self.kept.truncate(MOST_KEPT - 1);
        self.kept.push_front(Fault { signal, origin, registers });
    }

    /// `None` if the thread, which is exiting with `status`, had recovered, or is ended by another.
    pub(super) fn examine(
        &self,
        id: Pid,
        status: Termination,
        unwinder: &mut Unwinder,
    ) -> Option<Crash> {
        let (latest, registers) = (self.kept.front()?, Registers::read(id).ok()?);
        let is_killed = status == Termination::Signal(latest.signal)
            && registers.position() == latest.registers.position();
        if !is_killed && !ENDING_CALLS.contains(&registers.system_call()) {
            return None;
        }
        let thread = Thread::open(id).ok()?;
        let walk = unwinder.walk(&thread, &registers);
        let first = self.first_unfinished(id, &thread, &walk)?;
        let event = match status {
            Termination::Signal(signal) if signal.is_crash() => Event::Death(signal),
            _ => Event::ExitInHandler(first.signal),
        };
        let is_here = first.registers.position() == registers.position();
        let walk = if is_here { walk } else { unwinder.walk(&thread, &first.registers) };
        Some(Crash { event, origin: first.origin, thread, walk })
    }

    /// The oldest signal that the thread is still at, or in the handler of.
    fn first_unfinished(&self, id: Pid, thread: &Thread, walk: &Walk) -> Option<&Fault> {
        // Without tables, the stack is searched for the signal's frame. That may be left over, but
        // hardly while the signal is still blocked, as it is in a handler by default.
        let seems_unfinished = |fault: &&Fault| {
            ptrace::is_blocking(id, fault.signal).unwrap_or(false)
                && thread.has_saved(fault.registers.position())
        };
        let searched = (!walk.is_certain()).then(|| self.kept.iter().rfind(seems_unfinished));
        searched.flatten().or_else(|| {
            let fault_at = |at| self.kept.iter().find(|fault| fault.registers.position() == at);
            walk.interruptions().rev().find_map(fault_at)
        })
    }
}
