//! The compressions that take any samples (§9, §13, §14, and later additions).

use quickfuzz_generate::Generate;
use weezl::BitOrder;
use weezl::encode::Encoder;

use super::colour::{FLOAT, Pixel};
use super::tag;
use crate::Output;
use crate::image::ifd::Directory;
use crate::parts::{Deflate, Put};

#[derive(Generate)]
pub(super) struct Compression {
    scheme: Scheme,
    pub predictor: Predictor,
}

#[derive(Generate)]
enum Scheme {
    #[generate(weight = 6)]
    None,
    #[generate(weight = 3)]
    PackBits {
        /// A byte that does nothing comes before each row.
        #[generate(chance = 0.2)]
        padded: bool,
    },
    #[generate(weight = 6)]
    Lzw,
    /// As revision 5 had it, with codes from the lowest bit.
    #[generate(weight = 2)]
    OldLzw,
    #[generate(weight = 5)]
    Deflate { old_code: bool, deflate: Deflate },
    /// An xz stream of stored chunks.
    Lzma,
    /// A frame of raw and run-length blocks.
    Zstandard,
    /// The samples as they are, under the code of JBIG, JPEG 2000, LERC, WebP or the like.
    #[generate(lie)]
    Mislabelled(#[generate(with = |source| *source.pick(OTHER_SCHEMES))] usize),
}

const OTHER_SCHEMES: &[usize] =
    &[0, 2, 3, 4, 5, 6, 7, 9, 32766, 32809, 32909, 34661, 34676, 34712, 34887, 50001, 50002];

/// The samples are taken for differences, which any bytes can be.
#[derive(Generate)]
pub(super) enum Predictor {
    #[generate(weight = 2)]
    None,
    /// Where the samples allow it, as below.
    #[generate(weight = 2)]
    Horizontal,
    /// TIFF Technical Note 3, or horizontal for integers.
    FloatingPoint,
    #[generate(lie)]
    Unfitting(#[generate(range = 0..=4)] usize),
}

impl Compression {
    pub fn describe(&self, directory: &mut Directory, pixel: &Pixel) {
        let code = match self.scheme {
            Scheme::None => 1,
            Scheme::PackBits { .. } => 32773,
            Scheme::Lzw | Scheme::OldLzw => 5,
            Scheme::Deflate { old_code: false, .. } => 8,
            Scheme::Deflate { old_code: true, .. } => 32946,
            Scheme::Lzma => 34925,
            Scheme::Zstandard => 50000,
            Scheme::Mislabelled(code) => code,
        };
        directory.short(tag::COMPRESSION, code);
        let allows_predictor = pixel.subsampling == [1, 1]
            && !matches!(self.scheme, Scheme::None | Scheme::PackBits { .. });
        let predictor = match self.predictor {
            Predictor::Unfitting(predictor) => predictor,
            Predictor::FloatingPoint if allows_predictor && pixel.format == FLOAT => 3,
            Predictor::None => return,
            _ if allows_predictor && matches!(pixel.bits, 8 | 16 | 32 | 64) => 2,
            _ => return,
        };
        directory.short(tag::PREDICTOR, predictor);
    }

    pub fn encode(&self, out: &mut Output, data: &[u8], row_len: usize) {
        let mut lzw = |mut encoder: Encoder| _ = encoder.into_vec(out).encode_all(data);
        match self.scheme {
            Scheme::None | Scheme::Mislabelled(_) => out.put(data),
            Scheme::PackBits { padded } => {
                for row in data.chunks(row_len) {
                    out.extend(padded.then_some(0x80));
                    run_length(out, row, |len| (257 - len) as u8, |len| (len - 1) as u8);
                }
            }
            Scheme::Lzw => lzw(Encoder::with_tiff_size_switch(BitOrder::Msb, 8)),
            Scheme::OldLzw => lzw(Encoder::new(BitOrder::Lsb, 8)),
            Scheme::Deflate { deflate, .. } => deflate.zlib(out, data),
            Scheme::Lzma => xz(out, data),
            Scheme::Zstandard => zstandard(out, data),
        }
    }
}

/// Runs of 2 to 127 equal bytes and of 1 to 127 literal ones, each after a byte for its length.
pub(super) fn run_length(
    out: &mut Output,
    data: &[u8],
    run: fn(usize) -> u8,
    literal: fn(usize) -> u8,
) {
    let mut rest = data;
    while let Some(&first) = rest.first() {
        let window = &rest[..rest.len().min(127)];
        let mut len = window.iter().take_while(|&&byte| byte == first).count();
        if len > 1 {
            out.put([run(len), first]);
        } else {
            len = window.windows(2).position(|pair| pair[0] == pair[1]).unwrap_or(window.len());
            out.push(literal(len));
            out.put(&window[..len]);
        }
        rest = &rest[len..];
    }
}

/// RFC 8878 §3.1.1.
fn zstandard(out: &mut Output, data: &[u8]) {
    const SINGLE_SEGMENT_WITH_SIZE: u8 = 0xa0;

    out.le32(0xfd2f_b528);
    out.push(SINGLE_SEGMENT_WITH_SIZE);
    out.le32(data.len() as u32);
    let mut blocks = data.chunks(200).peekable();
    while let Some(block) = blocks.next() {
        let is_run = block.iter().all(|&byte| byte == block[0]);
        let header =
            block.len() << 3 | usize::from(is_run) << 1 | usize::from(blocks.peek().is_none());
        out.put(&header.to_le_bytes()[..3]);
        out.put(if is_run { &block[..1] } else { block });
    }
}

/// The .xz file format 1.1.0: one block of LZMA2, with no integrity check.
fn xz(out: &mut Output, data: &[u8]) {
    const FLAGS: [u8; 2] = [0, 0];
    const BLOCK_HEADER: [u8; 8] = [2, 0, 0x21, 1, 0, 0, 0, 0];
    const STORED_AFTER_RESET: u8 = 1;

    let checked = |out: &mut Output, bytes: &[u8]| {
        out.put(bytes);
        out.le32(crc32fast::hash(bytes));
    };
    out.put(b"\xfd7zXZ\0");
    checked(out, &FLAGS);
    let start = out.len();
    checked(out, &BLOCK_HEADER);
    for chunk in data.chunks(1 << 16) {
        out.push(STORED_AFTER_RESET);
        out.be16((chunk.len() - 1) as u16);
        out.put(chunk);
    }
    out.push(0);
    let block_len = out.len() - start;
    out.resize(start + block_len.next_multiple_of(4), 0);

    let mut index = vec![0, 1];
    for mut number in [block_len, data.len()] {
        while number >= 0x80 {
            index.push(number as u8 | 0x80);
            number >>= 7;
        }
        index.push(number as u8);
    }
    index.resize(index.len().next_multiple_of(4), 0);
    checked(out, &index);
    let footer = [&(index.len() as u32 / 4).to_le_bytes()[..], &FLAGS].concat();
    out.le32(crc32fast::hash(&footer));
    out.put(footer);
    out.put("YZ");
}
