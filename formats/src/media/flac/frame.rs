//! A frame (§9): its header, the channels in its subframes, and its footer.

use md5::{Digest, Md5};
use quickfuzz_generate::Generate;

use super::crc::{crc8, crc16};
use super::sound::{Blocking, Depth, Rate, Shape};
use super::subframe::Subframe;
use crate::Output;
use crate::parts::{Blob, Checksum, Damage, MsbWriter, Part, Put, Wrong};

const SYNC_CODE: u16 = 0xfff8;

/// The sample rates that have codes, from 1 (§9.1.2).
pub(super) const RATES: [u32; 11] =
    [88_200, 176_400, 192_000, 8000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000, 96_000];

/// The codes of the common block sizes, and those sizes (§9.1.1).
pub(super) const BLOCK_SIZES: [(u8, usize); 13] = [
    (1, 192),
    (2, 576),
    (3, 1152),
    (4, 2304),
    (5, 4608),
    (8, 256),
    (9, 512),
    (10, 1024),
    (11, 2048),
    (12, 4096),
    (13, 8192),
    (14, 16_384),
    (15, 32_768),
];

/// The bit depth for each code, or zero (§9.1.4).
const DEPTHS: [u32; 8] = [0, 8, 12, 0, 16, 20, 24, 32];

#[derive(Generate)]
pub(super) struct Frame {
    /// The block has so many 256ths of the largest size, if it may be smaller.
    #[generate(chance = 0.5, range = 0..=255)]
    shortened: Option<usize>,
    /// The header leaves the rate and the depth to the streaminfo block.
    #[generate(chance = 0.15)]
    refers_to_stream_info: bool,
    /// The block size takes two bytes, even if it need not.
    #[generate(chance = 0.1)]
    long_size: bool,
    stereo: Stereo,
    /// The channels take turns with them.
    #[generate(len = 1..=2)]
    subframes: Vec<Subframe>,
    #[generate(exotic, weight = 0.7)]
    change: Option<FrameChange>,
    #[generate(lie, weight = 6)]
    fault: Option<FrameFault>,
    header_crc: Checksum,
    crc: Checksum,
    presence: Part,
}

/// How two channels are decorrelated (§4.2).
#[derive(Clone, Copy, Generate)]
enum Stereo {
    Independent,
    LeftSide,
    SideRight,
    MidSide,
}

/// A frame may differ from the rest of its stream (Appendix C.8).
#[derive(Generate)]
enum FrameChange {
    Rate(Rate),
    Depth(Depth),
    Channels(#[generate(range = 1..=8)] usize),
}

#[derive(Generate)]
enum FrameFault {
    /// One of the header's bytes is a copy of the first, so that a new frame seems to begin.
    Resynchronised(#[generate(range = 1..=6)] usize),
    /// The reserved bit after the sync code, the bit of the blocking strategy, or the last reserved
    /// bit.
    BitFlipped(#[generate(with = |source| *source.pick(&[14, 15, 31]))] usize),
    BlockSizeCode(#[generate(range = 0..16)] u8),
    RateCode(#[generate(range = 0..16)] u8),
    ChannelsCode(#[generate(range = 0..16)] u8),
    DepthCode(#[generate(range = 0..8)] u8),
    BlockSize(Wrong),
    #[generate(weight = 2)]
    Number(Wrong),
    /// In place of the first byte of the coded number.
    NumberLead(#[generate(range = 0x80..=0xff)] u8),
    /// Both decorrelated channels have their full range, so the samples may not fit their depth.
    OutOfRange,
    PaddedWithOnes,
    #[generate(weight = 2)]
    Damaged(Damage),
    JunkBefore(Blob),
}

#[derive(Clone, Copy)]
pub(super) struct Position {
    pub blocking: Blocking,
    /// That of the frame, or of its first sample.
    pub number: u64,
    pub samples: usize,
}

impl Frame {
    pub fn samples(&self, least: usize, most: usize) -> usize {
        self.shortened.map_or(most, |share| least + (most - least) * share / 256)
    }

    fn shape(&self, stream: Shape) -> (Shape, Stereo) {
        let shape = match self.change {
            Some(FrameChange::Rate(rate)) => Shape { rate: rate.hertz(), ..stream },
            Some(FrameChange::Depth(depth)) => Shape { depth: depth.bits(), ..stream },
            Some(FrameChange::Channels(channels)) => Shape { channels, ..stream },
            None => stream,
        };
        (shape, if shape.channels == 2 { self.stereo } else { Stereo::Independent })
    }

    /// Codes a block, and adds its samples to `md5`.
    pub fn subframes(&self, stream: Shape, samples: usize, md5: &mut Md5) -> Vec<u8> {
        let (Shape { depth, channels, .. }, stereo) = self.shape(stream);
        let subframes = || {
            let depths = (0..channels).map(|channel| depth + u32::from(stereo.is_side(channel)));
            self.subframes.iter().cycle().zip(depths)
        };
        let signals = |headroom| -> Vec<_> {
            subframes().map(|(it, depth)| it.signal(samples, depth, headroom)).collect()
        };
        let mut coded = signals(0);
        let mut sound = stereo.restored(&coded);
        let fits = |sample: &i64| matches!(sample >> (depth - 1), -1 | 0);
        if !sound.iter().all(fits) && !matches!(self.fault, Some(FrameFault::OutOfRange)) {
            coded = signals(2);
            sound = stereo.restored(&coded);
        }
        let (mut bytes, width) = (Vec::with_capacity(4 * sound.len() + 4), depth.div_ceil(8));
        for sample in sound {
            bytes.le32(sample as u32);
            bytes.truncate(bytes.len() + width as usize - 4);
        }
        md5.update(bytes);

        let mut bits = MsbWriter::default();
        subframes()
            .zip(coded)
            .for_each(|((it, depth), signal)| it.encode(&mut bits, signal, depth));
        if matches!(self.fault, Some(FrameFault::PaddedWithOnes)) {
            bits.put(u32::MAX, bits.unaligned());
        }
        bits.finish()
    }

    pub fn encode(&self, out: &mut Output, stream: Shape, position: Position, subframes: &[u8]) {
        if let Some(FrameFault::JunkBefore(junk)) = self.fault {
            out.put(junk.bytes());
        }
        self.presence.write(out, |out| {
            let start = out.len();
            self.header(out, stream, position);
            let crc = self.header_crc.of(crc8(&out[start..]).into());
            out.push(crc as u8);
            match self.fault {
                Some(FrameFault::Damaged(damage)) => damage.write(out, |out| out.put(subframes)),
                _ => out.put(subframes),
            }
            let crc = self.crc.of(crc16(&out[start..]).into());
            out.be16(crc as u16);
        });
    }

    /// §9.1, without the checksum.
    fn header(&self, out: &mut Output, stream: Shape, position: Position) {
        let ((shape, stereo), start) = (self.shape(stream), out.len());
        let Position { blocking, mut number, samples } = position;
        let common = BLOCK_SIZES.iter().find(|it| it.1 == samples).map(|it| it.0);
        let uncommon = if self.long_size || samples > 256 { 7 } else { 6 };
        let mut size_code = common.filter(|_| !self.long_size).unwrap_or(uncommon);
        let mut size = samples as u16 - 1;
        let (mut rate_code, rate) =
            if self.refers_to_stream_info { (0, 0) } else { coded_rate(shape.rate) };
        let mut channels_code = match stereo {
            Stereo::Independent => shape.channels as u8 - 1,
            _ => 7 + stereo as u8,
        };
        let depth_code =
            DEPTHS.iter().position(|&depth| depth == shape.depth && !self.refers_to_stream_info);
        let mut depth_code = depth_code.unwrap_or(0) as u8;
        match self.fault {
            Some(FrameFault::BlockSizeCode(code)) => size_code = code,
            Some(FrameFault::RateCode(code)) => rate_code = code,
            Some(FrameFault::ChannelsCode(code)) => channels_code = code,
            Some(FrameFault::DepthCode(code)) => depth_code = code,
            Some(FrameFault::BlockSize(wrong)) => {
                (size_code, size) = (7, wrong.claim().u16(size.into()))
            }
            Some(FrameFault::Number(wrong)) => number = wrong.claim().of(number, 36),
            _ => {}
        }

        out.be16(SYNC_CODE | u16::from(blocking == Blocking::Variable));
        out.put([size_code << 4 | rate_code, channels_code << 4 | depth_code << 1]);
        put_coded_number(out, number);
        let [size_width, rate_width] = uncommon_widths(size_code << 4 | rate_code);
        out.put(&size.to_be_bytes()[2 - size_width..]);
        out.put(&rate.to_be_bytes()[2 - rate_width..]);
        let header = &mut out[start..];
        match self.fault {
            Some(FrameFault::Resynchronised(at)) => header[at.min(header.len() - 1)] = 0xff,
            Some(FrameFault::BitFlipped(bit)) => header[bit / 8] ^= 0x80 >> (bit % 8),
            Some(FrameFault::NumberLead(byte)) => header[4] = byte,
            _ => {}
        }
    }
}

/// The bytes of the block size and of the rate that a header with these `codes` has (§9.1.6).
pub(super) fn uncommon_widths(codes: u8) -> [usize; 2] {
    let size = if let code @ (6 | 7) = codes >> 4 { code - 5 } else { 0 };
    let rate = if let code @ 12..=14 = codes & 15 { code.min(13) - 11 } else { 0 };
    [size.into(), rate.into()]
}

/// The code of a rate, and the number that goes with it.
fn coded_rate(rate: u32) -> (u8, u16) {
    if let Some(position) = RATES.iter().position(|&common| common == rate) {
        return (position as u8 + 1, 0);
    }
    let units = [(12, 1000, 0xff), (14, 10, 0xffff), (13, 1, 0xffff)];
    let unit =
        units.iter().find(|&&(_, unit, most)| rate.is_multiple_of(unit) && rate / unit <= most);
    unit.map_or((0, 0), |&(code, unit, _)| (code, (rate / unit) as u16))
}

/// As in UTF-8, but of up to 36 bits (§9.1.5).
fn put_coded_number(out: &mut Output, number: u64) {
    if number < 0x80 {
        return out.push(number as u8);
    }
    let following = (1..6).find(|bytes| number >> (6 + 5 * bytes) == 0).unwrap_or(6);
    out.push(!(0x7f >> following) | (number >> (6 * following)) as u8);
    out.extend((0..following).rev().map(|byte| 0x80 | (number >> (6 * byte)) as u8 & 0x3f));
}

impl Stereo {
    fn is_side(self, channel: usize) -> bool {
        matches!((self, channel), (Self::SideRight, 0) | (Self::LeftSide | Self::MidSide, 1))
    }

    /// The interleaved samples that a decoder makes of these subframes.
    fn restored(self, coded: &[Vec<i64>]) -> Vec<i64> {
        let mut sound = Vec::with_capacity(coded.len() * coded[0].len());
        for (at, &first) in coded[0].iter().enumerate() {
            match self {
                Self::Independent => coded.iter().for_each(|channel| sound.push(channel[at])),
                Self::LeftSide => sound.extend([first, first - coded[1][at]]),
                Self::SideRight => sound.extend([first + coded[1][at], coded[1][at]]),
                Self::MidSide => {
                    let side = coded[1][at];
                    let sum = first << 1 | side & 1;
                    sound.extend([(sum + side) >> 1, (sum - side) >> 1]);
                }
            }
        }
        sound
    }
}
