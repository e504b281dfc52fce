//! Encrypted entries.

use std::sync::LazyLock;

use quickfuzz_generate::Generate;

use super::method::Compressed;
use crate::parts::{Blob, Checksum, Claim, Fill, Put};

/// What opens the entries of the traditional cipher, as in `unzip -P x`.
const PASSWORD: &[u8] = b"x";

#[derive(Generate)]
pub(super) enum Cipher {
    /// The traditional cipher (§6.1).
    #[generate(weight = 3)]
    ZipCrypto { salt: Fill, check: Checksum },
    /// WinZip's framing (appendix E), which no password opens.
    Aes {
        #[generate(range = 1..=2)]
        version: u8,
        #[generate(range = 0..=4)]
        strength: u8,
        salt: Fill,
    },
    /// The decryption header of PKWARE's own scheme (§7.2.4), which no password opens.
    Strong { iv_size: Claim, size: Claim, random: Blob, random_size: Claim },
}

impl Cipher {
    /// `check_byte` is what tells a reader that it has the right password.
    pub fn encrypt(&self, body: &mut Compressed, check_byte: u8) {
        body.flags |= 1;
        body.version_needed = body.version_needed.max(20);
        match self {
            Self::ZipCrypto { salt, check } => {
                let check = check.of(check_byte.into()) as u8;
                body.bytes.splice(..0, salt.bytes(11).into_iter().chain([check]));
                let mut keys = Keys::new();
                body.bytes.iter_mut().for_each(|byte| *byte = keys.encrypt(*byte));
            }
            Self::Aes { version, strength, salt } => {
                body.extra.extend([0x01, 0x99, 7, 0, *version, 0, b'A', b'E', *strength]);
                body.extra.le16(std::mem::replace(&mut body.method, 99));
                body.bytes.splice(..0, salt.bytes(6 + 4 * usize::from(*strength)));
                body.bytes.extend(salt.bytes(10));
            }
            Self::Strong { iv_size, size, random, random_size } => {
                const AES_256: u16 = 0x6610;
                let mut header = Vec::new();
                header.le16(iv_size.u16(16));
                header.extend(random.fill.bytes(16));
                header.le32(size.u32(32 + random.len));
                for field in [3, AES_256, 256, 1, random_size.u16(random.len)] {
                    header.le16(field);
                }
                header.extend(random.bytes());
                header.le32(0);
                header.le16(16);
                header.extend(random.fill.bytes(16));
                body.bytes.splice(..0, header);
                body.flags |= 1 << 6;
            }
        }
    }
}

/// The state of the traditional cipher (§6.1.5).
struct Keys([u32; 3]);

impl Keys {
    fn new() -> Self {
        let mut keys = Self([0x1234_5678, 0x2345_6789, 0x3456_7890]);
        PASSWORD.iter().for_each(|&byte| _ = keys.encrypt(byte));
        keys
    }

    fn encrypt(&mut self, byte: u8) -> u8 {
        let [first, second, third] = &mut self.0;
        let mask = (*third | 2).wrapping_mul((*third | 2) ^ 1) >> 8;
        *first = crc_step(*first, byte);
        *second = second.wrapping_add(*first & 0xff).wrapping_mul(134_775_813).wrapping_add(1);
        *third = crc_step(*third, (*second >> 24) as u8);
        byte ^ mask as u8
    }
}

/// CRC-32's register after one more byte, without the inversions at either end.
fn crc_step(register: u32, byte: u8) -> u32 {
    static TABLE: LazyLock<[u32; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| {
            let mut hasher = crc32fast::Hasher::new_with_initial(!0);
            hasher.update(&[byte as u8]);
            !hasher.finalize()
        })
    });
    TABLE[usize::from(register as u8 ^ byte)] ^ register >> 8
}
