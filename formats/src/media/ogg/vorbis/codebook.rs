//! Codebooks (§3).

use quickfuzz_generate::Generate;

use super::{Fields, ilog};
use crate::parts::{Checksum, Claim, Fill, LsbWriter, Number, Vast};

const SYNC: u32 = 0x56_4342;

/// The exponent of a float whose mantissa is a whole number (§9.2.2).
const EXPONENT_BIAS: u32 = 788;

/// The lengths of the code words.
#[derive(Generate)]
pub(super) struct Code {
    sync: Checksum,
    stated_dimensions: Claim,
    stated_entries: Claim,
    /// The entries, all of one length, and the dimensions.
    #[generate(lie, weight = 0.3)]
    vast: Option<Vast>,
    tree: Tree,
    packing: Packing,
}

#[derive(Clone, Copy, Generate)]
enum Tree {
    #[generate(weight = 3)]
    Balanced(#[generate(range = 2..=40)] usize),
    /// Each word is a bit longer than the one before it.
    #[generate(weight = 2)]
    Skewed(#[generate(range = 2..=33)] usize),
    /// One word of one bit, as the erratum of 2015 allows.
    #[generate(weight = 0.5)]
    Single,
    /// Two to this power entries.
    #[generate(extreme)]
    Vast(#[generate(range = 12..=16)] u32),
    #[generate(lie)]
    Overfull(#[generate(range = 2..=40)] usize),
    #[generate(lie)]
    Underfull(#[generate(range = 2..=40)] usize),
    #[generate(lie, weight = 0.5)]
    Empty,
}

#[derive(Clone, Copy, Generate)]
enum Packing {
    Listed,
    /// With so many unused entries after the first.
    Sparse(#[generate(range = 0..=8)] usize),
    /// The number of words of each length.
    Ordered {
        first_length: Claim,
        last_count: Claim,
    },
}

/// A codebook whose entries stand for vectors (§3.2.1).
#[derive(Generate)]
pub(super) struct VectorBook {
    code: Code,
    #[generate(with = |source| *source.pick(&[1, 2, 2, 4, 8]))]
    dimensions: usize,
    /// Type 2 lists every vector, where type 1 lists the steps of a lattice.
    listed: bool,
    stated_type: Claim,
    minimum: Float,
    delta: Float,
    #[generate(range = 1..=8)]
    value_bits: u32,
    stated_value_bits: Claim,
    /// Each component adds to the one before it.
    cumulative: bool,
    values: Fill,
}

#[derive(Generate)]
struct Float {
    negative: bool,
    mantissa: Number<1, 255>,
    /// What the mantissa is divided by, as a power of two.
    shift: Number<8, 16>,
}

impl Code {
    /// Writes a codebook without vectors, of at least `least` entries.
    pub fn encode(&self, out: &mut LsbWriter, dimensions: usize, least: usize) {
        self.lengths(out, dimensions, least);
        out.put(0, 4);
    }

    /// Gives the number of entries.
    fn lengths(&self, out: &mut LsbWriter, dimensions: usize, least: usize) -> usize {
        let mut lengths = self.tree.lengths(least);
        if let Packing::Sparse(unused) = self.packing {
            let at = lengths.len().min(1);
            lengths.splice(at..at, vec![0; unused]);
        }
        out.put(self.sync.of(SYNC), 24);
        if let Some([entries, dimensions]) = self.vast.map(|vast| vast.factors(24)) {
            let length = entries.next_power_of_two().ilog2().max(1);
            out.put(dimensions.min(0xffff), 16);
            out.put(entries, 24);
            out.flag(true);
            out.put(length - 1, 5);
            out.put(entries, ilog(entries as usize));
            return lengths.len();
        }
        out.claim(self.stated_dimensions, dimensions, 16);
        out.claim(self.stated_entries, lengths.len(), 24);
        if let Packing::Ordered { first_length, last_count } = self.packing {
            out.flag(true);
            ordered(out, &lengths, first_length, last_count);
            return lengths.len();
        }
        let is_sparse = matches!(self.packing, Packing::Sparse(_));
        out.flag(false);
        out.flag(is_sparse);
        for &length in &lengths {
            out.put((length > 0).into(), is_sparse.into());
            out.put(length.saturating_sub(1), if length > 0 { 5 } else { 0 });
        }
        lengths.len()
    }
}

fn ordered(out: &mut LsbWriter, lengths: &[u32], first_length: Claim, last_count: Claim) {
    let (first, last) = (*lengths.first().unwrap_or(&1), *lengths.last().unwrap_or(&0));
    out.claim(first_length, first as usize - 1, 5);
    let mut left = lengths.len();
    for length in first..=last {
        let count = lengths.iter().filter(|it| **it == length).count();
        out.claim(if length == last { last_count } else { Claim::True }, count, ilog(left));
        left -= count;
    }
}

impl Tree {
    /// In ascending order.
    fn lengths(self, least: usize) -> Vec<u32> {
        match self {
            Self::Balanced(entries) => balanced(entries.max(least)),
            Self::Skewed(entries) if entries >= least => {
                (1..entries as u32).chain([entries as u32 - 1]).collect()
            }
            Self::Single if least <= 1 => vec![1],
            Self::Skewed(_) | Self::Single => balanced(least),
            Self::Vast(exponent) => balanced(1 << exponent),
            Self::Overfull(entries) => [vec![1], balanced(entries.max(least))].concat(),
            Self::Underfull(entries) => balanced(entries.max(least) + 1).split_off(1),
            Self::Empty => Vec::new(),
        }
    }
}

fn balanced(entries: usize) -> Vec<u32> {
    let longest = ilog(entries - 1);
    let shorter = (1 << longest) - entries;
    (0..entries).map(|entry| longest - u32::from(entry < shorter)).collect()
}

impl VectorBook {
    pub fn encode(&self, out: &mut LsbWriter) {
        let entries = self.code.lengths(out, self.dimensions, 0);
        out.claim(self.stated_type, 1 + usize::from(self.listed), 4);
        self.minimum.encode(out);
        self.delta.encode(out);
        out.claim(self.stated_value_bits, self.value_bits as usize - 1, 4);
        out.flag(self.cumulative);
        let lattice = (1usize..).take_while(|side| side.pow(self.dimensions as u32) <= entries);
        let count = if self.listed { entries * self.dimensions } else { lattice.count() };
        self.values
            .bytes(count)
            .into_iter()
            .for_each(|value| out.put(value.into(), self.value_bits));
    }
}

impl Float {
    fn encode(&self, out: &mut LsbWriter) {
        out.number(self.mantissa, 21);
        out.put(EXPONENT_BIAS.wrapping_sub(self.shift.value(10) as u32), 10);
        out.flag(self.negative);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn valid_trees_are_complete() {
        for tree in (2..=33).flat_map(|entries| [Tree::Balanced(entries), Tree::Skewed(entries)]) {
            for least in [0, 27] {
                let lengths = tree.lengths(least);
                assert!(lengths.len() >= least && lengths.is_sorted());
                assert_eq!(lengths.iter().map(|length| 1 << (32 - length)).sum::<u64>(), 1 << 32);
            }
        }
    }
}
