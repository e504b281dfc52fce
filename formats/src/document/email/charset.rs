//! Character sets (RFC 2046 §4.1.2). Readers convert them, so the bytes must be legal in each.

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use quickfuzz_generate::Generate;

use crate::parts::{Blob, words};

#[derive(Clone, Copy, Generate)]
pub(super) enum Charset {
    Ascii,
    #[generate(weight = 3)]
    Utf8,
    SingleByte(SingleByteCharset),
    DoubleByte(DoubleByteCharset),
    /// RFC 1468.
    Iso2022Jp,
    /// RFC 2152.
    Utf7,
    /// RFC 2781.
    Utf16 {
        is_big_endian: bool,
    },
    /// UTF-8 under another name.
    #[generate(lie)]
    Mislabelled(AnyCharset),
    /// Bytes that are no text.
    #[generate(lie)]
    Garbled(AnyCharset, Blob),
}

words! {
    /// Each has a letter for every byte from 0xc0 on.
    pub(super) SingleByteCharset = "iso-8859-1 ISO-8859-2 iso-8859-5 iso-8859-15 latin1 \
        windows-1251 windows-1252 koi8-r macintosh";
    /// Each has a row of characters that begin with 0xb0.
    pub(super) DoubleByteCharset = "euc-jp gb2312 gbk gb18030 euc-kr ks_c_5601-1987 big5";
    pub(super) AnyCharset = [
        "utf-8", "us-ascii", "utf-16", "utf-32", "utf-7", "shift_jis", "iso-2022-jp", "iso-2022-kr",
        "gb18030", "iso-10646", "iso-8859-", "iso-8859-99", "iso8859-1", "windows-cp1252",
        "unknown-8bit", "x-unknown", "",
    ];
}

impl Charset {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ascii => "us-ascii",
            Self::Utf8 => "UTF-8",
            Self::SingleByte(name) => name.0,
            Self::DoubleByte(name) => name.0,
            Self::Iso2022Jp => "ISO-2022-JP",
            Self::Utf7 => "utf-7",
            Self::Utf16 { .. } => "utf-16",
            Self::Mislabelled(name) | Self::Garbled(name, _) => name.0,
        }
    }

    /// A character that the set lacks becomes one that it has.
    pub fn bytes(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 | Self::Mislabelled(_) => text.into(),
            Self::Garbled(_, bytes) => bytes.bytes(),
            Self::Utf16 { is_big_endian } => {
                let order = if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(order).collect()
            }
            _ => {
                let mut bytes = Vec::with_capacity(text.len());
                text.chars().for_each(|char| self.push(&mut bytes, char));
                bytes
            }
        }
    }

    fn push(self, bytes: &mut Vec<u8>, char: char) {
        let cell = char as u8 % 64;
        match self {
            Self::Utf7 if !char.is_ascii() || "+\\~".contains(char) => {
                let units = char.encode_utf16(&mut [0; 2]).to_vec();
                let units: Vec<_> = units.into_iter().flat_map(u16::to_be_bytes).collect();
                bytes.extend(format!("+{}-", BASE64_STANDARD_NO_PAD.encode(units)).bytes());
            }
            _ if char.is_ascii() => bytes.push(char as u8),
            Self::SingleByte(_) => bytes.push(0xc0 + cell),
            Self::DoubleByte(_) => bytes.extend([0xb0, 0xa1 + cell]),
            Self::Iso2022Jp => {
                bytes.extend([0x1b, b'$', b'B', 0x30, 0x21 + cell, 0x1b, b'(', b'B'])
            }
            _ => bytes.push(b'?'),
        }
    }
}
