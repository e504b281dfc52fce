//! Where a process has its code, and how breakpoints are written into that.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use rustix::process::Pid;

use super::modules::{Block, Modules, Role, State};
use crate::code::{BREAKPOINT, Code, Probe};
use crate::exec::channel::Probes;
use crate::linux::{maps, ptrace};

/// Breakpoints that are closer than a page are written together, since pages are copied whole.
const PAGE: u32 = 4096;

/// The instruction `ret`.
const RETURN: u8 = 0xc3;

#[derive(Clone, Default)]
pub(super) struct Space {
    placements: Vec<Placement>,
    /// The address of the loader's hook.
    hook: Option<u64>,
}

/// The addresses of a module's text.
#[derive(Clone, PartialEq, Eq)]
struct Placement {
    range: Range<u64>,
    module: usize,
}

/// What is at an address.
pub(super) enum Spot {
    Code { module: usize, offset: u32 },
    LoaderHook,
}

impl Space {
    pub(super) fn read(process: Pid, modules: &mut Modules) -> io::Result<Self> {
        let mut space = Self::default();
        // To write to a shared mapping would be to write to its file.
        let mappings = maps::read(process)?.into_iter();
        for mapping in mappings.filter(|it| it.is_code && !it.is_shared && !it.is_anonymous()) {
            let place = |start_in_file: u64, length: usize| {
                let start =
                    mapping.range.start + start_in_file.checked_sub(mapping.start_in_file)?;
                Some(start..start + length as u64).filter(|range| range.end <= mapping.range.end)
            };
            match modules.role(&mapping.path) {
                Some(Role::Covered(module)) => {
                    let code = modules.code(module);
                    let range = place(code.start_in_file, code.text.len());
                    space.placements.extend(range.map(|range| Placement { range, module }));
                }
                Some(Role::Loader(hook)) => space.hook = place(hook, 1).map(|range| range.start),
                None => {}
            }
        }
        Ok(space)
    }

    pub(super) fn locate(&self, address: u64) -> Option<Spot> {
        if self.hook == Some(address) {
            return Some(Spot::LoaderHook);
        }
        let Placement { range, module } =
            self.placements.iter().find(|placement| placement.range.contains(&address))?;
        Some(Spot::Code { module: *module, offset: (address - range.start) as u32 })
    }

    /// Arms `probes` in the code that `known` lacks. Without probes, removes all breakpoints there.
    pub(super) fn arm(
        &self,
        process: Pid,
        known: &Self,
        modules: &Modules,
        probes: Option<Probes>,
    ) -> io::Result<()> {
        let memory = Memory::open(process)?;
        for placement in self.placements.iter().filter(|it| !known.placements.contains(it)) {
            let (module, code) = (placement.module, modules.code(placement.module));
            let write = |probes: &[Probe], is_armed: bool| {
                memory.patch(placement.range.start, code, probes, |_| is_armed)
            };
            match probes {
                Some(probes) => write(&modules.probes(module, probes), true)?,
                None => {
                    write(&code.blocks, false)?;
                    write(&modules.probes(module, Probes::Comparisons), false)?;
                }
            }
        }
        // The hook does nothing but return, whatever its first instruction was.
        let byte = if probes.is_some() { BREAKPOINT } else { RETURN };
        let hook = self.hook.filter(|_| self.hook != known.hook);
        hook.map_or(Ok(()), |hook| memory.0.write_all_at(&[byte], hook))
    }

    /// Makes these `blocks`, which are in order, armed if they are unseen, and otherwise not.
    pub(super) fn update(&self, process: Pid, blocks: &[Block], all: &Modules) -> io::Result<()> {
        for blocks in blocks.chunk_by(|a, b| a.module == b.module) {
            let (module, code) = (blocks[0].module, all.code(blocks[0].module));
            let probes: Vec<_> = blocks.iter().map(|block| code.blocks[block.index]).collect();
            for placement in self.placements.iter().filter(|it| it.module == module) {
                let is_armed = |at: usize| all.state(blocks[at]) == State::Unseen;
                Memory::open(process)?.patch(placement.range.start, code, &probes, is_armed)?;
            }
        }
        Ok(())
    }
}

/// That of a traced process, which need not be stopped. Writing ignores the pages' protection.
struct Memory(File);

impl Memory {
    fn open(process: Pid) -> io::Result<Self> {
        File::options().read(true).write(true).open(format!("/proc/{process}/mem")).map(Self)
    }

    /// Arms or removes each of `probes`, which are in order, in the `code` at `start`. `is_armed`
    /// is given its index. Other bytes stay, since the loader or the program may have changed them.
    fn patch(
        &self,
        start: u64,
        code: &Code,
        probes: &[Probe],
        is_armed: impl Fn(usize) -> bool,
    ) -> io::Result<()> {
        let (mut bytes, mut indices) = (Vec::new(), 0..);
        for near in probes.chunk_by(|a, b| b.offset - a.offset < PAGE) {
            let (first, last) = (near[0].offset, near[near.len() - 1].offset);
            bytes.resize((last - first) as usize + 1, 0);
            self.0.read_exact_at(&mut bytes, start + u64::from(first))?;
            for (probe, index) in near.iter().zip(&mut indices) {
                let own = code.text[probe.offset as usize];
                let byte = &mut bytes[(probe.offset - first) as usize];
                if [own, probe.byte].contains(byte) {
                    *byte = if is_armed(index) { probe.byte } else { own };
                }
            }
            self.0.write_all_at(&bytes, start + u64::from(first))?;
        }
        Ok(())
    }
}

/// Overwrites one byte of a stopped thread's code.
pub(super) fn write_byte(thread: Pid, address: u64, byte: u8) -> io::Result<()> {
    let mut word = ptrace::read_word(thread, address & !7)?.to_le_bytes();
    word[(address & 7) as usize] = byte;
    ptrace::write_word(thread, address & !7, u64::from_le_bytes(word))
}
