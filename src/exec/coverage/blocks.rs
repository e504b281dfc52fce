//! Gives each block of a stock program one number for all workers, and knows which are reached.

use std::collections::HashMap;
use std::sync::Mutex;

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

#[derive(Default)]
pub(crate) struct BlockMap(Mutex<State>);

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
    is_kept: bool,
}

impl BlockMap {
    /// Why the blocks of the command's program cannot be had, if that shows without running it.
    pub(crate) fn obstacle(command: &Command, is_forced: bool) -> Option<&'static str> {
        if !cfg!(target_arch = "x86_64") {
            Some("blocks are found only on x86-64")
        } else if command.uses_valgrind() {
            Some("it runs under Valgrind")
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
        for Numbered { module, kept, .. } in lock(&self.0).modules.iter().rev() {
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
        let state = lock(&self.0);
        let latest = state.modules.iter().rfind(|it| it.module.path == path);
        let mut addresses: Vec<_> =
            latest.iter().flat_map(|it| it.numbers.keys().copied()).collect();
        addresses.sort_unstable();
        addresses
    }

    pub(in crate::exec) fn number(&self, all: &[Reached]) -> Feedback {
        let mut edges = Vec::new();
        for Reached { module, addresses } in all {
            let State { modules, blocks } = &mut *lock(&self.0);
            let index = modules.iter().position(|it| it.module == *module).unwrap_or_else(|| {
                modules.push(Numbered { module: module.clone(), numbers: HashMap::new(), kept: 0 });
                modules.len() - 1
            });
            edges.extend(addresses.iter().map(|&address| {
                *modules[index].numbers.entry(address).or_insert_with(|| {
                    blocks.push(Block { module: index, is_kept: false });
                    blocks.len() as u32 - 1
                })
            }));
        }
        Feedback::of_blocks(edges)
    }

    /// Notes that a clean run has reached these blocks. Says whether it was the first for any.
    pub(in crate::exec) fn keep(&self, feedback: &Feedback) -> bool {
        let mut is_new = false;
        for hit in &feedback.hits {
            let State { modules, blocks } = &mut *lock(&self.0);
            let block = &mut blocks[hit.edge as usize];
            if !std::mem::replace(&mut block.is_kept, true) {
                modules[block.module].kept += 1;
                is_new = true;
            }
        }
        is_new
    }
}

impl Feedback {
    /// All the blocks of both.
    pub(crate) fn with_blocks(&self, other: &Self) -> Self {
        Self::of_blocks(self.hits.iter().chain(&other.hits).map(|hit| hit.edge).collect())
    }

    fn of_blocks(mut numbers: Vec<u32>) -> Self {
        numbers.sort_unstable();
        numbers.dedup();
        Self { hits: numbers.into_iter().map(|edge| Hit { edge, count: 1 }).collect() }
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
        let map = BlockMap::default();
        let first = map.number(&[reached("a", 1, &[7, 5, 7]), reached("b", 1, &[5])]);
        assert_eq!(first, Feedback::of(&[1, 1, 1]));
        let second = map.number(&[reached("b", 1, &[5, 9])]);
        assert_eq!(second, Feedback::of(&[0, 0, 1, 1]));
        assert!(map.keep(&second) && !map.keep(&second));
        assert_eq!(reach(&map), [("b".to_owned(), 2), ("a".to_owned(), 0)]);
    }

    #[test]
    fn a_new_build_takes_the_place_of_the_old() {
        let map = BlockMap::default();
        assert!(map.keep(&map.number(&[reached("a", 1, &[1, 2])])));
        assert!(map.keep(&map.number(&[reached("a", 2, &[2])])));
        assert_eq!((reach(&map), map.addresses("a")), (vec![("a".to_owned(), 1)], vec![2]));
    }
}
