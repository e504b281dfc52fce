//! The check of a block's data (§3.4).

use quickfuzz_generate::Generate;
use sha2::{Digest, Sha256};

const CRC_32: u8 = 1;
const CRC_64: u8 = 4;
const SHA_256: u8 = 10;

#[derive(Clone, Copy, Generate)]
pub(in crate::archive) enum Check {
    None,
    Crc32,
    Crc64,
    Sha256,
    /// Its size is known, so a reader may skip it with a warning.
    #[generate(exotic, weight = 2)]
    Reserved(#[generate(with = |s| *s.pick(&[2, 3, 5, 6, 7, 8, 9, 11, 12, 13, 14, 15]))] u8),
}

impl Check {
    pub(super) fn id(self) -> u8 {
        match self {
            Self::None => 0,
            Self::Crc32 => CRC_32,
            Self::Crc64 => CRC_64,
            Self::Sha256 => SHA_256,
            Self::Reserved(id) => id,
        }
    }
}

/// The length of the check whose ID is in the low four bits (§2.1.1.2).
pub(super) fn len(id: u8) -> usize {
    (id & 15).checked_sub(1).map_or(0, |rank| 4 << (rank / 3))
}

/// Zeros for a reserved ID.
pub(super) fn of(id: u8, data: &[u8]) -> Vec<u8> {
    match id & 15 {
        CRC_32 => crc32fast::hash(data).to_le_bytes().to_vec(),
        CRC_64 => crc64(data).to_le_bytes().to_vec(),
        SHA_256 => Sha256::digest(data).to_vec(),
        _ => vec![0; len(id)],
    }
}

/// §6.
fn crc64(data: &[u8]) -> u64 {
    const POLYNOMIAL: u64 = 0xc96c_5795_d787_0f42;
    static TABLE: std::sync::LazyLock<[u64; 256]> = std::sync::LazyLock::new(|| {
        let step = |crc: u64, _| (crc >> 1) ^ ((crc & 1) * POLYNOMIAL);
        std::array::from_fn(|byte| (0..8).fold(byte as u64, step))
    });
    let table = &*TABLE;
    !data.iter().fold(!0, |crc, &byte| table[usize::from(crc as u8 ^ byte)] ^ crc >> 8)
}
