//! Prefix codes (§3.7.2.1). An alphabet is large and little of it is used, so they are sparse.

use super::{CodeFault, CodeStyle};
use crate::parts::LsbWriter;

/// The order in which the code lengths of the code length code are written (§3.7.2.1.2).
const ORDER: [u16; 19] = [17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// A symbol, with the value and the number of its extra bits.
pub(super) type Token = (u16, u32, u32);

#[derive(Clone, Copy)]
struct Entry {
    symbol: u16,
    len: u8,
    /// With the first bit lowest.
    code: u16,
}

/// Its entries are in the order of their symbols.
pub(super) struct PrefixCode(Vec<Entry>);

/// It has room for the alphabet of green with the largest cache.
#[derive(Clone)]
pub(super) struct SymbolSet([u64; 37]);

impl SymbolSet {
    pub const EMPTY: Self = Self([0; _]);

    pub fn insert(&mut self, symbol: u16) {
        self.0[usize::from(symbol / 64)] |= 1 << (symbol % 64);
    }

    fn sorted(&self) -> Vec<u16> {
        let mut symbols = Vec::with_capacity(64);
        for (first, mut word) in (0..).step_by(64).zip(self.0) {
            while word != 0 {
                symbols.push(first + word.trailing_zeros() as u16);
                word &= word - 1;
            }
        }
        symbols
    }
}

impl PrefixCode {
    /// A complete code for `symbols`, with no code over `longest` bits.
    pub fn new(symbols: &SymbolSet, skew: u8, longest: u8) -> Self {
        let mut symbols = symbols.sorted();
        symbols.resize(symbols.len().max(1), 0);
        let width = |count: usize| count.next_power_of_two().ilog2() as u8;
        let fits = |&skew: &u8| {
            let rest = symbols.len().saturating_sub(skew.into());
            rest > 1 && skew + width(rest) <= longest
        };
        let skew = (1..=skew).rfind(fits).unwrap_or(0);
        let rest = symbols.len() - usize::from(skew);
        let shorter = usize::from(skew) + rest.next_power_of_two() - rest;
        // The lengths never fall, so the canonical codes come in the order of the symbols.
        let mut next = 0u32;
        let entry = |(position, symbol): (usize, u16)| {
            let len = match u8::try_from(position) {
                Ok(position) if position < skew => position + 1,
                _ => (skew + width(rest) - u8::from(position < shorter)).max(1),
            };
            let code = (next as u16).reverse_bits();
            next += 1 << (16 - len);
            Entry { symbol, len, code }
        };
        Self(symbols.into_iter().enumerate().map(entry).collect())
    }

    /// The only symbol of a code takes no bits.
    pub fn put(&self, bits: &mut LsbWriter, (symbol, extra, extra_bits): Token) {
        if let (Ok(at), 2..) = (self.0.binary_search_by_key(&symbol, |it| it.symbol), self.0.len())
        {
            bits.put(self.0[at].code.into(), self.0[at].len.into());
        }
        bits.put(extra, extra_bits);
    }

    /// Writes the code itself, for an alphabet of `size` symbols.
    pub fn describe(
        &self,
        bits: &mut LsbWriter,
        size: u16,
        style: CodeStyle,
        fault: Option<CodeFault>,
    ) {
        let mut lengths: Vec<_> = self.0.iter().map(|it| (it.symbol, it.len)).collect();
        match (fault, &mut lengths[..]) {
            (Some(CodeFault::Simple(symbols)), _) => return put_simple(bits, &symbols),
            (None, &mut [(only @ ..256, _)]) if !style.never_simple => {
                return put_simple(bits, &[only as u8]);
            }
            (None, &mut [(first, _), (second @ ..256, _)]) if !style.never_simple => {
                return put_simple(bits, &[first as u8, second as u8]);
            }
            (Some(CodeFault::Length(len)), [.., last]) => last.1 = len,
            (Some(CodeFault::AllLengths(least, fill)), _) => {
                let all = fill.bytes(size.into()).into_iter().map(|it| least + it % (16 - least));
                lengths = (0..).zip(all).collect();
            }
            _ => {}
        }
        let (mut tokens, end) = run_lengths(&lengths);
        let is_trimmed = match fault {
            Some(CodeFault::Count(_)) => true,
            Some(CodeFault::Overrun) => false,
            _ => style.trimmed && tokens.len() >= 2,
        };
        if !is_trimmed {
            let excess = if matches!(fault, Some(CodeFault::Overrun)) { 3 } else { 0 };
            push_zeros(&mut tokens, size.saturating_sub(end) + excess);
        }

        let mut used = SymbolSet::EMPTY;
        tokens.iter().for_each(|token| used.insert(token.0));
        let code = Self::new(&used, style.skew.unwrap_or(0), 7);
        let mut stated = [0; ORDER.len()];
        code.0.iter().for_each(|it| stated[usize::from(it.symbol)] = it.len);
        if let (Some(CodeFault::LengthOfLength(len)), Some(last)) = (fault, code.0.last()) {
            stated[usize::from(last.symbol)] = len;
        }
        let stated = ORDER.map(|symbol| stated[usize::from(symbol)]);
        let count = stated.iter().rposition(|&len| len > 0).map_or(0, |last| last + 1).max(4);
        bits.put((count as u32 - 4) << 1, 5);
        stated[..count].iter().for_each(|&len| bits.put(len.into(), 3));
        bits.put(is_trimmed.into(), 1);
        if is_trimmed {
            let mut count = tokens.len().saturating_sub(2) as u32;
            if let Some(CodeFault::Count(wrong)) = fault {
                count = wrong.claim().u16(count as usize).into();
            }
            let pairs = (count | 1).ilog2() / 2;
            bits.put(count << 3 | pairs, 5 + 2 * pairs);
        }
        tokens.into_iter().for_each(|token| code.put(bits, token));
    }
}

/// §3.7.2.1.1.
pub(super) fn put_simple(bits: &mut LsbWriter, symbols: &[u8]) {
    let is_wide = symbols[0] > 1;
    bits.put(1 | (symbols.len() as u32 - 1) << 1 | u32::from(is_wide) << 2, 3);
    bits.put(symbols[0].into(), if is_wide { 8 } else { 1 });
    symbols[1..].iter().for_each(|&symbol| bits.put(symbol.into(), 8));
}

/// The tokens for the lengths of these symbols (§3.7.2.1.2), and the symbol after the last.
fn run_lengths(lengths: &[(u16, u8)]) -> (Vec<Token>, u16) {
    let (mut tokens, mut next) = (Vec::with_capacity(2 * lengths.len() + 4), 0);
    for run in lengths.chunk_by(|a, b| a.0 + 1 == b.0 && a.1 == b.1 && a.1 > 0) {
        let (first, len) = run[0];
        push_zeros(&mut tokens, first - next);
        tokens.push((len.into(), 0, 0));
        for repeats in run[1..].chunks(6).map(<[_]>::len) {
            match repeats {
                3.. => tokens.push((16, repeats as u32 - 3, 2)),
                _ => tokens.resize(tokens.len() + repeats, (len.into(), 0, 0)),
            }
        }
        next = first + run.len() as u16;
    }
    (tokens, next)
}

fn push_zeros(tokens: &mut Vec<Token>, mut zeros: u16) {
    while zeros > 0 {
        let (run, token) = match zeros.min(138) {
            run @ 11.. => (run, (18, u32::from(run) - 11, 7)),
            run @ 3.. => (run, (17, u32::from(run) - 3, 3)),
            _ => (1, (0, 0, 0)),
        };
        tokens.push(token);
        zeros -= run;
    }
}
