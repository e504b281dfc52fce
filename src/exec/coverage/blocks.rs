//! Gives each block of a stock program one number for all workers, and knows which are reached.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::{Feedback, Hit};
use crate::exec::{Command, method};
use crate::workers::lock;

/// A program or a library, as one build has made it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::exec) struct Module {
    pub path: String,
    /// Its file's inode, and the time of its last change.
    pub version: [u64; 3],
    pub blocks: u64,
}

/// The blocks of one module that a run has stopped at, by their addresses in the file.
#[derive(Debug, Serialize, Deserialize)]
pub(in crate::exec) struct Reached {
    pub module: Module,
    pub addresses: Vec<u64>,
}

/// How much of a module the clean runs have reached.
pub(crate) struct Reach {
    pub path: String,
    pub blocks: u64,
    pub reached: u64,
}

/// A *witness* to a block is a clean run that has stopped at it. A breakpoint shows neither counts
/// nor conditional moves, so several witnesses are worth keeping: they often differ in those.
pub(crate) struct BlockMap {
    /// How many a block needs before its breakpoint is removed.
    pub(in crate::exec) witnesses: u8,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// In the order in which they were first loaded.
    modules: Vec<Numbered>,
    /// By their numbers, which are given in the order in which they were first hit.
    blocks: Vec<Block>,
}

struct Numbered {
    module: Module,
    numbers: HashMap<u64, u32>,
    kept: u64,
}

struct Block {
    module: usize,
    witnesses: u8,
}

impl BlockMap {
    pub(crate) fn new(witnesses: u8) -> Arc<Self> {
        Arc::new(Self { witnesses, state: Mutex::default() })
    }

    /// Why the blocks of the command's program cannot be had, if that shows without running it.
    pub(crate) fn obstacle(command: &Command, is_forced: bool) -> Option<&'static str> {
        if !cfg!(target_arch = "x86_64") {
            Some("blocks are found only on x86-64")
        } else if command.uses_valgrind() {
            Some("it runs under Valgrind")
        } else if command.call.is_some() && !is_forced {
            Some("only the call engine sees into a runtime")
        } else if !is_forced
            && (command.is_wrapped_in_shell() || method::is_script(command.program()))
        {
            Some("it is a script; --guided follows the programs that it starts")
        } else {
            None
        }
    }

    /// Each module's latest build, the one with the most reached blocks first.
    pub(crate) fn reach(&self) -> Vec<Reach> {
        let mut all = Vec::<Reach>::new();
        for Numbered { module, kept, .. } in lock(&self.state).modules.iter().rev() {
            if all.iter().all(|later| later.path != module.path) {
                all.push(Reach {
                    path: module.path.clone(),
                    blocks: module.blocks,
                    reached: *kept,
                });
            }
        }
        all.sort_by(|a, b| b.reached.cmp(&a.reached).then_with(|| a.path.cmp(&b.path)));
        all
    }

    /// The addresses, in order, of all that any run has hit in the latest build at `path`.
    pub(crate) fn addresses(&self, path: &str) -> Vec<u64> {
        let state = lock(&self.state);
        let latest = state.modules.iter().rfind(|it| it.module.path == path);
        let mut addresses: Vec<_> =
            latest.iter().flat_map(|it| it.numbers.keys().copied()).collect();
        addresses.sort_unstable();
        addresses
    }

    pub(in crate::exec) fn number(&self, all: &[Reached]) -> Feedback {
        let mut edges = Vec::new();
        for Reached { module, addresses } in all {
            let State { modules, blocks } = &mut *lock(&self.state);
            let index = modules.iter().position(|it| it.module == *module).unwrap_or_else(|| {
                modules.push(Numbered { module: module.clone(), numbers: HashMap::new(), kept: 0 });
                modules.len() - 1
            });
            edges.extend(addresses.iter().map(|&address| {
                *modules[index].numbers.entry(address).or_insert_with(|| {
                    blocks.push(Block { module: index, witnesses: 0 });
                    blocks.len() as u32 - 1
                })
            }));
        }
        Feedback::of_blocks(edges.into_iter().map(|edge| Hit { edge, count: 1 }).collect())
    }

    /// Makes a run a witness to the blocks of its `feedback`, whose counts then tell which one it is.
    /// Says whether it is the first for any.
    pub(in crate::exec) fn keep(&self, feedback: &mut Feedback) -> bool {
        let mut is_new = false;
        for hit in &mut feedback.hits {
            let State { modules, blocks } = &mut *lock(&self.state);
            let block = &mut blocks[hit.edge as usize];
            if block.witnesses == 0 {
                modules[block.module].kept += 1;
                is_new = true;
            }
            block.witnesses = self.witnesses.min(block.witnesses + 1);
            hit.count = block.witnesses;
        }
        is_new
    }
}

impl Feedback {
    /// All the blocks of both. Where both have one, its count is our own.
    pub(crate) fn with_blocks(&self, other: &Self) -> Self {
        Self::of_blocks([&self.hits[..], &other.hits].concat())
    }

    fn of_blocks(mut hits: Vec<Hit>) -> Self {
        hits.sort_by_key(|hit| hit.edge);
        hits.dedup_by_key(|hit| hit.edge);
        Self { hits }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reached(path: &str, version: u64, addresses: &[u64]) -> Reached {
        let module = Module { path: path.to_owned(), version: [version; 3], blocks: 10 };
        Reached { module, addresses: addresses.to_vec() }
    }

    fn reach(map: &BlockMap) -> Vec<(String, u64)> {
        map.reach().into_iter().map(|it| (it.path, it.reached)).collect()
    }

    #[test]
    fn a_block_keeps_its_number_and_counts_only_once_it_is_kept() {
        let map = BlockMap::new(2);
        let first = map.number(&[reached("a", 1, &[7, 5, 7]), reached("b", 1, &[5])]);
        assert_eq!(first, Feedback::of(&[1, 1, 1]));
        let mut second = map.number(&[reached("b", 1, &[5, 9])]);
        assert_eq!(second, Feedback::of(&[0, 0, 1, 1]));
        let mut keep = || (map.keep(&mut second), second.hits[0].count);
        assert_eq!([keep(), keep(), keep()], [(true, 1), (false, 2), (false, 2)]);
        assert_eq!(reach(&map), [("b".to_owned(), 2), ("a".to_owned(), 0)]);
    }

    #[test]
    fn a_new_build_takes_the_place_of_the_old() {
        let map = BlockMap::new(2);
        assert!(map.keep(&mut map.number(&[reached("a", 1, &[1, 2])])));
        assert!(map.keep(&mut map.number(&[reached("a", 2, &[2])])));
        assert_eq!((reach(&map), map.addresses("a")), (vec![("a".to_owned(), 1)], vec![2]));
    }
}
