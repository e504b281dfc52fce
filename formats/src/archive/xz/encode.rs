//! Writes an [`Xz`].

use super::{
    Architecture, Block, BlockFault, BlockHeader, Body, Check, Compressor, File, Filter, Further,
    Stream, StreamFault, WrongInteger, Xz, check,
};
use crate::archive::lzma::{DictionarySize, Properties, compress_chunks, filter};
use crate::archive::{claim, told};
use crate::parts::{Checksum, Part, Put, leb128};
use crate::{Encode, Output};

pub(super) const HEADER_MAGIC: &[u8] = b"\xfd7zXZ\0";
pub(super) const FOOTER_MAGIC: &[u8] = b"YZ";
pub(super) const HAS_COMPRESSED_SIZE: u8 = 0x40;
pub(super) const HAS_UNCOMPRESSED_SIZE: u8 = 0x80;
pub(super) const LZMA2: u8 = 0x21;

/// A block's two sizes, as the index gives them (§4.3).
type Record = Vec<u8>;

impl Encode for Xz {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| match &self.file {
            File::Streams(first, rest) => {
                first.encode(out);
                rest.iter().for_each(|further| further.encode(out));
            }
            File::Tar(tar, compressor) => compressor.compress(out, &tar.bytes(out)),
            File::Alone(alone) => alone.encode(out),
            File::Lzip(lzip) => lzip.encode(out),
        });
    }
}

impl Further {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Stream(stream) => stream.encode(out),
            Self::Padding(words) => out.put(vec![0; 4 * words]),
            Self::LongPadding(times) => Part::Many(*times).write(out, |out| out.le32(0)),
            Self::Repeated(stream, times) => {
                Part::Many(*times).write(out, |out| stream.encode(out))
            }
            Self::UnevenPadding(len) => out.put(vec![0; *len]),
            Self::Garbage(bytes) => out.put(bytes.bytes()),
        }
    }
}

impl Compressor {
    pub const USUAL: Self = Self {
        check: Check::Crc32,
        properties: Properties::Usual,
        dictionary: DictionarySize::USUAL,
    };

    /// Appends `data` as a stream.
    pub fn compress(&self, out: &mut Output, data: &[u8]) {
        let Self { check, properties, dictionary } = *self;
        let header = BlockHeader {
            has_compressed_size: false,
            has_uncompressed_size: false,
            filters: Vec::new(),
            dictionary,
            spare_padding: None,
            fault: None,
        };
        let packed = out.nested(|out| compress_chunks(out, data, properties, dictionary));
        Stream { check, blocks: Vec::new(), is_empty: false, fault: None }.enclose(out, |out| {
            vec![header.put_block(out, &packed, data.len(), &check::of(check.id(), data))]
        });
    }
}

impl Stream {
    fn encode(&self, out: &mut Output) {
        self.enclose(out, |out| {
            let blocks = self.blocks.iter().filter(|_| !self.is_empty);
            blocks.flat_map(|block| block.encode(out, self.check)).collect()
        });
    }

    /// Appends the header, what `blocks` writes, the index and the footer.
    fn enclose(&self, out: &mut Output, blocks: impl FnOnce(&mut Output) -> Vec<Record>) {
        let (fault, bit) = (self.fault, |bit: Option<u8>| bit.map_or(0, |bit| 1 << bit));
        let flags = u16::from(self.check.id()) | bit(told!(fault, StreamFault::ReservedFlag));
        out.put(HEADER_MAGIC);
        out.be16(flags);
        out.le32(crc(&flags.to_be_bytes(), matches!(fault, Some(StreamFault::HeaderCrc))));

        let mut records = blocks(out);
        if let Some(StreamFault::RecordOrder(order)) = fault {
            order.apply(&mut records);
        }
        let mut index = vec![0];
        put_stated(&mut index, records.len(), told!(fault, StreamFault::RecordCount));
        index.extend(records.concat());
        index.extend(padding(index.len(), matches!(fault, Some(StreamFault::IndexPadding))));
        out.put(&index);
        out.le32(crc(&index, matches!(fault, Some(StreamFault::IndexCrc))));

        let backward = claim(told!(fault, StreamFault::BackwardSize));
        let mut footer = Vec::new();
        footer.le32(backward.u32(index.len() / 4));
        footer.be16(flags ^ bit(told!(fault, StreamFault::FooterFlag)));
        out.le32(crc(&footer, matches!(fault, Some(StreamFault::FooterCrc))));
        out.put(footer);
        out.put(if let Some(StreamFault::FooterMagic) = fault { b"ZY" } else { FOOTER_MAGIC });
    }
}

impl Block {
    fn encode(&self, out: &mut Output, check: Check) -> Vec<Record> {
        let (header, mut packed) = (&self.header, Output::new(out.room()));
        let mut data = match &self.body {
            Body::Chunks(chunks) => chunks.encode(&mut packed, header.dictionary),
            Body::Compressed(content, properties) => {
                let data = content.to_compress(out);
                compress_chunks(&mut packed, &data, *properties, header.dictionary);
                data
            }
        };
        for (id, properties) in header.filters.iter().take(3).rev().map(Filter::flags) {
            filter::undo(id, &properties, &mut data);
        }
        let mut sum = check::of(check.id(), &data);
        if let (Some(first), false) = (sum.first_mut(), matches!(self.check, Checksum::True)) {
            *first = self.check.of((*first).into()) as u8;
        }
        let mut block = Output::new(out.room());
        let record = header.put_block(&mut block, &packed, data.len(), &sum);
        // The index is still to be written.
        let copies = self.copies.map_or(1, |times| times.fitting(out, 2 * block.len()));
        self.present.write(out, |out| out.put(block.repeat(copies)));
        vec![record; copies]
    }
}

impl BlockHeader {
    /// Appends the block that this header begins, whose data has `size` bytes.
    fn put_block(&self, out: &mut Output, packed: &[u8], size: usize, check: &[u8]) -> Record {
        let header = self.bytes(packed.len(), size);
        out.put(&header);
        out.put(packed);
        out.extend(padding(packed.len(), matches!(self.fault, Some(BlockFault::BlockPadding))));
        out.put(check);

        let (mut record, unpadded) = (Record::new(), header.len() + packed.len() + check.len());
        put_stated(&mut record, unpadded, told!(self.fault, BlockFault::ListedUnpaddedSize));
        put_stated(&mut record, size, told!(self.fault, BlockFault::ListedUncompressedSize));
        record
    }

    fn bytes(&self, compressed: usize, uncompressed: usize) -> Vec<u8> {
        let (fault, chain) = (self.fault, self.chain());
        let count = told!(fault, BlockFault::FilterCount);
        let reserved = told!(fault, BlockFault::ReservedFlag).map_or(0, |bit| 1 << bit);
        let mut header = vec![0, count.unwrap_or((chain.len() as u8).saturating_sub(1)) | reserved];
        let sizes = [
            (self.has_compressed_size, compressed, told!(fault, BlockFault::CompressedSize)),
            (self.has_uncompressed_size, uncompressed, told!(fault, BlockFault::UncompressedSize)),
        ];
        for (flag, (has, size, lie)) in
            [HAS_COMPRESSED_SIZE, HAS_UNCOMPRESSED_SIZE].into_iter().zip(sizes)
        {
            if has || lie.is_some() {
                header[1] |= flag;
                put_stated(&mut header, size, lie);
            }
        }
        header.extend(chain.concat());
        header.resize(header.len() + 4 * self.spare_padding.unwrap_or(0), 0);
        header.extend(padding(header.len(), matches!(fault, Some(BlockFault::HeaderPadding))));
        let size = claim(told!(fault, BlockFault::HeaderSize));
        header[0] = size.u8(header.len() / 4);
        // The checksum is where the stated size puts it, so that the reader goes on to the fields.
        header.resize(4 * usize::from(header[0].max(1)), 0);
        let crc = crc(&header, matches!(fault, Some(BlockFault::HeaderCrc)));
        header.le32(crc);
        header
    }

    /// The flags of each filter (§3.1.5).
    fn chain(&self) -> Vec<Vec<u8>> {
        let mut chain: Vec<_> = self.filters.iter().take(3).map(Filter::bytes).collect();
        let mut last = vec![LZMA2];
        put_stated(&mut last, 1, told!(self.fault, BlockFault::PropertiesSize));
        last.push(self.dictionary.code());
        chain.push(last);
        if let Some(BlockFault::FilterOrder(order)) = self.fault {
            order.apply(&mut chain);
        }
        chain
    }
}

impl Filter {
    /// The ID and the properties.
    fn flags(&self) -> (u8, Vec<u8>) {
        match self {
            Self::Delta(distance) => (filter::DELTA, vec![*distance]),
            Self::Branch { architecture, start, is_misaligned } => {
                let start = if *is_misaligned { Some(1) } else { start.map(|start| start << 4) };
                (architecture.id(), start.into_iter().flat_map(u32::to_le_bytes).collect())
            }
            Self::Garbled(id, properties) => (*id, properties.clone()),
            Self::Unknown(..) => (0, Vec::new()),
        }
    }

    fn bytes(&self) -> Vec<u8> {
        let (id, properties) = self.flags();
        let Self::Unknown(id_lie, size) = self else {
            return [vec![id, properties.len() as u8], properties].concat();
        };
        let mut bytes = Vec::new();
        put_stated(&mut bytes, LZMA2.into(), Some(*id_lie));
        leb128::unsigned(&mut bytes, size.u64(0));
        bytes
    }
}

impl Architecture {
    fn id(self) -> u8 {
        match self {
            Self::X86 => filter::X86,
            Self::PowerPc => filter::POWER_PC,
            Self::Ia64 => filter::IA_64,
            Self::Arm => filter::ARM,
            Self::Thumb => filter::THUMB,
            Self::Sparc => filter::SPARC,
            Self::Arm64 => filter::ARM_64,
            Self::RiscV => filter::RISC_V,
        }
    }
}

/// §1.2.
fn put_stated(out: &mut Vec<u8>, actual: usize, lie: Option<WrongInteger>) {
    let value = match lie {
        Some(WrongInteger::Value(wrong)) => wrong.claim().of(actual as u64, 63),
        Some(WrongInteger::Vast(vast)) => vast.value(64),
        Some(WrongInteger::Overlong(_)) | None => actual as u64,
    };
    leb128::unsigned(out, value);
    if let Some(WrongInteger::Overlong(by)) = lie {
        for _ in 0..by {
            *out.last_mut().unwrap_or(&mut 0) |= leb128::MORE;
            out.push(0);
        }
    }
}

/// What makes `len` bytes a multiple of four.
fn padding(len: usize, is_wrong: bool) -> impl Iterator<Item = u8> {
    std::iter::repeat_n(is_wrong.into(), len.wrapping_neg() % 4)
}

fn crc(bytes: &[u8], is_wrong: bool) -> u32 {
    crc32fast::hash(bytes) ^ u32::from(is_wrong)
}
