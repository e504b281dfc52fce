//! A stream's frames, apart from its metadata. MP4 and Matroska carry them too.

use std::ops::Range;

use md5::{Digest, Md5};
use quickfuzz_generate::Generate;

use super::frame::{BLOCK_SIZES, Frame, Position, RATES};
use crate::Output;
use crate::parts::{Boundary, Times};

/// Only the last block may be smaller (§8.2).
const SMALLEST_BLOCK: usize = 16;

#[derive(Generate)]
pub(in crate::media) struct Sound {
    rate: Rate,
    depth: Depth,
    channels: Channels,
    block_size: BlockSize,
    blocking: Blocking,
    /// The number of the first frame or sample, as in a recording of a broadcast.
    #[generate(exotic)]
    start: Option<Boundary>,
    /// The weight offsets the many constructions of the picture.
    #[generate(len = 1.., weight = 150)]
    frames: Vec<Frame>,
    /// So many more frames have the first one's subframes.
    #[generate(extreme, weight = 0.2)]
    repeats: Option<Times>,
}

/// By the ways in which a frame's header can give it (§9.1.2).
#[derive(Clone, Copy, Generate)]
pub(super) enum Rate {
    #[generate(weight = 5)]
    Common(#[generate(with = |source| *source.pick(&RATES))] u32),
    Kilohertz(#[generate(range = 1..=255)] u32),
    Hertz(#[generate(range = 1000..=65_535)] u32),
    Decahertz(#[generate(range = 100..=65_535)] u32),
    /// Only the streaminfo block can.
    #[generate(weight = 0.5)]
    High(#[generate(range = 65_536..1 << 20)] u32),
    /// For data that is not sound.
    #[generate(exotic, weight = 0.3)]
    Zero,
}

/// The bits of a sample.
#[derive(Clone, Copy, Generate)]
pub(super) enum Depth {
    #[generate(weight = 4)]
    Common(#[generate(with = |source| *source.pick(&[16, 8, 12, 20, 24, 32, 32]))] u32),
    Any(#[generate(range = 4..=32)] u32),
}

#[derive(Generate)]
enum Channels {
    #[generate(weight = 2)]
    Mono,
    #[generate(weight = 4)]
    Stereo,
    #[generate(weight = 1.5)]
    Surround(#[generate(range = 3..=8)] usize),
}

/// That of every block, or of the largest.
#[derive(Generate)]
enum BlockSize {
    #[generate(weight = 30)]
    Tiny(#[generate(range = SMALLEST_BLOCK..=48)] usize),
    /// It can be cut into many partitions.
    #[generate(weight = 8)]
    PowerOfTwo(#[generate(range = 4..=6)] u32),
    #[generate(weight = 2)]
    Small(#[generate(range = 190..=260)] usize),
    /// One that has a code of its own (§9.1.1).
    #[generate(weight = 0.4)]
    Common(#[generate(with = |source| source.pick(&BLOCK_SIZES).1)] usize),
    #[generate(extreme, weight = 0.1)]
    Largest,
    #[generate(lie, weight = 0.5)]
    TooSmall(#[generate(range = 1..SMALLEST_BLOCK)] usize),
}

/// §9.1.
#[derive(Clone, Copy, Generate, PartialEq)]
pub(super) enum Blocking {
    #[generate(weight = 2)]
    Fixed,
    Variable,
    /// As encoders wrote it before there was a bit for it (Appendix B.1).
    #[generate(exotic)]
    UnmarkedVariable,
}

/// What all frames of a stream usually have in common.
#[derive(Clone, Copy)]
pub(in crate::media) struct Shape {
    pub rate: u32,
    pub depth: u32,
    pub channels: usize,
}

pub(in crate::media) struct Stream {
    pub shape: Shape,
    /// Of all frames.
    pub bytes: Vec<u8>,
    pub frames: Vec<Placed>,
    /// The least and the most, where the last block does not count.
    pub(super) block_sizes: [usize; 2],
    pub(super) md5: Option<[u8; 16]>,
}

/// Where a frame is in its stream.
pub(in crate::media) struct Placed {
    pub bytes: Range<usize>,
    pub sample: u64,
    pub samples: usize,
}

impl Sound {
    /// The samples have at most `deepest` bits.
    pub fn code(&self, out: &Output, deepest: u32) -> Stream {
        /// Larger blocks are slow to code, so a stream has few of them.
        const LARGE_BLOCK: usize = 260;

        let channels = match self.channels {
            Channels::Mono => 1,
            Channels::Stereo => 2,
            Channels::Surround(channels) => channels,
        };
        let shape =
            Shape { rate: self.rate.hertz(), depth: self.depth.bits().min(deepest), channels };
        let largest = self.block_size.samples();
        let count = if largest > LARGE_BLOCK { 1 } else { self.frames.len() };
        let (mut bytes, mut md5) = (Output::new(out.room()), Md5::new());
        let mut placed: Vec<Placed> = Vec::with_capacity(count);
        let mut place = |bytes: &mut Output, frame: &Frame, samples: usize, body: &[u8]| {
            let sample = placed.last().map_or(0, |last| last.sample + last.samples as u64);
            let (number, bits) = if self.blocking == Blocking::Fixed {
                (placed.len() as u64, 31)
            } else {
                (sample, 36)
            };
            let number = number + self.start.map_or(0, |start| start.value(bits));
            let (start, blocking) = (bytes.len(), self.blocking);
            frame.encode(bytes, shape, Position { blocking, number, samples }, body);
            placed.push(Placed { bytes: start..bytes.len(), sample, samples });
        };

        if let (Some(times), Some(first)) = (self.repeats, self.frames.first()) {
            let body = first.subframes(shape, largest, &mut md5);
            for _ in 0..times.fitting(out, 2 * (body.len() + 16)) {
                if bytes.len() < bytes.room() {
                    place(&mut bytes, first, largest, &body);
                }
            }
        }
        for (position, frame) in self.frames[..count].iter().enumerate() {
            let least = match self.blocking {
                _ if position + 1 == count => 1,
                Blocking::Fixed => largest,
                _ => SMALLEST_BLOCK.min(largest),
            };
            let samples = frame.samples(least, largest);
            place(&mut bytes, frame, samples, &frame.subframes(shape, samples, &mut md5));
        }

        let least = placed.iter().rev().skip(1).map(|it| it.samples).min().unwrap_or(largest);
        // The samples of so many frames would take long to sum.
        let md5 = self.repeats.is_none().then(|| md5.finalize().into());
        let (bytes, block_sizes) = (bytes.into_bytes(), [least, largest]);
        Stream { shape, bytes, frames: placed, block_sizes, md5 }
    }
}

impl Stream {
    pub(super) fn samples(&self) -> u64 {
        self.frames.last().map_or(0, |last| last.sample + last.samples as u64)
    }
}

impl Rate {
    pub fn hertz(self) -> u32 {
        match self {
            Self::Common(rate) | Self::Hertz(rate) | Self::High(rate) => rate,
            Self::Kilohertz(rate) => 1000 * rate,
            Self::Decahertz(rate) => 10 * rate,
            Self::Zero => 0,
        }
    }
}

impl Depth {
    pub fn bits(self) -> u32 {
        let (Self::Common(bits) | Self::Any(bits)) = self;
        bits
    }
}

impl BlockSize {
    fn samples(&self) -> usize {
        match *self {
            Self::Tiny(size) | Self::Small(size) | Self::Common(size) | Self::TooSmall(size) => {
                size
            }
            Self::PowerOfTwo(exponent) => 1 << exponent,
            Self::Largest => 65_535,
        }
    }
}
