//! The coders of a folder, and the streams between them. The methods' IDs are in `Methods.txt`.

use rand::RngCore;

use super::cipher::Aes;
use super::records::{Coder, FolderRecord, PackedStream};
use super::{Bcj2, Codec, Filter, GraphFault, Stream};
use crate::Output;
use crate::archive::lzma::{EVEN, Lzma, RangeEncoder, compress_chunks, filter};
use crate::parts::Put;

pub(super) const COPY: u32 = 0;
pub(super) const LZMA: u32 = 0x03_0101;
pub(super) const LZMA2: u32 = 0x21;
pub(super) const DEFLATE: u32 = 0x04_0108;
pub(super) const BZIP2: u32 = 0x04_0202;
pub(super) const ZSTANDARD: u32 = 0x04f7_1101;
const DEFLATE64: u32 = 0x04_0109;
pub(super) const PPMD: u32 = 0x03_0401;
const AES: u32 = 0x06f1_0701;
const BCJ2: u32 = 0x0303_011b;
const SWAP2: u32 = 0x02_0302;
const SWAP4: u32 = 0x02_0304;

/// The filters that xz has too, with the IDs that it gives them.
pub(super) const FILTERS: [(u32, u8); 9] = [
    (0x03, filter::DELTA),
    (0x0303_0103, filter::X86),
    (0x0303_0205, filter::POWER_PC),
    (0x0303_0401, filter::IA_64),
    (0x0303_0501, filter::ARM),
    (0x0303_0701, filter::THUMB),
    (0x0303_0805, filter::SPARC),
    (0x0a, filter::ARM_64),
    (0x0b, filter::RISC_V),
];

/// For a lie. After those above come RAR 2.9, ZIP's cipher, and one that does not exist.
pub(super) const METHODS: &[u32] = &[
    COPY,
    LZMA,
    LZMA2,
    DEFLATE,
    BZIP2,
    ZSTANDARD,
    DEFLATE64,
    PPMD,
    AES,
    BCJ2,
    SWAP4,
    FILTERS[0].0,
    FILTERS[1].0,
    0x04_0303,
    0x06f1_0101,
    0x7f,
];

/// A folder that is being built, from its packed streams up to its data.
#[derive(Default)]
pub(super) struct Graph {
    record: FolderRecord,
    packed: Vec<Vec<u8>>,
}

/// What a coder reads.
pub(super) enum Source {
    Packed(Vec<u8>),
    /// The output of the coder with this number.
    Coder(usize),
}

impl Graph {
    /// Adds a coder that makes `unpack_size` bytes of its sources.
    pub fn add(
        &mut self,
        method: u32,
        properties: &[u8],
        sources: Vec<Source>,
        unpack_size: usize,
    ) -> Source {
        let FolderRecord { coders, bind_pairs, packed, .. } = &mut self.record;
        coders.push(Coder {
            method,
            properties: properties.into(),
            inputs: sources.len(),
            unpack_size,
        });
        for source in sources {
            let input = bind_pairs.len() + packed.len();
            match source {
                Source::Coder(output) => bind_pairs.push([input, output]),
                Source::Packed(bytes) => {
                    packed.push(PackedStream { input, size: bytes.len(), crc: None });
                    self.packed.push(bytes);
                }
            }
        }
        Source::Coder(coders.len() - 1)
    }

    /// A source of `bytes`, which are packed as they are or encrypted.
    fn source(&mut self, bytes: Vec<u8>, cipher: Option<&Aes>) -> Source {
        let Some(cipher) = cipher else { return Source::Packed(bytes) };
        let len = bytes.len();
        self.add(AES, &cipher.properties(), vec![Source::Packed(cipher.encrypt(bytes))], len)
    }

    /// Appends the packed streams.
    pub fn finish(mut self, out: &mut Output, has_pack_crcs: bool) -> FolderRecord {
        for (stream, bytes) in self.record.packed.iter_mut().zip(self.packed) {
            stream.crc = has_pack_crcs.then(|| crc32fast::hash(&bytes));
            out.put(bytes);
        }
        self.record
    }
}

impl Codec {
    pub fn add(
        &self,
        graph: &mut Graph,
        data: &[u8],
        cipher: Option<&Aes>,
        out: &Output,
    ) -> Source {
        let mut packed = Output::new(out.room());
        let (method, properties) = self.compress(&mut packed, data);
        let source = graph.source(packed.into_bytes(), cipher);
        graph.add(method, &properties, vec![source], data.len())
    }

    /// Whether it can be given the enormous data of an extreme without slowing the whole model.
    pub fn is_quick(&self) -> bool {
        matches!(self, Self::Copy | Self::Deflate(_))
    }

    /// Returns the method and its properties.
    fn compress(&self, out: &mut Output, data: &[u8]) -> (u32, Vec<u8>) {
        match self {
            Self::Copy => out.put(data),
            Self::Lzma(lzma) => lzma.compress(out, data),
            Self::Lzma2(properties, size) => compress_chunks(out, data, *properties, *size),
            Self::Ppmd(ppmd) => ppmd.compress_for_7z(out, data),
            Self::Deflate(deflate) => deflate.raw(out, data),
            Self::Bzip2(compressor) => compressor.compress(out, data),
            Self::Zstandard(compressor) => _ = compressor.compress(out, data),
        }
        match self {
            Self::Copy => (COPY, Vec::new()),
            Self::Lzma(lzma) => (LZMA, lzma.header().into()),
            Self::Lzma2(_, size) => (LZMA2, vec![size.code()]),
            Self::Ppmd(ppmd) => (PPMD, ppmd.header().into()),
            Self::Deflate(_) => (DEFLATE, Vec::new()),
            Self::Bzip2(_) => (BZIP2, Vec::new()),
            // The version of the library, the level, and two reserved bytes.
            Self::Zstandard(_) => (ZSTANDARD, vec![1, 5, 3, 0, 0]),
        }
    }
}

impl Stream {
    /// Adds the coders that give `data`. Chosen symbols replace it.
    pub fn add(
        &self,
        graph: &mut Graph,
        data: &mut Vec<u8>,
        bcj2: Option<&Bcj2>,
        cipher: Option<&Aes>,
        out: &Output,
    ) -> Source {
        let mut packed = Output::new(out.room());
        let (method, properties, decoded) = match self {
            Self::Files(codec) => {
                let main = |graph: &mut Graph, data: &[u8]| codec.add(graph, data, cipher, out);
                return match bcj2 {
                    Some(bcj2) => bcj2.add(graph, data, &main, out),
                    None => main(graph, data),
                };
            }
            Self::LzmaPackets(lzma, packets) => {
                (LZMA, lzma.header().into(), lzma.encode(&mut packed, packets))
            }
            Self::Lzma2Chunks(size, chunks) => {
                (LZMA2, vec![size.code()], chunks.encode(&mut packed, *size))
            }
            Self::DeflateSymbols { symbols, is_deflate64 } => {
                let method = if *is_deflate64 { DEFLATE64 } else { DEFLATE };
                (method, Vec::new(), symbols.encode(&mut packed, *is_deflate64))
            }
        };
        *data = decoded;
        let source = graph.source(packed.into_bytes(), cipher);
        graph.add(method, &properties, vec![source], data.len())
    }
}

impl Filter {
    /// Adds the coder, and decodes `data` as it will.
    pub fn add(self, graph: &mut Graph, source: Source, data: &mut [u8]) -> Source {
        let properties = if let Self::Delta(distance) = self { &[distance][..] } else { &[] };
        let mut undo = |id| {
            filter::undo(id, properties, data);
            FILTERS.iter().find(|filter| filter.1 == id).map_or(COPY, |filter| filter.0)
        };
        let method = match self {
            Self::Delta(_) => undo(filter::DELTA),
            Self::X86 => undo(filter::X86),
            Self::PowerPc => undo(filter::POWER_PC),
            Self::Ia64 => undo(filter::IA_64),
            Self::Arm => undo(filter::ARM),
            Self::Thumb => undo(filter::THUMB),
            Self::Sparc => undo(filter::SPARC),
            Self::Arm64 => undo(filter::ARM_64),
            Self::RiscV => undo(filter::RISC_V),
            Self::Swap2 | Self::Swap4 => {
                let (method, width) = if let Self::Swap2 = self { (SWAP2, 2) } else { (SWAP4, 4) };
                data.chunks_exact_mut(width).for_each(<[u8]>::reverse);
                method
            }
        };
        graph.add(method, properties, vec![source], data.len())
    }
}

impl Bcj2 {
    /// The coders and the packed streams are in 7-Zip's order, the only one that some readers know.
    fn add(
        &self,
        graph: &mut Graph,
        data: &[u8],
        add_main: &dyn Fn(&mut Graph, &[u8]) -> Source,
        out: &Output,
    ) -> Source {
        let [main, calls, jumps, choices] = self.split(data);
        let [jumps, calls] = [jumps, calls].map(|targets| match &self.targets {
            Some(lzma) => {
                let packed = out.nested(|out| Lzma::compress(lzma, out, &targets));
                graph.add(LZMA, &lzma.header(), vec![Source::Packed(packed)], targets.len())
            }
            None => Source::Packed(targets),
        });
        let choices =
            Source::Packed(out.nested(|out| self.ending.write(out, |out| out.put(choices))));
        let sources = vec![add_main(graph, &main), calls, jumps, choices];
        let source = graph.add(BCJ2, &[], sources, data.len());
        if self.targets.is_some() {
            graph.record.bind_pairs.sort_by_key(|&[_, output]| output);
            for (a, b) in [(0, 2), (1, 3), (2, 3)] {
                graph.packed.swap(a, b);
                graph.record.packed.swap(a, b);
            }
        }
        source
    }

    /// The main stream, the targets of calls, those of jumps, and which branches were converted.
    fn split(&self, data: &[u8]) -> [Vec<u8>; 4] {
        let [mut main, mut calls, mut jumps] = [const { Vec::new() }; 3];
        let (mut range, mut probabilities) = (RangeEncoder::default(), [EVEN; 258]);
        let (mut rng, mut at) = (self.choices.rng(), 0_usize);
        while let Some(&byte) = data.get(at) {
            let previous = at.checked_sub(1).map_or(0, |at| data[at]);
            main.push(byte);
            at += 1;
            let (context, targets) = match (previous, byte) {
                (_, 0xe8) => (usize::from(previous), &mut calls),
                (_, 0xe9) => (256, &mut jumps),
                (0x0f, 0x80..=0x8f) => (257, &mut jumps),
                _ => continue,
            };
            let operand = data[at..].first_chunk().filter(|_| rng.next_u32() & 3 != 0);
            range.bit(&mut probabilities[context], operand.is_some());
            if let Some(&operand) = operand {
                at += 4;
                targets.be32(u32::from_le_bytes(operand).wrapping_add(at as u32));
            }
        }
        [main, calls, jumps, range.finish()]
    }
}

impl GraphFault {
    pub fn apply(self, record: &mut FolderRecord) {
        let count = record.coders.len();
        match self {
            Self::Rebound(pair, output) => {
                let pair = usize::from(pair) % record.bind_pairs.len().max(1);
                if let Some(pair) = record.bind_pairs.get_mut(pair) {
                    pair[1] = output.of(count, 32) as usize;
                }
            }
            Self::Method(coder, method) => {
                record.coders[usize::from(coder) % count].method = method
            }
            Self::Properties(coder, properties) => {
                record.coders[usize::from(coder) % count].properties = properties.bytes();
            }
            Self::NoSubstreams => record.substreams.clear(),
        }
    }
}
