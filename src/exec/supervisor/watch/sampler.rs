//! Finds the calls that do not return, in a run that is about to be killed for a limit.
//!
//! Samples of the stack show some calls to have returned. They cannot show that of a callee which
//! takes nearly all of a loop's time, so on x86-64 each remaining call is then put to the test: its
//! return address is overwritten with a poison, and the thread faults there if the call returns.

use std::cell::RefCell;
use std::io;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::{Tracer, suspect};
use crate::exec::Event;
use crate::linux::task::{self, Task};
use crate::linux::{self, Signal, Stop, ptrace};
use crate::stack::{Registers, Thread, Walk};

/// An address in the first page, which is never mapped.
const POISON: u64 = 0xbad;

const SAMPLES: usize = 4;
/// These two are in the thread's own time, which leaves out its waits for a processor.
const SAMPLE_GAP: Duration = Duration::from_millis(1);
const TIME_TO_RETURN: Duration = Duration::from_millis(40);

/// How often a running thread is looked at.
const TICK: Duration = Duration::from_millis(1);
/// Bounds all of it by the clock.
const PATIENCE: Duration = Duration::from_secs(3);

/// A process that is sampled for its memory ends a wait by growing this much.
const GROWTH_IN_A_WAIT: u64 = 8 << 20;
/// How much a run may take beyond its limit, or beyond what it has if that is more.
const GROWTH_IN_ALL: u64 = 64 << 20;

/// What a run has taken too much of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::exec::supervisor) enum Excess {
    Time,
    Memory,
}

/// Serves the run and its tracer until something happens, or for this long at most.
type Attend<'a> = &'a mut dyn FnMut(Duration) -> io::Result<()>;

struct Sampler<'a> {
    tracer: &'a RefCell<Tracer>,
    attend: Attend<'a>,
    task: Task,
    deadline: Instant,
    excess: Excess,
    processes: &'a [Pid],
    /// The most that they may have together.
    most_memory: u64,
}

/// How a stretch of running ended.
#[derive(PartialEq, Eq)]
enum Stretch {
    /// The thread has stopped for us.
    Held,
    /// It still does what it is suspected of.
    WentOn,
    /// It has ceased to grow, so where it is now tells nothing.
    Calmed,
}

/// Leaves a [`Event::Limit`] trace with the `tracer`, if one can be had. The run must be killed
/// afterwards, and whatever it has printed meanwhile be dropped.
pub(in crate::exec::supervisor) fn sample(
    tracer: &RefCell<Tracer>,
    excess: Excess,
    processes: &[Pid],
    memory_limit: u64,
    attend: Attend<'_>,
) -> io::Result<()> {
    let task = match excess {
        Excess::Time => suspect::stuck(processes, || pause(attend, suspect::MOMENT))?,
        Excess::Memory => suspect::growing(processes),
    };
    let Some(task) = task else { return Ok(()) };
    let most_memory = total_memory(processes).max(memory_limit).saturating_add(GROWTH_IN_ALL);
    tracer.borrow_mut().run.incidents.is_closed = true;
    tracer.borrow_mut().run.subject = Some((task.id, None));
    let deadline = Instant::now() + PATIENCE;
    // This ends early if the thread does, and what has been learnt by then stands.
    let _ = Sampler { tracer, attend, task, deadline, excess, processes, most_memory }.narrow();
    tracer.borrow_mut().run.subject = None;
    Ok(())
}

/// Whether the stop of the sampled `thread` is one that the sampler has brought about.
pub(super) fn has_caused(thread: Pid, stop: Stop) -> bool {
    match stop {
        Stop::Signal(Signal(libc::SIGSTOP)) | Stop::Seized { .. } => true,
        Stop::Signal(Signal(libc::SIGSEGV)) => {
            Registers::read(thread).is_ok_and(|registers| registers.counter() == POISON)
        }
        _ => false,
    }
}

fn total_memory(processes: &[Pid]) -> u64 {
    processes.iter().copied().map(task::resident_memory).sum()
}

fn pause(attend: Attend<'_>, length: Duration) -> io::Result<()> {
    let end = Instant::now() + length;
    while let Some(rest) = end.checked_duration_since(Instant::now()) {
        attend(rest)?;
    }
    Ok(())
}

impl Sampler<'_> {
    fn narrow(&mut self) -> Option<()> {
        let stop = self.interrupt()?;
        let (thread, mut calls) = self.look()?;
        let trace = self.tracer.borrow().trace(Event::Limit, calls.unwound(None), &thread).ok()?;
        self.tracer.borrow_mut().run.incidents.limit = Some(trace);
        if stop == (Stop::Seized { was_stopped: true }) {
            return Some(());
        }
        for _ in 0..SAMPLES {
            if total_memory(self.processes) > self.most_memory - GROWTH_IN_ALL / 2 {
                // The rest is kept for the test that follows.
                break;
            }
            match self.run(SAMPLE_GAP)? {
                Stretch::WentOn => self.accept(&calls),
                Stretch::Calmed => {}
                // It has sent itself SIGSTOP.
                Stretch::Held => return None,
            }
            self.interrupt()?;
            let (_, mut later) = self.look()?;
            later.keep_shared(&calls);
            calls = later;
        }
        loop {
            let way_out = calls.way_out().filter(|_| cfg!(target_arch = "x86_64"));
            let Some((slot, [stack_pointer, counter])) = way_out else {
                return (self.run(SAMPLE_GAP)? == Stretch::WentOn).then(|| self.accept(&calls));
            };
            ptrace::write_word(self.task.id, slot, POISON).ok()?;
            match self.run(TIME_TO_RETURN)? {
                Stretch::Held => {}
                stretch => return (stretch == Stretch::WentOn).then(|| self.accept(&calls)),
            }
            let registers = Registers::read(self.task.id).ok();
            // The poison may have been copied, as `setjmp` does.
            let registers = registers.filter(|it| it.position() == [stack_pointer, POISON])?;
            registers.jump(self.task.id, counter).ok()?;
            (_, calls) = self.look()?;
        }
    }

    fn accept(&self, calls: &Walk) {
        if let Some(trace) = &mut self.tracer.borrow_mut().run.incidents.limit {
            trace.stack = calls.unwound(None);
        }
    }

    fn look(&self) -> Option<(Thread, Walk)> {
        let thread = Thread::open(self.task.id).ok()?;
        let calls = self.tracer.borrow_mut().unwinder.walk(&thread, &thread.registers);
        Some((thread, calls))
    }

    /// Stops the thread. One that was let go is traced again, since its run is over anyway.
    fn interrupt(&mut self) -> Option<Stop> {
        let Task { process, id } = self.task;
        if !self.is_traced() && ptrace::seize(id).is_ok() {
            self.tracer.borrow_mut().tracees.entry(id).or_default();
        } else if self.is_traced() {
            linux::signal_thread(process.as_raw_pid(), id, libc::SIGSTOP).ok()?;
        }
        loop {
            if let Some(stop) = self.take_stop() {
                Registers::read(id).and_then(|it| it.restart_system_call(id)).ok()?;
                return Some(stop);
            }
            // No stop interrupts a call that fills a mapping, however large it is.
            self.has_room().then(|| self.tick())??;
        }
    }

    /// Lets the stopped thread go on for `length` of its own time.
    fn run(&mut self, length: Duration) -> Option<Stretch> {
        let Task { process, id } = self.task;
        let memory = || task::resident_memory(process);
        let first_memory = memory();
        let running = |task: Task| task.usage().map(|usage| usage.running);
        let (first_running, mut asleep) = (running(self.task), Duration::ZERO);
        ptrace::resume(id, 0).ok()?;
        while self.has_room() {
            let before = Instant::now();
            self.tick()?;
            if self.take_stop().is_some() {
                return Some(Stretch::Held);
            }
            let letter = self.task.state()?.letter;
            let ran = running(self.task).zip(first_running).map(|it| it.0.saturating_sub(it.1));
            if letter == 't' {
                continue;
            } else if letter != 'R' || ran.is_none() {
                // If we were kept waiting for a processor, it may have been too.
                asleep += before.elapsed().min(2 * TICK);
            }
            let growth =
                (self.excess == Excess::Memory).then(|| memory().saturating_sub(first_memory));
            if asleep + ran.unwrap_or_default() >= length || growth > Some(GROWTH_IN_A_WAIT) {
                return Some(if growth == Some(0) { Stretch::Calmed } else { Stretch::WentOn });
            }
        }
        None
    }

    fn has_room(&self) -> bool {
        total_memory(self.processes) <= self.most_memory
    }

    /// `None` once the thread is gone or the time is up.
    fn tick(&mut self) -> Option<()> {
        (self.attend)(TICK).ok()?;
        (self.is_traced() && Instant::now() < self.deadline).then_some(())
    }

    fn is_traced(&self) -> bool {
        self.tracer.borrow().tracees.contains_key(&self.task.id)
    }

    fn take_stop(&self) -> Option<Stop> {
        self.tracer.borrow_mut().run.subject.as_mut()?.1.take()
    }
}
