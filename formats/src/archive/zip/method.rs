//! Compression methods (§4.4.5, §5).

use quickfuzz_generate::Generate;

use crate::Output;
use crate::archive::node::{Kind, Member};
use crate::parts::symbols::{Code, Symbols, Tree};
use crate::parts::{Blob, Boundary, Claim, Deflate, Dictionary, Ending, LsbWriter, Number, Put};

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
    #[generate(weight = 1.5)]
    Symbols {
        stream: Symbols,
        is_deflate64: bool,
    },
    Shrunk(Shrink),
    #[generate(weight = 0.7)]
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
    literals: Option<Tree>,
    lengths: Tree,
    distances: Tree,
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
        Self::new(data, data.to_vec())
    }

    /// What stands for `data` as `bytes`, if the method is to be set later.
    fn new(data: &[u8], bytes: Vec<u8>) -> Self {
        Self {
            method: 0,
            version_needed: 10,
            flags: 0,
            crc: crc32fast::hash(data),
            unpacked_len: data.len(),
            bytes,
            extra: Vec::new(),
        }
    }
}

impl Method {
    pub fn compress(&self, member: &Member<'_>, out: &Output) -> Compressed {
        let (data, mut stream) = (&member.data[..], Output::new(out.room()));
        stream.reserve(data.len() + 64);
        let (method, version_needed, flags) = match self {
            Self::Deflated { stream: deflate, effort } => {
                deflate.raw(&mut stream, data);
                (8, 20, effort << 1)
            }
            Self::Symbols { stream: symbols, is_deflate64 }
                if matches!(member.node.kind, Kind::File(_)) =>
            {
                let data = symbols.encode(&mut stream, *is_deflate64);
                let (method, version_needed) = if *is_deflate64 { (9, 21) } else { (8, 20) };
                return Compressed {
                    method,
                    version_needed,
                    ..Compressed::new(&data, stream.into_bytes())
                };
            }
            Self::Shrunk(shrink) if (1..Shrink::MAX_LEN).contains(&data.len()) => {
                shrink.ending.write(&mut stream, |out| out.put(shrink.compress(data)));
                (1, 10, 0)
            }
            Self::Imploded(implode) if !data.is_empty() => {
                implode.ending.write(&mut stream, |out| implode.compress(out, data));
                (
                    6,
                    10,
                    u16::from(implode.large_window) << 1
                        | u16::from(implode.literals.is_some()) << 2,
                )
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
            _ => {
                stream.put(data);
                (0, 10, 0)
            }
        };
        Compressed { method, version_needed, flags, ..Compressed::new(data, stream.into_bytes()) }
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

    fn codes(&self, mut data: &[u8]) -> Vec<u32> {
        let mut table = Dictionary::new(Self::CONTROL as usize + 1);
        let mut codes = Vec::with_capacity(data.len() + 3);
        loop {
            let code = table.take(&mut data);
            codes.push(code as u32);
            let Some(&next) = data.first() else { return codes };
            if self.clear_after == Some(codes.len()) {
                codes.extend([Self::CONTROL, Self::CLEAR]);
                codes.extend(data.iter().copied().map(u32::from));
                return codes;
            }
            table.add(code, next);
        }
    }
}

impl Implode {
    /// Each match repeats the byte before it.
    fn compress(&self, out: &mut Output, data: &[u8]) {
        let literals = self.literals.as_ref().map(|tree| put_tree(out, tree, 256));
        let codes = [&self.lengths, &self.distances].map(|tree| put_tree(out, tree, 64));
        let mut bits = LsbWriter::default();
        let shortest = 2 + usize::from(literals.is_some());
        for piece in data.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(300)) {
            let spelled = if piece.len() > shortest { 1 } else { piece.len() };
            for &byte in &piece[..spelled] {
                bits.put(1, 1);
                match &literals {
                    Some(code) => code.put(&mut bits, byte.into()),
                    None => bits.put(byte.into(), 8),
                }
            }
            if spelled < piece.len() {
                self.put_match(&mut bits, piece.len() - 1 - shortest, &codes);
            }
        }
        out.put(bits.finish());
    }

    fn put_match(&self, bits: &mut LsbWriter, length: usize, [lengths, distances]: &[Code; 2]) {
        let low_bits = 6 + u32::from(self.large_window);
        let distance = self.distance.of(0, low_bits + 6) as u32;
        bits.put(0, 1);
        bits.put(distance, low_bits);
        distances.put(bits, (distance >> low_bits) as usize);
        lengths.put(bits, length.min(63));
        if length >= 63 {
            bits.put(length as u32 - 63, 8);
        }
    }
}

/// Appends a tree that has all its symbols, as runs of equal lengths (§5.3.7).
fn put_tree(out: &mut Output, tree: &Tree, alphabet: usize) -> Code {
    let code = tree.code(0..alphabet, alphabet, 15);
    let runs = code.lengths.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(16));
    let runs: Vec<_> = runs.map(|run| (run.len() as u8 - 1) << 4 | (run[0].max(1) - 1)).collect();
    out.push(tree.count.u8(runs.len() - 1));
    out.put(runs);
    code.inverted()
}
