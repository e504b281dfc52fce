//! The general registers of a thread that is stopped under `ptrace`.

use std::io;

use rustix::process::Pid;

use crate::linux::ptrace;

/// What unwinding and core files need to know of a 64-bit, little-endian processor.
pub(super) struct Machine {
    pub(super) elf_number: u16,
    /// How many words the kernel's `NT_PRSTATUS` register set has.
    words: usize,
    /// For each DWARF register number, its index in that set. The last is the program counter.
    registers: &'static [usize],
    /// The DWARF number of the stack pointer.
    pub(super) stack_pointer: usize,
    /// Whether a call pushes its return address. Otherwise it is left in the link register.
    pub(super) call_pushes: bool,
    /// The index in the set of the number of the system call that the thread is in.
    system_call: usize,
    /// The index in the set of that call's result.
    result: usize,
}

const X86_64: Machine = Machine {
    elf_number: object::elf::EM_X86_64,
    words: 27,
    registers: &[10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0, 16],
    stack_pointer: 7,
    call_pushes: true,
    system_call: 15,
    result: 10,
};

const AARCH64: Machine = Machine {
    elf_number: object::elf::EM_AARCH64,
    words: 34,
    registers: &[
        0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24,
        25, 26, 27, 28, 29, 30, 31, 32,
    ],
    stack_pointer: 31,
    call_pushes: false,
    system_call: 8,
    result: 0,
};

#[derive(Clone)]
pub(crate) struct Registers {
    pub(super) machine: &'static Machine,
    /// In the kernel's order.
    pub(super) set: Vec<u64>,
}

/// A stack pointer and a program counter, which together tell one moment of one call.
pub(crate) type Position = [u64; 2];

impl Registers {
    /// Fails for a processor, or a 32-bit mode of one, that we cannot unwind.
    pub(crate) fn read(thread: Pid) -> io::Result<Self> {
        let set = ptrace::registers(thread)?;
        let machine = match std::env::consts::ARCH {
            "x86_64" => Some(&X86_64),
            "aarch64" => Some(&AARCH64),
            _ => None,
        };
        let machine = machine.filter(|machine| machine.words == set.len());
        Ok(Self { machine: machine.ok_or(io::ErrorKind::Unsupported)?, set })
    }

    pub(crate) fn stack_pointer(&self) -> u64 {
        self.general(self.machine.stack_pointer)
    }

    /// The register with this DWARF number.
    pub(crate) fn general(&self, number: usize) -> u64 {
        self.set[self.machine.registers[number]]
    }

    /// With `bytes` added to the stack pointer.
    pub(crate) fn moved_stack(mut self, bytes: i64) -> Self {
        let index = self.machine.registers[self.machine.stack_pointer];
        self.set[index] = self.set[index].wrapping_add_signed(bytes);
        self
    }

    pub(crate) fn counter(&self) -> u64 {
        self.set[self.counter_index()]
    }

    pub(crate) fn position(&self) -> Position {
        [self.stack_pointer(), self.counter()]
    }

    /// The number of the system call that the thread is in, if it is in one.
    pub(crate) fn system_call(&self) -> i64 {
        self.set[self.machine.system_call].cast_signed()
    }

    /// Makes `thread`, whose registers these are, go on at `counter`.
    pub(crate) fn jump(mut self, thread: Pid, counter: u64) -> io::Result<()> {
        let index = self.counter_index();
        self.set[index] = counter;
        ptrace::set_registers(thread, &self.set)
    }

    /// Makes `thread` repeat a system call that a stop has made fail, as it does `epoll_wait`
    /// (signal(7)). Only x86-64 decides on that after the stop.
    pub(crate) fn restart_system_call(mut self, thread: Pid) -> io::Result<()> {
        const ERESTARTNOHAND: i64 = 514;
        let has_failed = self.set[self.machine.result].cast_signed() == -i64::from(libc::EINTR);
        if !(cfg!(target_arch = "x86_64") && has_failed && self.system_call() >= 0) {
            return Ok(());
        }
        self.set[self.machine.result] = (-ERESTARTNOHAND).cast_unsigned();
        ptrace::set_registers(thread, &self.set)
    }

    /// By DWARF number, and then the program counter.
    pub(super) fn by_dwarf_number(&self) -> Vec<u64> {
        self.machine.registers.iter().map(|&index| self.set[index]).collect()
    }

    fn counter_index(&self) -> usize {
        self.machine.registers[self.machine.registers.len() - 1]
    }
}
