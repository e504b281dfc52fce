//! The little arithmetic on large numbers that signing needs.

/// Its digits have 32 bits, and the lowest comes first.
#[derive(Default)]
pub(super) struct Natural(Vec<u32>);

impl From<u32> for Natural {
    fn from(value: u32) -> Self {
        Self(vec![value])
    }
}

/// From big-endian bytes.
impl From<&[u8]> for Natural {
    fn from(bytes: &[u8]) -> Self {
        let digit =
            |bytes: &[u8]| bytes.iter().fold(0, |digit, &byte| digit << 8 | u32::from(byte));
        Self(bytes.rchunks(4).map(digit).collect())
    }
}

impl Natural {
    /// Its lowest bytes, big-endian.
    pub fn bytes(&self, len: usize) -> Vec<u8> {
        let byte = |at: usize| self.0.get(at / 4).map_or(0, |digit| digit.to_le_bytes()[at % 4]);
        (0..len).rev().map(byte).collect()
    }

    /// Adds `other` so many times.
    pub fn plus(mut self, other: &Self, times: u32) -> Self {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        let mut carry = 0;
        for (digit, &added) in self.0.iter_mut().zip(other.0.iter().chain(std::iter::repeat(&0))) {
            (*digit, carry) = added.carrying_mul_add(times, carry, *digit);
        }
        self.0.extend((carry > 0).then_some(carry));
        self
    }

    pub fn remainder(&self, divisor: u32) -> u32 {
        let step = |rest: u64, &digit: &u32| (rest << 32 | u64::from(digit)) % u64::from(divisor);
        self.0.iter().rev().fold(0, step) as u32
    }

    /// By long division, a bit at a time.
    pub fn modulo(&self, modulus: &Self) -> Self {
        let modulus = [&modulus.0[..], &[0]].concat();
        let mut rest = vec![0u32; modulus.len()];
        for bit in (0..32 * self.0.len()).rev() {
            let mut carry = self.0[bit / 32] >> (bit % 32) & 1;
            for digit in &mut rest {
                (*digit, carry) = (*digit << 1 | carry, *digit >> 31);
            }
            if rest.iter().rev().ge(modulus.iter().rev()) {
                let mut borrow = false;
                for (digit, &taken) in rest.iter_mut().zip(&modulus) {
                    (*digit, borrow) = digit.borrowing_sub(taken, borrow);
                }
            }
        }
        Self(rest)
    }
}
