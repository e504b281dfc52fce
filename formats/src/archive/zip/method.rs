//! Compression methods (§4.4.5, §5).

use quickfuzz_generate::Generate;

use super::legacy::{Implode, Shrink};
use crate::Output;
use crate::archive::lzma::Lzma;
use crate::archive::node::Kind;
use crate::archive::ppmd::Ppmd;
use crate::archive::{bzip2, xz, zstd};
use crate::parts::symbols::Symbols;
use crate::parts::{Blob, Boundary, Claim, Deflate, Put};

pub(super) const STORED: u16 = 0;
const SHRUNK: u16 = 1;
const IMPLODED: u16 = 6;
pub(super) const DEFLATED: u16 = 8;
const DEFLATE64: u16 = 9;
pub(super) const BZIP2: u16 = 12;
pub(super) const LZMA: u16 = 14;
pub(super) const ZSTANDARD: u16 = 93;
pub(super) const XZ: u16 = 95;
const PPMD: u16 = 98;

/// The version of the LZMA SDK that an entry of that method begins with.
pub(super) const LZMA_VERSION: [u8; 2] = [9, 20];

/// Longer data is stored, as the methods newer than deflate would take most of the model's time.
const LONGEST_FOR_SLOW_METHODS: usize = 1024;
const LONGEST_FOR_PPMD: usize = 128;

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
    #[generate(weight = 0.1)]
    Bzip2(Box<bzip2::Compressor>),
    /// §5.8.8: after the size of its properties.
    #[generate(exotic, weight = 0.6)]
    Lzma(Claim, Lzma),
    #[generate(exotic, weight = 0.5)]
    Zstandard(Box<zstd::Compressor>),
    #[generate(exotic, weight = 0.3)]
    Xz(xz::Compressor),
    #[generate(exotic, weight = 0.6)]
    Ppmd(Ppmd),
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
    pub fn stored(data: Vec<u8>) -> Self {
        let unpacked = Self::new(&data, Vec::new());
        Self { bytes: data, ..unpacked }
    }

    /// What stands for `data` as `bytes`, if the method is to be set later.
    fn new(data: &[u8], bytes: Vec<u8>) -> Self {
        Self {
            method: STORED,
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
    pub fn compress(&self, data: Vec<u8>, kind: &Kind, out: &Output) -> Compressed {
        let mut stream = Output::new(out.room());
        if let (Self::Symbols { stream: symbols, is_deflate64 }, Kind::File(_)) = (self, kind) {
            let data = symbols.encode(&mut stream, *is_deflate64);
            let (method, version_needed) =
                if *is_deflate64 { (DEFLATE64, 21) } else { (DEFLATED, 20) };
            let packed = Compressed::new(&data, stream.into_bytes());
            return Compressed { method, version_needed, ..packed };
        }
        let Some((method, version_needed, flags)) = self.write(&mut stream, &data) else {
            return Compressed::stored(data);
        };
        Compressed { method, version_needed, flags, ..Compressed::new(&data, stream.into_bytes()) }
    }

    /// Returns the method's number, the version needed and the flags, unless `data` is to be stored.
    fn write(&self, out: &mut Output, data: &[u8]) -> Option<(u16, u8, u16)> {
        let is_short = data.len() <= LONGEST_FOR_SLOW_METHODS;
        Some(match self {
            Self::Deflated { stream, effort } => {
                stream.raw(out, data);
                (DEFLATED, 20, effort << 1)
            }
            Self::Shrunk(shrink) if (1..Shrink::MAX_LEN).contains(&data.len()) => {
                shrink.compress(out, data);
                (SHRUNK, 10, 0)
            }
            Self::Imploded(implode) if !data.is_empty() => {
                implode.compress(out, data);
                (IMPLODED, 10, implode.flags())
            }
            Self::Bzip2(compressor) if is_short => {
                compressor.compress(out, data);
                (BZIP2, 46, 0)
            }
            Self::Lzma(size, lzma) if is_short => {
                out.put(LZMA_VERSION);
                out.le16(size.u16(lzma.header().len()));
                out.put(lzma.header());
                lzma.compress(out, data);
                (LZMA, 63, u16::from(lzma.has_end_marker) << 1)
            }
            Self::Zstandard(compressor) if is_short => {
                compressor.compress(out, data);
                (ZSTANDARD, 20, 0)
            }
            Self::Xz(compressor) if is_short => {
                compressor.compress(out, data);
                (XZ, 20, 0)
            }
            Self::Ppmd(ppmd) if data.len() <= LONGEST_FOR_PPMD => {
                ppmd.compress_for_zip(out, data);
                (PPMD, 63, 0)
            }
            Self::Undecodable(foreign, noise) => {
                let method = foreign.start(out);
                out.put(noise.bytes());
                (method, 20, 0)
            }
            _ => return None,
        })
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
                BZIP2
            }
            Self::Lzma { size, properties, dictionary } => {
                out.put(LZMA_VERSION);
                out.put([size.u8(5), 0, properties]);
                out.le32(dictionary.value(32) as u32);
                out.push(0);
                LZMA
            }
            Self::Xz => {
                out.put(b"\xfd7zXZ\0\0\0");
                out.le32(crc32fast::hash(&[0, 0]));
                XZ
            }
            Self::Ppmd(parameters) => {
                out.le16(parameters);
                PPMD
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use quickfuzz_generate::{Generate, Generator};

    use super::*;
    use crate::archive::zip::records::{Central, Header, Totals};
    use crate::parts::Fill;

    /// Entries of up to `longest` bytes, each with its data.
    fn entries<T: Generate>(method: fn(T) -> Method, longest: usize) -> Vec<(Compressed, Vec<u8>)> {
        const COUNT: usize = 40;
        let generator = Generator::<(T, Fill)>::new().unwrap();
        let entry = |seed: usize| {
            let (settings, fill) = generator.generate(seed as u64);
            let data = fill.bytes(longest * seed / COUNT);
            (method(settings).compress(data.clone(), &Kind::Fifo, &Output::new(1 << 20)), data)
        };
        (0..=COUNT).map(entry).collect()
    }

    fn archive(entries: &[Compressed]) -> Output {
        let [mut out, mut directory] = [0; 2].map(|_| Output::new(1 << 20));
        for (entry, name) in entries.iter().zip((0..).map(|at: u32| at.to_string())) {
            let header = Header {
                version_needed: entry.version_needed.into(),
                flags: entry.flags,
                method: entry.method,
                crc: entry.crc,
                packed: entry.bytes.len() as u32,
                unpacked: entry.unpacked_len as u32,
                name_len: name.len() as u16,
                name: name.as_bytes(),
                ..Header::default()
            };
            Central { header, offset: out.len() as u32, ..Central::default() }
                .write(&mut directory);
            header.write_local(&mut out);
            out.put(&entry.bytes);
        }
        let offset = out.len();
        out.put(&*directory);
        Totals::new(entries.len(), offset, out.len()).write_end(&mut out, 0);
        out
    }

    /// unzip lacks most of these, so the test of valid files cannot have them.
    #[test]
    fn seven_zip_finds_the_data_of_each_newer_method() {
        for (method, entries) in [
            (BZIP2, entries(Method::Bzip2, LONGEST_FOR_SLOW_METHODS)),
            (LZMA, entries(|lzma| Method::Lzma(Claim::True, lzma), LONGEST_FOR_SLOW_METHODS)),
            (ZSTANDARD, entries(Method::Zstandard, LONGEST_FOR_SLOW_METHODS)),
            (XZ, entries(Method::Xz, LONGEST_FOR_SLOW_METHODS)),
            (PPMD, entries(Method::Ppmd, LONGEST_FOR_PPMD)),
        ] {
            let (entries, data): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
            assert!(entries.iter().all(|entry| entry.method == method), "{method}");
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, &*archive(&entries)).unwrap();
            let printed =
                Command::new("7z").args(["x", "-so", "-tzip"]).arg(file.path()).output().unwrap();
            assert!(printed.status.success(), "{method}: {}", printed.stderr.escape_ascii());
            assert!(printed.stdout == data.concat(), "{method}");
        }
    }
}
