//! The numbers of DWARF, WebAssembly and xz: seven bits a byte, the lowest first.

pub(crate) const MORE: u8 = 0x80;

pub(crate) fn unsigned(out: &mut Vec<u8>, mut value: u64) {
    while value >= MORE.into() {
        out.push(value as u8 | MORE);
        value >>= 7;
    }
    out.push(value as u8);
}

pub(crate) fn signed(out: &mut Vec<u8>, mut value: i64) {
    while !(-64..64).contains(&value) {
        out.push(value as u8 | MORE);
        value >>= 7;
    }
    out.push(value as u8 & !MORE);
}

/// In exactly `width` bytes, which may be more than it needs.
pub(crate) fn padded(out: &mut Vec<u8>, value: u64, width: usize) {
    for at in 0..width {
        let group = value.unbounded_shr(7 * at as u32) as u8 & !MORE;
        out.push(if at + 1 < width { group | MORE } else { group });
    }
}

/// The unsigned number that `bytes` begin with, and its width.
pub(crate) fn read(bytes: &[u8]) -> Option<(u64, usize)> {
    let width = 1 + bytes.iter().take(10).position(|byte| byte & MORE == 0)?;
    let append = |value: u64, byte: &u8| value << 7 | u64::from(byte & !MORE);
    Some((bytes[..width].iter().rev().fold(0, append), width))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_have_their_encodings() {
        let mut out = Vec::new();
        unsigned(&mut out, 12_857);
        signed(&mut out, -129);
        signed(&mut out, 64);
        padded(&mut out, 1, 3);
        assert_eq!(out, b"\xb9\x64\xff\x7e\xc0\x00\x81\x80\x00");
        assert_eq!(
            [read(&out), read(&out[6..]), read(&out[..1])],
            [Some((12_857, 2)), Some((1, 3)), None]
        );
    }
}
