//! Compression methods (§4.4.5, §5).

use std::collections::HashMap;

use quickfuzz_generate::Generate;

use crate::Output;
use crate::archive::node::{Kind, Member};
use crate::archive::symbols::Symbols;
use crate::parts::{Blob, Boundary, Claim, Deflate, Ending, LsbWriter, Number, Put};

#[derive(Generate)]
pub(super) enum Method {
    #[generate(weight = 4)]
    Stored,
    #[generate(weight = 4)]
    Deflated {
        stream: Deflate,
        /// The effort that the flags report.
        #[generate(range = 0..4)]
        effort: u16,
    },
    /// For a file, whose contents these then are.
    #[generate(weight = 0.5)]
    Symbols {
        stream: Symbols,
        is_deflate64: bool,
    },
    Shrunk(Shrink),
    Imploded(Implode),
    /// The frame of Zstandard, around a raw block.
    #[generate(exotic)]
    Zstandard(Claim),
    /// The right header for the method, and then noise.
    #[generate(lie, weight = 3)]
    Undecodable(Foreign, Blob),
}

#[derive(Generate)]
pub(super) enum Foreign {
    Reduced(#[generate(range = 2..=5)] u16),
    Bzip2(#[generate(range = b'0'..=b'9')] u8),
    Lzma { size: Claim, properties: u8, dictionary: Boundary },
    Xz,
    Ppmd(#[generate(range = 0..=u16::MAX)] u16),
    Unknown(u16),
}

/// LZW, whose codes widen only when the stream says so (§5.1).
#[derive(Generate)]
pub(super) struct Shrink {
    /// Widenings before they are needed.
    early_widenings: Number<0, 4>,
    /// The number of codes before a partial clearing, after which all are literals.
    #[generate(range = 1..=40)]
    clear_after: Option<usize>,
    #[generate(lie, range = 256..8192)]
    stray_code: Option<u16>,
    ending: Ending,
}

/// A sliding window with Shannon-Fano trees (§5.3).
#[derive(Generate)]
pub(super) struct Implode {
    large_window: bool,
    literal_tree: bool,
    tree_size: Claim,
    code_length: Claim,
    distance: Claim,
    ending: Ending,
}

/// An entry's data, and what the headers have to say about it.
pub(super) struct Compressed {
    pub method: u16,
    pub version_needed: u8,
    pub flags: u16,
    pub crc: u32,
    pub unpacked_len: usize,
    pub bytes: Vec<u8>,
    /// The extra fields that the method needs.
    pub extra: Vec<u8>,
}

impl Compressed {
    pub fn stored(data: &[u8]) -> Self {
        Self {
            method: 0,
            version_needed: 10,
            flags: 0,
            crc: crc32fast::hash(data),
            unpacked_len: data.len(),
            bytes: data.to_vec(),
            extra: Vec::new(),
        }
    }
}

impl Method {
    pub fn compress(&self, member: &Member<'_>, out: &Output) -> Compressed {
        let (data, mut stream) = (&member.data[..], Output::new(out.room()));
        let (method, version_needed, flags) = match self {
            Self::Deflated { stream: deflate, effort } => {
                deflate.raw(&mut stream, data);
                (8, 20, effort << 1)
            }
            Self::Symbols { stream: symbols, is_deflate64 }
                if matches!(member.node.kind, Kind::File(_)) =>
            {
                let plain = Compressed::stored(&symbols.encode(&mut stream, *is_deflate64));
                let (method, version_needed) = if *is_deflate64 { (9, 21) } else { (8, 20) };
                return Compressed { method, version_needed, bytes: stream.into_bytes(), ..plain };
            }
            Self::Shrunk(shrink) if (1..Shrink::MAX_LEN).contains(&data.len()) => {
                shrink.ending.write(&mut stream, |out| out.put(shrink.compress(data)));
                (1, 10, 0)
            }
            Self::Imploded(implode) if !data.is_empty() => {
                implode.ending.write(&mut stream, |out| implode.compress(out, data));
                (6, 10, u16::from(implode.large_window) << 1 | u16::from(implode.literal_tree) << 2)
            }
            Self::Zstandard(size) => {
                stream.put(b"\x28\xb5\x2f\xfd\xa0");
                stream.le32(size.u32(data.len()));
                stream.put(&(data.len() << 3 | 1).to_le_bytes()[..3]);
                stream.put(data);
                (93, 20, 0)
            }
            Self::Undecodable(foreign, noise) => {
                let method = foreign.start(&mut stream);
                stream.put(noise.bytes());
                (method, 20, 0)
            }
            _ => return Compressed::stored(data),
        };
        let bytes = stream.into_bytes();
        Compressed { method, version_needed, flags, bytes, ..Compressed::stored(data) }
    }
}

impl Foreign {
    /// Writes the start of a stream, and returns the method's number.
    fn start(&self, out: &mut Output) -> u16 {
        match *self {
            Self::Reduced(method) | Self::Unknown(method) => method,
            Self::Bzip2(block_size) => {
                out.put([b'B', b'Z', b'h', block_size]);
                out.put("1AY&SY");
                12
            }
            Self::Lzma { size, properties, dictionary } => {
                out.put([9, 20, size.u8(5), 0, properties]);
                out.le32(dictionary.value(32) as u32);
                out.push(0);
                14
            }
            Self::Xz => {
                out.put(b"\xfd7zXZ\0\0\0");
                out.le32(crc32fast::hash(&[0, 0]));
                95
            }
            Self::Ppmd(parameters) => {
                out.le16(parameters);
                98
            }
        }
    }
}

impl Shrink {
    /// More than this could fill the table of 8,192 codes.
    const MAX_LEN: usize = 7900;
    const CONTROL: u32 = 256;
    const WIDEN: u32 = 1;
    const CLEAR: u32 = 2;

    fn compress(&self, data: &[u8]) -> Vec<u8> {
        let mut codes = self.codes(data);
        if let Some(code) = self.stray_code {
            codes.insert(codes.len() / 2, code.into());
        }
        let (mut bits, mut width) = (LsbWriter::default(), 9);
        let least_width = 9 + u32::from(self.early_widenings.u8()).min(8);
        for (position, code) in codes.into_iter().enumerate() {
            while code >> width != 0 || (position > 0 && width < least_width) {
                bits.put(Self::CONTROL, width);
                bits.put(Self::WIDEN, width);
                width += 1;
            }
            bits.put(code, width);
        }
        bits.finish()
    }

    fn codes(&self, data: &[u8]) -> Vec<u32> {
        let (mut table, mut codes) = (HashMap::new(), Vec::new());
        let mut prefix = u32::from(data[0]);
        for (position, &byte) in data.iter().enumerate().skip(1) {
            if let Some(&longer) = table.get(&(prefix, byte)) {
                prefix = longer;
                continue;
            }
            codes.push(prefix);
            if self.clear_after == Some(codes.len()) {
                codes.extend([Self::CONTROL, Self::CLEAR]);
                codes.extend(data[position..].iter().copied().map(u32::from));
                return codes;
            }
            table.insert((prefix, byte), Self::CONTROL + 1 + table.len() as u32);
            prefix = byte.into();
        }
        codes.push(prefix);
        codes
    }
}

impl Implode {
    /// All the codes of a tree have one length, and each match repeats the byte before it.
    fn compress(&self, out: &mut Output, data: &[u8]) {
        for width in [8, 6, 6].into_iter().skip(usize::from(!self.literal_tree)) {
            let runs_of_16 = 1 << (width - 4);
            out.push(self.tree_size.u8(runs_of_16 - 1));
            out.put(vec![0xf0 | self.code_length.u8(width - 1); runs_of_16]);
        }
        let mut bits = LsbWriter::default();
        let shortest = 2 + usize::from(self.literal_tree);
        for piece in data.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(300)) {
            let literals = if piece.len() > shortest { 1 } else { piece.len() };
            for &byte in &piece[..literals] {
                bits.put(1, 1);
                bits.put(if self.literal_tree { code(byte.into(), 8) } else { byte.into() }, 8);
            }
            if literals < piece.len() {
                self.put_match(&mut bits, (piece.len() - 1 - shortest) as u32);
            }
        }
        out.put(bits.finish());
    }

    fn put_match(&self, bits: &mut LsbWriter, length: u32) {
        let low_bits = 6 + u32::from(self.large_window);
        let distance = self.distance.of(0, low_bits + 6) as u32;
        bits.put(0, 1);
        bits.put(distance, low_bits);
        bits.put(code(distance >> low_bits, 6), 6);
        bits.put(code(length.min(63), 6), 6);
        if length >= 63 {
            bits.put(length - 63, 8);
        }
    }
}

/// The Shannon-Fano code of `symbol` in a tree whose codes all have one width (§5.3.8).
fn code(symbol: u32, width: u32) -> u32 {
    (!symbol).reverse_bits() >> (32 - width)
}
