//! Decompression, for the tree readers.

use std::io::Read;

use lzma_rust2::{Lzma2Reader, LzmaReader};
use ppmd_rust::Ppmd7Decoder;

use super::ppmd::ample_memory;
use crate::tree::{Bytes, Cursor, unpacking_limit};

/// What starting a decoder counts for, in bytes, so that countless empty streams meet the limit too.
const START: usize = 4 << 10;

/// Decompresses the streams of one file, which share one [limit](unpacking_limit). Each method gives
/// `None` if its stream is broken or passes that limit.
pub(super) struct Unpacker {
    room: usize,
}

impl Unpacker {
    pub fn new(file: &[u8]) -> Self {
        Self { room: unpacking_limit(file.len()) }
    }

    pub fn bzip2(&mut self, cursor: &mut Cursor) -> Option<Bytes> {
        // Its decoder clears megabytes of tables.
        self.room = self.room.checked_sub(8 * START)?;
        advancing(cursor, |packed| self.drain(&mut bzip2::bufread::BzDecoder::new(packed)))
    }

    /// One frame.
    pub fn zstd(&mut self, cursor: &mut Cursor) -> Option<Bytes> {
        // The decoder gives nothing until it has filled the window, so this bounds its memory.
        const LARGEST_WINDOW: u64 = 32 << 20;

        advancing(cursor, |packed| {
            let decoder = ruzstd::decoding::StreamingDecoder::new_with_max_window_size(
                packed,
                LARGEST_WINDOW,
            );
            self.drain(&mut decoder.ok()?)
        })
    }

    pub fn lzma2(&mut self, cursor: &mut Cursor) -> Option<Bytes> {
        let dictionary = self.dictionary();
        advancing(cursor, |packed| self.drain(&mut Lzma2Reader::new(packed, dictionary, None)))
    }

    /// A stream of `size` bytes, with this byte of properties.
    pub fn lzma(&mut self, mut packed: &[u8], properties: u8, size: u64) -> Option<Bytes> {
        // Its decoder sets up to 6 MiB of probabilities, 1,536 bytes for each context of a literal.
        let (lc, lp) = (properties % 9, properties / 9 % 5);
        self.room = self.room.checked_sub((1536 << (lc + lp)) / 16)?;
        let decoder =
            LzmaReader::new_with_props(&mut packed, size, properties, self.dictionary(), None);
        self.drain(&mut decoder.ok()?)
    }

    /// A stream of PPMd's variant H with `size` bytes, and 7z's properties.
    pub fn ppmd(&mut self, packed: &[u8], properties: &[u8], size: usize) -> Option<Bytes> {
        const MOST_MEMORY: u32 = 64 << 20;

        let (&order, memory) = properties.split_first().filter(|_| size <= self.room)?;
        let memory = u32::from_le_bytes(*memory.first_chunk()?);
        let memory =
            Some(memory.min(ample_memory(order.into(), size))).filter(|&it| it <= MOST_MEMORY)?;
        let decoder = Ppmd7Decoder::new(packed, order.into(), memory).ok()?;
        // A stream that ends early would get its memory without counting towards the limit.
        self.drain(&mut decoder.take(size as u64)).filter(|data| data.len() == size)
    }

    /// Takes data that was unpacked in another way out of the limit.
    pub fn count(&mut self, data: Bytes) -> Option<Bytes> {
        self.room = self.room.checked_sub(data.len())?;
        Some(data)
    }

    /// Enough for any distance within the limit, whatever the file asks for.
    fn dictionary(&self) -> u32 {
        (self.room as u32).max(lzma_rust2::DICT_SIZE_MIN)
    }

    fn drain(&mut self, decoder: &mut dyn Read) -> Option<Bytes> {
        self.room = self.room.checked_sub(START)?;
        let mut data = Vec::new();
        decoder.take(self.room as u64 + 1).read_to_end(&mut data).ok()?;
        self.count(data.into())
    }
}

/// Moves `cursor` past what `read` takes from the front of its bytes.
fn advancing(cursor: &mut Cursor, read: impl FnOnce(&mut &[u8]) -> Option<Bytes>) -> Option<Bytes> {
    let mut rest = cursor.peek();
    let data = read(&mut rest)?;
    let len = cursor.peek().len() - rest.len();
    cursor.skip(len).map(|()| data)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Output;
    use crate::archive::lzma::{Lzma, Properties};

    #[test]
    fn empty_streams_with_vast_models_soon_meet_the_limit() {
        let (mut lzma, mut stream) = (Lzma::USUAL, Output::new(100));
        lzma.properties = Properties::Wide { lc: 8, lp: 4 };
        lzma.compress(&mut stream, &[]);
        let mut unpacker = Unpacker::new(&stream);
        let unpacked = std::iter::from_fn(|| unpacker.lzma(&stream, lzma.header()[0], 0));
        assert_eq!(unpacked.count(), 2);
    }
}
