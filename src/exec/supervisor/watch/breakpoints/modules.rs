//! The programs and libraries that runs have loaded, and which of their blocks have been reached.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::os::unix::fs::MetadataExt;

use crate::code::{self, Code, Probe};
use crate::exec::channel::Probes;
use crate::exec::coverage::{Module, Reached};
use crate::exec::supervisor::libraries;
use crate::stack;

/// Runs that build programs and start them would fill the memory.
const MOST_MODULES: usize = 512;

/// The function that glibc's and musl's loaders call for a debugger's sake. See `link.h`.
const LOADER_HOOK: &str = "_dl_debug_state";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Block {
    pub module: usize,
    pub index: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// It has too few witnesses, or none.
    Unseen,
    /// The latest run has stopped at it, and is yet to be judged.
    Tried,
    Seen,
}

/// What a file with code is to us.
#[derive(Clone, Copy)]
pub(super) enum Role {
    /// The module with this number.
    Covered(usize),
    /// The loader, whose hook is at this place in the file.
    Loader(u64),
}

#[derive(Default)]
pub(super) struct Modules {
    /// By path, with the file's inode and the time of its last change.
    roles: HashMap<String, ([u64; 3], Option<Role>)>,
    covered: Vec<Covered>,
    /// How many of them the runner has been told of.
    told: usize,
}

struct Covered {
    module: Module,
    code: Code,
    /// One for each block.
    states: Vec<State>,
    witnesses: Vec<u8>,
}

impl Modules {
    /// Reads the file, unless it is known and unchanged.
    pub(super) fn role(&mut self, path: &str) -> Option<Role> {
        let file = fs::metadata(path).ok().filter(|file| file.is_file())?;
        let version = [file.ino(), file.mtime() as u64, file.mtime_nsec() as u64];
        match self.roles.get(path) {
            Some(&(known, role)) if known == version => return role,
            _ if self.roles.len().max(self.covered.len()) >= MOST_MODULES => return None,
            _ => {}
        }
        let role = self.read(path, version);
        self.roles.insert(path.to_owned(), (version, role));
        role
    }

    fn read(&mut self, path: &str, version: [u64; 3]) -> Option<Role> {
        if stack::is_loader(path)
            && let Some(hook) = code::place_of_symbol(path.as_ref(), LOADER_HOOK)
        {
            return Some(Role::Loader(hook));
        }
        if stack::is_runtime_library(path) || libraries::is_library(path) {
            return None;
        }
        let code = Code::read(path.as_ref())?;
        let module = Module { path: path.to_owned(), version, blocks: code.blocks.len() as u64 };
        let count = code.blocks.len();
        let (states, witnesses) = (vec![State::Unseen; count], vec![0; count]);
        self.covered.push(Covered { module, code, states, witnesses });
        Some(Role::Covered(self.covered.len() - 1))
    }

    pub(super) fn code(&self, module: usize) -> &Code {
        &self.covered[module].code
    }

    pub(super) fn state(&self, block: Block) -> State {
        self.covered[block.module].states[block.index]
    }

    pub(super) fn set(&mut self, block: Block, state: State) {
        self.covered[block.module].states[block.index] = state;
    }

    /// Counts one more witness to a block that is not yet seen, and gives their number.
    pub(super) fn witness(&mut self, block: Block) -> u8 {
        let count = &mut self.covered[block.module].witnesses[block.index];
        *count += 1;
        *count
    }

    /// Those of a module, in the order of their offsets.
    pub(super) fn probes(&self, module: usize, probes: Probes) -> Vec<Probe> {
        let Covered { code, states, .. } = &self.covered[module];
        let wanted = match probes {
            Probes::NewBlocks => State::Unseen,
            Probes::KnownBlocks => State::Seen,
            Probes::Comparisons => {
                return code.sites.iter().map(|site| Probe::breakpoint(site.offset)).collect();
            }
        };
        let blocks = code.blocks.iter().zip(states);
        blocks.filter(|&(_, &state)| state == wanted).map(|(&probe, _)| probe).collect()
    }

    /// These blocks by their modules, and each new module even if it has none of them.
    pub(super) fn describe(&mut self, blocks: impl Iterator<Item = Block>) -> Vec<Reached> {
        let new = std::mem::replace(&mut self.told, self.covered.len())..self.covered.len();
        let mut by_module: BTreeMap<_, _> = new.map(|module| (module, Vec::new())).collect();
        for Block { module, index } in blocks {
            let code = self.code(module);
            let address = code.address + u64::from(code.blocks[index].offset);
            by_module.entry(module).or_default().push(address);
        }
        let reached = |(module, addresses): (usize, _)| Reached {
            module: self.covered[module].module.clone(),
            addresses,
        };
        by_module.into_iter().map(reached).collect()
    }
}
