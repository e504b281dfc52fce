//! Finite State Entropy (§4.1), and the streams that are read backwards.

use super::{Distribution, StreamFault, TableFault};
use crate::Output;
use crate::parts::LsbWriter;

/// The probability "less than 1".
pub(super) const RARE: i16 = -1;

#[derive(Clone)]
pub(super) struct Table {
    accuracy: u32,
    probabilities: Vec<i16>,
    /// For each symbol, where its states begin in `states`.
    firsts: Vec<u16>,
    /// By symbol, and then in order.
    states: Vec<u16>,
}

impl Table {
    /// The probabilities add up to a power of two.
    pub fn new(probabilities: Vec<i16>) -> Self {
        let (mut firsts, mut size) = (Vec::with_capacity(probabilities.len()), 0);
        for probability in &probabilities {
            firsts.push(size as u16);
            size += usize::from(probability.unsigned_abs());
        }
        let (mut symbols, mut common) = (vec![0; size], size);
        for (symbol, _) in probabilities.iter().enumerate().filter(|(_, it)| **it == RARE) {
            common -= 1;
            symbols[common] = symbol;
        }
        let step = size / 2 + size / 8 + 3;
        let mut cells = (0..size).map(|at| (at * step) & (size - 1)).filter(|&cell| cell < common);
        for (symbol, &probability) in probabilities.iter().enumerate() {
            cells.by_ref().take(probability.max(0) as usize).for_each(|it| symbols[it] = symbol);
        }
        let (mut states, mut next) = (vec![0; size], firsts.clone());
        for (state, symbol) in (0..).zip(symbols) {
            states[usize::from(next[symbol])] = state;
            next[symbol] += 1;
        }
        Self { accuracy: size.ilog2(), probabilities, firsts, states }
    }

    /// The table of the RLE mode, whose states take no bits.
    pub fn of_one(symbol: u8) -> Self {
        Self::new((0..=symbol).map(|it| i16::from(it == symbol)).collect())
    }

    pub fn has(&self, symbol: u8) -> bool {
        self.probabilities.get(usize::from(symbol)).is_some_and(|&it| it != 0)
    }

    /// A state for the last symbol of a stream: of those that give it, one that reads most bits.
    pub fn last_state(&self, symbol: u8) -> u16 {
        self.states[usize::from(self.firsts[usize::from(symbol)])]
    }

    /// Returns a state that gives `symbol`, and writes the bits that lead from it to `next`.
    pub fn state_before(&self, bits: &mut LsbWriter, symbol: u8, next: u16) -> u16 {
        let count = u32::from(self.probabilities[usize::from(symbol)].unsigned_abs());
        let target = 1 << self.accuracy | u32::from(next);
        let most = self.accuracy - count.ilog2();
        let width = most - u32::from(target >> most < count);
        bits.put(target, width);
        let first = usize::from(self.firsts[usize::from(symbol)]);
        self.states[first + ((target >> width) - count) as usize]
    }

    pub fn put_first_state(&self, bits: &mut LsbWriter, state: u16) {
        bits.put(state.into(), self.accuracy);
    }

    /// §4.1.1.
    pub fn describe(&self, out: &mut Output, fault: Option<TableFault>) {
        let (mut accuracy, mut probabilities) = (self.accuracy - 5, self.probabilities.clone());
        probabilities
            .truncate(probabilities.iter().rposition(|&it| it != 0).map_or(0, |it| it + 1));
        match fault {
            Some(TableFault::Accuracy(stated)) => accuracy = stated,
            Some(TableFault::Shifted(by)) => drop(probabilities.splice(..0, vec![0; by])),
            Some(TableFault::Unfinished) => drop(probabilities.pop()),
            None => {}
        }
        let (mut bits, mut remaining) = (LsbWriter::default(), (1 << self.accuracy) + 1_u32);
        bits.put(accuracy, 4);
        for run in probabilities.chunk_by(|a, b| *a == 0 && *b == 0) {
            let (value, width) = ((run[0] + 1) as u32, remaining.ilog2());
            // So many of the values have one bit less.
            let short = (2 << width) - 1 - remaining;
            let value = if value >> width == 0 { value } else { value + short };
            bits.put(value, width + u32::from(value >= short));
            remaining -= u32::from(run[0].unsigned_abs());
            if run[0] == 0 {
                let zeros = run.len() as u32 - 1;
                (0..zeros / 3).for_each(|_| bits.put(3, 2));
                bits.put(zeros % 3, 2);
            }
        }
        out.put(bits.finish());
    }
}

impl Distribution {
    pub const USUAL: Self = Self { accuracy: 6, spare: None, marks_rare: false };

    /// A table for `symbols`, of which there is at least one. It has at least two.
    pub fn table(self, symbols: &[u8], alphabet: usize, most_accuracy: u32) -> Table {
        let mut counts = vec![0; alphabet];
        symbols.iter().for_each(|&symbol| counts[usize::from(symbol)] += 1);
        let (spare, other) = (self.spare.unwrap_or(0), usize::from(symbols[0] == 0));
        let has_cell = |symbol: usize| counts[symbol] > 0 || symbol < spare || symbol == other;
        let used = (0..alphabet).filter(|&symbol| has_cell(symbol)).count();
        let size = (1 << self.accuracy.min(most_accuracy)).max(used.next_power_of_two());
        let probability = |symbol: usize| match counts[symbol] {
            _ if !has_cell(symbol) => 0,
            0 | 1 if self.marks_rare => RARE,
            count => (1 + count * (size - used) / symbols.len()) as i16,
        };
        let mut probabilities: Vec<_> = (0..alphabet).map(probability).collect();
        let left = size as i16 - probabilities.iter().map(|it| it.abs()).sum::<i16>();
        let first = &mut probabilities[usize::from(symbols[0])];
        *first = first.abs() + left;
        Table::new(probabilities)
    }
}

/// The bytes of a stream that is read from its end, where a set bit marks its start.
pub(super) fn backward_stream(mut bits: LsbWriter, fault: Option<StreamFault>) -> Vec<u8> {
    bits.put(1, 1);
    let mut bytes = bits.finish();
    match fault {
        Some(StreamFault::Unmarked) => bytes.push(0),
        Some(StreamFault::Leftover(len)) => drop(bytes.splice(..0, vec![0x55; len])),
        Some(StreamFault::Exhausted(len)) => drop(bytes.drain(..len.min(bytes.len()))),
        None => {}
    }
    bytes
}
