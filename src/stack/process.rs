//! A thread that is stopped under `ptrace`, as `/proc` shows it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use rustix::process::Pid;

use super::{Position, Registers};
use crate::linux::maps::{self, Mapping};

/// No page is smaller, so a block can be read whole or not at all.
const BLOCK_BYTES: u64 = 4096;

/// How much of a stack is searched where there are no tables to go by.
const SEARCHED_BYTES: u64 = 64 << 10;

/// Valid until the thread goes on.
pub(crate) struct Thread {
    pub(super) id: Pid,
    pub(crate) registers: Registers,
    pub(super) mappings: Vec<Mapping>,
    memory: File,
    /// What has been read, by address. Most stacks take one or two.
    blocks: RefCell<BTreeMap<u64, Option<Vec<u8>>>>,
}

impl Thread {
    /// Fails for a processor, or a 32-bit mode of one, that we cannot unwind.
    pub(crate) fn open(id: Pid) -> io::Result<Self> {
        Ok(Self {
            id,
            registers: Registers::read(id)?,
            mappings: maps::read(id)?,
            memory: File::open(format!("/proc/{id}/mem"))?,
            blocks: RefCell::default(),
        })
    }

    /// The file that its process is running.
    pub(crate) fn program(&self) -> io::Result<PathBuf> {
        fs::read_link(format!("/proc/{}/exe", self.id))
    }

    /// Whether its stack has the words in which a signal's frame saves `position`. They may be left
    /// over from a handler that has ended.
    pub(crate) fn has_saved(&self, position: Position) -> bool {
        let words: Vec<_> = self.stack_from(self.registers.stack_pointer()).collect();
        words.windows(2).any(|pair| [pair[0].1, pair[1].1] == position)
    }

    pub(crate) fn word(&self, address: u64) -> Option<u64> {
        let mut word = [0; 8];
        let (start, inside) = (address - address % BLOCK_BYTES, address % BLOCK_BYTES);
        if inside + 8 > BLOCK_BYTES {
            self.read(address, &mut word).ok()?;
        } else {
            let mut blocks = self.blocks.borrow_mut();
            let block = blocks.entry(start).or_insert_with(|| {
                let mut block = vec![0; BLOCK_BYTES as usize];
                self.read(start, &mut block).ok().map(|()| block)
            });
            word.copy_from_slice(&block.as_ref()?[inside as usize..][..8]);
        }
        Some(u64::from_ne_bytes(word))
    }

    /// The words from `start` upwards, each after its address.
    pub(super) fn stack_from(&self, start: u64) -> impl Iterator<Item = (u64, u64)> {
        let slots = (start..start.saturating_add(SEARCHED_BYTES)).step_by(8);
        slots.map_while(|slot| Some((slot, self.word(slot)?)))
    }

    /// The executable mapping that holds `address`.
    pub(super) fn code_at(&self, address: u64) -> Option<&Mapping> {
        let index = self.mappings.partition_point(|mapping| mapping.range.end <= address);
        self.mappings.get(index).filter(|it| it.is_code && it.range.contains(&address))
    }

    pub(super) fn read(&self, address: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.memory.read_exact_at(buffer, address)
    }
}
