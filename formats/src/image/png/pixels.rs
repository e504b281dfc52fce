//! Image data: interlacing (§8), filtering (§9) and compression (§10).

use quickfuzz_generate::Generate;

use super::chunk::{Chunks, Framing, Place};
use super::encode::Image;
use crate::Output;
use crate::parts::{Checksum, Claim, Deflate, Fill, Put, Times};

#[derive(Generate)]
pub(super) struct Pixels {
    samples: Fill,
    /// Indices are not kept within the palette.
    #[generate(lie)]
    past_palette: bool,
    filters: Filters,
    /// The bytes that are there before compression, against those that the header announces.
    length: Claim,
    zlib: Zlib,
    split: Split,
    /// Of the last chunk.
    framing: Framing,
}

/// The filter type of each row (§9.2).
#[derive(Clone, Copy, Generate)]
enum Filters {
    None,
    Sub,
    Up,
    Average,
    Paeth,
    /// Rows take these in turn.
    #[generate(weight = 4)]
    Mixed(#[generate(range = 0..=4)] [u8; 4]),
    #[generate(lie)]
    Unknown(#[generate(range = 5..)] u8),
}

/// How the stream is cut into chunks.
#[derive(Generate)]
enum Split {
    #[generate(weight = 4)]
    Whole,
    /// Into chunks of this many bytes, or more for a long stream.
    Every(#[generate(range = 1..=40)] usize),
    /// The last chunk has only this many bytes, of the checksum.
    Tail(#[generate(range = 0..=5)] usize),
    #[generate(exotic, weight = 0.3)]
    EmptyFirst,
    #[generate(extreme, weight = 0.5)]
    ManyEmpty(Times),
}

/// A zlib stream (RFC 1950).
#[derive(Clone, Copy, Generate)]
pub(super) struct Zlib {
    header: ZlibHeader,
    deflate: Deflate,
    checksum: Checksum,
}

#[derive(Clone, Copy, Generate)]
enum ZlibHeader {
    Usual,
    /// The smallest window that holds the data.
    Fitting {
        #[generate(range = 0..=3)]
        level: u8,
    },
    #[generate(lie, weight = 0.2)]
    SmallestWindow,
    #[generate(lie, weight = 0.2)]
    OversizedWindow,
    #[generate(lie, weight = 0.2)]
    UnknownMethod,
    #[generate(lie, weight = 0.2)]
    PresetDictionary,
    #[generate(lie, weight = 0.2)]
    WrongCheck,
}

impl Zlib {
    pub fn encode(self, out: &mut Output, data: &[u8]) {
        let [method, flags] = match self.header {
            ZlibHeader::Usual | ZlibHeader::WrongCheck => [0x78, 0x80],
            ZlibHeader::Fitting { level } => {
                let window = data.len().next_power_of_two().ilog2().clamp(8, 15) as u8;
                [(window - 8) << 4 | 8, level << 6]
            }
            ZlibHeader::SmallestWindow => [0x08, 0],
            ZlibHeader::OversizedWindow => [0x88, 0],
            ZlibHeader::UnknownMethod => [0x77, 0],
            ZlibHeader::PresetDictionary => [0x78, 0x20],
        };
        let check = (31 - u16::from_be_bytes([method, flags]) % 31) as u8 % 31;
        let check = check ^ u8::from(matches!(self.header, ZlibHeader::WrongCheck));
        self.deflate.zlib_with(out, data, [method, flags | check], self.checksum);
    }
}

impl Pixels {
    /// Adds `IDAT` chunks, or `fdAT` chunks if there is a sequence number for them to count on.
    pub fn add_to(
        &self,
        chunks: &mut Chunks<'_>,
        image: &Image,
        place: Place,
        mut sequence: Option<&mut u32>,
    ) {
        let stream = chunks.out().nested(|out| self.zlib.encode(out, &self.scanlines(image)));
        let mut pieces = match self.split {
            Split::Whole => vec![&stream[..]],
            Split::Every(len) => stream.chunks(len.max(stream.len() / 24)).collect(),
            Split::Tail(len) => {
                <[_; 2]>::from(stream.split_at(stream.len().saturating_sub(len))).to_vec()
            }
            Split::EmptyFirst => vec![&[][..], &stream],
            Split::ManyEmpty(times) if sequence.is_none() => {
                chunks.write(place, *b"IDAT", &Framing::Many(times), &|_| {});
                vec![&stream[..]]
            }
            Split::ManyEmpty(times) => {
                let mut pieces = vec![&[][..]; times.fitting(chunks.out(), 16)];
                pieces.push(&stream);
                pieces
            }
        };
        let last = (pieces.pop().unwrap_or_default(), &self.framing);
        for (piece, framing) in pieces.into_iter().map(|it| (it, &Framing::Proper)).chain([last]) {
            let number = sequence.as_deref_mut().map(|next| std::mem::replace(next, *next + 1));
            let name = if number.is_some() { b"fdAT" } else { b"IDAT" };
            chunks.write(place, *name, framing, &|out| {
                number.inspect(|&number| out.be32(number));
                out.put(piece);
            });
        }
    }

    /// The filtered rows of each pass, each after its filter type.
    fn scanlines(&self, image: &Image) -> Vec<u8> {
        let bits = image.channels() * usize::from(image.depth);
        let passes = || passes(image).map(|[width, height]| [(width * bits).div_ceil(8), height]);
        let mut samples = self.samples.bytes(passes().map(|[len, rows]| len * rows).sum());
        if image.is_indexed() && !self.past_palette {
            // Each byte is worked out once, since that takes up to eight divisions.
            let mut known = [None; 256];
            for byte in &mut samples {
                *byte =
                    *known[usize::from(*byte)].get_or_insert_with(|| within_palette(*byte, image));
            }
        }
        let mut lines = Vec::with_capacity(samples.len() + 2 * image.height + 8);
        let (mut rest, mut types) = (&samples[..], self.filters.types().into_iter().cycle());
        for [len, rows] in passes() {
            let mut above = &[][..];
            for row in rest.split_off(..len * rows).unwrap_or_default().chunks(len) {
                filter(&mut lines, types.next().unwrap_or(0), row, above, bits.div_ceil(8));
                above = row;
            }
        }
        let len = self.length.of(lines.len() as u64, 20) as usize;
        lines.resize(len.min(lines.len() + 4096), 0);
        lines
    }
}

impl Filters {
    fn types(self) -> [u8; 4] {
        match self {
            Self::None => [0; 4],
            Self::Sub => [1; 4],
            Self::Up => [2; 4],
            Self::Average => [3; 4],
            Self::Paeth => [4; 4],
            Self::Mixed(types) => types,
            Self::Unknown(kind) => [kind, 0, kind, 0],
        }
    }
}

/// The width and height of each pass that has pixels.
pub(super) fn passes(image: &Image) -> impl Iterator<Item = [usize; 2]> {
    /// The first column and row of each pass, and its steps across and down.
    const ADAM7: &[[usize; 4]] = &[
        [0, 0, 8, 8],
        [4, 0, 8, 8],
        [0, 4, 4, 8],
        [2, 0, 4, 4],
        [0, 2, 2, 4],
        [1, 0, 2, 2],
        [0, 1, 1, 2],
    ];
    let passes = if image.interlaced { ADAM7 } else { &[[0, 0, 1, 1]] };
    let size = |&[x, y, across, down]: &[usize; 4]| {
        [
            image.width.saturating_sub(x).div_ceil(across),
            image.height.saturating_sub(y).div_ceil(down),
        ]
    };
    passes.iter().map(size).filter(|size| !size.contains(&0))
}

/// Takes each index in a byte modulo the palette's length.
fn within_palette(byte: u8, image: &Image) -> u8 {
    let mask = (1usize << image.depth) - 1;
    let index = |shift| ((usize::from(byte) >> shift & mask) % image.colours) << shift;
    (0..8).step_by(image.depth.into()).map(index).sum::<usize>() as u8
}

/// `above` is empty for the first row of a pass, and `step` is the bytes of a pixel.
fn filter(lines: &mut Vec<u8>, kind: u8, row: &[u8], above: &[u8], step: usize) {
    lines.push(kind);
    let sample = |row: &[u8], at: usize| row.get(at).map_or(0, |&byte| i16::from(byte));
    let (left, up) = (|at: usize| sample(row, at.wrapping_sub(step)), |at| sample(above, at));
    match kind {
        1 => subtract(lines, row, left),
        2 => subtract(lines, row, up),
        3 => subtract(lines, row, |at| (left(at) + up(at)) / 2),
        4 => subtract(lines, row, |at| paeth(left(at), up(at), up(at.wrapping_sub(step)))),
        _ => lines.extend_from_slice(row),
    }
}

fn subtract(lines: &mut Vec<u8>, row: &[u8], prediction: impl Fn(usize) -> i16) {
    lines.extend(row.iter().enumerate().map(|(at, byte)| byte.wrapping_sub(prediction(at) as u8)));
}

/// §9.4.
fn paeth(left: i16, up: i16, corner: i16) -> i16 {
    let distance = |neighbour: &i16| (left + up - corner - neighbour).abs();
    [left, up, corner].into_iter().min_by_key(distance).unwrap_or(left)
}
