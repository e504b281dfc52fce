//! The strings that an LZW encoder has given codes.

/// Each string is an earlier code and one more byte. One may be forgotten when another has the same
/// hash, which only makes the stream longer: a decoder does not ask for the longest match.
pub(crate) struct Dictionary {
    /// The codes below this stand for single bytes, or control the stream.
    first: usize,
    /// For each code from `first` on.
    strings: Vec<u32>,
    /// Positions in `strings`, by hash. Each is checked when it is read, so none needs clearing.
    slots: [u16; 1 << Self::HASH_BITS],
}

impl Dictionary {
    const HASH_BITS: u32 = 11;

    pub fn new(first: usize) -> Self {
        Self { first, strings: Vec::with_capacity(256), slots: [0; _] }
    }

    /// The code that the next string gets.
    pub fn next_code(&self) -> usize {
        self.first + self.strings.len()
    }

    pub fn clear(&mut self) {
        self.strings.clear();
    }

    pub fn add(&mut self, code: usize, byte: u8) {
        let (string, slot) = Self::key(code, byte);
        self.slots[slot] = self.strings.len() as u16;
        self.strings.push(string);
    }

    /// Takes a known string from the front of `bytes`, and returns its code.
    pub fn take(&self, bytes: &mut &[u8]) -> usize {
        let mut code = bytes.split_off_first().map_or(0, |&byte| byte.into());
        while let [byte, rest @ ..] = bytes {
            let (string, slot) = Self::key(code, *byte);
            let position = usize::from(self.slots[slot]);
            if self.strings.get(position) != Some(&string) {
                break;
            }
            (code, *bytes) = (self.first + position, rest);
        }
        code
    }

    fn key(code: usize, byte: u8) -> (u32, usize) {
        let hash = code ^ usize::from(byte).wrapping_mul(0x9e5);
        ((code as u32) << 8 | u32::from(byte), hash % (1 << Self::HASH_BITS))
    }
}
