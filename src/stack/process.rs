//! A thread that is stopped under `ptrace`, as `/proc` shows it.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use rustix::process::Pid;

use crate::linux::maps::{self, Mapping};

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
}

const X86_64: Machine = Machine {
    elf_number: object::elf::EM_X86_64,
    words: 27,
    registers: &[10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0, 16],
    stack_pointer: 7,
    call_pushes: true,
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
};

pub(crate) struct Thread {
    pub(super) id: Pid,
    pub(super) machine: &'static Machine,
    /// In the kernel's order.
    pub(super) register_set: Vec<u64>,
    pub(super) mappings: Vec<Mapping>,
    memory: File,
}

impl Thread {
    /// Fails for a processor, or a 32-bit mode of one, that we cannot unwind.
    pub(crate) fn open(id: Pid, register_set: Vec<u64>) -> io::Result<Self> {
        let machine = match std::env::consts::ARCH {
            "x86_64" => Some(&X86_64),
            "aarch64" => Some(&AARCH64),
            _ => None,
        };
        let machine = machine.filter(|machine| machine.words == register_set.len());
        Ok(Self {
            id,
            machine: machine.ok_or(io::ErrorKind::Unsupported)?,
            register_set,
            mappings: maps::read(id)?,
            memory: File::open(format!("/proc/{id}/mem"))?,
        })
    }

    /// The file that its process is running.
    pub(crate) fn program(&self) -> io::Result<PathBuf> {
        fs::read_link(format!("/proc/{}/exe", self.id))
    }

    /// By DWARF number, and then the program counter.
    pub(super) fn registers(&self) -> Vec<u64> {
        self.machine.registers.iter().map(|&index| self.register_set[index]).collect()
    }

    pub(super) fn read(&self, address: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.memory.read_exact_at(buffer, address)
    }

    pub(super) fn word(&self, address: u64) -> Option<u64> {
        let mut word = [0; 8];
        self.read(address, &mut word).ok().map(|()| u64::from_ne_bytes(word))
    }
}
