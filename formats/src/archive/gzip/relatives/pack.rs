//! The `.z` files of System V's `pack`: one Huffman code for all the bytes.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::archive::amount::Amount;
use crate::parts::symbols::Tree;
use crate::parts::{Claim, MsbWriter, Put};

const MAGIC: [u8; 2] = [0x1f, 0x1e];
const END_OF_FILE: usize = 256;
const LONGEST_CODE: u8 = 24;

#[derive(Generate)]
pub(in crate::archive::gzip) struct Pack {
    size: Amount,
    /// Its `count` is the number of levels.
    tree: Tree,
    /// The number of leaves on the last level.
    deepest_leaves: Claim,
}

impl Pack {
    pub(super) fn encode(&self, out: &mut Output, data: &[u8]) {
        // A tree has two leaves at least.
        let used = data.iter().copied().map(usize::from).chain([0, END_OF_FILE]);
        let lengths = self.tree.lengths(used, END_OF_FILE + 1, LONGEST_CODE);
        let mut levels = vec![Vec::new(); lengths.iter().copied().max().unwrap_or(0).into()];
        for (symbol, &len) in lengths.iter().enumerate().filter(|(_, len)| **len > 0) {
            levels[usize::from(len) - 1].push(symbol);
        }

        out.put(MAGIC);
        out.be32(self.size.of(data.len(), 32) as u32);
        out.push(self.tree.count.u8(levels.len()));
        if let Some((deepest, others)) = levels.split_last() {
            out.extend(others.iter().map(|leaves| leaves.len() as u8));
            // The last level has two leaves at least, and they are not counted.
            out.push(self.deepest_leaves.u8(deepest.len().saturating_sub(2)));
        }
        // The end of the file is the last leaf, and is not listed.
        out.extend(levels.iter().flatten().filter_map(|&symbol| u8::try_from(symbol).ok()));

        let (codes, mut bits) = (codes(&levels), MsbWriter::default());
        for symbol in data.iter().copied().map(usize::from).chain([END_OF_FILE]) {
            bits.put(codes[symbol], lengths[symbol].into());
        }
        out.put(bits.finish());
    }
}

/// On each level, the inner nodes have the lowest codes, and the leaves those after them.
fn codes(levels: &[Vec<usize>]) -> [u32; END_OF_FILE + 1] {
    let (mut codes, mut inner_nodes) = ([0; _], 0);
    for leaves in levels.iter().rev() {
        leaves.iter().zip(inner_nodes..).for_each(|(&symbol, code)| codes[symbol] = code);
        inner_nodes = (inner_nodes + leaves.len() as u32) / 2;
    }
    codes
}
