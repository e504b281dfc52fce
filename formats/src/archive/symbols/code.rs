//! Canonical Huffman codes (RFC 1951 §3.2.2).

use super::Tree;
use crate::parts::LsbWriter;

pub(crate) struct Code {
    /// For each symbol, 0 if it has no code.
    pub lengths: Vec<u8>,
    codes: Vec<u32>,
}

impl Code {
    pub fn new(lengths: Vec<u8>) -> Self {
        let mut next = [0; 17];
        lengths.iter().filter(|&&len| len > 0).for_each(|&len| next[usize::from(len) + 1] += 1);
        (2..next.len()).for_each(|len| next[len] = (next[len] + next[len - 1]) << 1);
        let take = |&len: &u8| {
            next[usize::from(len)] += 1;
            next[usize::from(len)] - 1
        };
        Self { codes: lengths.iter().map(take).collect(), lengths }
    }

    /// §3.2.6: the codes of literals and lengths, and of distances.
    pub fn fixed() -> [Self; 2] {
        let literals = [&[8; 144][..], &[9; 112], &[7; 24], &[8; 8]].concat();
        [Self::new(literals), Self::new(vec![5; 32])]
    }

    pub fn put(&self, bits: &mut LsbWriter, symbol: usize) {
        let len = u32::from(self.lengths[symbol]);
        bits.put(self.codes[symbol].reverse_bits().unbounded_shr(32 - len), len);
    }

    /// The same code with its bits inverted, as ZIP's imploding has it.
    pub fn inverted(mut self) -> Self {
        self.codes.iter_mut().for_each(|code| *code = !*code);
        self
    }

    /// The number of symbols up to the last that has a code, and at least `least`.
    pub fn count(&self, least: usize) -> usize {
        self.lengths.iter().rposition(|&len| len > 0).map_or(0, |last| last + 1).max(least)
    }
}

impl Tree {
    /// A complete code for the `used` symbols of an alphabet, with no code over `longest` bits.
    pub fn code(&self, used: impl Iterator<Item = usize>, alphabet: usize, longest: u8) -> Code {
        let mut lengths = vec![0; alphabet];
        used.chain(0..self.spare).for_each(|symbol| lengths[symbol] = 1);
        let mut slots: Vec<_> = lengths.iter_mut().filter(|len| **len > 0).collect();
        let width = |count: usize| count.next_power_of_two().ilog2() as u8;
        let (mut depth, mut left) = (0, slots.len());
        while depth < self.skew && left > 2 && depth + 1 + width(left - 1) <= longest {
            *slots[usize::from(depth)] = depth + 1;
            (depth, left) = (depth + 1, left - 1);
        }
        let shorter = left.next_power_of_two() - left;
        for (position, slot) in slots[depth.into()..].iter_mut().enumerate() {
            **slot = (depth + width(left) - u8::from(position < shorter)).max(1);
        }
        if let Some(last) = slots.last_mut() {
            **last = self.last_length.of((**last).into(), width(longest.into()).into()) as u8;
        }
        Code::new(lengths)
    }
}
