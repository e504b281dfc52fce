//! The checksums of a frame's header (§9.1.8) and of a whole frame (§9.3).

/// A CRC of eight bits is kept in the high byte.
const fn table(polynomial: u16) -> [u16; 256] {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < 256 {
        let (mut crc, mut bit) = ((byte as u16) << 8, 0);
        while bit < 8 {
            (crc, bit) = ((crc << 1) ^ ((crc >> 15) * polynomial), bit + 1);
        }
        (table[byte], byte) = (crc, byte + 1);
    }
    table
}

static HEADER: [u16; 256] = table(0x0700);
static FRAME: [u16; 256] = table(0x8005);

fn step(table: &[u16; 256], crc: u16, byte: u8) -> u16 {
    crc << 8 ^ table[usize::from((crc >> 8) as u8 ^ byte)]
}

pub(super) fn crc8(bytes: &[u8]) -> u8 {
    (bytes.iter().fold(0, |crc, &byte| step(&HEADER, crc, byte)) >> 8) as u8
}

/// Continues `crc` over one more byte.
pub(super) fn crc16_with(crc: u16, byte: u8) -> u16 {
    step(&FRAME, crc, byte)
}

pub(super) fn crc16(bytes: &[u8]) -> u16 {
    bytes.iter().copied().fold(0, crc16_with)
}
