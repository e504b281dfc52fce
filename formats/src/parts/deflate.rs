//! Deflate (RFC 1951) and zlib (RFC 1950) streams.

use std::cell::RefCell;
use std::collections::HashMap;

use miniz_oxide::deflate::core::{
    CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output,
    create_comp_flags_from_zip_params,
};
use quickfuzz_generate::Generate;

use super::symbols::{SHORT, compress};
use super::{Checksum, Ending, Put};
use crate::Output;

/// How data is compressed.
#[derive(Clone, Copy, Generate)]
pub(crate) struct Deflate {
    blocks: Blocks,
    /// Ends a block and adds an empty stored one after every so many bytes.
    #[generate(chance = 0.15, range = 16..=512)]
    flush_every: Option<usize>,
    ending: Ending,
}

/// The three types of block, by the strategies that give them.
#[derive(Clone, Copy, Generate, PartialEq, Eq, Hash)]
pub(super) enum Blocks {
    Stored,
    Fixed,
    #[generate(weight = 2)]
    Dynamic,
    HuffmanOnly,
    RunLength,
}

thread_local! {
    /// Making a compressor costs more than compressing most files.
    static COMPRESSORS: RefCell<HashMap<Blocks, CompressorOxide>> = RefCell::default();
}

impl Deflate {
    /// For data whose compression is no part of a model.
    pub const USUAL: Self =
        Self { blocks: Blocks::Dynamic, flush_every: None, ending: Ending::Whole };

    /// Appends `data` as a bare deflate stream.
    pub fn raw(self, out: &mut Output, data: &[u8]) {
        // At most a few dozen blocks, or flushing would undo the compression.
        let every = self.flush_every.map_or(usize::MAX, |every| every.max(data.len() / 32));
        self.ending.write(out, |out| match data.len() {
            ..=SHORT => out.put(compress(data, self.blocks, every)),
            _ => self.blocks.compress_long(out, data, every),
        });
    }

    /// Appends `data` as a zlib stream with the usual header.
    pub fn zlib(self, out: &mut Output, data: &[u8]) {
        self.zlib_with(out, data, [0x78, 0x9c], Checksum::True);
    }

    /// Appends `data` as a zlib stream with the given header and Adler-32.
    pub fn zlib_with(self, out: &mut Output, data: &[u8], header: [u8; 2], checksum: Checksum) {
        self.ending.write(out, |out| {
            out.put(header);
            Self { ending: Ending::Whole, ..self }.raw(out, data);
            out.be32(checksum.of(miniz_oxide::mz_adler32_oxide(1, data)));
        });
    }
}

impl Blocks {
    fn compress_long(self, out: &mut Output, data: &[u8], flush_every: usize) {
        COMPRESSORS.with_borrow_mut(|compressors| {
            let compressor = compressors.entry(self).or_insert_with(|| self.compressor());
            compressor.reset();
            let mut write = |piece, flush| {
                compress_to_output(compressor, piece, flush, |bytes| {
                    out.put(bytes);
                    true
                })
            };
            let mut pieces = data.chunks(flush_every);
            let last = pieces.next_back().unwrap_or_default();
            pieces.for_each(|piece| _ = write(piece, TDEFLFlush::Sync));
            write(last, TDEFLFlush::Finish);
        });
    }

    fn compressor(self) -> CompressorOxide {
        /// A negative window size asks for no zlib framing.
        const RAW: i32 = -15;

        let (level, strategy) = match self {
            Self::Stored => (0, CompressionStrategy::Default),
            Self::Fixed => (1, CompressionStrategy::Fixed),
            Self::Dynamic => (1, CompressionStrategy::Default),
            Self::HuffmanOnly => (1, CompressionStrategy::HuffmanOnly),
            Self::RunLength => (1, CompressionStrategy::RLE),
        };
        CompressorOxide::new(create_comp_flags_from_zip_params(level, RAW, strategy as i32))
    }
}

#[cfg(test)]
mod tests {
    use quickfuzz_generate::Generator;

    use super::*;
    use crate::parts::Fill;

    #[test]
    fn streams_inflate_to_their_data_whatever_came_before() {
        let generator = Generator::<(Deflate, Fill)>::new().unwrap();
        let lens = (0..1000).chain((0..300).map(|root| root * root));
        for (seed, len) in (0..).zip(lens) {
            let (deflate, fill) = generator.generate(seed);
            let data = fill.bytes(len);
            let stream = || Output::new(1 << 20).nested(|out| deflate.zlib(out, &data));
            let first = stream();
            assert_eq!(miniz_oxide::inflate::decompress_to_vec_zlib(&first).unwrap(), data);
            assert_eq!(std::thread::scope(|scope| scope.spawn(stream).join().unwrap()), first);
        }
    }
}
