//! The packets of an audio track.

use quickfuzz_generate::Generate;

use super::{Codec, Coded, Kind, Sample};
use crate::Output;
use crate::media::flac::Sound;
use crate::media::ogg::{Opus, Packets};
use crate::parts::{Fill, MsbWriter, Number, Vast};

/// By their indexes in AAC (ISO/IEC 14496-3 §1.6.3.4).
const RATES: [u32; 12] =
    [96_000, 88_200, 64_000, 48_000, 44_100, 32_000, 24_000, 22_050, 16_000, 12_000, 11_025, 8000];

#[derive(Generate)]
pub(super) struct Audio {
    codec: AudioCodec,
    /// The channels and the depth that the container gives.
    #[generate(lie, weight = 4)]
    vast: Option<Vast>,
}

#[derive(Generate)]
enum AudioCodec {
    #[generate(weight = 60)]
    Aac(Aac),
    #[generate(weight = 60)]
    Pcm(PcmSound),
    Flac(Box<Sound>),
    #[generate(weight = 100)]
    Opus(Box<Opus>),
}

/// Frames of silence in the low-complexity profile (ISO/IEC 14496-3 §4.4).
#[derive(Generate)]
struct Aac {
    object_type: Number<2, 2>,
    rate: Number<0, 11>,
    channels: Number<1, 2>,
    /// The bytes of each frame's fill element.
    #[generate(len = 1.., range = 0..15, weight = 50)]
    frames: Vec<u32>,
}

#[derive(Generate)]
struct PcmSound {
    encoding: Pcm,
    #[generate(with = |source| *source.pick(&RATES[3..]))]
    rate: u32,
    #[generate(range = 1..=3)]
    channels: usize,
    #[generate(range = 1..=12)]
    packets: usize,
    samples: Fill,
}

#[derive(Clone, Copy, Generate, PartialEq)]
pub(in crate::media) enum Pcm {
    Unsigned8,
    Little16,
    Big16,
    Big24,
    Big32,
    Float32,
    Float64,
}

impl Audio {
    pub fn code(&self, out: &Output, frames_each: usize) -> Coded {
        let mut coded = match &self.codec {
            AudioCodec::Aac(aac) => aac.code(),
            AudioCodec::Pcm(sound) => sound.code(frames_each),
            AudioCodec::Flac(sound) => flac(out, sound),
            AudioCodec::Opus(sound) => opus(sound.packets(out)),
        };
        if let Some([channels, depth]) = self.vast.map(|vast| vast.factors(16)) {
            coded.kind = Kind::Audio { channels: channels as usize, depth };
        }
        coded
    }
}

fn flac(out: &Output, sound: &Sound) -> Coded {
    /// FFmpeg took no deeper samples before version 6.
    const DEEPEST: u32 = 24;

    let stream = sound.code(out, DEEPEST);
    let configuration = out.nested(|out| {
        // The signature, and the header of a streaminfo block that is the last.
        out.put(b"fLaC\x80\0\0\x22");
        stream.info(out);
    });
    let frames = stream.frames.iter();
    Coded {
        kind: Kind::Audio { channels: stream.shape.channels, depth: stream.shape.depth },
        codec: Codec::Flac,
        configuration,
        timescale: stream.shape.rate,
        samples: frames
            .map(|it| Sample::key(stream.bytes[it.bytes.clone()].to_vec(), it.samples as u32))
            .collect(),
    }
}

fn opus(mut packets: Packets) -> Coded {
    /// In the identification header (RFC 7845 §5.1).
    const CHANNELS_AT: usize = 9;

    let configuration = packets.headers.swap_remove(0);
    let kind = Kind::Audio { channels: configuration[CHANNELS_AT].into(), depth: 16 };
    let samples = packets.audio.into_iter().map(|(bytes, len)| Sample::key(bytes, len as u32));
    Coded {
        kind,
        codec: Codec::Opus,
        configuration,
        timescale: packets.rate,
        samples: samples.collect(),
    }
}

impl Aac {
    fn code(&self) -> Coded {
        let (mut config, channels) = (MsbWriter::default(), self.channels.usual());
        config.put(self.object_type.u32(), 5);
        config.put(self.rate.u32(), 4);
        config.put(self.channels.u32(), 4);
        let frames = self.frames.iter().map(|&fill| Sample::key(aac_frame(channels, fill), 1024));
        Coded {
            kind: Kind::Audio { channels: channels as usize, depth: 16 },
            codec: Codec::Aac,
            configuration: config.finish(),
            timescale: RATES[self.rate.usual() as usize],
            samples: frames.collect(),
        }
    }
}

/// A single channel or a pair, none of whose bands is coded.
fn aac_frame(channels: u32, fill: u32) -> Vec<u8> {
    const GAIN: u32 = 100;
    const FILL: u32 = 6;
    const END: u32 = 7;

    let mut bits = MsbWriter::default();
    bits.put(channels - 1, 3);
    // The element's tag, and for a pair, that each has its own window.
    bits.put(0, 3 + channels);
    (0..channels).for_each(|_| bits.put(GAIN << 14, 22));
    bits.put(FILL << 4 | fill, 7);
    (0..fill).for_each(|_| bits.put(0, 8));
    bits.put(END, 3);
    bits.finish()
}

impl PcmSound {
    fn code(&self, frames_each: usize) -> Coded {
        let depth = match self.encoding {
            Pcm::Unsigned8 => 8,
            Pcm::Little16 | Pcm::Big16 => 16,
            Pcm::Big24 => 24,
            Pcm::Big32 | Pcm::Float32 => 32,
            Pcm::Float64 => 64,
        };
        let len = frames_each * self.channels * depth as usize / 8;
        let bytes = self.samples.bytes(self.packets * len);
        Coded {
            kind: Kind::Audio { channels: self.channels, depth },
            codec: Codec::Pcm(self.encoding),
            configuration: Vec::new(),
            timescale: self.rate,
            samples: bytes
                .chunks(len)
                .map(|it| Sample::key(it.to_vec(), frames_each as u32))
                .collect(),
        }
    }
}
