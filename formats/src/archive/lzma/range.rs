//! The range coder of LZMA and BCJ2.

/// A probability is in 2,048ths, and starts at a half.
pub(in crate::archive) const EVEN: u16 = 1 << 10;

const PROBABILITY_BITS: u32 = 11;
const MOVE_BITS: u32 = 5;

pub(in crate::archive) struct RangeEncoder {
    /// 32 bits, and a carry into `bytes`.
    low: u64,
    range: u32,
    bytes: Vec<u8>,
}

impl Default for RangeEncoder {
    fn default() -> Self {
        let mut bytes = Vec::with_capacity(128);
        bytes.push(0);
        Self { low: 0, range: u32::MAX, bytes }
    }
}

impl RangeEncoder {
    /// `probability` is that of a zero, and learns from the bit.
    #[inline]
    pub fn bit(&mut self, probability: &mut u16, bit: bool) {
        let bound = (self.range >> PROBABILITY_BITS) * u32::from(*probability);
        if bit {
            self.low += u64::from(bound);
            self.range -= bound;
            *probability -= *probability >> MOVE_BITS;
        } else {
            self.range = bound;
            *probability += (2 * EVEN - *probability) >> MOVE_BITS;
        }
        self.normalize();
    }

    /// The low `bits` of `value`, the highest first. Each has a probability for what came before it.
    pub fn tree(&mut self, probabilities: &mut [u16], value: usize, bits: u32) {
        let path = 1 << bits | value & ((1 << bits) - 1);
        for shift in (0..bits).rev() {
            self.bit(&mut probabilities[path >> shift >> 1], path >> shift & 1 == 1);
        }
    }

    /// The same, the lowest first.
    pub fn reverse_tree(&mut self, probabilities: &mut [u16], value: usize, bits: u32) {
        self.tree(probabilities, value.reverse_bits() >> (usize::BITS - bits), bits);
    }

    /// The low `bits` of `value`, at even odds.
    pub fn direct(&mut self, value: usize, bits: u32) {
        for shift in (0..bits).rev() {
            self.range >>= 1;
            self.low += u64::from(self.range) * (value >> shift & 1) as u64;
            self.normalize();
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        (0..4).for_each(|_| self.shift());
        self.bytes
    }

    #[inline]
    fn normalize(&mut self) {
        if self.range < 1 << 24 {
            self.range <<= 8;
            self.shift();
        }
    }

    fn shift(&mut self) {
        let (mut carry, mut earlier) = (self.low >> 32 != 0, self.bytes.iter_mut().rev());
        while carry && let Some(byte) = earlier.next() {
            (*byte, carry) = byte.overflowing_add(1);
        }
        self.bytes.push((self.low >> 24) as u8);
        self.low = (self.low & 0xff_ffff) << 8;
    }
}
