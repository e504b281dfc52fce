//! Collects the operands of one run's comparisons.

use std::collections::{HashMap, HashSet};
use std::io;

use rustix::process::Pid;

use super::space::write_byte;
use crate::code::{BREAKPOINT, Code, Comparison, Machine};
use crate::linux::ptrace;
use crate::stack::Registers;

/// From then on no breakpoint is armed again, which bounds the time of a run.
const MOST_COMPARISONS: usize = 4096;

#[derive(Default)]
pub(super) struct Recording {
    /// In the order in which they ran.
    comparisons: Vec<Comparison>,
    distinct: HashSet<Comparison>,
    /// By module and offset.
    visits: HashMap<(usize, u32), u8>,
    /// The breakpoint that each thread has last stepped over. It is armed again at the thread's
    /// next stop, which saves stopping a second time for each visit.
    passed: HashMap<Pid, u64>,
}

struct Stopped<'a> {
    thread: Pid,
    registers: &'a Registers,
}

impl Recording {
    /// Notes what a thread compares, which has hit a breakpoint at `offset` in a module's code, and
    /// makes it ready to go on. False if no comparison is there.
    pub(super) fn visit(
        &mut self,
        thread: Pid,
        registers: Registers,
        (module, code): (usize, &Code),
        offset: u32,
    ) -> io::Result<bool> {
        let Ok(index) = code.sites.binary_search_by_key(&offset, |site| site.offset) else {
            return Ok(false);
        };
        let (site, address) = (code.sites[index], registers.counter() - 1);
        let machine = Stopped { thread, registers: &registers };
        let stop = code.stop(site, address, &machine);
        let (comparison, transfer) = (stop.comparison(), stop.transfer());
        self.comparisons.extend(comparison.filter(|it| self.distinct.insert(it.clone())));

        let visits = self.visits.entry((module, offset)).or_default();
        *visits = visits.saturating_add(1);
        let is_wanted = *visits < site.most_visits() && self.comparisons.len() < MOST_COMPARISONS;
        if let Some(earlier) = self.passed.remove(&thread) {
            write_byte(thread, earlier, BREAKPOINT)?;
        }
        match transfer.filter(|_| is_wanted) {
            // A call is made for the thread, so that a loop with no other stop in it is seen too.
            Some((target, Some(return_address))) => {
                let registers = registers.moved_stack(-(size_of::<u64>() as i64));
                ptrace::write_word(thread, registers.stack_pointer(), return_address)?;
                registers.jump(thread, target)?;
            }
            Some((target, None)) => registers.jump(thread, target)?,
            None => {
                write_byte(thread, address, code.text[offset as usize])?;
                self.passed.extend(is_wanted.then_some((thread, address)));
                registers.jump(thread, address)?;
            }
        }
        Ok(true)
    }

    /// Leaves out the breakpoints that wait to be armed again, as their code may be gone.
    pub(super) fn forget_code(&mut self) {
        self.passed.clear();
    }

    pub(super) fn into_comparisons(mut self) -> Vec<Comparison> {
        self.comparisons.truncate(MOST_COMPARISONS);
        self.comparisons
    }
}

impl Machine for Stopped<'_> {
    fn register(&self, number: usize) -> u64 {
        /// DWARF numbers the first eight in another order.
        const DWARF: [usize; 8] = [0, 2, 1, 3, 7, 6, 4, 5];
        self.registers.general(DWARF.get(number).copied().unwrap_or(number))
    }

    fn word(&self, address: u64) -> Option<u64> {
        ptrace::read_word(self.thread, address).ok()
    }
}
