//! Canonical Huffman codes (RFC 1951 §3.2.2).

use std::sync::LazyLock;

use super::Tree;
use crate::parts::LsbWriter;

pub(crate) struct Code {
    /// For each symbol, 0 if it has no code.
    pub lengths: Vec<u8>,
    /// With the first bit lowest.
    codes: Vec<u16>,
}

impl Code {
    /// `used` has the symbols whose lengths are not 0, in order.
    fn new(lengths: Vec<u8>, used: &[usize]) -> Self {
        let mut next = [0u32; 17];
        used.iter().for_each(|&symbol| next[usize::from(lengths[symbol]) + 1] += 1);
        next[1] = 0;
        (2..next.len()).for_each(|len| next[len] = (next[len] + next[len - 1]) << 1);
        let mut codes = vec![0; lengths.len()];
        for &symbol in used {
            let len = lengths[symbol];
            codes[symbol] = ((next[usize::from(len)] << (16 - len)) as u16).reverse_bits();
            next[usize::from(len)] += 1;
        }
        Self { lengths, codes }
    }

    /// §3.2.6: the codes of literals and lengths, and of distances.
    pub fn fixed() -> &'static [Self; 2] {
        static FIXED: LazyLock<[Code; 2]> = LazyLock::new(|| {
            let literals = [&[8; 144][..], &[9; 112], &[7; 24], &[8; 8]].concat();
            [literals, vec![5; 32]].map(|lengths| {
                let all = Vec::from_iter(0..lengths.len());
                Code::new(lengths, &all)
            })
        });
        &FIXED
    }

    #[inline]
    pub fn put(&self, bits: &mut LsbWriter, symbol: usize) {
        bits.put(self.codes[symbol].into(), self.lengths[symbol].into());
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
        let used = distinct(used.chain(0..self.spare));
        let mut lengths = vec![0; alphabet];
        let width = |count: usize| count.next_power_of_two().ilog2() as u8;
        let (mut depth, mut left) = (0, used.len());
        while depth < self.skew && left > 2 && depth + 1 + width(left - 1) <= longest {
            lengths[used[usize::from(depth)]] = depth + 1;
            (depth, left) = (depth + 1, left - 1);
        }
        let (shorter, len) = (left.next_power_of_two() - left, depth + width(left));
        for (position, &symbol) in used[depth.into()..].iter().enumerate() {
            lengths[symbol] = (len - u8::from(position < shorter)).max(1);
        }
        if let Some(&last) = used.last() {
            let bits = width(longest.into()).into();
            lengths[last] = self.last_length.of(lengths[last].into(), bits) as u8;
        }
        Code::new(lengths, &used)
    }
}

/// Each of `symbols` once, in order. The largest alphabet has 288.
fn distinct(symbols: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut set = [0u64; 5];
    symbols.for_each(|symbol| set[symbol / 64] |= 1 << (symbol % 64));
    let mut sorted = Vec::with_capacity(set.iter().map(|word| word.count_ones() as usize).sum());
    for (first, mut word) in (0..).step_by(64).zip(set) {
        while word != 0 {
            sorted.push(first + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
    sorted
}
