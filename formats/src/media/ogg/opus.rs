//! Opus: its headers (RFC 7845 §5) and the framing of its packets (RFC 6716 §3).
//!
//! The range coder makes symbols of any bytes, so a frame needs no structure to be decoded.

use quickfuzz_generate::Generate;

use super::comments::Comments;
use super::{Packets, push_packet};
use crate::Output;
use crate::parts::{Blob, Claim, Fill, Index, Number, Put, Times};

const RATE: u32 = 48_000;

/// 120 ms.
const LONGEST_PACKET: usize = 5760;

#[derive(Generate)]
pub(in crate::media) struct Opus {
    version: Number<1, 1>,
    mapping: Mapping,
    channels: Claim,
    /// At most the shortest packet.
    pre_skip: Number<0, 100>,
    input_rate: Number<8000, 48_000>,
    gain: i16,
    comments: Comments,
    /// Binary data after the comments.
    #[generate(chance = 0.2)]
    comment_padding: Option<Blob>,
    #[generate(len = 1.., weight = 2)]
    packets: Vec<Packet>,
}

/// The channel mapping families (RFC 7845 §5.1.1, RFC 8486 §3).
#[derive(Generate)]
enum Mapping {
    Mono,
    Stereo,
    Surround(Table),
    Discrete(Table),
    /// First order, with or without a matrix in place of the table.
    #[generate(exotic)]
    Ambisonic {
        matrix: Option<Fill>,
    },
    #[generate(lie, weight = 0.5)]
    Unknown(#[generate(range = 4..255)] u8),
    /// As many channels as there can be, so many pairs of them coupled. Packets have one stream.
    #[generate(lie)]
    Vast(#[generate(range = 0..=127)] u8),
}

#[derive(Generate)]
struct Table {
    #[generate(range = 1..=3)]
    streams: usize,
    stream_count: Claim,
    coupled: Index,
    /// For each channel, a decoded one or silence.
    #[generate(len = 1..=8)]
    sources: Vec<Option<Index>>,
}

#[derive(Generate)]
struct Packet {
    /// SILK, hybrid or CELT, with a bandwidth and a duration.
    #[generate(range = 0..32)]
    configuration: u8,
    stereo: bool,
    frames: Frames,
    #[generate(with = |source| source.count(30.0, 400))]
    frame_len: usize,
    stated_len: Claim,
    data: Fill,
    #[generate(lie, weight = 0.5)]
    empty: bool,
    #[generate(extreme, weight = 0.3)]
    repeated: Option<Times>,
}

#[derive(Clone, Copy, Generate)]
enum Frames {
    #[generate(weight = 2)]
    One,
    TwoEqual,
    TwoSized,
    Counted {
        #[generate(range = 1..=6)]
        count: usize,
        stated_count: Claim,
        sized: bool,
        #[generate(range = 0..=300)]
        padding: Option<usize>,
        stated_padding: Claim,
    },
}

impl Opus {
    pub fn packets(&self, out: &Output) -> Packets {
        let tags = out.nested(|out| {
            out.put("OpusTags");
            self.comments.encode(out);
            out.put(self.comment_padding.map(Blob::bytes).unwrap_or_default());
        });
        let mut audio = Vec::new();
        for packet in &self.packets {
            let mut bytes = Vec::new();
            let streams = if packet.empty { 0 } else { self.mapping.streams() };
            (1..=streams).for_each(|stream| packet.encode(&mut bytes, stream < streams));
            let samples = (packet.frame_count() * packet.frame_samples()) as u64;
            push_packet(&mut audio, (bytes, samples), packet.repeated, out);
        }
        Packets { headers: vec![self.head(), tags], audio, rate: RATE }
    }

    fn head(&self) -> Vec<u8> {
        let (family, channels, table) = match &self.mapping {
            Mapping::Mono => (0, 1, Vec::new()),
            Mapping::Stereo => (0, 2, Vec::new()),
            Mapping::Surround(table) => (1, table.sources.len(), table.bytes()),
            Mapping::Discrete(table) => (255, table.sources.len(), table.bytes()),
            Mapping::Ambisonic { matrix: None } => (2, 4, vec![2, 2, 0, 1, 2, 3]),
            Mapping::Ambisonic { matrix: Some(gains) } => {
                (3, 4, [vec![2, 2], gains.bytes(32)].concat())
            }
            Mapping::Unknown(family) => (*family, 1, vec![1, 0, 0]),
            Mapping::Vast(coupled) => {
                (255, 255, [255 - coupled, *coupled].into_iter().chain(0..255).collect())
            }
        };
        let mut head = b"OpusHead".to_vec();
        head.extend([self.version.u8(), self.channels.u8(channels)]);
        head.le16(self.pre_skip.u16());
        head.le32(self.input_rate.u32());
        head.le16(self.gain as u16);
        head.push(family);
        head.extend(table);
        head
    }
}

impl Mapping {
    fn streams(&self) -> usize {
        match self {
            Self::Mono | Self::Stereo | Self::Unknown(_) | Self::Vast(_) => 1,
            Self::Surround(table) | Self::Discrete(table) => table.streams,
            Self::Ambisonic { .. } => 2,
        }
    }
}

impl Table {
    fn bytes(&self) -> Vec<u8> {
        let coupled = self.coupled.of(self.streams + 1, 8) as u8;
        let decoded = self.streams + usize::from(coupled);
        let sources = self.sources.iter().map(|it| it.map_or(255, |it| it.of(decoded, 8) as u8));
        [self.stream_count.u8(self.streams), coupled].into_iter().chain(sources).collect()
    }
}

impl Packet {
    /// RFC 6716 §3.1, table 2.
    fn frame_samples(&self) -> usize {
        let at = usize::from(self.configuration);
        match at {
            ..12 => [480, 960, 1920, 2880][at % 4],
            12..16 => 480 << (at % 2),
            _ => 120 << (at % 4),
        }
    }

    fn frame_count(&self) -> usize {
        match self.frames {
            Frames::One => 1,
            Frames::TwoEqual | Frames::TwoSized => 2,
            Frames::Counted { count, .. } => count.min(LONGEST_PACKET / self.frame_samples()),
        }
    }

    /// Each stream's part but the last is self-delimiting: it has one more length (appendix B).
    fn encode(&self, out: &mut Vec<u8>, self_delimiting: bool) {
        let count = self.frame_count();
        let (code, lengths) = match self.frames {
            Frames::One => (0, 0),
            Frames::TwoEqual => (1, 0),
            Frames::TwoSized => (2, 1),
            Frames::Counted { sized, .. } => (3, if sized { count - 1 } else { 0 }),
        };
        out.push(self.configuration << 3 | u8::from(self.stereo) << 2 | code);
        let mut trailing = 0;
        if let Frames::Counted { stated_count, sized, padding, stated_padding, .. } = self.frames {
            let flags = u8::from(sized) << 7 | u8::from(padding.is_some()) << 6;
            out.push(flags | stated_count.of(count as u64, 6) as u8);
            if let Some(padding) = padding {
                let stated = stated_padding.of(padding as u64, 12) as usize;
                out.extend([255].repeat(stated / 254));
                out.push((stated % 254) as u8);
                trailing = padding;
            }
        }
        for _ in 0..lengths + usize::from(self_delimiting) {
            match self.stated_len.of(self.frame_len as u64, 10) {
                len @ ..252 => out.push(len as u8),
                len => out.extend([252 + (len % 4) as u8, ((len - 252) / 4) as u8]),
            }
        }
        out.extend(self.data.bytes(count * self.frame_len));
        out.resize(out.len() + trailing, 0);
    }
}
