//! Writes a [`Zstd`]: its frames and their headers.

use super::block::{Blocks, LARGEST_BLOCK};
use super::{
    Coding, Compressor, Frame, FrameHeader, LiteralsKind, SeekTable, TableMode, Window, Zstd,
};
use crate::archive::amount::Amount;
use crate::archive::lz::PIECE;
use crate::parts::symbols::Tree;
use crate::parts::{Checksum, Claim, Part, Put};
use crate::{Encode, Output};

pub(super) const MAGIC: u32 = 0xfd2f_b528;
/// The low four bits may be anything.
pub(super) const SKIPPABLE_MAGIC: u32 = 0x184d_2a50;

impl Encode for Zstd {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            let mut sizes = Vec::new();
            for frame in &self.frames {
                let start = out.len();
                let decompressed = frame.encode(out);
                sizes.push([out.len() - start, decompressed]);
            }
            self.seek_table.iter().for_each(|table| table.encode(out, &sizes));
        });
    }
}

impl Frame {
    /// Returns the length of its data.
    fn encode(&self, out: &mut Output) -> usize {
        match self {
            Self::Blocks { header, blocks, none_is_last } => {
                let mut written = Blocks::new(out);
                blocks.iter().for_each(|block| written.add(block));
                header.enclose(out, written, !none_is_last)
            }
            Self::Far(header, blocks) => {
                let mut written = Blocks::after_zeros(out, (16 << 20) / LARGEST_BLOCK + 1);
                blocks.iter().for_each(|block| written.add(block));
                header.enclose(out, written, true)
            }
            Self::Compressed(content, compressor) => {
                compressor.compress(out, &content.to_compress(out))
            }
            Self::Tar(tar, compressor) => compressor.compress(out, &tar.bytes(out)),
            Self::Skippable(variant, data, size) => {
                put_skippable(out, *variant, &data.bytes(), *size);
                0
            }
            Self::Legacy(version, rest) => {
                out.le32(if *version == 1 { 0x1eb5_2ffd } else { MAGIC - 8 + u32::from(*version) });
                out.put(rest.bytes());
                0
            }
            Self::Repeated(content, compressor, times) => {
                let data = content.to_compress(out);
                Part::Many(*times).write(out, |out| _ = compressor.compress(out, &data));
                data.len()
            }
        }
    }
}

fn put_skippable(out: &mut Output, variant: u8, data: &[u8], size: Amount) {
    out.le32(SKIPPABLE_MAGIC | u32::from(variant));
    out.le32(size.of(data.len(), 32) as u32);
    out.put(data);
}

impl SeekTable {
    const VARIANT: u8 = 14;
    const MAGIC: u32 = 0x8f92_eab1;

    fn encode(&self, out: &mut Output, sizes: &[[usize; 2]]) {
        let mut table = Vec::new();
        let mut claims = Some((self.compressed_size, self.decompressed_size));
        for &[compressed, decompressed] in sizes {
            let claims = claims.take().unwrap_or((Claim::True, Amount::True));
            table.le32(claims.0.u32(compressed));
            table.le32(claims.1.of(decompressed, 32) as u32);
        }
        table.le32(self.count.of(sizes.len(), 32) as u32);
        table.push(0);
        table.le32(Self::MAGIC);
        put_skippable(out, Self::VARIANT, &table, Amount::True);
    }
}

impl Compressor {
    pub const USUAL: Self = Self {
        header: FrameHeader {
            window: Window::Least,
            content_size_flag: 2,
            content_size: Amount::True,
            dictionary_id_flag: None,
            dictionary_id: None,
            checksum: Some(Checksum::True),
            unused_bit: false,
            reserved_bit: false,
        },
        coding: Coding {
            literals: LiteralsKind::Huffman(Tree::FLAT, None),
            size_format: 0,
            modes: [TableMode::Predefined; 3],
            fault: None,
        },
    };

    /// The same, but the frame gives its content's size as `size` says.
    pub fn stating(self, size: Amount) -> Self {
        Self { header: FrameHeader { content_size: size, ..self.header }, ..self }
    }

    /// Appends `data` as a frame, and returns its length.
    pub fn compress(&self, out: &mut Output, data: &[u8]) -> usize {
        let mut blocks = Blocks::new(out);
        let pieces = data.chunks(PIECE).chain(data.is_empty().then_some(data));
        pieces.for_each(|piece| blocks.compress(piece, &self.coding));
        // 7-Zip takes a stated size for the window, and refuses a block that is longer than that.
        let has_longer_block = blocks.window > data.len();
        let content_size_flag = if has_longer_block { 0 } else { self.header.content_size_flag };
        FrameHeader { content_size_flag, ..self.header }.enclose(out, blocks, true)
    }
}

impl FrameHeader {
    /// Appends the frame of `blocks`, and returns the length of its data.
    fn enclose(&self, out: &mut Output, mut blocks: Blocks, marks_last: bool) -> usize {
        let size = self.content_size.of(blocks.data.len(), 64);
        let descriptor = self.window.descriptor(blocks.window, blocks.data.len());
        let size_flag = self.size_flag(size, descriptor.is_none());
        let id_flag = self.dictionary_id_flag.unwrap_or(3 * u8::from(self.dictionary_id.is_some()));
        let bits =
            [self.checksum.is_some(), self.reserved_bit, self.unused_bit, descriptor.is_none()];
        let bits = bits.into_iter().rev().fold(0, |bits, bit| bits << 1 | u8::from(bit));
        out.le32(MAGIC);
        out.push(size_flag << 6 | bits << 2 | id_flag);
        out.extend(descriptor);
        out.put(&self.dictionary_id.unwrap_or(0).to_le_bytes()[..1 << id_flag >> 1]);
        if size_flag > 0 || descriptor.is_none() {
            let size = if size_flag == 1 { size - 256 } else { size };
            out.put(&size.to_le_bytes()[..1 << size_flag]);
        }
        blocks.bytes[blocks.last_header] |= u8::from(marks_last);
        out.put(&*blocks.bytes);
        if let Some(checksum) = self.checksum {
            out.le32(checksum.of(twox_hash::XxHash64::oneshot(0, &blocks.data) as u32));
        }
        blocks.data.len()
    }

    /// §3.1.1.1.4. The flag 0 gives a size only to a single segment.
    fn size_flag(&self, size: u64, is_single_segment: bool) -> u8 {
        let is_needed = is_single_segment || !matches!(self.content_size, Amount::True);
        let fits = |flag: &u8| match flag {
            0 => !is_needed || is_single_segment && size < 256,
            1 => (256..256 + (1 << 16)).contains(&size),
            _ => size >> 32 == 0,
        };
        (self.content_size_flag..3).find(fits).unwrap_or(3)
    }
}

impl Window {
    /// `None` for a single segment, whose window is its content.
    fn descriptor(self, needed: usize, content: usize) -> Option<u8> {
        let least = match self {
            Self::SingleSegment if needed <= content => return None,
            Self::Unraised => return Some(0),
            Self::SingleSegment | Self::Least => 0,
            Self::Usual(least) | Self::Long(least) | Self::Vast(least) => least,
        };
        let size = |descriptor: u8| u64::from(8 + descriptor % 8) << (7 + descriptor / 8);
        let needed = needed.min(content.max(LARGEST_BLOCK)) as u64;
        Some((least..u8::MAX).find(|&it| size(it) >= needed).unwrap_or(u8::MAX))
    }
}
