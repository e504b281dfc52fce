//! The coder that encrypts: AES-256 in CBC mode, with a key from SHA-256.

use aes::Aes256Enc;
use aes::cipher::{BlockEncrypt, KeyInit};
use quickfuzz_generate::Generate;
use sha2::{Digest, Sha256};

use crate::parts::{Fill, Number};

/// "x" in UTF-16, as in `7z -px`.
const PASSWORD: &[u8] = b"x\0";

/// As a number of cycles, it says that the key is the salt and the password themselves.
const UNHASHED: u8 = 0x3f;

#[derive(Generate)]
pub(super) struct Aes {
    /// The password is hashed 2ⁿ times, or not at all.
    #[generate(chance = 0.9)]
    cycles: Option<Number<0, 5>>,
    #[generate(chance = 0.5, range = 1..=16)]
    salt_len: Option<u8>,
    #[generate(range = 0..=16)]
    iv_len: u8,
    fill: Fill,
    #[generate(lie)]
    is_unpadded: bool,
}

impl Aes {
    pub fn properties(&self) -> Vec<u8> {
        let (salt, iv) = (self.salt_len.unwrap_or(0), self.iv_len);
        let cycles = self.cycles.map_or(UNHASHED, |cycles| cycles.value(6) as u8);
        let mut properties = vec![u8::from(salt > 0) << 7 | u8::from(iv > 0) << 6 | cycles];
        if salt + iv > 0 {
            properties.push(salt.saturating_sub(1) << 4 | iv.saturating_sub(1));
            properties.extend(self.fill.bytes((salt + iv).into()));
        }
        properties
    }

    pub fn encrypt(&self, mut data: Vec<u8>) -> Vec<u8> {
        let properties = self.properties();
        let salt_and_iv = properties.get(2..).unwrap_or_default();
        let (salt, iv) = salt_and_iv.split_at(self.salt_len.unwrap_or(0).into());
        let cipher = Aes256Enc::new(&self.key(salt).into());
        let (len, mut previous) = (data.len(), aes::Block::default());
        previous[..iv.len()].copy_from_slice(iv);
        data.resize(len.next_multiple_of(previous.len()), 0);
        for block in data.chunks_mut(previous.len()) {
            previous.iter_mut().zip(&*block).for_each(|(mask, byte)| *mask ^= byte);
            cipher.encrypt_block(&mut previous);
            block.copy_from_slice(&previous);
        }
        data.truncate(if self.is_unpadded { len } else { data.len() });
        data
    }

    fn key(&self, salt: &[u8]) -> [u8; 32] {
        let secret = [salt, PASSWORD].concat();
        let Some(cycles) = self.cycles else {
            return std::array::from_fn(|at| secret.get(at).copied().unwrap_or(0));
        };
        let mut hasher = Sha256::new();
        for round in 0..1u64 << cycles.usual() {
            hasher.update(&secret);
            hasher.update(round.to_le_bytes());
        }
        hasher.finalize().into()
    }
}
