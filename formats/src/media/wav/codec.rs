//! The `fmt ` chunk, and the blocks of each codec.

use quickfuzz_generate::Generate;

use super::riff::Writer;
use crate::parts::{Blob, Claim, Fill, Index, Number, Vast};

const EXTENSIBLE: u16 = 0xfffe;

/// For the bytes of a block, and for its frames.
const LARGEST_FIELD: usize = u16::MAX as usize;

/// The predictors that every file of Microsoft's ADPCM starts its table with.
const PREDICTORS: [[i16; 2]; 7] =
    [[256, 0], [512, -256], [0, 0], [192, 64], [240, 0], [460, -208], [392, -232]];

/// The number of step sizes in IMA's ADPCM.
const IMA_STEPS: usize = 89;

#[derive(Generate)]
pub(super) struct Fmt {
    codec: Codec,
    /// The tag, if not that of the codec.
    #[generate(lie, weight = 2)]
    other_tag: Option<Tag>,
    channels: Channels,
    stated_channels: Claim,
    #[generate(with = |source| *source.pick(&[8000, 44_100, 48_000, 11_025, 22_050, 192_000, 100]))]
    rate: usize,
    stated_rate: Claim,
    bytes_per_second: Claim,
    block_align: Claim,
    bits: Claim,
    extension_size: Claim,
    frames_per_block: Claim,
    #[generate(lie)]
    vast: Option<VastFormat>,
}

/// The fields that follow from it agree with it, since readers check one against another. The
/// samples stay as they are.
#[derive(Clone, Copy, Generate)]
enum VastFormat {
    /// Only as many channels as fit in a block.
    #[generate(weight = 2)]
    ChannelsAndRate(Vast),
    /// Blocks are as long as the fields allow.
    LongestBlocks,
}

#[derive(Debug, Generate)]
#[generate(with = |source| Tag(*source.pick(TAGS)))]
struct Tag(u16);

const TAGS: &[u16] = &[
    0, 1, 2, 3, 6, 7, 0x10, 0x11, 0x14, 0x22, 0x31, 0x38, 0x40, 0x50, 0x55, 0x92, 0xff, 0x161,
    0x2000, 0x674f, 0x7230, 0xf1ac, EXTENSIBLE,
];

#[derive(Clone, Copy, Generate)]
enum Channels {
    #[generate(weight = 2)]
    Mono,
    #[generate(weight = 2)]
    Stereo,
    Surround(#[generate(range = 3..=8)] usize),
    /// One more than so great a power of two.
    #[generate(extreme)]
    Many(#[generate(range = 5..=12)] u32),
}

#[derive(Generate)]
enum Codec {
    #[generate(weight = 3)]
    Plain {
        sample: Sample,
        has_extension_size: bool,
    },
    #[generate(weight = 2)]
    Extensible {
        sample: Sample,
        valid_bits: Claim,
        speakers: Speakers,
        family: Family,
    },
    MsAdpcm {
        /// The bytes of a block for each channel, after its header.
        #[generate(range = 1..=64)]
        bytes: usize,
        #[generate(len = 0..=2)]
        own_predictors: Vec<[i16; 2]>,
        predictor_count: Claim,
        predictor: Index,
    },
    ImaAdpcm {
        /// The groups of eight samples in a block.
        #[generate(range = 1..=16)]
        groups: usize,
        step: Index,
    },
    Gsm610,
    #[generate(exotic)]
    G721,
    /// Of 2, 3 or 4 bits.
    #[generate(exotic, weight = 2)]
    NmsAdpcm(#[generate(range = 2..=4)] usize),
    #[generate(exotic)]
    MpegLayer3 {
        flags: Number<0, 2>,
    },
    #[generate(exotic)]
    Other(Tag, Blob),
}

#[derive(Clone, Copy, Generate)]
enum Sample {
    #[generate(weight = 4)]
    Integer {
        #[generate(range = 1..=4)]
        bytes: usize,
    },
    Float,
    Double,
    ALaw,
    MuLaw,
    /// Fewer bits than the bytes hold, or more than 32.
    #[generate(exotic)]
    OddInteger {
        #[generate(range = 1..=64)]
        bits: usize,
    },
    /// 24 bits in four bytes, as Cool Edit and ALSA write them.
    #[generate(exotic)]
    Padded24,
}

#[derive(Generate)]
enum Speakers {
    Unassigned,
    First,
    Mask(#[generate(range = 0..1 << 18)] u32),
    #[generate(exotic, weight = 0.3)]
    All,
}

/// The part of the subformat's GUID that follows the tag.
#[derive(Generate)]
enum Family {
    #[generate(weight = 4)]
    Standard,
    Ambisonic,
    #[generate(lie)]
    Unknown([u8; 12]),
}

/// The least that can be decoded.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub bytes: usize,
    pub frames: usize,
}

impl Block {
    fn new(channels: usize, bytes_each: usize, frames: usize) -> Self {
        Self { bytes: channels * bytes_each, frames }
    }

    fn ms_adpcm(channels: usize, bytes: usize) -> Self {
        Self::new(channels, 7 + bytes, 2 + 2 * bytes)
    }

    fn ima_adpcm(channels: usize, groups: usize) -> Self {
        Self::new(channels, 4 + 4 * groups, 1 + 8 * groups)
    }
}

impl Sample {
    fn tag_and_bits(self) -> (u16, usize) {
        match self {
            Self::Integer { bytes } => (1, 8 * bytes),
            Self::OddInteger { bits } => (1, bits),
            Self::Padded24 => (1, 24),
            Self::Float => (3, 32),
            Self::Double => (3, 64),
            Self::ALaw => (6, 8),
            Self::MuLaw => (7, 8),
        }
    }

    fn bytes(self) -> usize {
        if let Self::Padded24 = self { 4 } else { self.tag_and_bits().1.div_ceil(8) }
    }
}

impl Codec {
    fn tag_and_bits(&self) -> (u16, usize) {
        match self {
            Self::Plain { sample, .. } => sample.tag_and_bits(),
            Self::Extensible { sample, .. } => (EXTENSIBLE, 8 * sample.bytes()),
            Self::MsAdpcm { .. } => (0x02, 4),
            Self::ImaAdpcm { .. } => (0x11, 4),
            Self::Gsm610 => (0x31, 0),
            Self::NmsAdpcm(bits) => (0x38, *bits),
            Self::G721 => (0x40, 4),
            Self::MpegLayer3 { .. } => (0x55, 0),
            Self::Other(Tag(tag), _) => (*tag, 16),
        }
    }

    fn block(&self, channels: usize) -> Block {
        match *self {
            Self::Plain { sample, .. } | Self::Extensible { sample, .. } => {
                Block::new(channels, sample.bytes(), 1)
            }
            Self::MsAdpcm { bytes, .. } => Block::ms_adpcm(channels, bytes),
            Self::ImaAdpcm { groups, .. } => Block::ima_adpcm(channels, groups),
            Self::Gsm610 => Block::new(channels, 65, 320),
            Self::G721 => Block::new(channels, 64, 128),
            Self::NmsAdpcm(bits) => Block::new(channels, 2 + 20 * bits, 160),
            Self::MpegLayer3 { .. } => Block::new(channels, 104, 1152),
            Self::Other(..) => Block::new(channels, 2, 1),
        }
    }

    fn longest_block(&self, channels: usize) -> Block {
        // A byte holds two frames of a channel, and their number must fit its field too.
        let bytes = LARGEST_FIELD / channels.max(2);
        match self {
            Self::MsAdpcm { .. } => Block::ms_adpcm(channels, bytes - 7),
            Self::ImaAdpcm { .. } => Block::ima_adpcm(channels, bytes / 4 - 1),
            _ => {
                let Block { bytes, frames } = self.block(channels);
                let times = (LARGEST_FIELD / bytes.max(frames)).max(1);
                Block { bytes: times * bytes, frames: times * frames }
            }
        }
    }
}

impl Fmt {
    pub fn channels(&self) -> usize {
        match (&self.codec, self.channels) {
            (Codec::Gsm610 | Codec::G721 | Codec::NmsAdpcm(_), _) | (_, Channels::Mono) => 1,
            (Codec::MsAdpcm { .. } | Codec::ImaAdpcm { .. }, Channels::Surround(_))
            | (_, Channels::Stereo) => 2,
            (_, Channels::Surround(channels)) => channels,
            (_, Channels::Many(exponent)) => (1 << exponent) + 1,
        }
    }

    pub fn block(&self) -> Block {
        self.codec.block(self.channels())
    }

    /// The channels, the rate and the block that the chunk announces.
    fn announced(&self) -> (usize, usize, Block) {
        let channels = self.channels();
        match self.vast {
            None => (channels, self.rate, self.block()),
            Some(VastFormat::ChannelsAndRate(vast)) => {
                let [channels, rate] = vast.factors(32).map(|factor| factor as usize);
                let channels = channels.min(LARGEST_FIELD / self.codec.block(1).bytes);
                (channels, rate, self.codec.block(channels))
            }
            Some(VastFormat::LongestBlocks) => {
                (channels, self.rate, self.codec.longest_block(channels))
            }
        }
    }

    /// Any bits are samples in these codecs, so only the headers of blocks need care.
    pub fn samples(&self, fill: Fill, blocks: usize) -> Vec<u8> {
        let (len, channels) = (self.block().bytes, self.channels());
        let mut bytes = fill.bytes(len * blocks);
        for block in bytes.chunks_mut(len) {
            match &self.codec {
                Codec::MsAdpcm { own_predictors, predictor, .. } => {
                    let predictors = PREDICTORS.len() + own_predictors.len();
                    block[..channels].fill(predictor.of(predictors, 8) as u8);
                }
                Codec::ImaAdpcm { step, .. } => {
                    for header in block[..4 * channels].chunks_mut(4) {
                        header[2..].copy_from_slice(&[step.of(IMA_STEPS, 8) as u8, 0]);
                    }
                }
                // 32 kbit/s at 44.1 kHz, which makes frames of this length.
                Codec::MpegLayer3 { .. } => block
                    .chunks_mut(104)
                    .for_each(|frame| frame[..4].copy_from_slice(&[0xff, 0xfb, 0x10, 0xc0])),
                _ => break,
            }
        }
        bytes
    }

    pub fn encode(&self, out: &mut Writer<'_>) {
        let ((tag, bits), (channels, rate, block)) = (self.codec.tag_and_bits(), self.announced());
        out.words([self.other_tag.as_ref().map_or(tag, |other| other.0)]);
        out.words([self.stated_channels.u16(channels)]);
        let per_second = rate.wrapping_mul(block.bytes) / block.frames;
        out.longs([self.stated_rate.u32(rate), self.bytes_per_second.u32(per_second)]);
        out.words([self.block_align.u16(block.bytes), self.bits.u16(bits)]);
        if let Codec::Plain { has_extension_size: false, .. } | Codec::NmsAdpcm(_) = self.codec {
            return;
        }
        let big_endian = out.big_endian;
        let extension = out.nested(|out| self.extension(&mut Writer { out, big_endian }));
        out.words([self.extension_size.u16(extension.len())]);
        out.put(extension);
    }

    fn extension(&self, out: &mut Writer<'_>) {
        let (channels, _, block) = self.announced();
        let frames = self.frames_per_block.u16(block.frames);
        match &self.codec {
            Codec::Plain { .. } | Codec::NmsAdpcm(_) => {}
            Codec::Extensible { sample, valid_bits, speakers, family } => {
                let (tag, bits) = sample.tag_and_bits();
                out.words([valid_bits.u16(bits)]);
                out.longs([speakers.mask(channels)]);
                out.words([tag, 0]);
                family.encode(out);
            }
            Codec::MsAdpcm { own_predictors, predictor_count, .. } => {
                let predictors = [&PREDICTORS, &own_predictors[..]].concat();
                out.words([frames, predictor_count.u16(predictors.len())]);
                out.words(predictors.concat().into_iter().map(|it| it as u16));
            }
            Codec::ImaAdpcm { .. } | Codec::Gsm610 => out.words([frames]),
            Codec::G721 => out.words([0]),
            Codec::MpegLayer3 { flags } => {
                out.words([1]);
                out.longs([flags.u32()]);
                out.words([104, 1, 1393]);
            }
            Codec::Other(_, extension) => out.put(extension.bytes()),
        }
    }
}

impl Speakers {
    fn mask(&self, channels: usize) -> u32 {
        match self {
            Self::Unassigned => 0,
            Self::First => (1 << channels.min(18)) - 1,
            Self::Mask(mask) => *mask,
            Self::All => 1 << 31,
        }
    }
}

impl Family {
    fn encode(&self, out: &mut Writer<'_>) {
        let (words, tail) = match self {
            Self::Standard => ([0x0000, 0x0010], 0x8000_00aa_0038_9b71_u64),
            Self::Ambisonic => ([0x0721, 0x11d3], 0x8644_c8c1_ca00_0000),
            Self::Unknown(bytes) => return out.put(bytes),
        };
        out.words(words);
        out.put(tail.to_be_bytes());
    }
}

#[cfg(test)]
mod tests {
    use quickfuzz_generate::Generator;

    use super::*;

    #[test]
    fn the_fields_of_a_vast_format_can_hold_its_block() {
        let generator = Generator::<(Fmt, VastFormat)>::new().unwrap();
        let mut longest = 0;
        for (fmt, vast) in (0..500).map(|seed| generator.generate(seed)) {
            let (_, _, block) = Fmt { vast: Some(vast), ..fmt }.announced();
            assert!(block.bytes <= LARGEST_FIELD && block.frames <= LARGEST_FIELD);
            longest = longest.max(block.frames);
        }
        assert!(longest > 60_000, "{longest}");
    }
}
