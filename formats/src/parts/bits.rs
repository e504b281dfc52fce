//! Fields of up to 32 bits, packed into bytes. The last byte is padded with zeros.

/// Fills each byte from its lowest bit, as GIF, deflate and Vorbis do.
pub(crate) type LsbWriter = BitWriter<false>;

/// Fills each byte from its highest bit, as PNG, JPEG and TIFF do.
pub(crate) type MsbWriter = BitWriter<true>;

pub(crate) struct BitWriter<const HIGHEST_FIRST: bool> {
    bytes: Vec<u8>,
    /// Fewer than 32 bits that are not yet in `bytes`, and their number.
    pending: u64,
    count: u32,
}

impl<const HIGHEST_FIRST: bool> Default for BitWriter<HIGHEST_FIRST> {
    fn default() -> Self {
        Self { bytes: Vec::with_capacity(256), pending: 0, count: 0 }
    }
}

impl<const HIGHEST_FIRST: bool> BitWriter<HIGHEST_FIRST> {
    #[inline]
    pub fn put(&mut self, value: u32, bits: u32) {
        let value = u64::from(value) & ((1 << bits) - 1);
        self.pending = if HIGHEST_FIRST {
            self.pending << bits | value
        } else {
            self.pending | value << self.count
        };
        self.count += bits;
        if self.count >= 32 {
            let word = self.take(32);
            self.bytes.extend(if HIGHEST_FIRST { word.to_be_bytes() } else { word.to_le_bytes() });
        }
    }

    /// Pads to a whole byte, and appends `bytes`.
    pub fn put_aligned(&mut self, bytes: &[u8]) {
        self.align();
        while self.count > 0 {
            let byte = self.take(8) as u8;
            self.bytes.push(byte);
        }
        self.bytes.extend_from_slice(bytes);
    }

    /// The number of bits that would fill the present byte.
    pub fn unaligned(&self) -> u32 {
        self.count.wrapping_neg() % 8
    }

    /// Pads to a whole byte.
    pub fn align(&mut self) {
        self.put(0, self.unaligned());
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.put_aligned(&[]);
        self.bytes
    }

    /// Removes the oldest pending bits, and returns a number that ends with them.
    fn take(&mut self, bits: u32) -> u32 {
        self.count -= bits;
        if HIGHEST_FIRST {
            return (self.pending >> self.count) as u32;
        }
        let oldest = self.pending as u32;
        self.pending >>= bits;
        oldest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_cross_bytes_in_each_order() {
        let (mut lsb, mut msb) = (LsbWriter::default(), MsbWriter::default());
        for (value, bits) in [(0b101, 3), (0xffff_fe01, 9), (0, 0), (1, 1)] {
            lsb.put(value, bits);
            msb.put(value, bits);
        }
        assert_eq!(lsb.finish(), [0b0000_1101, 0b0001_0000]);
        assert_eq!(msb.finish(), [0b1010_0000, 0b0001_1000]);
    }
}
