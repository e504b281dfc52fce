//! The engine that starts the program under `ptrace`, to see the stack of the process that dies.

use std::collections::{HashMap, HashSet};
use std::io;
use std::os::fd::BorrowedFd;

use rustix::process::Pid;

use super::executor::{Executor, Exit};
use super::spawn::Spawn;
use crate::exec::{Event, Status, Trace};
use crate::linux::{Reaped, Signal, ptrace};
use crate::stack::{self, Thread, Unwinder};

pub(super) struct Traced {
    spawn: Spawn,
    unwinder: Unwinder,
    /// Whether traces come with a core file.
    pub(super) dumps_core: bool,
    /// The threads that are past the stop with which tracing begins.
    begun: HashSet<Pid>,
    /// For each thread, the address that it last failed to access.
    faults: HashMap<Pid, u64>,
    /// For each thread, its state at the latest signal that could kill it. A handler may yet cope.
    threatened: HashMap<Pid, Trace>,
    /// The first death by each signal. A wrapper that passes a signal on dies of it second.
    deaths: Vec<Trace>,
}

impl Traced {
    /// `spawn` must start its program traced.
    pub(super) fn new(spawn: Spawn) -> Self {
        Self {
            spawn,
            unwinder: Unwinder::default(),
            dumps_core: false,
            begun: HashSet::new(),
            faults: HashMap::new(),
            threatened: HashMap::new(),
            deaths: Vec::new(),
        }
    }

    /// The death that best explains the end of the latest run.
    pub(super) fn take_trace(&mut self, status: Option<Status>) -> Option<Trace> {
        let signal = match status {
            Some(Status::Signal(signal)) => Some(signal),
            Some(Status::Exit(code)) => Some(Signal(i32::from(code) - 128)),
            _ => None,
        };
        let matching =
            self.deaths.iter().position(|death| Some(death.event) == signal.map(Event::Death));
        self.deaths.drain(..).nth(matching.unwrap_or(0))
    }

    fn resume(&mut self, thread: Pid, signal: i32, is_event: bool) -> io::Result<()> {
        if self.begun.insert(thread) {
            ptrace::follow_descendants(thread)?;
            return ptrace::resume(thread, 0);
        }
        if is_event {
            return ptrace::resume(thread, 0);
        }
        if Signal(signal).is_crash() {
            // A stack that cannot be read is no reason to change the course of the run.
            if let Ok(trace) = self.capture(thread, Signal(signal)) {
                self.threatened.insert(thread, trace);
            }
        }
        ptrace::resume(thread, signal)
    }

    fn capture(&mut self, id: Pid, signal: Signal) -> io::Result<Trace> {
        self.faults.extend(ptrace::fault_address(id)?.map(|address| (id, address)));
        let thread = Thread::open(id, ptrace::registers(id)?)?;
        Ok(Trace {
            event: Event::Death(signal),
            stack: self.unwinder.unwind(&thread, self.faults.get(&id).copied()),
            program: thread.program()?.to_string_lossy().into_owned(),
            core: if self.dumps_core { stack::core_file(&thread) } else { Vec::new() },
        })
    }

    fn bury(&mut self, thread: Pid, status: Status) {
        self.begun.remove(&thread);
        self.faults.remove(&thread);
        if let Some(trace) = self.threatened.remove(&thread)
            && matches!(status, Status::Signal(signal) if trace.event == Event::Death(signal))
            && self.deaths.iter().all(|death| death.event != trace.event)
        {
            self.deaths.push(trace);
        }
    }
}

impl Executor for Traced {
    fn start(&mut self, input: &[u8], stdio: [BorrowedFd<'_>; 3]) -> io::Result<()> {
        self.begun.clear();
        self.faults.clear();
        self.threatened.clear();
        self.deaths.clear();
        self.spawn.start(input, stdio)
    }

    fn notifier(&self) -> BorrowedFd<'_> {
        self.spawn.notifier()
    }

    fn try_wait(&mut self) -> io::Result<Option<Exit>> {
        self.spawn.tree.clear_notice();
        // The supervisor must get to its clock even if the threads never cease to stop.
        for _ in 0..1000 {
            match self.spawn.tree.reap()? {
                Reaped::Stopped { pid, signal, is_event } => {
                    // This fails only for a thread that has been killed meanwhile.
                    let _ = self.resume(pid, signal, is_event);
                }
                Reaped::Child { pid, status, peak_memory } => {
                    let status = status.into();
                    self.bury(pid, status);
                    if self.spawn.take_leader(pid) {
                        return Ok(Some(Exit { status, peak_memory }));
                    }
                }
                Reaped::NoneEnded | Reaped::NoChildren => return Ok(None),
            }
        }
        self.spawn.tree.renew_notice().map(|()| None)
    }

    fn processes(&self) -> Vec<Pid> {
        self.spawn.processes()
    }

    fn finish(&mut self) -> io::Result<()> {
        self.spawn.finish()
    }
}
