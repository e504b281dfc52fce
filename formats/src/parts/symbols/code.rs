//! Canonical Huffman codes (RFC 1951 §3.2.2).

use std::sync::LazyLock;

use super::Tree;
use crate::parts::LsbWriter;

/// The symbols of the largest alphabet.
static IN_ORDER: [u16; 288] = {
    let (mut symbols, mut at) = ([0; _], 0);
    while at < symbols.len() {
        symbols[at] = at as u16;
        at += 1;
    }
    symbols
};

/// Each byte with its bits reversed. Looking up two takes a third of the time of reversing them.
static MIRRORED: [u8; 256] = {
    let (mut bytes, mut at) = ([0; _], 0);
    while at < bytes.len() {
        bytes[at] = (at as u8).reverse_bits();
        at += 1;
    }
    bytes
};

pub(crate) struct Code {
    /// For each symbol, 0 if it has no code.
    pub lengths: Vec<u8>,
    /// With the first bit lowest.
    codes: Vec<u16>,
}

impl Code {
    /// `used` has the symbols that have codes, the shortest first.
    fn new(lengths: Vec<u8>, used: &[u16]) -> Self {
        let (mut codes, mut next) = (vec![0; lengths.len()], 0u16);
        for symbol in used.iter().copied().map(usize::from) {
            let [high, low] = [usize::from(next >> 8), usize::from(next & 0xff)];
            codes[symbol] = u16::from(MIRRORED[low]) << 8 | u16::from(MIRRORED[high]);
            next = next.wrapping_add((0x1_0000 >> (lengths[symbol] & 15)) as u16);
        }
        Self { lengths, codes }
    }

    /// §3.2.6: the codes of literals and lengths, and of distances.
    pub fn fixed() -> &'static [Self; 2] {
        static FIXED: LazyLock<[Code; 2]> = LazyLock::new(|| {
            let literals = [&[8; 144][..], &[9; 112], &[7; 24], &[8; 8]].concat();
            [literals, vec![5; 32]].map(|lengths| {
                let mut all = IN_ORDER[..lengths.len()].to_vec();
                all.sort_by_key(|&symbol| lengths[usize::from(symbol)]);
                Code::new(lengths, &all)
            })
        });
        &FIXED
    }

    #[inline]
    pub fn put(&self, bits: &mut LsbWriter, symbol: usize) {
        bits.put(self.codes[symbol].into(), self.lengths[symbol].into());
    }

    /// The code of `symbol`, and its length.
    #[inline]
    pub fn of(&self, symbol: usize) -> (u32, u32) {
        let len = u32::from(self.lengths[symbol]);
        (u32::from(self.codes[symbol]) & !(!0 << len), len)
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
        let used = self.with_spare(used, alphabet);
        Code::new(self.shape(&used, alphabet, longest), &used)
    }

    /// The same, for all the symbols.
    pub fn code_for_all(&self, alphabet: usize, longest: u8) -> Code {
        let all = &IN_ORDER[..alphabet];
        Code::new(self.shape(all, alphabet, longest), all)
    }

    /// The lengths of such a code, for a format that gives out its codes in another way.
    pub fn lengths(
        &self,
        used: impl Iterator<Item = usize>,
        alphabet: usize,
        longest: u8,
    ) -> Vec<u8> {
        self.shape(&self.with_spare(used, alphabet), alphabet, longest)
    }

    fn with_spare(&self, used: impl Iterator<Item = usize>, alphabet: usize) -> Vec<u16> {
        distinct(used.chain(0..self.spare.min(alphabet)))
    }

    fn shape(&self, used: &[u16], alphabet: usize, longest: u8) -> Vec<u8> {
        let mut lengths = vec![0; alphabet];
        let width = |count: usize| count.next_power_of_two().ilog2() as u8;
        let (mut depth, mut left) = (0, used.len());
        while depth < self.skew && left > 2 && depth + 1 + width(left - 1) <= longest {
            lengths[usize::from(used[usize::from(depth)])] = depth + 1;
            (depth, left) = (depth + 1, left - 1);
        }
        let (shorter, len) = (left.next_power_of_two() - left, depth + width(left));
        let (short, long) = used[depth.into()..].split_at(shorter.min(left));
        for (symbols, len) in [(short, len.saturating_sub(1).max(1)), (long, len.max(1))] {
            symbols.iter().for_each(|&symbol| lengths[usize::from(symbol)] = len);
        }
        if let Some(last) = used.last().copied().map(usize::from) {
            let bits = longest.ilog2() + 1;
            lengths[last] = self.last_length.of(lengths[last].into(), bits) as u8;
        }
        lengths
    }
}

/// Each of `symbols` once, in order. They are below 512.
fn distinct(symbols: impl Iterator<Item = usize>) -> Vec<u16> {
    let mut set = [0u64; 8];
    symbols.for_each(|symbol| set[symbol / 64] |= 1 << (symbol % 64));
    let mut sorted = Vec::with_capacity(set.iter().map(|word| word.count_ones() as usize).sum());
    for (first, mut word) in (0..).step_by(64).zip(set) {
        while word != 0 {
            sorted.push(first + word.trailing_zeros() as u16);
            word &= word - 1;
        }
    }
    sorted
}
