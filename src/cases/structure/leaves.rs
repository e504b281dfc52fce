//! Changes the bytes of a part that is not opened.

use quickfuzz_formats::tree::{ByteOrder, Part, is_text};
use quickfuzz_fuzzers::Request;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngCore};

use super::Editor;

/// Data that is cut or filled up to some length gets at most this one.
const LONGEST_RESIZED: usize = 64;

/// Longer data is hardly ever one keyword.
const LONGEST_WORD: usize = 64;

impl Editor<'_> {
    pub(super) fn edit_leaf(&mut self, leaf: &Part) -> Part {
        let mut bytes = leaf.bytes().to_vec();
        let roll = self.rng.random_range(0..20);
        let takes_token = roll < if leaf.order().is_some() { 2 } else { 4 };
        if let Some(token) = takes_token.then(|| self.token(leaf)).flatten() {
            return token;
        }
        match (leaf.order(), roll) {
            (Some(order), _) if bytes.len() <= size_of::<u64>() => {
                self.edit_number(&mut bytes, order)
            }
            (None, 4) => bytes.resize(self.rng.random_range(0..=LONGEST_RESIZED), 0),
            (None, 5..14) if let Some(numeral) = self.other_numeral(&bytes) => bytes = numeral,
            (Some(_), _) => self.edit_some_number(&mut bytes),
            (None, 5..12) if !is_text(&bytes) => self.edit_some_number(&mut bytes),
            (None, _) => {
                let donor = self.rng.random_ratio(1, 8).then(|| self.borrow(leaf)).flatten();
                bytes = self.havoc(&bytes, donor.as_ref().map_or(&[], Part::bytes));
            }
        }
        leaf.with_bytes(bytes)
    }

    /// `leaf` with a token as its bytes, if one fits.
    pub(super) fn token(&mut self, leaf: &Part) -> Option<Part> {
        let tokens = self.material.dictionary.tokens();
        let token = match leaf.order() {
            Some(_) => tokens.iter().filter(|it| it.len() == leaf.size()).choose(&mut self.rng),
            None => tokens.choose(&mut self.rng).filter(|_| leaf.size() <= LONGEST_WORD),
        };
        token.map(|token| leaf.with_bytes(token.clone()))
    }

    pub(super) fn havoc(&mut self, bytes: &[u8], donor: &[u8]) -> Vec<u8> {
        let request = Request::new(bytes, self.rng.next_u64());
        let request = request.with_dictionary(self.material.dictionary).with_donor(donor);
        let mutant = self.material.havoc.mutate(&[request]).pop().and_then(Result::ok);
        mutant.unwrap_or_else(|| bytes.to_vec())
    }

    /// `None` unless `text` is a whole number.
    fn other_numeral(&mut self, text: &[u8]) -> Option<Vec<u8>> {
        let mut field = str::from_utf8(text).ok()?.parse::<u64>().ok()?.to_le_bytes();
        let width = self.pick(&[1, 2, 4, 4, 8]);
        self.edit_number(&mut field[..width], ByteOrder::Little);
        let sign = if self.rng.random_ratio(1, 8) { "-" } else { "" };
        Some(format!("{sign}{}", u64::from_le_bytes(field)).into_bytes())
    }

    /// Takes some aligned bytes for a number. The first are the likeliest to be a header.
    fn edit_some_number(&mut self, bytes: &mut [u8]) {
        let width = self.pick(&[1, 1, 2, 2, 4]).min(bytes.len());
        let Some(count) = bytes.len().checked_div(width) else { return };
        let at = if self.rng.random() {
            self.magnitude(count) - 1
        } else {
            self.rng.random_range(0..count)
        };
        let order = if self.rng.random() { ByteOrder::Big } else { ByteOrder::Little };
        self.edit_number(&mut bytes[at * width..][..width], order);
    }

    fn edit_number(&mut self, field: &mut [u8], order: ByteOrder) {
        let (old, bits) = (order.read(field), 8 * field.len().max(1) as u32);
        let step = self.magnitude(32) as u64;
        let new = match self.rng.random_range(0..8) {
            0 => old.wrapping_add(step),
            1 => old.wrapping_sub(step),
            2 | 3 => old ^ 1 << self.rng.random_range(0..bits),
            4 | 5 => self.magnitude(64) as u64 - 1,
            6 => self.boundary(bits),
            _ => self.rng.next_u64() >> self.rng.random_range(64 - bits..64),
        };
        order.write(new, field);
    }

    /// Zero or a power of two that fits in so many bits, or one of their neighbours.
    pub(super) fn boundary(&mut self, bits: u32) -> u64 {
        let any = self.rng.random_range(0..bits);
        let power = 1_u64.unbounded_shl(self.pick(&[bits - 1, bits, any]));
        power.wrapping_add_signed(self.pick(&[-2, -1, -1, 0, 0, 1])) & u64::MAX >> (64 - bits)
    }
}
