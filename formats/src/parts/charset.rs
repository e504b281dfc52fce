//! Character encodings. Models write UTF-8, and this recodes it.

use crate::Output;

#[derive(Clone, Copy)]
pub(crate) enum Charset {
    Utf8,
    Utf16 { big_endian: bool },
    Utf32 { big_endian: bool },
    Latin1,
    Ascii,
    Ebcdic,
}

/// Code page 37, from the space to the tilde.
const EBCDIC: &[u8; 95] = b"\x40\x5a\x7f\x7b\x5b\x6c\x50\x7d\x4d\x5d\x5c\x4e\x6b\x60\x4b\x61\
    \xf0\xf1\xf2\xf3\xf4\xf5\xf6\xf7\xf8\xf9\x7a\x5e\x4c\x7e\x6e\x6f\
    \x7c\xc1\xc2\xc3\xc4\xc5\xc6\xc7\xc8\xc9\xd1\xd2\xd3\xd4\xd5\xd6\
    \xd7\xd8\xd9\xe2\xe3\xe4\xe5\xe6\xe7\xe8\xe9\xba\xe0\xbb\xb0\x6d\
    \x79\x81\x82\x83\x84\x85\x86\x87\x88\x89\x91\x92\x93\x94\x95\x96\
    \x97\x98\x99\xa2\xa3\xa4\xa5\xa6\xa7\xa8\xa9\xc0\x4f\xd0\xa1";

impl Charset {
    /// Appends the UTF-8 that `encode` writes, in this encoding and perhaps after a byte order
    /// mark. Bytes that are no character stay so: in the wide encodings they become lone surrogates.
    pub fn write(self, out: &mut Output, marked: bool, encode: impl FnOnce(&mut Output)) {
        let width = match self {
            Self::Utf16 { .. } => 2,
            Self::Utf32 { .. } => 4,
            _ => 1,
        };
        if marked {
            self.put_char(out, '\u{feff}');
        }
        if let Self::Utf8 = self {
            return encode(out);
        }
        let mut text = Output::new(out.room() / width);
        encode(&mut text);
        for chunk in text.utf8_chunks() {
            self.put_text(out, chunk.valid());
            chunk.invalid().iter().for_each(|&byte| self.put_unit(out, stray_unit(byte)));
        }
    }

    /// Nearly all of an enormous file is ASCII, which is quicker to recode a run at a time.
    fn put_text(self, out: &mut Output, mut text: &str) {
        while !text.is_empty() {
            let (ascii, rest) = text.split_at(text.bytes().take_while(u8::is_ascii).count());
            match self {
                Self::Utf8 | Self::Latin1 | Self::Ascii => out.put(ascii),
                Self::Utf16 { big_endian } => widen::<2>(out, ascii, big_endian),
                Self::Utf32 { big_endian } => widen::<4>(out, ascii, big_endian),
                Self::Ebcdic => ascii.chars().for_each(|char| self.put_char(out, char)),
            }
            let mut rest = rest.chars();
            rest.next().into_iter().for_each(|char| self.put_char(out, char));
            text = rest.as_str();
        }
    }

    fn put_char(self, out: &mut Output, char: char) {
        match (self, u32::from(char)) {
            (Self::Utf8, _) => out.put(char.encode_utf8(&mut [0; 4])),
            (Self::Utf16 { .. }, 0x1_0000..) => {
                for unit in char.encode_utf16(&mut [0; 2]) {
                    self.put_unit(out, (*unit).into());
                }
            }
            (Self::Ebcdic, code @ 0x20..=0x7e) => out.push(EBCDIC[code as usize - 0x20]),
            (Self::Ebcdic, 0x09) => out.push(0x05),
            (Self::Ebcdic, 0x0a) => out.push(0x25),
            // Letters and digits can stand wherever the missing character could, even in a name.
            (Self::Latin1, code @ 0x100..) | (Self::Ascii | Self::Ebcdic, code @ 0x80..) => {
                format!("u{code:x}").chars().for_each(|char| self.put_char(out, char));
            }
            (_, code) => self.put_unit(out, code),
        }
    }

    fn put_unit(self, out: &mut Output, unit: u32) {
        match self {
            Self::Utf16 { big_endian: true } => out.put((unit as u16).to_be_bytes()),
            Self::Utf16 { big_endian: false } => out.put((unit as u16).to_le_bytes()),
            Self::Utf32 { big_endian: true } => out.put(unit.to_be_bytes()),
            Self::Utf32 { big_endian: false } => out.put(unit.to_le_bytes()),
            _ => out.push(unit as u8),
        }
    }
}

fn widen<const WIDTH: usize>(out: &mut Output, ascii: &str, big_endian: bool) {
    let (start, low) = (out.len(), if big_endian { WIDTH - 1 } else { 0 });
    out.resize(start + WIDTH * ascii.len(), 0);
    out[start..]
        .chunks_exact_mut(WIDTH)
        .zip(ascii.bytes())
        .for_each(|(unit, byte)| unit[low] = byte);
}

/// A surrogate whose low byte is `byte`: a leading one for what would start a character.
fn stray_unit(byte: u8) -> u32 {
    u32::from(byte) | if byte >= 0xc0 { 0xd800 } else { 0xdc00 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_and_stray_bytes_are_recoded() {
        let recoded = |charset: Charset, marked| {
            let text = |out: &mut Output| out.put(b"<\xc3\xa9\xf0\x90\x80\x80\xff");
            Output::new(100).nested(|out| charset.write(out, marked, text))
        };
        let utf16 = recoded(Charset::Utf16 { big_endian: true }, true);
        assert_eq!(utf16, b"\xfe\xff\0<\0\xe9\xd8\0\xdc\0\xd8\xff");
        assert_eq!(
            recoded(Charset::Utf32 { big_endian: false }, false)[..8],
            *b"<\0\0\0\xe9\0\0\0"
        );
        assert_eq!(recoded(Charset::Latin1, false), b"<\xe9u10000\xff");
        assert_eq!(recoded(Charset::Ebcdic, false)[..4], *b"\x4c\xa4\x85\xf9");
    }
}
