//! A sample entry (§8.5.2, §12), with the record of its codec.

use quickfuzz_generate::Generate;

use super::boxes::{Boxes, code};
use super::properties::Property;
use super::timed_text;
use super::track::{ONE, Placed};
use crate::media::movie::{Codec, Coded, Header, Kind, Pcm, Site, Writer};
use crate::parts::{Blob, Claim, Word, first_of_each_kind, words};

#[derive(Generate)]
pub(super) struct Entry {
    compressor: Word,
    /// For video only, and only the first of each kind.
    #[generate(mean = 0.7)]
    properties: Vec<Property>,
    /// The buffer's size, and the highest and the mean rate (§8.5.2.2).
    #[generate(chance = 0.2, range = 0..=1_000_000)]
    bit_rates: Option<[u64; 3]>,
    sound_version: SoundVersion,
    /// QuickTime's channel layout.
    #[generate(chance = 0.15)]
    channel_layout: Option<ChannelLayout>,
    /// The lengths of descriptors take four bytes.
    #[generate(chance = 0.4)]
    long_descriptors: bool,
    /// Another codec and the box of its record are named, for the same samples.
    #[generate(lie, weight = 20)]
    relabelled: Option<(OtherCodec, Blob)>,
    /// A depth that has a colour table, and the entries of one.
    #[generate(lie, weight = 4)]
    colour_table: Option<(PaletteDepth, Blob)>,
}

/// Those after the first are QuickTime's.
#[derive(Clone, Copy, Generate, PartialEq)]
enum SoundVersion {
    #[generate(weight = 4)]
    V0,
    /// It gives the sizes of packets, and wraps the codec's record.
    V1,
    /// It gives the rate as a float.
    V2,
}

#[derive(Clone, Copy, Generate)]
enum ChannelLayout {
    Descriptions,
    Bitmap,
    Discrete,
}

#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| PaletteDepth(*source.pick(&[1, 2, 4, 8, 34, 36, 40])))]
struct PaletteDepth(u64);

words! {
    /// The type of a sample entry, and then that of its record.
    OtherCodec = "hvc1hvcC|hev1hvcC|av01av1C|vp09vpcC|mp4vesds|avc3avcC|s263d263|SVQ3SMI |apcnglbl|\
        rle ctab|mjp2jp2h|dvh1dvcC|vc-1dvc1|alacalac|ac-3dac3|ec-3dec3|samrdamr|dtscddts|ima4wave|\
        QDM2wave|mlpadmlp|ulawenda|ipcmpcmC|tmcdname|textftab|wvttvttC|stppmime|rtp tims|mp4sesds" by '|';
}

impl Entry {
    /// Only a track's first entry has the properties, since FFmpeg refuses a second `st3d`.
    pub fn encode(&self, out: &mut Writer<'_>, track: &Placed<'_>, is_first: bool) {
        let (coded, protection) = (&track.coded, track.track.protection.as_ref());
        let format = self.relabelled.map_or(format(coded.codec), |(other, _)| code(other.0));
        let kind = match (protection, coded.kind) {
            (None, _) => format,
            (_, Kind::Video { .. }) => b"encv",
            (_, Kind::Audio { .. }) => b"enca",
            (_, Kind::Text) => b"enct",
        };
        out.boxed(kind, &|out| {
            out.put([0; 6]);
            out.numbers(Site::Index, 2, &[1]);
            match coded.kind {
                Kind::Video { size } => {
                    self.visual(out, coded, size);
                    let properties = if is_first { &self.properties[..] } else { &[] };
                    first_of_each_kind(properties).iter().for_each(|it| it.encode(out, size));
                }
                Kind::Audio { channels, depth } => {
                    self.audio(out, coded, channels as u64, depth.into())
                }
                Kind::Text => timed_text::sample_entry(out, &self.compressor),
            }
            self.bit_rates.iter().for_each(|rates| out.boxed(b"btrt", &|out| out.values(4, rates)));
            protection.inspect(|protection| protection.scheme_information(out, format));
        });
    }

    /// §12.1.3.
    fn visual(&self, out: &mut Writer<'_>, coded: &Coded, size: [usize; 2]) {
        out.put([0; 16]);
        out.values(2, &size.map(|side| side as u64));
        out.values(4, &[72 * ONE, 72 * ONE, 0]);
        out.count(2, 1);
        let end = out.len() + 32;
        out.measured(1, self.compressor.as_bytes());
        out.resize(end, 0);
        match self.colour_table {
            Some((PaletteDepth(depth), entries)) => {
                out.values(2, &[depth, 0, 0, 0, 0x8000]);
                out.count(2, entries.len.saturating_sub(1));
                out.put(entries.fill.bytes(8 * entries.len));
            }
            None => out.values(2, &[24, 0xffff]),
        }
        self.record(out, coded);
    }

    /// §12.2.3.
    fn audio(&self, out: &mut Writer<'_>, coded: &Coded, channels: u64, depth: u64) {
        let is_pcm = matches!(coded.codec, Codec::Pcm(_));
        let rate = u64::from(coded.timescale);
        let frames = coded.samples.first().map_or(1, |sample| sample.duration.into());
        let frame_len = if is_pcm { channels * depth / 8 } else { 0 };
        let version =
            if is_pcm || coded.codec == Codec::Aac { self.sound_version } else { SoundVersion::V0 };
        out.values(2, &[version as u64]);
        out.put([0; 6]);
        if version == SoundVersion::V2 {
            // Constants stand where the older versions have their fields.
            out.values(2, &[3, 16, 0xfffe, 0]);
            out.values(4, &[ONE, 72]);
            out.values(8, &[(rate as f64).to_bits()]);
            out.count(4, channels as usize);
            out.values(4, &[0x7f00_0000, depth, 0, frame_len, frames]);
        } else {
            out.count(2, channels as usize);
            out.values(2, &[depth, 0, 0]);
            out.values(4, &[fixed_rate(rate)]);
        }
        if version == SoundVersion::V1 {
            out.numbers(Site::Length, 4, &[frames, frame_len / channels.max(1), frame_len, 2]);
            out.boxed(b"wave", &|out| {
                out.boxed(b"frma", &|out| out.put(format(coded.codec)));
                self.record(out, coded);
                out.boxed(&[0; 4], &|_| {});
            });
        } else {
            self.record(out, coded);
        }
        self.channel_layout.inspect(|layout| layout.encode(out, channels.min(8)));
    }

    fn record(&self, out: &mut Writer<'_>, coded: &Coded) {
        let configuration = &coded.configuration[..];
        if let Some((other, record)) = self.relabelled {
            return out.boxed(code(&other.0[4..]), &|out| out.put(record.bytes()));
        }
        match coded.codec {
            Codec::Avc => out.boxed(b"avcC", &|out| out.put(configuration)),
            // Profile 0 and level 1, eight bits of 4:2:0, colours that are not specified, no data.
            Codec::Vp8 => out.full(b"vpcC", 1, 0, &|out| {
                out.values(1, &[0, 10, 0x82, 2, 2, 2]);
                out.measured(2, &[]);
            }),
            Codec::Aac => self.elementary_stream(out, configuration),
            Codec::Flac => out.full(b"dfLa", 0, 0, &|out| out.extend(configuration.iter().skip(4))),
            Codec::Opus => out.boxed(b"dOps", &|out| {
                // As Ogg's header after its signature, but of version 0 and big-endian.
                let mut head = configuration.get(8..).unwrap_or_default().to_vec();
                head.iter_mut().take(1).for_each(|version| *version = version.wrapping_sub(1));
                for field in [2..4, 4..8, 8..10] {
                    head.get_mut(field).unwrap_or_default().reverse();
                }
                out.put(head);
            }),
            Codec::Jpeg | Codec::Png | Codec::Rgb | Codec::Pcm(_) | Codec::Text => {}
        }
    }

    /// ISO/IEC 14496-1 §7.2.6.
    fn elementary_stream(&self, out: &mut Writer<'_>, configuration: &[u8]) {
        const MPEG_4_AUDIO: u64 = 0x40;
        const AUDIO_STREAM: u64 = 0x15;
        const ES: u64 = 3;
        const DECODER_CONFIG: u64 = 4;
        const DECODER_SPECIFIC_INFO: u64 = 5;
        const SL_CONFIG: u64 = 6;

        let header = |tag: u64| {
            move |len: usize, size: Claim| {
                let len = size.of(len as u64, 28);
                let groups = if self.long_descriptors { 4 } else { (len | 1).ilog2() / 7 + 1 };
                let group = |nth| u64::from(nth > 0) << 7 | len >> (7 * nth) & 0x7f;
                let tag = Header::default().with(tag, 1);
                (0..groups).rev().fold(tag, |header, nth| header.with(group(nth), 1))
            }
        };
        out.full(b"esds", 0, 0, &|out| {
            out.record(&header(ES), &|out| {
                out.values(1, &[0, 1, 0]);
                out.record(&header(DECODER_CONFIG), &|out| {
                    let [buffer, highest, mean] = self.bit_rates.unwrap_or_default();
                    out.values(1, &[MPEG_4_AUDIO, AUDIO_STREAM]);
                    out.values(3, &[buffer]);
                    out.values(4, &[highest, mean]);
                    out.record(&header(DECODER_SPECIFIC_INFO), &|out| out.put(configuration));
                });
                out.record(&header(SL_CONFIG), &|out| out.values(1, &[2]));
            });
        });
    }
}

fn format(codec: Codec) -> &'static [u8; 4] {
    match codec {
        Codec::Avc => b"avc1",
        Codec::Jpeg => b"jpeg",
        Codec::Png => b"png ",
        Codec::Vp8 => b"vp08",
        Codec::Rgb | Codec::Pcm(Pcm::Unsigned8) => b"raw ",
        Codec::Aac => b"mp4a",
        Codec::Flac => b"fLaC",
        Codec::Opus => b"Opus",
        Codec::Pcm(Pcm::Little16) => b"sowt",
        Codec::Pcm(Pcm::Big16) => b"twos",
        Codec::Pcm(Pcm::Big24) => b"in24",
        Codec::Pcm(Pcm::Big32) => b"in32",
        Codec::Pcm(Pcm::Float32) => b"fl32",
        Codec::Pcm(Pcm::Float64) => b"fl64",
        Codec::Text => b"tx3g",
    }
}

/// In 16.16 bits. One that is too high for those is halved until it fits.
fn fixed_rate(mut rate: u64) -> u64 {
    while rate > u16::MAX.into() {
        rate /= 2;
    }
    rate * ONE
}

impl ChannelLayout {
    fn encode(self, out: &mut Writer<'_>, channels: u64) {
        let (tag, bitmap, described) = match self {
            Self::Descriptions => (0, 0, channels),
            Self::Bitmap => (1 << 16, (1 << channels) - 1, 0),
            Self::Discrete => (147 << 16 | channels, 0, 0),
        };
        out.full(b"chan", 0, 0, &|out| {
            out.values(4, &[tag, bitmap]);
            out.count(4, described as usize);
            for label in 1..=described {
                out.values(4, &[label]);
                out.put([0; 16]);
            }
        });
    }
}
