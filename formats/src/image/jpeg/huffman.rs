//! Turns coefficients into the symbols that Huffman tables code (§F.1.2 and §G.1.2).

use super::scan::Coder;

/// Tables are numbered by their slot, plus this for those of AC coefficients.
pub(super) const AC: usize = 4;

/// Sixteen zeros.
const ZERO_RUN: u8 = 0xf0;

const LONGEST_EOB_RUN: u32 = 0x7fff;

#[derive(Clone, Copy)]
pub(super) enum Token {
    /// A symbol, and the lowest `len` of `bits` after it.
    Symbol {
        table: u8,
        symbol: u8,
        bits: u16,
        len: u8,
    },
    Bit(bool),
    EndOfInterval,
}

/// The symbols of a scan, kept until tables have been fitted to them.
pub(super) struct Symbols {
    pub tokens: Vec<Token>,
    longest_eob_run: u32,
    /// The blocks that have ended early since the last symbol, and their table.
    eob_run: u32,
    eob_table: usize,
    /// The correction bits that follow the symbol of that run.
    corrections: Vec<Token>,
}

impl Symbols {
    pub fn new(has_eob_runs: bool) -> Self {
        Self {
            tokens: Vec::with_capacity(160),
            longest_eob_run: if has_eob_runs { LONGEST_EOB_RUN } else { 1 },
            eob_run: 0,
            eob_table: AC,
            corrections: Vec::new(),
        }
    }

    fn symbol(&mut self, table: usize, symbol: u8, bits: u32, len: u32) {
        self.tokens.push(Token::Symbol {
            table: table as u8,
            symbol,
            bits: bits as u16,
            len: len as u8,
        });
    }

    /// A run of zeros and a value, as its size and then its bits (§F.1.2.1.1).
    fn value(&mut self, table: usize, zeros: u8, value: i32) {
        let size = u32::BITS - value.unsigned_abs().leading_zeros();
        self.symbol(table, zeros << 4 | size as u8, (value - i32::from(value < 0)) as u32, size);
    }

    fn end_block_early(&mut self, table: usize) {
        (self.eob_run, self.eob_table) = (self.eob_run + 1, table);
        if self.eob_run == self.longest_eob_run {
            self.end_eob_run();
        }
    }

    /// Figure G.4.
    fn end_eob_run(&mut self) {
        if let Some(size) = self.eob_run.checked_ilog2() {
            self.symbol(self.eob_table, (size as u8) << 4, self.eob_run, size);
            self.tokens.append(&mut self.corrections);
            self.eob_run = 0;
        }
    }
}

impl Coder for Symbols {
    fn dc_difference(&mut self, _: usize, slot: usize, difference: i32) {
        self.value(slot, 0, difference);
    }

    fn dc_bit(&mut self, bit: bool) {
        self.tokens.push(Token::Bit(bit));
    }

    fn ac_first(&mut self, slot: usize, band: &[i16], _: usize, low: u8) {
        // Most of a band is the zeros at its end, which are quicker to pass several at a time.
        let is_zero = |chunk: &&[i16]| chunk.iter().fold(0, |all, it| all | it) == 0;
        let (band, tail) =
            band.split_at(band.len() - 8 * band.rchunks_exact(8).take_while(is_zero).count());
        let mut zeros = 0;
        for &coefficient in band {
            let magnitude = coefficient.unsigned_abs() >> low;
            if magnitude == 0 {
                zeros += 1;
                continue;
            }
            self.end_eob_run();
            (0..zeros / 16).for_each(|_| self.symbol(AC + slot, ZERO_RUN, 0, 0));
            self.value(
                AC + slot,
                zeros % 16,
                i32::from(coefficient.signum()) * i32::from(magnitude),
            );
            zeros = 0;
        }
        if zeros > 0 || !tail.is_empty() {
            self.end_block_early(AC + slot);
        }
    }

    /// Figure G.7.
    fn ac_refinement(&mut self, slot: usize, band: &[i16], _: usize, low: u8) {
        let magnitude = |coefficient: &i16| coefficient.unsigned_abs() >> low;
        let news_end = band.iter().rposition(|it| magnitude(it) == 1).map_or(0, |last| last + 1);
        let (with_news, rest) = band.split_at(news_end);
        if !with_news.is_empty() {
            self.end_eob_run();
        }
        let mut zeros = 0;
        for coefficient in with_news {
            match magnitude(coefficient) {
                0 => zeros += 1,
                1 => self.value(AC + slot, zeros, coefficient.signum().into()),
                known => self.corrections.push(Token::Bit(known & 1 == 1)),
            }
            if zeros == 16 {
                self.symbol(AC + slot, ZERO_RUN, 0, 0);
            }
            if zeros == 16 || magnitude(coefficient) == 1 {
                self.tokens.append(&mut self.corrections);
                zeros = 0;
            }
        }
        if !rest.is_empty() {
            let known = rest.iter().map(magnitude).filter(|&magnitude| magnitude > 0);
            self.corrections.extend(known.map(|known| Token::Bit(known & 1 == 1)));
            self.end_block_early(AC + slot);
        }
    }

    fn end_interval(&mut self) {
        self.end_eob_run();
        self.tokens.push(Token::EndOfInterval);
    }
}
