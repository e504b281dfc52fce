//! Vendors' compressions, each of which has its own kind of samples.

use quickfuzz_generate::Generate;

use super::colour::{FLOAT, Pixel, SIGNED, UNSIGNED, photometric};
use super::compression::run_length;
use super::content::Needs;
use super::tag;
use crate::Output;
use crate::image::ifd::Directory;
use crate::parts::{Claim, Deflate, Fill, Put};

#[derive(Generate)]
pub(super) enum Legacy {
    /// Four-bit greys as runs and small differences.
    #[generate(weight = 2)]
    ThunderScan,
    /// Two-bit greys as runs and literal spans.
    #[generate(weight = 2)]
    Next { span_start: Claim, span_len: Claim },
    /// SGI's logarithmic luminance, perhaps with colour.
    #[generate(weight = 5)]
    LogLuv(LogLuv, #[generate(with = |source| *source.pick(LOG_LUV_TYPES))] (usize, usize)),
    /// Pixar's logarithmic samples of eleven bits, deflated.
    #[generate(weight = 5)]
    PixarLog {
        #[generate(with = |source| *source.pick(&[1, 3, 4]))]
        samples: usize,
        #[generate(with = |source| *source.pick(PIXAR_LOG_TYPES))]
        decoded_as: (usize, usize),
        /// In place of that, a type that is not a whole number of bytes.
        #[generate(exotic, weight = 3)]
        packed: Option<PackedType>,
    },
}

#[derive(Generate)]
pub(super) enum LogLuv {
    Luminance,
    RunLength32,
    Packed24,
}

#[derive(Clone, Copy, Generate)]
pub(super) enum PackedType {
    Log11,
    Signed12,
}

/// The formats and bits that the samples can be decoded to.
const LOG_LUV_TYPES: &[(usize, usize)] = &[(SIGNED, 16), (UNSIGNED, 8), (FLOAT, 32)];
const PIXAR_LOG_TYPES: &[(usize, usize)] = &[(UNSIGNED, 8), (UNSIGNED, 16), (FLOAT, 32)];

impl Legacy {
    pub fn pixel(&self) -> Pixel {
        let (photometric, samples, (format, bits)) = match *self {
            Self::ThunderScan => (photometric::WHITE_IS_ZERO, 1, (UNSIGNED, 4)),
            Self::Next { .. } => (photometric::BLACK_IS_ZERO, 1, (UNSIGNED, 2)),
            Self::LogLuv(LogLuv::Luminance, kind) => (photometric::LOG_L, 1, kind),
            Self::LogLuv(_, kind) => (photometric::LOG_LUV, 3, kind),
            Self::PixarLog { samples, decoded_as, packed } => {
                let kind = match packed {
                    Some(PackedType::Log11) => (UNSIGNED, 11),
                    Some(PackedType::Signed12) => (SIGNED, 12),
                    None => decoded_as,
                };
                (
                    if samples == 1 { photometric::BLACK_IS_ZERO } else { photometric::RGB },
                    samples,
                    kind,
                )
            }
        };
        Pixel { format, ..Pixel::new(photometric, samples, bits) }
    }

    pub fn needs(&self) -> Needs {
        Needs {
            allows_tiles: matches!(self, Self::LogLuv(..)),
            allows_planes: matches!(self, Self::PixarLog { .. }),
            ..Needs::NONE
        }
    }

    pub fn describe(&self, directory: &mut Directory) {
        let code = match self {
            Self::ThunderScan => 32809,
            Self::Next { .. } => 32766,
            Self::LogLuv(LogLuv::Packed24, _) => 34677,
            Self::LogLuv(..) => 34676,
            Self::PixarLog { .. } => 32909,
        };
        directory.short(tag::COMPRESSION, code);
        if let Self::PixarLog { samples: 4, .. } = self {
            directory.short(tag::EXTRA_SAMPLES, 1);
        }
    }

    pub fn encode(
        &self,
        out: &mut Output,
        [width, height]: [usize; 2],
        samples: usize,
        values: Fill,
    ) {
        let bytes = |each: usize| values.bytes(each * width * height);
        match self {
            Self::ThunderScan => bytes(1).chunks(width).for_each(|row| thunder_row(out, row)),
            Self::Next { span_start, span_len } => {
                bytes(1).chunks(width).for_each(|row| next_row(out, row, [*span_start, *span_len]));
            }
            Self::LogLuv(LogLuv::Packed24, _) => out.put(bytes(3)),
            // Each byte of a row's pixels is coded apart from their other bytes.
            Self::LogLuv(kind, _) => {
                for plane in
                    bytes(if matches!(kind, LogLuv::Luminance) { 2 } else { 4 }).chunks(width)
                {
                    run_length(out, plane, |len| (len + 126) as u8, |len| len as u8);
                }
            }
            Self::PixarLog { .. } => Deflate::USUAL.zlib(out, &bytes(2 * samples)),
        }
    }
}

/// Every byte is a code. This takes `codes` until they make as many pixels as there are of them.
fn thunder_row(out: &mut Output, codes: &[u8]) {
    const RAW: u8 = 0xc0;

    let mut left = codes.len();
    for (position, &code) in codes.iter().enumerate() {
        let pixels = match code >> 6 {
            0 => code.into(),
            1 => [4, 2, 0].iter().filter(|&shift| code >> shift & 3 != 2).count(),
            2 => [3, 0].iter().filter(|&shift| code >> shift & 7 != 4).count(),
            _ => 1,
        };
        // A run needs a pixel before it, and ends before the row does.
        let fits = (1..left).contains(&pixels) && position > 0;
        out.push(if fits { code } else { RAW | code & 15 });
        left -= if fits { pixels } else { 1 };
        if left == 0 {
            break;
        }
    }
}

/// The first byte of `row` picks its form.
fn next_row(out: &mut Output, row: &[u8], [start, len]: [Claim; 2]) {
    const WHOLE_ROW: u8 = 0;
    const SPAN: u8 = 0x40;

    let packed = &row[..row.len().div_ceil(4)];
    match row[0] % 3 {
        0 => {
            out.push(WHOLE_ROW);
            out.put(packed);
        }
        1 => {
            let skipped = packed.len() / 2;
            out.push(SPAN);
            out.be16(start.u16(skipped));
            out.be16(len.u16(packed.len() - skipped));
            out.put(&packed[skipped..]);
        }
        _ => {
            let runs = row.chunk_by(|a, b| a >> 6 == b >> 6).flat_map(|run| run.chunks(63));
            out.extend(runs.map(|run| run[0] & 0xc0 | run.len() as u8));
        }
    }
}
