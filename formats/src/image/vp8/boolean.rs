//! The boolean entropy coder (§7), and values that are coded as trees (§8.1).

/// The way from a tree's root to a leaf. Each step is twice the number of a node, plus the branch.
pub(super) type Path = &'static [u8];

pub(super) struct BoolWriter {
    bytes: Vec<u8>,
    /// The start of the interval. It has 8 + `shifted` bits, and perhaps a carry.
    low: u32,
    shifted: u32,
    range: u32,
}

impl BoolWriter {
    pub fn new() -> Self {
        Self { bytes: Vec::with_capacity(128), low: 0, shifted: 0, range: 255 }
    }

    #[inline]
    pub fn put(&mut self, bit: bool, probability: u8) {
        let split = 1 + (((self.range - 1) * u32::from(probability)) >> 8);
        (self.low, self.range) =
            if bit { (self.low + split, self.range - split) } else { (self.low, split) };
        if self.range < 128 {
            self.normalise();
        }
    }

    fn normalise(&mut self) {
        let shift = self.range.leading_zeros() - 24;
        (self.low, self.range) = (self.low << shift, self.range << shift);
        self.shifted += shift;
        if self.shifted >= 8 {
            let byte = self.low >> self.shifted;
            if byte > 0xff {
                self.carry();
            }
            self.bytes.push(byte as u8);
            self.low &= (1 << self.shifted) - 1;
            self.shifted -= 8;
        }
    }

    fn carry(&mut self) {
        for byte in self.bytes.iter_mut().rev() {
            *byte = byte.wrapping_add(1);
            if *byte != 0 {
                return;
            }
        }
    }

    /// Gives the bit back, since more fields often depend on it.
    pub fn flag(&mut self, bit: bool) -> bool {
        self.put(bit, 128);
        bit
    }

    pub fn literal(&mut self, value: u8, bits: u32) {
        (0..bits).rev().for_each(|bit| self.put(value >> bit & 1 == 1, 128));
    }

    /// A flag, and unless the value is zero, its magnitude and its sign.
    pub fn optional_signed(&mut self, value: i8, bits: u32) {
        if self.flag(value != 0) {
            self.literal(value.unsigned_abs(), bits);
            self.flag(value < 0);
        }
    }

    pub fn path(&mut self, path: Path, probabilities: &[u8]) {
        path.iter().for_each(|&step| self.put(step % 2 == 1, probabilities[usize::from(step / 2)]));
    }

    /// Decoders read a few bytes ahead.
    pub fn finish(mut self) -> Vec<u8> {
        (0..4).for_each(|_| self.literal(0, 8));
        self.bytes
    }
}
