//! An integer of some width, and the ways in which a file can hold it.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Integer {
    /// Zero-extended.
    pub bits: u64,
    /// From 1 to 8.
    pub bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    BigEndian,
    LittleEndian,
}

impl Order {
    pub(super) const BOTH: [Self; 2] = [Self::BigEndian, Self::LittleEndian];
}

impl Integer {
    /// The lowest `bytes` bytes of `bits`.
    pub(super) fn new(bits: u64, bytes: usize) -> Self {
        Self { bits: bits & u64::MAX >> (64 - 8 * bytes), bytes }
    }

    pub(super) fn from_bytes(bytes: &[u8], order: Order) -> Self {
        let bits = bytes.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let big = Self::new(bits, bytes.len());
        if order == Order::BigEndian { big } else { big.swapped() }
    }

    pub(super) fn to_bytes(self, order: Order) -> Vec<u8> {
        let little = if order == Order::LittleEndian { self } else { self.swapped() };
        little.bits.to_le_bytes()[..self.bytes].to_vec()
    }

    pub(super) fn swapped(self) -> Self {
        Self { bits: self.bits.swap_bytes() >> (64 - 8 * self.bytes), ..self }
    }

    pub(super) fn signed(self) -> i64 {
        let unused = 64 - 8 * self.bytes;
        (self.bits << unused).cast_signed() >> unused
    }

    /// Its value without a sign, and with one.
    pub(super) fn readings(self) -> [i128; 2] {
        [self.bits.into(), self.signed().into()]
    }

    /// The same number in fewer bytes, if they hold it.
    pub(super) fn narrowed(self, bytes: usize) -> Option<Self> {
        let narrow = Self::new(self.bits, bytes);
        (narrow.bits == self.bits || narrow.signed() == self.signed()).then_some(narrow)
    }

    pub(super) fn plus(self, difference: i64) -> Self {
        Self::new(self.bits.wrapping_add_signed(difference), self.bytes)
    }

    /// The upper and the lower half.
    pub(super) fn halves(self) -> [Self; 2] {
        [self.bits >> (4 * self.bytes), self.bits].map(|bits| Self::new(bits, self.bytes / 2))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_narrowed_with_or_without_its_sign() {
        let narrowed = |bits| Integer::new(bits, 4).narrowed(2).map(|it| it.bits);
        assert_eq!([0x8001, 0xffff_8001].map(narrowed), [Some(0x8001); 2]);
        assert_eq!([0x1_0000, 0xffff_7fff].map(narrowed), [None; 2]);
    }

    #[test]
    fn bytes_are_read_as_they_are_written() {
        let number = Integer::new(0x01_0203, 3);
        assert_eq!(Order::BOTH.map(|order| number.to_bytes(order)), [[1, 2, 3], [3, 2, 1]]);
        assert!(
            Order::BOTH.iter().all(|&it| Integer::from_bytes(&number.to_bytes(it), it) == number)
        );
    }
}
