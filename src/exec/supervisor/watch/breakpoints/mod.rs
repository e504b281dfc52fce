//! Sees which blocks of a stock program a run reaches, and what it compares, through breakpoints.
//!
//! A [probe](crate::code::Probe) is *armed* while its byte stands in the process's code. That of a
//! block is removed by the first few runs that reach it, so known code runs at its full speed.

mod modules;
mod recording;
mod space;

use std::collections::HashMap;
use std::time::{Duration, Instant};
use std::{io, mem};

use rustix::process::Pid;

use crate::exec::channel::{Probes, Sightings};
use crate::linux::{affinity, ptrace};
use crate::stack::Registers;
use modules::{Block, Modules, State};
use recording::Recording;
use space::{Space, Spot};

#[derive(Default)]
pub(in crate::exec::supervisor) struct Breakpoints {
    modules: Modules,
    server: Option<Server>,
    /// The blocks that are [out on trial](State::Tried).
    tried: Vec<Block>,
    run: Record,
}

/// A fork server, whose runs inherit its breakpoints.
struct Server {
    process: Pid,
    space: Space,
    /// False once a run that shares its memory may have removed them all.
    is_armed: bool,
}

/// What has happened in the latest run.
#[derive(Default)]
struct Record {
    /// By thread. A thread that has none is looked up when it first stops.
    spaces: HashMap<Pid, Space>,
    /// Whether some process has other code than the server has.
    has_changed_code: bool,
    known: Vec<Block>,
    recording: Recording,
    has_found_blocks: bool,
    has_own_trap: bool,
    time: Duration,
}

impl Breakpoints {
    /// Ends the trial of the blocks that the latest run has stopped at. If it is a witness to them,
    /// those that now have so many `witnesses` are seen. At the others the next run stops again.
    pub(in crate::exec::supervisor) fn settle(&mut self, witnesses: Option<u8>) {
        for &block in &self.tried {
            let is_seen = witnesses.is_some_and(|enough| self.modules.witness(block) >= enough);
            self.modules.set(block, if is_seen { State::Seen } else { State::Unseen });
        }
        self.update_server();
        self.tried.clear();
    }

    /// The time that the latest run has spent waiting for us.
    pub(in crate::exec::supervisor) fn time(&self) -> Duration {
        self.run.time
    }

    /// True if the latest run has to be made again, which then passes its new blocks without a
    /// stop. A probe that is hit while its signal is blocked or ignored makes the kernel forget
    /// the program's own handler.
    pub(in crate::exec::supervisor) fn give_way(&mut self) -> bool {
        let is_disturbed = self.run.has_found_blocks && self.run.has_own_trap;
        if is_disturbed {
            self.update_server();
        }
        is_disturbed
    }

    fn update_server(&mut self) {
        let Some(server) = &mut self.server else { return };
        // A server that is gone cannot be written to, and is about to be replaced.
        if !mem::replace(&mut server.is_armed, true) {
            let probes = Some(Probes::NewBlocks);
            let _ = server.space.arm(server.process, &Space::default(), &self.modules, probes);
        }
        self.tried.sort_unstable();
        let _ = server.space.update(server.process, &self.tried, &self.modules);
    }

    pub(super) fn take_sightings(&mut self) -> Sightings {
        let blocks = mem::take(&mut self.run.known).into_iter().chain(self.tried.iter().copied());
        let comparisons = mem::take(&mut self.run.recording).into_comparisons();
        Sightings { modules: self.modules.describe(blocks), comparisons }
    }

    /// Keeps the breakpoints of a fork server up to date, which it has had since its start.
    pub(super) fn adopt(&mut self, process: Pid) -> io::Result<()> {
        let space = Space::read(process, &mut self.modules)?;
        self.server = Some(Server { process, space, is_armed: true });
        Ok(())
    }

    pub(super) fn begin_run(&mut self) {
        self.run = Record::default();
    }

    pub(super) fn bury(&mut self, thread: Pid) {
        self.run.spaces.remove(&thread);
        self.server.take_if(|server| server.process == thread);
    }

    /// Arms the program that `process` has just loaded.
    pub(super) fn enter_program(&mut self, process: Pid, probes: Probes) -> io::Result<()> {
        if let Some(core) = affinity::core().filter(|_| probes != Probes::NewBlocks) {
            affinity::confine(Some(process), core);
        }
        self.timed(|this| this.arm_new_code(process, &Space::default(), probes))
    }

    /// Removes every breakpoint from the process of a thread that will no longer be traced.
    pub(super) fn leave(&mut self, thread: Pid) -> io::Result<()> {
        self.bury(thread);
        self.server.iter_mut().for_each(|server| server.is_armed = false);
        Space::read(thread, &mut self.modules)?.arm(thread, &Space::default(), &self.modules, None)
    }

    /// Takes note of a SIGTRAP or a SIGILL. If it is our own doing, the thread is ready to go on.
    pub(super) fn claim(&mut self, thread: Pid, probes: Probes) -> io::Result<bool> {
        let is_ours = self.timed(|this| this.pass(thread, probes))?;
        self.run.has_own_trap |= !is_ours;
        Ok(is_ours)
    }

    fn pass(&mut self, thread: Pid, probes: Probes) -> io::Result<bool> {
        let Some(length) = ptrace::cause(thread)?.trap_length else { return Ok(false) };
        let Ok(registers) = Registers::read(thread) else { return Ok(false) };
        let address = registers.counter().wrapping_sub(length);
        let Some(spot) = self.locate(thread, address)? else { return Ok(false) };
        let Spot::Code { module, offset } = spot else {
            return self.follow_loader(thread, registers, probes).map(|()| true);
        };
        let code = self.modules.code(module);
        if probes == Probes::Comparisons {
            return self.run.recording.visit(thread, registers, (module, code), offset);
        }
        let Some(index) = code.block_by_trap(offset) else { return Ok(false) };
        let (probe, start) = (code.blocks[index], address - u64::from(offset));
        // A block may begin with an instruction that is meant to raise SIGILL.
        if probe.is_breakpoint() != (length > 0) {
            return Ok(false);
        }
        let own = code.text[probe.offset as usize];
        space::write_byte(thread, start + u64::from(probe.offset), own)?;
        registers.jump(thread, start + u64::from(probe.target))?;
        let block = Block { module, index };
        if probes == Probes::KnownBlocks {
            self.run.known.push(block);
        } else if self.modules.state(block) == State::Unseen {
            self.modules.set(block, State::Tried);
            self.tried.push(block);
            self.run.has_found_blocks = true;
        }
        Ok(true)
    }

    fn locate(&mut self, thread: Pid, address: u64) -> io::Result<Option<Spot>> {
        let known = self.run.spaces.get(&thread).or(self.inherited());
        if let Some(spot) = known.and_then(|space| space.locate(address)) {
            return Ok(Some(spot));
        }
        let space = Space::read(thread, &mut self.modules)?;
        Ok(self.run.spaces.entry(thread).insert_entry(space).get().locate(address))
    }

    /// The code of every process of the run, while none has loaded any.
    fn inherited(&self) -> Option<&Space> {
        self.server.as_ref().map(|server| &server.space).filter(|_| !self.run.has_changed_code)
    }

    /// The loader calls an empty function before and after it changes the list of libraries.
    fn follow_loader(&mut self, thread: Pid, at: Registers, probes: Probes) -> io::Result<()> {
        let known = self.run.spaces.remove(&thread).or_else(|| self.inherited().cloned());
        // A library that cannot be written to runs without breakpoints.
        let _ = self.arm_new_code(thread, &known.unwrap_or_default(), probes);
        let caller = ptrace::read_word(thread, at.stack_pointer())?;
        at.moved_stack(size_of::<u64>() as i64).jump(thread, caller)
    }

    fn arm_new_code(&mut self, thread: Pid, known: &Space, probes: Probes) -> io::Result<()> {
        self.run.has_changed_code = true;
        // Other threads may share the addresses that have changed.
        self.run.spaces.clear();
        self.run.recording.forget_code();
        let space = Space::read(thread, &mut self.modules)?;
        space.arm(thread, known, &self.modules, Some(probes))?;
        self.run.spaces.insert(thread, space);
        Ok(())
    }

    fn timed<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let started = Instant::now();
        let result = work(self);
        self.run.time += started.elapsed();
        result
    }
}
