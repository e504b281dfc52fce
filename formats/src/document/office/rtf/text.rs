//! Groups, text and bytes.

use super::{Bytes, Escapes};
use crate::Output;

/// Writes a group that begins with the control words `start`.
pub(super) fn group(out: &mut Output, start: &str, content: impl FnOnce(&mut Output)) {
    write!(out, "{{{start}");
    content(out);
    out.put("}");
}

impl Escapes {
    pub fn write(&self, out: &mut Output, text: &str) {
        for unit in text.encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ (b'\\' | b'{' | b'}')) => out.put([b'\\', byte]),
                Ok(byte) if byte.is_ascii() => out.push(byte),
                _ => {
                    write!(out, "\\u{} ", unit as i16);
                    for _ in 0..self.fallback_len {
                        if self.is_hex {
                            write!(out, "\\'{:02x}", unit as u8 | 0x80)
                        } else {
                            out.put("?")
                        }
                    }
                }
            }
        }
    }
}

impl Bytes {
    pub fn write(self, out: &mut Output, bytes: &[u8]) {
        const DIGITS: &[u8] = b"0123456789abcdef";
        if let Self::Binary(len) = self {
            write!(out, "\\bin{} ", len.u32(bytes.len()) as i32);
            return out.put(bytes);
        }
        for line in bytes.chunks(64) {
            out.push(b'\n');
            out.extend(
                line.iter().flat_map(|byte| {
                    [byte >> 4, byte & 15].map(|digit| DIGITS[usize::from(digit)])
                }),
            );
        }
        if matches!(self, Self::OddDigits) {
            out.push(b'f');
        }
    }
}
