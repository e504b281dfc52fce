//! Fields of up to 32 bits, packed into bytes. The last byte is padded with zeros.

/// Fills each byte from its lowest bit, as GIF, deflate and Vorbis do.
#[derive(Default)]
pub(crate) struct LsbWriter {
    bytes: Vec<u8>,
    pending: u64,
    count: u32,
}

/// Fills each byte from its highest bit, as PNG, JPEG and TIFF do.
#[derive(Default)]
pub(crate) struct MsbWriter {
    bytes: Vec<u8>,
    pending: u64,
    count: u32,
}

fn low_bits(value: u32, bits: u32) -> u64 {
    u64::from(value) & ((1 << bits) - 1)
}

impl LsbWriter {
    pub fn put(&mut self, value: u32, bits: u32) {
        self.pending |= low_bits(value, bits) << self.count;
        self.count += bits;
        while self.count >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.count -= 8;
        }
    }

    /// Pads to a whole byte.
    pub fn align(&mut self) {
        self.put(0, self.count.wrapping_neg() % 8);
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.align();
        self.bytes
    }
}

impl MsbWriter {
    pub fn put(&mut self, value: u32, bits: u32) {
        self.pending = self.pending << bits | low_bits(value, bits);
        self.count += bits;
        while self.count >= 8 {
            self.count -= 8;
            self.bytes.push((self.pending >> self.count) as u8);
        }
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
        self.align();
        self.bytes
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
