//! Watches runs through `ptrace`, to see what their exit status does not show.
//!
//! A run that goes well stops once, at its start. A crash signal costs only a note of the
//! registers, as many programs recover; the stack is read if the thread then ends because of it.

mod breakpoints;
mod exceptions;
mod faults;
mod incidents;
mod programs;
mod sampler;
mod suspect;
mod touch;

use std::collections::HashMap;
use std::io;

use rustix::process::{self, Pid};

use crate::exec::channel::{Probes, Sightings};
use crate::exec::{Ending, Event, Trace};
use crate::linux::{self, Ended, Launch, Signal, Stop, ptrace, task};
use crate::stack::{self, CxxRuntime, Registers, Thread, Unwinder, Unwound};
use breakpoints::Breakpoints;
use exceptions::Exceptions;
use faults::Faults;
use incidents::Incidents;
use programs::{Programs, Tolerance};
pub(super) use sampler::{Excess, sample};
pub(super) use touch::Input;
use touch::Stalk;

/// How closely runs are watched.
#[derive(Clone, Copy, Default)]
pub(super) struct Plan {
    pub(super) attaches: bool,
    /// Whether stacks matter more than time, a leak check or a program's privileges.
    pub(super) is_thorough: bool,
    pub(super) dumps_core: bool,
    pub(super) samples_hangs: bool,
    /// The memory limit, if each process is to be checked against it as it exits.
    pub(super) limit_at_exit: Option<u64>,
    pub(super) probes: Option<Probes>,
}

#[derive(Default)]
pub(super) struct Tracer {
    pub(super) plan: Plan,
    pub(super) breakpoints: Breakpoints,
    /// The threads that are past the stop with which tracing begins, fork servers included.
    tracees: HashMap<Pid, Tracee>,
    /// The process that we have started, until it stops after its exec.
    launched: Option<Pid>,
    /// The server that is on its way to a late stop.
    stalk: Option<Stalk>,
    /// Whether a thread has ever stopped for us, which shows that tracing is allowed.
    has_worked: bool,
    /// Whether a run was ended because tracing had cost one of its programs its privileges.
    has_met_privileges: bool,
    programs: Programs,
    runtime: CxxRuntime,
    unwinder: Unwinder,
    run: Record,
}

#[derive(Default)]
struct Tracee {
    faults: Faults,
    exceptions: Exceptions,
}

/// What has been seen of the latest run.
#[derive(Default)]
struct Record {
    incidents: Incidents,
    /// The threads that were traced until they ended.
    ended: Vec<Ended>,
    /// The highest of the peaks that were read at exits.
    peak_memory: u64,
    /// The thread that is being sampled, and its stop if that is one for the sampler to end.
    subject: Option<(Pid, Option<Stop>)>,
}

impl Tracer {
    /// Starts a process, which is traced if it `may_be` and the plan says so.
    pub(super) fn launch(&mut self, launch: Launch<'_>, may_be: bool) -> io::Result<Pid> {
        let is_traced = may_be && self.plan.attaches;
        let pid = Launch { is_traced, ..launch }.start()?;
        self.launched = is_traced.then_some(pid);
        Ok(pid)
    }

    /// Has a server that was just launched begin to serve where it first touches `input`.
    pub(super) fn await_touch(&mut self, server: Pid, input: Input) {
        self.stalk = Some(Stalk::new(server, input));
    }

    pub(super) fn begin_run(&mut self) {
        self.run = Record::default();
        self.breakpoints.begin_run();
    }

    /// Takes note of a fork server that has just started.
    pub(super) fn adopt(&mut self, server: Pid) -> io::Result<()> {
        if self.plan.probes.is_some() && self.has_followed(server) {
            self.breakpoints.adopt(server)?;
        }
        Ok(())
    }

    /// `None` if the run had no breakpoints.
    pub(super) fn take_sightings(&mut self) -> Option<Sightings> {
        self.plan.probes.map(|_| self.breakpoints.take_sightings())
    }

    /// Whether `process` is traced, or was until it ended in this run.
    pub(super) fn has_followed(&self, process: Pid) -> bool {
        self.tracees.contains_key(&process) || self.end_of(process).is_some()
    }

    pub(super) fn end_of(&self, process: Pid) -> Option<&Ended> {
        self.run.ended.iter().rfind(|ended| ended.pid == process)
    }

    /// Zero unless the plan has a [limit at exit](Plan::limit_at_exit).
    pub(super) fn peak_memory(&self) -> u64 {
        self.run.peak_memory
    }

    /// Whether a run that has this `excess` is to be [sampled](sample).
    pub(super) fn samples(&self, excess: Excess) -> bool {
        self.plan.attaches
            && self.has_worked
            && (excess == Excess::Memory || self.plan.samples_hangs)
    }

    pub(super) fn has_met_privileges(&self) -> bool {
        self.has_met_privileges
    }

    /// The trace that tells most about a run with this `ending`.
    pub(super) fn take_trace(&mut self, ending: Ending) -> Option<Trace> {
        std::mem::take(&mut self.run.incidents).explain(ending)
    }

    pub(super) fn bury(&mut self, ended: Ended) {
        self.launched.take_if(|launched| *launched == ended.pid);
        self.stalk.take_if(|stalk| stalk.server == ended.pid);
        self.breakpoints.bury(ended.pid);
        if self.tracees.remove(&ended.pid).is_some() {
            self.run.ended.push(ended);
        }
    }

    /// Notes what a stop shows, and lets the thread go on.
    pub(super) fn serve(&mut self, thread: Pid, stop: Stop) {
        self.has_worked = true;
        if let Some((subject, held)) = &mut self.run.subject
            && *subject == thread
            && sampler::has_caused(thread, stop)
        {
            *held = Some(stop);
            return;
        }
        // This fails only for a thread that has been killed meanwhile.
        let _ = self.answer(thread, stop);
    }

    fn answer(&mut self, thread: Pid, stop: Stop) -> io::Result<()> {
        match stop {
            Stop::Signal(Signal(libc::SIGTRAP)) if self.launched == Some(thread) => {
                self.launched = None;
                ptrace::follow_descendants(thread, self.plan.limit_at_exit.is_some())?;
                return self.enter_program(thread);
            }
            Stop::Exec => {
                // A thread that is not its process's first has now taken that one's id.
                if let Some(former) = Pid::from_raw(ptrace::event_message(thread)?) {
                    self.tracees.remove(&former);
                }
                return self.enter_program(thread);
            }
            Stop::Signal(Signal(libc::SIGSTOP)) if !self.tracees.contains_key(&thread) => {
                let tracee = self.tracees.entry(thread).or_default();
                if self.plan.is_thorough {
                    tracee.exceptions.follow(thread, &mut self.runtime);
                }
            }
            Stop::Signal(signal) if signal.is_stop() => {
                // Only the kernel can stop a process so that its parent sees it and SIGCONT ends it.
                self.tracees.remove(&thread);
                if self.plan.probes.is_some() {
                    // If this fails, the thread has been killed.
                    let _ = self.breakpoints.leave(thread);
                }
                return ptrace::detach(thread, signal.0);
            }
            Stop::Signal(Signal(libc::SIGTRAP | libc::SIGILL)) if self.is_at_probe(thread) => {}
            Stop::Signal(signal) => return self.deliver(thread, signal),
            Stop::Exit => {
                // A stack that cannot be read is no reason to change the course of the run.
                let _ = self.examine_faults(thread);
                let _ = self.examine_memory(thread);
            }
            Stop::SystemCall => _ = self.stalk.take_if(Stalk::ends_here),
            Stop::Clone | Stop::Seized { .. } => {}
        }
        self.resume(thread, 0)
    }

    fn resume(&self, thread: Pid, signal: i32) -> io::Result<()> {
        match &self.stalk {
            Some(stalk) if stalk.server == thread => ptrace::resume_to_system_call(thread, signal),
            _ => ptrace::resume(thread, signal),
        }
    }

    fn enter_program(&mut self, process: Pid) -> io::Result<()> {
        if self.plan.is_thorough {
            Exceptions::await_libraries(process);
        } else {
            match self.programs.tolerance(process) {
                Tolerance::Bears => {}
                Tolerance::ChecksLeaks => {
                    self.tracees.remove(&process);
                    self.run.incidents.has_blind_spot = true;
                    return ptrace::detach(process, 0);
                }
                Tolerance::LosesPrivileges => {
                    self.has_met_privileges = true;
                    return Ok(process::kill_process(process, process::Signal::KILL)?);
                }
            }
        }
        self.tracees.insert(process, Tracee::default());
        if let Some(probes) = self.plan.probes {
            // A program that cannot be written to runs without breakpoints.
            let _ = self.breakpoints.enter_program(process, probes);
        }
        self.resume(process, 0)
    }

    /// If so, the thread has been taken past it.
    fn is_at_probe(&mut self, thread: Pid) -> bool {
        self.plan
            .probes
            .is_some_and(|probes| self.breakpoints.claim(thread, probes).unwrap_or(false))
    }

    fn deliver(&mut self, thread: Pid, signal: Signal) -> io::Result<()> {
        if signal.is_crash()
            && let Some(tracee) = self.tracees.get_mut(&thread)
            && let Ok(cause) = ptrace::cause(thread)
            && let Ok(registers) = Registers::read(thread)
        {
            if cause.is_hardware_breakpoint && self.plan.is_thorough {
                tracee.exceptions.note(thread, &registers, &mut self.runtime, &mut self.unwinder);
                return self.resume(thread, 0);
            }
            if tracee.faults.is_empty() {
                ptrace::follow_descendants(thread, true)?;
            }
            tracee.faults.note(thread, signal, cause, registers);
        }
        self.resume(thread, signal.0)
    }

    /// Takes a trace if the thread, which is exiting, does so because of a crash signal.
    fn examine_faults(&mut self, id: Pid) -> Option<()> {
        let tracee = self.tracees.get(&id).filter(|tracee| !tracee.faults.is_empty())?;
        let status = linux::decode_status(ptrace::event_message(id).ok()?)?;
        let crash = tracee.faults.examine(id, status, &mut self.unwinder)?;
        let thrown = tracee.exceptions.origin(&crash.walk).cloned();
        let stack = thrown.unwrap_or_else(|| crash.walk.unwound(tracee.faults.address()));
        if self.run.incidents.lacks(crash.event, crash.origin) {
            let trace = self.trace(crash.event, stack, &crash.thread).ok()?;
            self.run.incidents.add(trace, crash.origin);
        }
        Some(())
    }

    fn examine_memory(&mut self, id: Pid) -> io::Result<()> {
        let Some(limit) = self.plan.limit_at_exit else { return Ok(()) };
        let was_within = self.run.peak_memory <= limit;
        self.run.peak_memory = self.run.peak_memory.max(task::peak_memory(id));
        if self.plan.is_thorough && was_within && self.run.peak_memory > limit {
            let thread = Thread::open(id)?;
            let stack = self.unwinder.walk(&thread, &thread.registers).unwound(None);
            let trace = self.trace(Event::Limit, stack, &thread)?;
            self.run.incidents.limit.get_or_insert(trace);
        }
        Ok(())
    }

    fn trace(&self, event: Event, stack: Unwound, thread: &Thread) -> io::Result<Trace> {
        Ok(Trace {
            event,
            stack,
            program: thread.program()?.to_string_lossy().into_owned(),
            core: if self.plan.dumps_core { stack::core_file(thread) } else { Vec::new() },
        })
    }
}
